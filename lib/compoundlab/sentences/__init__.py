"""Compounds in sentences, and inside pretrained encoders."""
