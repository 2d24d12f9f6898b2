"""Table in, Altair chart out. Users' text goes into a chart's data, never into its expressions."""
