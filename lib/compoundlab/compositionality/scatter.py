"""Ratings and predictions, compound by compound."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.compositionality.evaluation import Correlations, evaluate_compositionality, paired_columns
from compoundlab.compositionality.scored import predictor_of
from compoundlab.compositionality.statistics import spearman
from compoundlab.datasets.gold import GOLD_SETS
from compoundlab.datasets.ratings import SIDES, Ratings, credit_of, load_ratings, rated_sides
from compoundlab.errors import InputError, check_whole
from compoundlab.origins import recorded
from compoundlab.spelling import token

SCALE = 5  # students rate from 0 to this


@dataclass(frozen=True, eq=False, repr=False)
class Scatter(ShownAsChart):
    correlation: Correlations
    table: pl.DataFrame  # compound, score, rating, and gap, the score's percentile minus the rating's; largest first
    predictor: str  # its method and space, if they are known

    def chart(self) -> Any:
        return compoundlab.scatter_chart(self)

    def __repr__(self) -> str:
        return f"{self.correlation}\n{self.table}"


@dataclass(frozen=True, eq=False, repr=False)
class Distributions(ShownAsChart):
    credit: str
    table: pl.DataFrame  # side, rating

    def chart(self) -> Any:
        return compoundlab.distributions_chart(self)

    def __repr__(self) -> str:
        return f"{self.credit}\n{self.table.group_by('side', maintain_order=True).agg(pl.mean('rating'), pl.len())}"


@dataclass(frozen=True, eq=False, repr=False)
class YourRatings(ShownAsChart):
    credit: str
    table: pl.DataFrame  # compound, you, people, model; all from 0 to 5

    @property
    def agreement(self) -> dict[str, float]:
        """Your ρ with the ratings, and the model's on the same compounds."""
        people = self.table["people"].to_numpy()
        return {name: float(spearman(self.table[name].to_numpy(), people)) for name in ("you", "model")}

    def chart(self) -> Any:
        return compoundlab.ratings_chart(self)

    def __repr__(self) -> str:
        return f"{self.credit}\n{self.table}"


@recorded
def against_ratings(predicted: pl.DataFrame, side: str = "compound") -> Scatter:
    """Each compound's score against its rating, the outliers first."""
    correlation, table = evaluate_compositionality(predicted, side), paired_columns(predicted, side).drop_nulls("score")
    gap = ((pl.col("score").rank() - pl.col("rating").rank()) * 100 / pl.len()).round().cast(int)
    table = table.select("compound", "modifier", "head", "score", "rating", gap=gap)
    table = table.sort(pl.col("gap").abs(), descending=True, maintain_order=True)
    return Scatter(correlation, table, predictor_of(table["score"], SIDES.index(side)))


@recorded
def rating_distributions(ratings: Ratings) -> Distributions:
    """How the ratings of modifier, head and whole are spread."""
    table = load_ratings(ratings)
    sides = table.select(pl.col(f"{side}_rating").alias(side) for side in rated_sides(table))
    return Distributions(credit_of(table), sides.unpivot(variable_name="side", value_name="rating").drop_nulls())


def compounds_to_rate(predicted: pl.DataFrame, n: int, seed: int = 0) -> list[str]:
    """One from each of ``n`` equal parts of the rated range, in a random order."""
    table = _on_one_scale(predicted).sort("people", "compound")
    check_whole("n", n, 2, min(len(table), 50))
    rng = np.random.default_rng(seed)
    rows = rng.permutation([rng.choice(part) for part in np.array_split(np.arange(len(table)), n)])
    return table["compound"][rows].to_list()


@recorded
def compare_ratings(predicted: pl.DataFrame, yours: Mapping[str, float]) -> YourRatings:
    """Your ratings from 0 to 5 beside the table's, and beside its scores.

    Unless they are Reddy's or Cordeiro's, the table's are stretched from 0 to 5.
    A score is shown as the rating that has the same rank.
    """
    table, rows = _on_one_scale(predicted), []
    known = {token(row[0]).casefold(): row for row in table.iter_rows()}
    for compound, rating in yours.items():
        if (row := known.get(token(compound).casefold())) is None:
            raise InputError(f"“{compound}” has no rating or no score in this table.")
        if not isinstance(rating, int | float) or not 0 <= rating <= SCALE:
            raise InputError(f"A rating is a number from 0 to {SCALE}.")
        rows.append((row[0], float(rating), *row[1:]))
    if len(rows) < 2:
        raise InputError("Rate at least two compounds.")
    found = pl.DataFrame(rows, ["compound", "you", "people", "model"], orient="row")
    return YourRatings(credit_of(predicted), found.sort("people", "compound"))


def _on_one_scale(predicted: pl.DataFrame) -> pl.DataFrame:
    table = (
        paired_columns(predicted, "compound").drop_nulls("score").unique("compound", keep="first", maintain_order=True)
    )
    rating = pl.col("rating")
    is_ours = any(GOLD_SETS[name].credit in credit_of(table) for name in ("reddy", "cordeiro"))
    people = rating if is_ours else (SCALE * (rating - rating.min()) / (rating.max() - rating.min())).fill_nan(0)
    return table.select("compound", people=people, model=people.sort().gather(pl.col("score").rank("ordinal") - 1))
