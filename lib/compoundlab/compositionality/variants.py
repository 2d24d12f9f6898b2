"""Kinds of space against prediction functions, as in the table of Alipoor & Schulte im Walde 2020."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.compositionality.evaluation import evaluate_compositionality
from compoundlab.compositionality.prediction import FUNCTIONS, predict_compositionality, with_scores
from compoundlab.datasets.catalogue import WIKI
from compoundlab.datasets.derived import derived_for
from compoundlab.datasets.ratings import Ratings, credit_of, load_ratings
from compoundlab.origins import recorded
from compoundlab.spaces.space import Space


@dataclass(frozen=True, eq=False, repr=False)
class Variants(ShownAsChart):
    P_TESTS = "vs. best"
    credit: str
    table: pl.DataFrame  # space, function, rho, low, high, n, coverage, p

    def chart(self) -> Any:
        return compoundlab.variants_chart(self)

    def __repr__(self) -> str:
        return f"{self.credit}\n{self.table.pivot('function', index='space', values='rho')}"


@recorded
def space_variants(ratings: Ratings = "reddy", spaces: Mapping[str, str | Path | Space] | None = None) -> Variants:
    """Each function's ρ in each space, on the compounds that all of them cover.

    Without ``spaces``, these are en-wiki and ten count spaces of its corpus, whose cosines are embedded.
    """
    table = load_ratings(ratings)
    cosines = {}
    if spaces is None:
        known = derived_for(table, "variants")
        names = dict.fromkeys(column.split()[0] for column in known.columns)
        cosines = {name: known.select(f"{name} modifier", f"{name} head").to_numpy() for name in names}
    for name, space in ({"word2vec": WIKI["en"]} if spaces is None else spaces).items():
        cosines[name] = predict_compositionality(space, table, "ADD").select("modifier_score", "head_score").to_numpy()
    missing = np.where(np.isfinite(np.hstack(list(cosines.values()))).all(1), 0, np.nan)
    cells = {
        (name, label): function(*both.T) + missing
        for name, both in cosines.items()
        for label, function in FUNCTIONS.items()
    }
    found = evaluate_compositionality(
        {f"{name} {label}": with_scores(table, np.c_[cosines[name], whole]) for (name, label), whole in cells.items()}
    )
    keys = pl.DataFrame(list(cells), ["space", "function"], orient="row")
    return Variants(credit_of(table), keys.hstack(found.table.drop("predictor")))
