"""Spearman's ρ, its interval, and tests between two of them."""

from math import atanh, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compoundlab.composition.report import bootstrap

Floats = NDArray[np.float64]


def spearman(x: NDArray[Any], y: NDArray[Any]) -> Floats:
    """Along the last axis; 0 where one side never varies.

    >>> float(spearman(np.array([1, 2, 3, 4, 5]), np.array([1, 4, 9, 25, 16])))
    0.9
    """
    return _of_levels(_levels(x), _levels(y))


def with_interval(x: NDArray[Any], y: NDArray[Any]) -> tuple[float, float, float]:
    """ρ, and its 95% bootstrap interval."""
    levels = _levels(x), _levels(y)
    return float(_of_levels(*levels)), *bootstrap(_of_levels, *levels)


def steiger(first: float, second: float, between: float, n: int) -> tuple[float, float]:
    """z and the two-sided p for two predictors' correlations with the same ratings (Steiger 1980).

    ``between`` is the correlation of the predictors.
    """
    square = ((first + second) / 2) ** 2
    covariance = between * (1 - 2 * square) - square * (1 - 2 * square - between**2) / 2
    spread = 2 - 2 * covariance / max(1 - square, 1e-12) ** 2
    z = (_fisher(first) - _fisher(second)) * sqrt(max(n - 3, 0) / max(spread, 1e-12))
    return z, _two_sided(z)


def independent(first: float, n: int, second: float, m: int) -> float:
    """The two-sided p for the ρ of two separate groups, by Fisher's z with Spearman's variance of 1.06 / (n − 3)."""
    return _two_sided((_fisher(first) - _fisher(second)) / sqrt(1.06 / (n - 3) + 1.06 / (m - 3)))


def holm(p: Floats) -> Floats:
    """The p values corrected for their number.

    >>> holm(np.array([0.04, 0.01, 0.5])).tolist()
    [0.08, 0.03, 0.5]
    """
    order = np.argsort(p)
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[np.argsort(order)]


def _levels(values: NDArray[Any]) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)


def _of_levels(x: NDArray[np.intp], y: NDArray[np.intp]) -> Floats:
    a, b = _centred_ranks(x), _centred_ranks(y)
    scale = np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    return np.vecdot(a, b) / np.where(scale > 0, scale, 1)


def _centred_ranks(levels: NDArray[np.intp]) -> Floats:
    """Counting each level gives its rank, so no resample has to be sorted."""
    rows, size = np.atleast_2d(levels), levels.max() + 1
    cells = rows + size * np.arange(len(rows))[:, None]
    counts = np.bincount(cells.ravel(), minlength=size * len(rows)).reshape(-1, size)
    return (counts.cumsum(1) - (counts + rows.shape[1]) / 2).take(cells).reshape(levels.shape)


def _fisher(rho: float) -> float:
    return atanh(min(max(rho, -0.999999), 0.999999))


def _two_sided(z: float) -> float:
    return 2 * NormalDist().cdf(-abs(z))
