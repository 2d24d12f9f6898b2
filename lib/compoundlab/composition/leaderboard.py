"""Several runs side by side, and the compounds behind each score."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from compoundlab import charts, stats
from compoundlab.charts.labels import with_range
from compoundlab.charts.result import Result, Rows
from compoundlab.composition.evaluation import Report
from compoundlab.composition.ranks import GOOD_RANK
from compoundlab.composition.trials import Run
from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.words.tables import with_results


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(Result):
    """Runs side by side, as a `table` and a figure.

    Parameters
    ----------
    runs : list of Run
        From `run_trials`.
    title : str
        Of the figure.
    within : tuple
        The labels that a run shares with the rivals that it is tested against.
    along : str, optional
        A label that is a number. The scores are drawn along it.
    remark : str
        A sentence for the figure's note.
    made_by : Source, optional
        The study that made the runs, for the figure's provenance.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> runs = cl.run_trials([cl.Trial(name, "de-wiki", split) for name in ("head", "addition")])
    >>> cl.Leaderboard(runs).best.trial.composer
    'addition'
    """

    p_tests = "vs. best"

    runs: Sequence[Run]
    title: str = "Composers"
    within: tuple[str, ...] = ()  # the labels that a run shares with its rivals
    along: str | None = None  # a label that is a number, against which the scores are drawn
    remark: str = ""  # a sentence for the note
    made_by: Source | None = None

    def __post_init__(self) -> None:
        if not any(run.report for run in self.runs):
            raise InputError("There is nothing to compare: name at least one composer.")

    @cached_property
    def source(self) -> Source:  # type: ignore[override]
        return (self.made_by or called(Leaderboard, vars(self))).stating(*(run.trial for run in self.runs))

    @cached_property
    def names(self) -> list[str]:
        """One for each run, made of its labels."""
        names = [run_name(run.labels) + " · stopped" * run.stopped for run in self.runs]
        return [name + f" ({names[:at].count(name) + 1})" * (name in names[:at]) for at, name in enumerate(names)]

    @cached_property
    def _reports(self) -> dict[str, Report]:
        return {name: run.report for name, run in zip(self.names, self.runs, strict=True) if run.report}

    @cached_property
    def table(self) -> pl.DataFrame:  # type: ignore[override]
        """One row a run. Each score has its 95% interval in ``_low`` and ``_high``.

        ``p`` tests top5 against the best of the run's rivals, on the ``n_shared`` compounds that all of them scored.
        """
        rows, rivals = [], defaultdict(list)
        for name, run in zip(self.names, self.runs, strict=True):
            rows.append(row := {"name": name, **run.labels})
            if run.report is not None:
                rivals[tuple(run.labels.get(label) for label in self.within)].append(name)
                row |= run.report.summary | {"parameters": run.parameters, "seconds": run.seconds}
                for score, (low, high) in run.report.intervals.items():
                    row |= {f"{score}_low": low, f"{score}_high": high}
            row |= {"solver": run.trial.facts["solver"], **({"error": run.error} if run.error else {})}
        tests = pl.concat(map(self._compared, rivals.values())).select("p", "n_shared", "best", name="system")
        return pl.DataFrame(rows, infer_schema_length=None).join(tests, "name", "left", maintain_order="left")

    def _compared(self, names: Sequence[str]) -> pl.DataFrame:
        names = sorted(names, key=lambda name: self._reports[name].summary["cosine_distance"])  # which breaks a tie
        hits: dict[str, Any] = {"item": "compound", "score": pl.col("rank") <= GOOD_RANK}
        return stats.compare(
            pl.concat(self._reports[name].scores.select(system=pl.lit(name), **hits) for name in names)
        )

    @property
    def best(self) -> Run:
        """The run with the highest top5 on the compounds that all scored; of equals, that with the nearest vectors."""
        found = self._compared(list(self._reports)).sort("best", "value", descending=True, maintain_order=True)
        return self.runs[self.names.index(found["system"][0])]

    @cached_property
    def compounds(self) -> pl.DataFrame:
        """One row for each compound in each run: name, compound, rank, cosine, share, and the given columns.

        ``share`` is the compound's place in the run's ordered ranks, between 0 and 1.
        """
        share = (pl.int_range(pl.len()) + 0.5) / pl.len()
        parts = [
            with_results(report.scores.sort("rank", -pl.col("cosine")), name=pl.lit(name), share=share)
            for name, report in self._reports.items()
        ]
        return pl.concat(parts, how="diagonal_relaxed").select("name", pl.exclude("name"))

    @property
    def lead(self) -> list[str]:  # type: ignore[override]
        return [run.error for run in self.runs if run.error]

    @property
    def note(self) -> str:  # type: ignore[override]
        def each(values: Any) -> str:
            return " and ".join(dict.fromkeys(values))

        trials, table = [run.trial for run in self.runs], self.table.drop_nulls("n")
        rivals = f"the best of the same {' and '.join(self.within)}" if self.within else "the best"
        parts, spaces = each(trial.part for trial in trials), each(trial.space.name.split(" (")[0] for trial in trials)
        coverage, shared = table["coverage"].to_list(), each(f"{n:,}" for n in table["n_shared"])
        shared = f", on the {shared} compounds that all scored" * (table["n"] != table["n_shared"]).any()
        text = (
            f"Scored on the {parts} part of {spaces}, with a coverage of {'at least ' * (len(set(coverage)) > 1)}"
            f"{min(coverage):.1%}. {self.remark} {stats.INTERVALS} p is from a paired test of rank ≤ 5 against "
            f"{rivals}, in bold{shared}."
        )
        return " ".join(text.split())

    @property
    def _scored(self) -> pl.DataFrame:
        return self.table.drop_nulls("n").with_columns(low="top5_low", high="top5_high")

    def scores_panel(self, chosen: str | None = None) -> charts.Panel:
        table = self._scored
        distances = table.select("cosine_distance", "cosine_distance_low", "cosine_distance_high").iter_rows()
        more = {
            "quartiles": [" · ".join(f"{rank:g}" for rank in row) for row in table["q1", "q2", "q3"].iter_rows()],
            "cosine distance": [with_range(row, ".3f") for row in distances],
            "solver": table["solver"].to_list(),
            "parameters": [f"{count:,}" for count in table["parameters"]],
            "seconds": [f"{seconds:.1f}" for seconds in table["seconds"]],
        }
        scores = table.select(
            "name", "top5", "low", "high", "n", "p", "best", *(own for own in self.within if own in table)
        )
        return charts.intervals(
            scores, "name", "top5", "rank ≤ 5", ".1%", more, rules=scores.columns[7:], chosen=chosen
        )

    def panels(self, learning: bool = False, boxes: bool = False, chosen: str | None = None) -> Rows:  # type: ignore[override]
        table, rows = self._scored, [[self.scores_panel(chosen)], []]
        if self.along is not None:
            varying = [own for own in self.runs[0].labels if own != self.along and table[own].n_unique() > 1]
            line = pl.concat_str(pl.col(varying or ["composer"]).cast(pl.String), separator=" · ")
            points = table.select("top5", "low", "high", line=line, target="name", setting=self.along)
            titles = self.along.replace("_", " "), "rank ≤ 5"
            rows[1].append(charts.lines(points, "setting", "top5", "line", titles, zero=False))
        elif not self.within:
            rows[1].append(charts.rank_curves(self.compounds, GOOD_RANK))
        if boxes or not (self.along or self.within):
            rows[1].append(charts.rank_boxes(self.compounds, table.select("name", "q1", "q2", "q3")))
        histories = {name: run.history for name, run in zip(self.names, self.runs, strict=True) if run.report}
        if learning and any(histories.values()):
            rows.insert(1, [charts.learning_curves(histories)])
        return list(filter(None, rows))

    def chart(self, learning: bool = False) -> charts.Figure:
        """The scores with their intervals, the ``learning`` curves if wanted, and the ranks as curves and box plots."""
        tables = {"table": self.table, "compounds": self.compounds.select("name", "compound", "rank", "cosine")}
        epochs = [
            {"name": name, **epoch} for name, run in zip(self.names, self.runs, strict=True) for epoch in run.history
        ]
        tables |= {"learning": pl.DataFrame(epochs).drop("seconds")} if learning and epochs else {}
        return self.figure(called(Leaderboard.chart, locals()), tables, learning=learning)

    def __repr__(self) -> str:
        shown = self.table.select(
            "name", "top5", "q1", "q2", "q3", "cosine_distance", "n", "solver", "parameters", "seconds"
        )
        with pl.Config(tbl_rows=100, tbl_cols=10, tbl_width_chars=160, fmt_str_lengths=60, float_precision=3):
            return "\n".join([self.title, *self.lead, str(shown)])


def run_name(labels: Mapping[str, Any]) -> str:
    def shown(label: str, value: object) -> str:
        number = format(value, "g") if isinstance(value, float) else value
        return value if isinstance(value, str) else f"{label.replace('_', ' ')} {number}"

    return " · ".join(shown(label, value) for label, value in labels.items())
