"""Making a classifier as sure as it is right, by one exponent for all its probabilities (Guo et al. 2017)."""

import torch
from torch import Tensor

MIN_PAIRS = 30
_FLOOR = 1e-4  # nothing is impossible, though no neighbour may vote for it


def sharpened(probabilities: Tensor, exponent: float) -> Tensor:
    """Their order stays, and so does every prediction."""
    return probabilities if exponent == 1 else ((probabilities.double() + _FLOOR).log() * exponent).softmax(1)


def best_exponent(probabilities: Tensor, truth: Tensor) -> float:
    """The one with the least squared error on held-out pairs. Too few pairs leave it at 1."""
    if len(truth) < MIN_PAIRS:
        return 1
    wanted = truth[:, None] == torch.arange(probabilities.shape[1])
    exponents = torch.logspace(-2, 3, 31, base=2).tolist()
    return min(exponents, key=lambda own: float((sharpened(probabilities, own) - wanted.double()).square().sum()))
