"""Scoring a model on compounds that it has not seen, and the report of that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor

from compoundlab import charts, stats
from compoundlab.charts.result import Result
from compoundlab.composition import ranks
from compoundlab.composition.model import Model
from compoundlab.composition.ranks import GOOD_RANK, quartiles
from compoundlab.datasets.catalogue import load_space
from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.spaces.coverage import Coverage, cover
from compoundlab.spaces.space import Space
from compoundlab.words.tables import with_results


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    composer: str
    space: str
    scores: pl.DataFrame  # compound, rank, cosine, and the columns given
    skipped: pl.DataFrame  # the compounds that were not scored, with a reason
    dictionary_size: int
    source: Source
    _composition_centric: Callable[[], pl.Series]

    @cached_property
    def table(self) -> pl.DataFrame:
        """`scores` with the older rank, which takes a search of its own for each model."""
        return self.scores.clone().insert_column(3, self._composition_centric().alias("composition_centric_rank"))

    def __reduce__(self) -> tuple[Any, ...]:
        """A report travels between processes without its space."""
        older = partial(pl.Series, self.table["composition_centric_rank"])
        return Report, (self.composer, self.space, self.scores, self.skipped, self.dictionary_size, self.source, older)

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
        drawn = stats.resampled(lambda *columns: np.stack(list(_scores(*columns).values())), ranks, cosines)
        return dict(zip(_scores(ranks[:1], cosines[:1]), map(stats.interval, drawn), strict=True))

    def compare(self, other: Report) -> pl.DataFrame:
        """This model minus the other on the compounds that both scored: paired bootstrap and permutation test."""
        if (self.space, self.dictionary_size) != (other.space, other.dictionary_size):
            raise InputError("The two reports were ranked in different spaces or against different dictionaries.")
        measures = {"top5": (pl.col("rank") <= GOOD_RANK).cast(float), "cosine_distance": 1 - pl.col("cosine")}
        mine, theirs = (report.scores.select("compound", **measures) for report in (self, other))
        if (both := mine.join(theirs, "compound", maintain_order="left")).is_empty():
            raise InputError("The two reports have no compound in common.")
        gains = {name: both[name] - both[f"{name}_right"] for name in measures}
        p = pl.Series("p", [stats.paired_p(gain.to_numpy()) for gain in gains.values()])
        return stats.means(gains).rename({"value": "difference"}).insert_column(4, p)

    def where(self, condition: pl.Expr) -> Report:
        """The report for those of the compounds that meet a condition on their columns."""
        kept = self.scores.select(condition).to_series()
        if not kept.any():
            raise InputError("No compound meets the condition.")
        can_tell = set(condition.meta.root_names()) <= set(self.skipped.columns)
        return replace(
            self,
            scores=self.scores.filter(kept),
            source=called(Report.where, locals()),
            skipped=self.skipped.filter(condition) if can_tell else self.skipped.clear(),
            _composition_centric=lambda: self.table["composition_centric_rank"].filter(kept),
        )

    def chart(self) -> charts.Figure:
        """The ordered ranks, as in Dima 2019, Fig. 5.8."""
        return rank_chart(self)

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


def rank_chart(*reports: Report) -> charts.Figure:
    """Draw the ranks of several models, each from its best to its worst. A lower curve is a better model.

    Parameters
    ----------
    *reports : Report
        From `evaluate`.

    Returns
    -------
    Figure
        An Altair chart.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> report = cl.evaluate(cl.fit("addition", "de-wiki", split), "de-wiki", split.test)
    >>> cl.rank_chart(report).export("ranks.svg").name
    'ranks.svg'
    """
    if not reports or not all(isinstance(report, Report) for report in reports):
        raise InputError("rank_chart takes one or more of the reports that evaluate returns.")
    source, names = called(rank_chart, locals()), [report.composer for report in reports]
    names = [f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
    ranks = pl.concat(
        report.scores.select(pl.lit(f"{name} (n = {len(report.scores):,})").alias("name"), "compound", "rank", "cosine")
        for name, report in zip(names, reports, strict=True)
    )
    title = f"Composers in {' and '.join(dict.fromkeys(report.space for report in reports))}"
    found = Result(ranks, title, "", lambda _: [[charts.rank_curves(ranks, GOOD_RANK, 480)]], source)
    return found.figure(source, {"ranks": ranks})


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


def evaluate(
    model: Model, space: str | Path | Space, compounds: pl.DataFrame, dictionary: Sequence[str] | None = None
) -> Report:
    """Score how close a model's vectors come to those of the corpus.

    Parameters
    ----------
    model : Model
        From `fit`. It is never scored on what it was trained on.
    space : str, Path or Space
        The space that it was fitted on.
    compounds : DataFrame
        Columns modifier and head, such as ``split.test``.
    dictionary : list of str, optional
        The rivals in a rank. Default: the words of the model's split and of `compounds`.

    Returns
    -------
    Report
        `table` has a rank for each compound; 1 is best. `summary` has top5, the share with rank 5 or better.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> round(cl.evaluate(cl.fit("matrix", "de-wiki", split), "de-wiki", split.test).summary["top5"], 1)
    0.6
    """
    if isinstance(dictionary, str) or (dictionary is not None and not len(dictionary)):
        raise InputError("dictionary is a list of words, such as space.words.")
    space = load_space(space)
    source = called(evaluate, locals())
    if space.fingerprint != model.space.fingerprint:
        raise InputError(f"The model was fitted on {model.space.name}, whose vectors differ from {space.name}'s.")
    space = model.space  # the same vectors, and certainly on the model's device
    found = cover(space, compounds)
    if not len(found.rows):
        raise InputError(f"No compound of the table has its three vectors in {space.name}.")
    if dictionary is None:
        words = torch.cat([model.dictionary, found.rows.flatten()]).unique()
    else:
        words = found.rows.new_tensor([space.row(word) for word in dictionary]).unique()
    return score(model.name, space, found, model.held_out_rows(found.rows), words, source)


def score(composer: str, space: Space, found: Coverage, composed: Tensor, dictionary: Tensor, source: Source) -> Report:
    """The report for held-out vectors. ``dictionary`` holds sorted rows of the space."""
    targets = found.rows[:, 2]
    side = _observed_side(space, targets, dictionary)
    table = with_results(
        found.table,
        rank=side.ranks(composed).cpu().numpy(),
        cosine=ranks.cosines(composed, side.observed).double().cpu().numpy(),
    )
    first = ["compound", "rank", "cosine"]
    older = partial(_composition_centric, space, composed, targets, dictionary)
    scores = table.select(*first, pl.exclude(*first, "composition_centric_rank"))
    return Report(composer, space.name, scores, found.skipped, len(dictionary), source, older)


def _sides(space: Space, targets: Tensor, dictionary: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    entries = space.vectors if len(dictionary) == len(space) else space.vectors[dictionary]
    return space.vectors[targets], entries, ranks.places(targets, dictionary)


def _composition_centric(space: Space, composed: Tensor, targets: Tensor, dictionary: Tensor) -> pl.Series:
    return pl.Series(ranks.composition_centric_ranks(composed, *_sides(space, targets, dictionary)).cpu().numpy())


def _observed_side(space: Space, targets: Tensor, dictionary: Tensor) -> ranks.ObservedSide:
    """Models are evaluated one after another on the same compounds, so a space keeps its last observed side."""
    slot = space.kept(_slot)
    if not (last := slot[0]) or not (targets.equal(last[0]) and dictionary.equal(last[1])):
        last = slot[0] = targets, dictionary, ranks.ObservedSide(*_sides(space, targets, dictionary))
    return last[2]


def _slot(space: Space) -> list[Any]:
    return [None]
