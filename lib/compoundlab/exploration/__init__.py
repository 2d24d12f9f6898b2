"""The study behind the explorer: one compound, its composed and observed neighbours, and their map."""
