"""Predicting how far a compound means what its parts mean, and what that depends on."""
