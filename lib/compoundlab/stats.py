"""Intervals and tests, and choosing the best of several systems. All random draws start from seed 0."""

from collections.abc import Callable, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl
import scipy  # it loads scipy.stats on first use
from numpy.typing import NDArray

Floats = NDArray[np.float64]
RESAMPLES = 2000
MIN_SHARED = 4  # items, on which two correlations can be compared
INTERVALS = "Ranges are 95% bootstrap intervals."


def resampled(statistic: Callable[..., NDArray[Any]], *columns: NDArray[Any]) -> Floats:
    """A statistic in each bootstrap resample of the rows. It is given the columns with one resample a row."""
    if len(columns[0]) < 2:
        return statistic(*(column[None] for column in columns))
    found = scipy.stats.bootstrap(
        (np.arange(len(columns[0])),),
        lambda rows, axis: statistic(*(column[rows] for column in columns)),
        n_resamples=RESAMPLES,
        batch=max(1, 2**20 // len(columns[0])),
        method="percentile",
        rng=0,
    )
    return found.bootstrap_distribution


def interval(resamples: Floats) -> tuple[float, float]:
    low, high = np.quantile(resamples, [0.025, 0.975], method="nearest")
    return float(low), float(high)


def mean(values: NDArray[Any], axis: int = -1) -> Floats:
    return values.mean(axis)


def means(measures: Mapping[str, pl.Series]) -> pl.DataFrame:
    """The mean of each series that isn't empty, with its 95% interval: measure, value, low, high, n."""
    rows = [
        (name, float(values.mean()), *interval(resampled(mean, values)), len(values))
        for name, series in measures.items()
        if len(values := series.cast(float).to_numpy())
    ]
    return pl.DataFrame(rows, ["measure", "value", "low", "high", "n"], orient="row")


def paired_p(gains: Floats) -> float:
    """The p of a permutation test: how often the gains have a mean as far from 0 when their signs are drawn."""
    if len(gains := gains[gains != 0]) < 2:
        return 1.0
    if np.ptp(np.abs(gains)) == 0:  # wins and losses, for which there is a formula
        return float(scipy.stats.binomtest(int((gains > 0).sum()), len(gains)).pvalue)
    options = {"permutation_type": "samples", "n_resamples": RESAMPLES, "batch": max(1, 2**20 // len(gains)), "rng": 0}
    return float(scipy.stats.permutation_test((gains,), mean, **options).pvalue)


def spearman(x: NDArray[Any], y: NDArray[Any]) -> float:
    """Spearman's ρ; 0 where one side never varies.

    >>> spearman(np.array([1, 2, 3, 4, 5]), np.array([1, 4, 9, 25, 16]))
    0.9
    """
    return float(_rho_of_levels(_levels(x), _levels(y)))


def resampled_spearman(x: NDArray[Any], y: NDArray[Any]) -> Floats:
    """Columns of one length are resampled alike, so the results for two predictors are paired."""
    return resampled(_rho_of_levels, _levels(x), _levels(y))


def z_test(difference: float, resamples: Floats) -> tuple[float, float]:
    """z and the two-sided p of a difference, from its spread in paired bootstrap resamples."""
    z = difference / max(float(resamples.std()), 1e-12)
    return z, 2 * NormalDist().cdf(-abs(z))


def independent_p(first: float, n: int, second: float, m: int) -> float:
    """The two-sided p for the ρ of two separate groups, by Fisher's z with Spearman's variance of 1.06 / (n − 3)."""
    ours, theirs = np.arctanh(np.clip([first, second], -0.999999, 0.999999))
    return 2 * NormalDist().cdf(-abs(ours - theirs) / (1.06 / (n - 3) + 1.06 / (m - 3)) ** 0.5)


def holm(p: Floats) -> Floats:
    """The p values corrected for their number.

    >>> holm(np.array([0.04, 0.01, 0.5])).tolist()
    [0.08, 0.03, 0.5]
    """
    order = np.argsort(p)
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[np.argsort(order)]


def compare(scores: pl.DataFrame, measure: str = "mean") -> pl.DataFrame:
    """Measure each system, choose the best on the items that all of them cover, and test the others against it.

    Parameters
    ----------
    scores : DataFrame
        Columns system, item and score. A score is null, or its row left out, where a system doesn't cover an item.
    measure : "mean" or "rho"
        The mean score, or Spearman's ρ with a further column, rating. Of equal systems the first is the best.

    Returns
    -------
    DataFrame
        One row a system. value, low, high, n and coverage are of the items that it covers. shared is its value on
        the n_shared items that all cover; best and p follow from that. With too few of these, none is the best.

    Examples
    --------
    >>> scores = pl.DataFrame({"system": list("aaabb"), "item": [1, 2, 3, 1, 2], "score": [1.0, 1, 0, 1, 0.5]})
    >>> compare(scores).select("system", "shared", "best").rows()
    [('a', 1.0, True), ('b', 0.75, False)]
    """
    items, is_rho = scores.unique("item", keep="first", maintain_order=True), measure == "rho"
    ratings = items["rating"].to_numpy() if is_rho else None
    systems = {
        name: items.select("item").join(own, "item", "left", maintain_order="left")["score"].cast(float).to_numpy()
        for (name,), own in scores.group_by("system", maintain_order=True)
    }
    in_all = np.isfinite(list(systems.values())).all(0)

    def measured(values: Floats, rows: NDArray[np.bool_]) -> tuple[float, Floats]:
        if ratings is None:
            return float(values[rows].mean()), resampled(mean, values[rows])
        return spearman(values[rows], ratings[rows]), resampled_spearman(values[rows], ratings[rows])

    rows, shared = [], {}
    for name, values in systems.items():
        covered = np.isfinite(values)
        value, drawn = measured(values, covered)
        rows.append((name, value, *interval(drawn), int(covered.sum()), float(covered.mean())))
        if in_all.sum() >= (MIN_SHARED if is_rho else 1):
            shared[name] = (value, drawn) if covered.sum() == in_all.sum() else measured(values, in_all)
    best = max(shared, key=lambda name: shared[name][0], default=None)

    def p(name: str) -> float:
        if is_rho:
            return z_test(shared[best][0] - shared[name][0], shared[best][1] - shared[name][1])[1]
        return paired_p((systems[best] - systems[name])[in_all])

    return pl.DataFrame(rows, ["system", "value", "low", "high", "n", "coverage"], orient="row").with_columns(
        p=pl.Series([p(name) if shared and name != best else None for name in systems], dtype=pl.Float64),
        shared=pl.Series([shared[name][0] if shared else None for name in systems], dtype=pl.Float64),
        n_shared=int(in_all.sum()),
        best=pl.Series([name == best for name in systems]),
    )


def _levels(values: NDArray[Any]) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1]


def _rho_of_levels(x: NDArray[np.intp], y: NDArray[np.intp]) -> Floats:
    a, b = _centred_ranks(x), _centred_ranks(y)
    scale = np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
    return np.vecdot(a, b) / np.where(scale > 0, scale, 1)


def _centred_ranks(levels: NDArray[np.intp]) -> Floats:
    """Counting each level gives its rank, so no resample has to be sorted."""
    rows, size = np.atleast_2d(levels), levels.max() + 1
    cells = rows + size * np.arange(len(rows))[:, None]
    counts = np.bincount(cells.ravel(), minlength=size * len(rows)).reshape(-1, size)
    return (counts.cumsum(1) - (counts + rows.shape[1]) / 2).take(cells).reshape(levels.shape)
