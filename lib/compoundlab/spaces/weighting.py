"""Smooth inverse frequency: how much each word counts in the mean vector of a text."""

from torch import Tensor

SMOOTHING = 1e-4  # a word that makes up the share p of all text weighs SMOOTHING / (SMOOTHING + p)


def word_weights(counts: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Each word's weight, and the weighted mean of all text."""
    shares = counts / counts.sum()
    weights = SMOOTHING / (SMOOTHING + shares)
    return weights, (shares * weights) @ vectors / (shares @ weights)
