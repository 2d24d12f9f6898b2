"""Paraphrases of compounds: mining, predicting and scoring them (Shwartz 2018)."""
