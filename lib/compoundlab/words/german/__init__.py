"""German nouns: their lexicon, their linking elements, and the splitter."""
