"""The result of an evaluation, its uncertainty, and the comparison of two."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

import compoundlab
from compoundlab.composition.ranks import GOOD_RANK, quartiles
from compoundlab.errors import InputError

RESAMPLES = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    composer: str
    space: str
    table: pl.DataFrame  # compound, rank, cosine, composition_centric_rank, and the columns given
    skipped: pl.DataFrame  # the compounds that were not scored, with a reason
    dictionary_size: int

    @cached_property
    def summary(self) -> dict[str, float]:
        """q1, q2, q3, top5, cosine_distance, n, skipped and coverage."""
        scores = _scores(self.table["rank"].to_numpy(), self.table["cosine"].to_numpy())
        n, skipped = len(self.table), len(self.skipped)
        counts = {"n": n, "skipped": skipped, "coverage": n / (n + skipped)}
        return {name: float(value) for name, value in scores.items()} | counts

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% bootstrap interval of each score."""
        ranks, cosines = self.table["rank"].to_numpy().astype(np.int16), self.table["cosine"].to_numpy()
        drawn = [_scores(ranks[rows], cosines[rows]) for rows in _resamples(len(ranks))]
        return {name: _interval(np.concatenate([scores[name] for scores in drawn])) for name in drawn[0]}

    def compare(self, other: "Report") -> pl.DataFrame:
        """This model minus the other on the compounds that both scored: paired bootstrap and permutation test."""
        if (self.space, self.dictionary_size) != (other.space, other.dictionary_size):
            raise InputError("The two reports were ranked in different spaces or against different dictionaries.")
        measures = {
            "top5": (pl.col("rank") <= GOOD_RANK).cast(float),
            "cosine_distance": 1 - pl.col("cosine"),
        }
        mine, theirs = (report.table.select("compound", **measures) for report in (self, other))
        both = mine.join(theirs, "compound", maintain_order="left")
        if both.is_empty():
            raise InputError("The two reports have no compound in common.")
        rows = []
        for name in measures:
            gain = (both[name] - both[f"{name}_right"]).to_numpy()
            means = np.concatenate([gain[drawn].mean(1) for drawn in _resamples(len(gain))])
            flipped = np.concatenate([(gain * (2 * coins - 1)).mean(1) for coins in _resamples(len(gain), 2)])
            p = (1 + (np.abs(flipped) >= abs(gain.mean()) - 1e-12).sum()) / (1 + len(flipped))
            rows.append((name, gain.mean(), *_interval(means), p, len(gain)))
        return pl.DataFrame(rows, ["measure", "difference", "low", "high", "p", "n"], orient="row")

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


def _scores(ranks: NDArray[Any], cosines: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
    q1, q2, q3 = quartiles(ranks)
    return {
        "q1": q1,
        "q2": q2,
        "q3": q3,
        "top5": (ranks <= GOOD_RANK).mean(-1),
        "cosine_distance": 1 - cosines.mean(-1),
    }


def _resamples(n: int, below: int | None = None) -> Iterator[NDArray[np.int64]]:
    """RESAMPLES rows of n random numbers, a few rows at a time."""
    rng = np.random.default_rng(0)
    step = max(1, 2**20 // n)
    for start in range(0, RESAMPLES, step):
        yield rng.integers(below or n, size=(min(step, RESAMPLES - start), n))


def _interval(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975], method="nearest")
    return float(low), float(high)
