"""Smooth inverse frequency: how much each word counts in the mean vector of a text."""

import torch
from torch import Tensor

from compoundlab.spaces.space import Space

SMOOTHING = 1e-4  # a word that makes up the share p of all text weighs SMOOTHING / (SMOOTHING + p)


def word_weights(counts: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Each word's weight, and the weighted mean of all text."""
    shares = counts / counts.sum()
    weights = SMOOTHING / (SMOOTHING + shares)
    return weights, (shares * weights) @ vectors / (shares @ weights)


def usual_words(space: Space) -> tuple[Tensor, Tensor]:
    """The same for a space's own words. Without counts, they follow from the order of the words."""
    known, counts = space.word_table(), 1 / torch.arange(1, len(space) + 1)
    if "occurrences" in known:
        counts = known["occurrences"].fill_null(1).to_torch().float()
    return word_weights(counts.to(space.device), space.vectors)
