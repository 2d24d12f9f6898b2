"""Compound tables, their splits, and what WordNet knows about them."""
