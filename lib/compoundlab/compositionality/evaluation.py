"""How well predictions agree with ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.compositionality.scored import facts_of
from compoundlab.compositionality.statistics import spearman, steiger, with_interval
from compoundlab.datasets.ratings import SIDES, credit_of, one_row_each, rated_sides
from compoundlab.errors import InputError, check_choice
from compoundlab.origins import noted, recorded

MIN_ITEMS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Correlations(ShownAsChart):
    P_TESTS = "vs. best"
    side: str
    credit: str
    # One row a predictor: rho, low, high, n, coverage, and p, Steiger's test against the best on their common items.
    table: pl.DataFrame
    scores: pl.DataFrame  # compound, rating, and a column for each predictor

    @property
    def skipped(self) -> pl.DataFrame:
        """The compounds that a predictor doesn't cover: predictor, compound."""
        long = self.scores.unpivot(index=["compound", "rating"], variable_name="predictor")
        return long.filter(pl.col("value").is_null()).select("predictor", "compound")

    def compare(self, first: str, second: str) -> dict[str, float]:
        """Both ρ on the compounds that both cover, with n, and z and p of Steiger's test."""
        for name in (first, second):
            check_choice("predictor", name, self.table["predictor"].to_list())
        return _compare(self.scores, first, second)

    def chart(self) -> Any:
        return compoundlab.correlations_chart(self)

    def __repr__(self) -> str:
        return f"Spearman's ρ with the {self.side} ratings. {self.credit}\n{self.table}"


@recorded
def evaluate_compositionality(
    predictions: pl.DataFrame | Mapping[str, pl.DataFrame], side: str = "compound", *, rating: str | None = None
) -> Correlations:
    """Correlate the scores of one ``side`` with its ratings, or with another column.

    ``predictions`` is what `predict_compositionality` returns for a table of ratings, or several such by name.
    """
    named = {"prediction": predictions} if isinstance(predictions, pl.DataFrame) else predictions
    if not isinstance(named, Mapping) or not named or not named.keys().isdisjoint(("compound", "rating")):
        raise InputError("predictions is a table of scores and ratings, or a dict of such tables under their names.")
    tables = {str(name): paired_columns(table, side, rating) for name, table in named.items()}
    scores = next(iter(tables.values())).select("compound", "rating")
    if not all(table.select("compound", "rating").equals(scores) for table in tables.values()):
        raise InputError("The predictions must be for the same table of ratings.")
    scores = scores.with_columns(table["score"].alias(name) for name, table in tables.items())
    rows = []
    for name in tables:
        both = scores.select(name, "rating").drop_nulls()
        if len(both) < MIN_ITEMS:
            raise InputError(
                f"{name} has a {side} score for only {len(both)} of the {len(scores)} rated compounds. "
                "Is the space in their language, and were any ratings that it learned from of this side?"
            )
        if min(both[name].n_unique(), both["rating"].n_unique()) < 2:
            raise InputError(f"The ratings, or the scores of {name}, are all the same. They have no correlation.")
        rows.append((name, *with_interval(*both.to_numpy().T), len(both), len(both) / len(scores)))
    best = max(rows, key=lambda row: row[1])[0]
    p = pl.Series([None if name == best else _compare(scores, best, name)["p"] for name in tables], dtype=pl.Float64)
    table = pl.DataFrame(rows, ["predictor", "rho", "low", "high", "n", "coverage"], orient="row").with_columns(p=p)
    return Correlations(rating or side, credit_of(next(iter(named.values()))), table, scores)


def paired_columns(table: pl.DataFrame, side: str, rating: str | None = None) -> pl.DataFrame:
    """The rated rows, with the side's ``score`` and ``rating`` under these names."""
    check_choice("side", side, SIDES)
    if not isinstance(table, pl.DataFrame) or f"{side}_score" not in table:
        raise InputError("Scores are needed: pass what predict_compositionality returns.")
    if (column := rating or f"{side}_rating") not in table or not table[column].dtype.is_numeric():
        sides = " and ".join(rated_sides(table)) or "nothing; see load_ratings"
        raise InputError(f"This needs a column {column} of numbers. The table rates: {sides}.")
    numbers = {"score": f"{side}_score", "rating": column}
    found = table.with_columns(pl.col(old).cast(float).fill_nan(None).alias(new) for new, old in numbers.items())
    noted().update(facts_of(found["score"], SIDES.index(side)))
    return one_row_each(found.drop_nulls("rating"), ["rating"])


def _compare(scores: pl.DataFrame, first: str, second: str) -> dict[str, float]:
    a, b, ratings = scores.select(a=first, b=second, rating="rating").drop_nulls().to_numpy().T
    if len(ratings) < MIN_ITEMS:
        return dict.fromkeys(("first", "second", "z", "p"), float("nan")) | {"n": len(ratings)}
    one, other = float(spearman(a, ratings)), float(spearman(b, ratings))
    z, p = steiger(one, other, float(spearman(a, b)), len(ratings))
    return {"first": one, "second": other, "z": z, "p": p, "n": len(ratings)}
