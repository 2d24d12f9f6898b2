"""Relations inside compounds and between words: classifiers, their studies, and labelling by hand."""
