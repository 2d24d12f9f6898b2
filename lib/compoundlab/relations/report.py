"""How well a classifier did on a table that it was not trained on."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from compoundlab import charts
from compoundlab.charts.labels import shortened
from compoundlab.charts.result import Result, Rows
from compoundlab.errors import InputError
from compoundlab.relations import measures
from compoundlab.relations.measures import Codes
from compoundlab.relations.pairs import sides
from compoundlab.source import Source, called
from compoundlab.stats import interval

MOST = 60  # relations in a confusion matrix


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Result):
    """F1 is weighted by the relations' sizes. For labels that are true or false, it is the F1 of true."""

    model: str
    table: pl.DataFrame  # the two words, relation, predicted, probability, correct, covered
    train: pl.DataFrame  # the two words and relation
    missing: list[str]  # the words without a vector, whose pairs are scored too, and are not covered
    skipped: pl.DataFrame  # rows without a label, and those that were trained on
    source: Source

    @cached_property
    def labels(self) -> list[Any]:
        """The commonest in training first."""
        seen = self.train["relation"].value_counts().sort("count", "relation", descending=[True, False])["relation"]
        return list(dict.fromkeys([*seen, *self.table["relation"].unique().sort()]))

    def codes(self, column: pl.Series) -> Codes:
        return column.replace_strict(self.labels, range(len(self.labels)), return_dtype=pl.Int64).to_numpy()

    @property
    def _positive(self) -> int | None:
        return self.labels.index(True) if self.table["relation"].dtype == pl.Boolean else None

    @cached_property
    def _cells(self) -> tuple[Codes, Codes]:
        return measures.cells(self.codes(self.table["relation"]), self.codes(self.table["predicted"]))

    def _scores(self, counts: Codes) -> dict[str, Any]:
        gold, predicted = self._cells[0]
        f1 = measures.f1(gold, predicted, counts, len(self.labels), self._positive)
        return {"f1": f1, "accuracy": counts @ (gold == predicted) / len(self.table)}

    @cached_property
    def summary(self) -> dict[str, float]:
        """f1, accuracy, n, skipped, and the coverage: the share of the n that had all their vectors."""
        counts = {
            "n": len(self.table),
            "skipped": len(self.skipped),
            "coverage": self.table["covered"].to_numpy().mean(),
        }
        return {name: np.asarray(value).item() for name, value in (self._scores(self._cells[1]) | counts).items()}

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% bootstrap intervals of f1 and accuracy."""
        return {name: interval(values) for name, values in self._scores(measures.resampled(self._cells[1])).items()}

    @cached_property
    def confusion(self) -> pl.DataFrame:
        """relation, predicted, n, and n's share of that relation."""
        found = (
            self.table.group_by("relation", "predicted").len("n").sort("n", "relation", "predicted", descending=True)
        )
        return found.with_columns(share=pl.col("n") / pl.sum("n").over("relation"))

    @cached_property
    def relations(self) -> pl.DataFrame:
        """Each relation's f1, precision, recall and n, and in training its pairs and their distinct words."""
        true, given, right = measures.margins(*self._cells[0], self._cells[1], len(self.labels))  # type: ignore[call-arg]
        scores = {"f1": 2 * right / np.maximum(true + given, 1), "precision": right / np.maximum(given, 1)}
        table = pl.DataFrame(
            {"relation": self.labels, **scores, "recall": right / np.maximum(true, 1), "n": true.astype(int)}
        )
        distinct = (pl.col(side).n_unique().alias(f"distinct_{side}") for side in sides(self.train))
        trained = self.train.group_by("relation").agg(pl.len().alias("trained"), *distinct)
        return (
            table.cast({"relation": trained["relation"].dtype})
            .join(trained, "relation", "left", maintain_order="left")
            .fill_null(0)
            .filter(pl.col("n") > 0)
        )

    def where(self, condition: pl.Expr | pl.Series) -> Classification:
        """The report for the rows that meet a condition."""
        if (kept := self.table.filter(condition)).is_empty():
            raise InputError("No pair meets the condition.")
        return replace(self, table=kept, source=called(Classification.where, locals()))

    def compare(self, other: Classification) -> pl.DataFrame:
        """This model's F1 minus the other's on the pairs that both scored: paired bootstrap and permutation test."""
        key = [*sides(self.table), "relation"]
        is_alike = self.table.schema == other.table.schema
        both = is_alike and self.table.join(other.table.unique(key), key, suffix="_other")
        if both is False or both.is_empty():
            raise InputError("The two reports have no labelled pair in common.")
        columns = pl.concat([both[name] for name in ("relation", "predicted", "predicted_other")])
        codes, is_binary = columns.rank("dense").cast(pl.Int64).to_numpy(), self._positive is not None
        codes = columns.cast(pl.Int64).to_numpy() if is_binary else codes
        gold, ours, theirs = np.split(codes, 3)
        found = measures.paired_f1(gold, ours, theirs, int(codes.max()) + 2, 1 if is_binary else None)
        return pl.DataFrame(
            [("f1", *found, len(both))], ["measure", "difference", "low", "high", "p", "n"], orient="row"
        )

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"What {self.model} gets right and wrong"

    @property
    def lead(self) -> list[str]:  # type: ignore[override]
        return [self.figures]

    def chart(self) -> charts.Figure:
        """The confusion matrix, and each relation's F1 against its number of training pairs."""
        tables = {"confusion": self.confusion, "relations": self.relations, "predictions": self.table}
        return self.figure(called(Classification.chart, locals()), tables)

    def panels(self, chosen: tuple[Any, Any] | None = None) -> Rows:  # type: ignore[override]
        """A click on a cell reports its two relations, as JSON."""
        seen = {*self.confusion["relation"], *self.confusion["predicted"]}
        present = [label for label in self.labels if label in seen]
        numbers = {label: str(at) for at, label in enumerate(present[:MOST], 1)}
        names = {label: f"{shortened(str(label), 190, 12)}  {number}" for label, number in numbers.items()}
        cells = [
            {
                "row": names[true],
                "column": numbers[given],
                "share": share,
                "text": str(n),
                "is_chosen": (true, given) == chosen,
            }
            | {"shade": (0.15 + 0.85 * share**0.6) * (-1 if true == given else 1), "target": json.dumps([true, given])}
            | {"tip": f"{true} taken for {given}: {n:,} ({share:.0%})"}
            for true, given, n, share in self.confusion.iter_rows()
            if true in names and given in names
        ]
        side, cut = max(min(420 // len(names), 44), 13), f" The commonest {MOST} are shown." * (len(present) > MOST)
        titles = (
            "True relation (row) and prediction (column)",
            [f"The darker a cell, the larger its share of the row.{cut}"],
        )
        grid = pl.DataFrame(cells), list(names.values()), list(numbers.values())
        rows = self.relations.head(MOST).select("relation", "f1", "n", pl.col("trained").clip(1))
        labels = [numbers.get(name) if len(rows) > 12 else shortened(str(name), 120, 12) for name in rows["relation"]]
        tips = [f"{name}: F1 {f1:.2f}, n = {n:,}, trained on {trained:,}" for name, f1, n, trained in rows.iter_rows()]
        points = rows.select("trained", "f1", label=pl.Series(labels), tip=pl.Series(tips))
        title = "Each relation" + ", numbered as in the matrix" * (len(rows) > 12)
        by_size = charts.scatter("sizes", points, "trained", "f1", ("training pairs", "F1"), True, title)
        return [[charts.heatmap("confusion", *grid, "shade", (side, side), *titles), by_size]]

    @property
    def figures(self) -> str:
        summary, (low, high) = self.summary, self.intervals["f1"]
        skipped = f" {summary['skipped']:,} more had no label or were trained on." * bool(summary["skipped"])
        lacking = f" No vector for: {', '.join(self.missing[:5])}" + f" and {len(self.missing) - 5:,} more" * (
            len(self.missing) > 5
        )
        return (
            f"{'Weighted F1' if self._positive is None else 'F1'} {summary['f1']:.3f} (95%: {low:.3f} to {high:.3f}), "
            f"accuracy {summary['accuracy']:.1%}, n = {summary['n']:,}, coverage {summary['coverage']:.1%}.{skipped}"
            + f"{lacking}."
            * bool(self.missing)
        )

    def __repr__(self) -> str:
        return f"{self.model}: {self.figures}"
