"""The result of an evaluation, its uncertainty, and the comparison of two."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from html import escape
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

import compoundlab
from compoundlab.composition.ranks import GOOD_RANK, quartiles
from compoundlab.errors import InputError
from compoundlab.origins import recorded

RESAMPLES = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    composer: str
    space: str
    scores: pl.DataFrame  # compound, rank, cosine, and the columns given
    skipped: pl.DataFrame  # the compounds that were not scored, with a reason
    dictionary_size: int
    _composition_centric: Callable[[], pl.Series]

    @cached_property
    def table(self) -> pl.DataFrame:
        """`scores` with the older rank, which takes a search of its own for each model."""
        return self.scores.clone().insert_column(3, self._composition_centric().alias("composition_centric_rank"))

    def __reduce__(self) -> tuple[Any, ...]:
        """A report travels between processes without its space."""
        older = partial(pl.Series, self.table["composition_centric_rank"])
        return Report, (self.composer, self.space, self.scores, self.skipped, self.dictionary_size, older)

    @cached_property
    def summary(self) -> dict[str, float]:
        """q1, q2, q3, top5, cosine_distance, mean_rank, n, skipped and coverage."""
        scores = _scores(self.scores["rank"].to_numpy(), self.scores["cosine"].to_numpy())
        n, skipped = len(self.scores), len(self.skipped)
        counts = {"n": n, "skipped": skipped, "coverage": n / (n + skipped)}
        return {name: float(value) for name, value in scores.items()} | counts

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% bootstrap interval of each score."""
        ranks, cosines = self.scores["rank"].to_numpy().astype(np.int16), self.scores["cosine"].to_numpy()
        drawn = [_scores(ranks[rows], cosines[rows]) for rows in _resamples(len(ranks))]
        return {name: interval(np.concatenate([scores[name] for scores in drawn])) for name in drawn[0]}

    def compare(self, other: Report) -> pl.DataFrame:
        """This model minus the other on the compounds that both scored: paired bootstrap and permutation test."""
        if (self.space, self.dictionary_size) != (other.space, other.dictionary_size):
            raise InputError("The two reports were ranked in different spaces or against different dictionaries.")
        return paired(self.scores, other.scores)

    @recorded
    def where(self, condition: pl.Expr) -> Report:
        """The report for those of the compounds that meet a condition on their columns."""
        kept = self.scores.select(condition).to_series()
        if not kept.any():
            raise InputError("No compound meets the condition.")
        can_tell = set(condition.meta.root_names()) <= set(self.skipped.columns)
        return replace(
            self,
            scores=self.scores.filter(kept),
            skipped=self.skipped.filter(condition) if can_tell else self.skipped.clear(),
            _composition_centric=lambda: self.table["composition_centric_rank"].filter(kept),
        )

    def chart(self) -> Any:
        """The ordered ranks, as in Dima 2019, Fig. 5.8."""
        return compoundlab.rank_chart(self)

    def _lines(self) -> tuple[str, list[tuple[str, str, str]]]:
        summary = self.summary
        title = (
            f"{self.composer} on {self.space}: n = {summary['n']:,}, {summary['skipped']:,} skipped "
            f"(coverage {summary['coverage']:.1%}), dictionary of {self.dictionary_size:,} words"
        )
        shown = {
            "top5": ("rank ≤ 5", ".1%"),
            "q1": ("first quartile", "g"),
            "q2": ("median rank", "g"),
            "q3": ("third quartile", "g"),
            "cosine_distance": ("cosine distance", ".3f"),
        }
        return title, [
            (
                label,
                format(summary[name], form),
                " to ".join(format(end, form) for end in self.intervals[name]),
            )
            for name, (label, form) in shown.items()
        ]

    def __repr__(self) -> str:
        title, lines = self._lines()
        return "\n".join([title, *(f"  {label:16}{value:>7}  (95%: {ends})" for label, value, ends in lines)])

    def _repr_html_(self) -> str:
        title, lines = self._lines()
        rows = "".join(f"<tr><th>{label}</th><td>{value}</td><td>{ends}</td></tr>" for label, value, ends in lines)
        return f"<p>{escape(title)}</p><table><tr><th></th><th>score</th><th>95% interval</th></tr>{rows}</table>"


def paired(
    first: pl.DataFrame, second: pl.DataFrame, names: Sequence[str] = ("top5", "cosine_distance")
) -> pl.DataFrame:
    """The first table's scores minus the second's, on the compounds that both have."""
    measures = {
        "top5": (pl.col("rank") <= GOOD_RANK).cast(float),
        "cosine_distance": 1 - pl.col("cosine"),
    }
    mine, theirs = (scores.select("compound", **measures) for scores in (first, second))
    both = mine.join(theirs, "compound", maintain_order="left")
    if both.is_empty():
        raise InputError("The two reports have no compound in common.")
    rows = []
    for name in names:
        gain = (both[name] - both[f"{name}_right"]).to_numpy()
        rows.append((name, gain.mean(), *bootstrap(lambda drawn: drawn.mean(1), gain), flipped_p(gain), len(gain)))
    return pl.DataFrame(rows, ["measure", "difference", "low", "high", "p", "n"], orient="row")


def flipped_p(gain: NDArray[Any]) -> float:
    """How often paired differences have a mean as far from 0 when their signs are drawn at random."""
    flipped = np.concatenate([(gain * (2 * coins - 1)).mean(1) for coins in _resamples(len(gain), 2)])
    return float((1 + (np.abs(flipped) >= abs(gain.mean()) - 1e-12).sum()) / (1 + len(flipped)))


def bootstrap(statistic: Callable[..., NDArray[Any]], *columns: NDArray[Any]) -> tuple[float, float]:
    """The 95% interval of a statistic, which is given the columns with one resample a row."""
    drawn = (statistic(*(column[rows] for column in columns)) for rows in _resamples(len(columns[0])))
    return interval(np.concatenate(list(drawn)))


def means(measures: dict[str, pl.Series]) -> pl.DataFrame:
    """The mean of each series with its 95% bootstrap interval."""
    mean: Any = partial(np.mean, axis=-1)
    rows = [
        (name, float(mean(values)), *bootstrap(mean, values), len(values))
        for name, series in measures.items()
        if len(values := series.cast(float).to_numpy())
    ]
    return pl.DataFrame(rows, ["measure", "value", "low", "high", "n"], orient="row")


def _scores(ranks: NDArray[Any], cosines: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
    q1, q2, q3 = quartiles(ranks)
    return {
        "q1": q1,
        "q2": q2,
        "q3": q3,
        "top5": (ranks <= GOOD_RANK).mean(-1),
        "cosine_distance": 1 - cosines.mean(-1),
        "mean_rank": ranks.mean(-1),
    }


def _resamples(n: int, below: int | None = None) -> Iterator[NDArray[np.int64]]:
    """RESAMPLES rows of n random numbers, a few rows at a time."""
    rng = np.random.default_rng(0)
    step = max(1, 2**20 // n)
    for start in range(0, RESAMPLES, step):
        yield rng.integers(below or n, size=(min(step, RESAMPLES - start), n))


def interval(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975], method="nearest")
    return float(low), float(high)
