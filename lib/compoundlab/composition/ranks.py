"""Ranks of composed vectors, and the figures that sum them up (Dima 2019 §5.4.1)."""

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

CUTOFF = 1000
GOOD_RANK = 5
# Cosines closer than this are a tie. The head composer's vector is a dictionary word, and rounding must not
# put that word ahead of itself.
TIE = 1e-6
_SCORES_AT_ONCE = 2**22


def cosines(composed: Tensor, observed: Tensor) -> Tensor:
    """Row by row, against unit vectors. A zero or NaN prediction gets the worst cosine, -1."""
    return (_unit(composed) * observed).sum(1).nan_to_num(-1.0).clamp(-1, 1)


def target_centric_ranks(composed: Tensor, observed: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    """1 + the number of dictionary words that are closer to the observed vector than the composed one is.

    ``own`` gives the row of each target in the dictionary, which is left out, or -1 if it has none.
    """
    return _ranks(observed, composed, observed, dictionary, own)


def composition_centric_ranks(composed: Tensor, observed: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    """The observed vector's place among the neighbours of the composed one (Baroni & Zamparelli 2010)."""
    return _ranks(_unit(composed), composed, observed, dictionary, own)


def _ranks(centres: Tensor, composed: Tensor, observed: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    bars = (_unit(composed) * observed).sum(1) + TIE
    closer = torch.zeros(len(centres), dtype=torch.long, device=centres.device)
    for first in range(0, len(centres), 512):
        rows = slice(first, first + 512)
        step = _SCORES_AT_ONCE // len(bars[rows])
        for start in range(0, len(dictionary), step):
            ahead = (centres[rows] @ dictionary[start : start + step].T).gt_(bars[rows, None])
            at = own[rows] - start
            itself = ahead.gather(1, at.clamp(0, ahead.shape[1] - 1)[:, None])[:, 0]
            closer[rows] += (ahead.sum(1) - itself * ((at >= 0) & (at < ahead.shape[1]))).long()
    return (1 + closer).clamp_max(CUTOFF).masked_fill(bars.isnan(), CUTOFF)


def _unit(vectors: Tensor) -> Tensor:
    """Rows of length 1; NaN for a row that has no direction."""
    scaled = vectors / vectors.abs().amax(1, keepdim=True)  # so that tiny and huge rows keep theirs
    return scaled / scaled.norm(dim=1, keepdim=True)


def quartiles(ranks: ArrayLike) -> NDArray[np.float64]:
    """The median, and the medians of the halves without the middle item, along the last axis.

    >>> quartiles([1, 2, 3, 4, 5]).tolist()
    [1.5, 3.0, 4.5]
    """
    ordered = np.sort(ranks, axis=-1)
    n = ordered.shape[-1]
    half = max(n // 2, 1)
    spans = ((0, half), (0, n), (n - half, n))
    return np.stack([(ordered[..., (a + b - 1) // 2] + ordered[..., (a + b) // 2]) / 2 for a, b in spans])
