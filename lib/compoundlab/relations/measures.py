"""F1 and Cohen's κ with their uncertainty.

Items with the same labels are interchangeable, so a resample is drawn as counts of the distinct combinations.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from compoundlab.stats import RESAMPLES, interval

Codes = NDArray[np.int64]
Numbers = NDArray[np.float64]


def cells(*columns: Codes) -> tuple[Codes, Codes]:
    """The distinct combinations of labels, one row a column given, and how often each occurs."""
    shape = [int(column.max()) + 1 for column in columns]
    found, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.array(np.unravel_index(found, shape)), counts


def resampled(counts: Codes) -> Codes:
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)


def margins(first: Codes, second: Codes, counts: Codes, classes: int) -> list[Numbers]:
    """For each label, how often the first gives it, the second, and both. ``counts`` may have a row a resample."""
    at, ones = np.arange(len(first)), np.ones(len(first))
    sides = ((ones, first), (ones, second), (ones * (first == second), first))
    return [counts @ csr_array((weights, (at, codes)), (len(first), classes)) for weights, codes in sides]


def f1(gold: Codes, predicted: Codes, counts: Codes, classes: int, positive: int | None = None) -> Numbers:
    """The mean of the labels' F1, weighted by their number in ``gold``; or the F1 of the ``positive`` label."""
    true, given, right = margins(gold, predicted, counts, classes)
    each = 2 * right / np.maximum(true + given, 1)
    return (each * true).sum(-1) / true.sum(-1) if positive is None else each[..., positive]


def kappa(first: Numbers, second: Numbers, both: Numbers) -> Numbers:
    """From `margins`. It is NaN where both always give the same one label."""
    n = first.sum(-1)
    chance = (first * second).sum(-1) / n**2
    with np.errstate(invalid="ignore"):
        return (both.sum(-1) / n - chance) / (1 - chance)


def paired_f1(gold: Codes, first: Codes, second: Codes, classes: int, positive: int | None) -> tuple[float, ...]:
    """The first's F1 minus the second's, its interval, and the p of a test that swaps their answers at random."""
    (gold, first, second), counts = cells(gold, first, second)

    def lead(kept: Codes, swapped: Codes) -> Numbers:
        truth, both = np.tile(gold, 2), np.concatenate([kept, swapped], -1)
        ours, theirs = np.concatenate([first, second]), np.concatenate([second, first])
        return f1(truth, ours, both, classes, positive) - f1(truth, theirs, both, classes, positive)

    found, drawn = float(lead(counts, 0 * counts)), resampled(counts)
    swapped = np.random.default_rng(0).binomial(counts, 0.5, drawn.shape)
    p = (1 + (np.abs(lead(counts - swapped, swapped)) >= abs(found) - 1e-12).sum()) / (1 + RESAMPLES)
    return found, *interval(lead(drawn, 0 * drawn)), float(p)
