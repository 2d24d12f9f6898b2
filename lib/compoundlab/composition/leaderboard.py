"""Several runs side by side, and the compounds behind each score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.composition.report import paired
from compoundlab.composition.trials import Run
from compoundlab.datasets.tables import with_results
from compoundlab.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(ShownAsChart):
    P_TESTS = "vs. best"
    runs: Sequence[Run]
    title: str = "Composers"
    within: tuple[str, ...] = ()  # the labels that a run shares with its rivals
    along: str | None = None  # a label that is a number, against which the scores are drawn
    note: str = ""

    def __post_init__(self) -> None:
        if not self.runs:
            raise InputError("There is nothing to compare: name at least one composer.")

    @cached_property
    def names(self) -> list[str]:
        """One for each run, made of its labels."""
        names = [run_name(run.labels) + " · stopped" * run.stopped for run in self.runs]
        return [name + f" ({names[:at].count(name) + 1})" * (name in names[:at]) for at, name in enumerate(names)]

    @cached_property
    def table(self) -> pl.DataFrame:
        """One row a run. Each score has its 95% interval in ``_low`` and ``_high``.

        ``p`` tests the difference in top5 from the best of the run's rivals, on the compounds that both scored.
        """
        groups = [tuple(run.labels.get(label) for label in self.within) for run in self.runs]
        leaders = {
            group: _best([run for run, its in zip(self.runs, groups, strict=True) if its == group])
            for group in set(groups)
        }
        rows = []
        for name, run, group in zip(self.names, self.runs, groups, strict=True):
            report, best = run.report, leaders[group]
            ends = {
                f"{score}_{end}": value
                for score, interval in report.intervals.items()
                for end, value in zip(("low", "high"), interval, strict=True)
            }
            p = None if run is best else paired(report.scores, best.report.scores, ("top5",))["p"][0]
            cost = {"parameters": run.parameters, "seconds": run.seconds}
            rows.append({"name": name, **run.labels, **report.summary, **cost, "p": p, **ends})
        return pl.DataFrame(rows, infer_schema_length=None, schema_overrides={"p": pl.Float64})

    @property
    def best(self) -> Run:
        """The run with the highest top5; of equals, that with the lowest cosine distance."""
        return _best(self.runs)

    @cached_property
    def compounds(self) -> pl.DataFrame:
        """One row for each compound in each run: name, compound, rank, cosine, share, and the given columns.

        ``share`` is the compound's place in the run's ordered ranks, between 0 and 1.
        """
        share = (pl.int_range(pl.len()) + 0.5) / pl.len()
        parts = [
            with_results(run.report.scores.sort("rank", -pl.col("cosine")), name=pl.lit(name), share=share)
            for name, run in zip(self.names, self.runs, strict=True)
        ]
        return pl.concat(parts, how="diagonal_relaxed").select("name", pl.exclude("name"))

    def chart(self, learning: bool = False) -> Any:
        """The scores with their intervals, the ``learning`` curves if wanted, and the ranks as curves and box plots."""
        return compoundlab.leaderboard_chart(self, learning)

    def __repr__(self) -> str:
        shown = self.table.select("name", "top5", "q1", "q2", "q3", "cosine_distance", "n", "parameters", "seconds")
        with pl.Config(tbl_rows=100, tbl_cols=10, tbl_width_chars=160, fmt_str_lengths=60, float_precision=3):
            return f"{self.title}\n{shown}"


def _best(runs: Sequence[Run]) -> Run:
    return max(runs, key=lambda run: (run.report.summary["top5"], -run.report.summary["cosine_distance"]))


def run_name(labels: Mapping[str, Any]) -> str:
    def shown(label: str, value: object) -> str:
        number = format(value, "g") if isinstance(value, float) else value
        return value if isinstance(value, str) else f"{label.replace('_', ' ')} {number}"

    return " · ".join(shown(label, value) for label, value in labels.items())
