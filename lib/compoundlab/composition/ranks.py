"""Ranks of composed vectors, and the figures that sum them up (Dima 2019 §5.4.1)."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

CUTOFF = 1000
GOOD_RANK = 5
# Cosines closer than this are a tie. The head composer's vector is a dictionary word, and rounding must not
# put that word ahead of itself.
TIE = 1e-6
_SCORES_AT_ONCE = 2**23
_ROWS_AT_ONCE = 64


def cosines(composed: Tensor, observed: Tensor) -> Tensor:
    """Row by row, against unit vectors. A zero or NaN prediction gets the worst cosine, -1."""
    return (_unit(composed) * observed).sum(1).nan_to_num(-1.0).clamp(-1, 1)


class ObservedSide:
    """Each observed vector's cosines with its nearest dictionary words, against which any composer is ranked.

    ``own`` gives the row of each target in the dictionary, which is left out, or -1 if it has none.
    """

    def __init__(self, observed: Tensor, dictionary: Tensor, own: Tensor) -> None:
        self.observed = observed
        self._nearest = observed.new_empty(len(observed), min(CUTOFF - 1, len(dictionary)))
        for rows, scores in _scores(observed, dictionary, own):
            self._nearest[rows] = _largest(scores, self._nearest.shape[1])

    def ranks(self, composed: Tensor) -> Tensor:
        """1 + the number of dictionary words that are closer to the observed vector than the composed one is."""
        bars = _bars(composed, self.observed)
        behind = torch.searchsorted(self._nearest, bars[:, None], right=True)[:, 0]
        return (1 + self._nearest.shape[1] - behind).masked_fill(bars.isnan(), CUTOFF)


def target_centric_ranks(composed: Tensor, observed: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    """The same ranks as `ObservedSide` gives, and quicker for a single composer."""
    return _ranks(observed, _bars(composed, observed), dictionary, own)


def composition_centric_ranks(composed: Tensor, observed: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    """The observed vector's place among the neighbours of the composed one (Baroni & Zamparelli 2010)."""
    return _ranks(_unit(composed), _bars(composed, observed), dictionary, own)


def _ranks(centres: Tensor, bars: Tensor, dictionary: Tensor, own: Tensor) -> Tensor:
    """1 + the number of dictionary words whose cosine with a centre is above its bar."""
    closer = torch.zeros_like(own)
    for rows, scores in _scores(centres, dictionary, own):
        closer[rows] = scores.gt_(bars[rows, None]).sum(1).long()
    return (1 + closer).clamp_max(CUTOFF).masked_fill(bars.isnan(), CUTOFF)


def places(rows: Tensor, dictionary: Tensor) -> Tensor:
    """Where each row of a space stands in the sorted rows of a dictionary, or -1."""
    at = torch.searchsorted(dictionary, rows.contiguous()).clamp_max(len(dictionary) - 1)
    return at.where(dictionary[at] == rows, -1)


def _bars(composed: Tensor, observed: Tensor) -> Tensor:
    return (_unit(composed) * observed).sum(1) + TIE


def _scores(centres: Tensor, dictionary: Tensor, own: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """The cosines with all dictionary words but the target, a few rows at a time."""
    step = max(_SCORES_AT_ONCE // len(dictionary), _ROWS_AT_ONCE)
    block = centres.new_empty(min(step, len(centres)), len(dictionary))
    for first in range(0, len(centres), step):
        rows = slice(first, first + step)
        scores = torch.matmul(centres[rows], dictionary.T, out=block[: len(centres[rows])])
        listed = (own[rows] >= 0).nonzero()[:, 0]
        scores[listed, own[rows][listed]] = -torch.inf
        yield rows, scores


def _largest(scores: Tensor, k: int) -> Tensor:
    """Each row's ``k`` largest, in rising order. On a CPU, NumPy's vectorised selection does it in place."""
    if not scores.is_cpu:
        return scores.topk(k).values.flip(1)
    values = scores.numpy()
    values.partition(-k)
    return torch.from_numpy(np.sort(values[:, -k:]))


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
