"""Composers, fitting and rank evaluation."""
