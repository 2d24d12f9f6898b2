"""Composers against people's judgements of how alike two compounds are (Mitchell & Lapata 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import torch

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.composition.fitting import fit
from compoundlab.composition.report import bootstrap
from compoundlab.composition.sweeps import space_and_split
from compoundlab.compositionality.statistics import spearman
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.errors import InputError
from compoundlab.laboratory.size import choose
from compoundlab.origins import recorded
from compoundlab.spaces.space import Space

_WORDS = ("modifier_1", "head_1", "modifier_2", "head_2")
_LESSON = ("modifier", "head", "addition", "mul", "dilation", "matrix", "wmask", "kernel")


@dataclass(frozen=True, eq=False, repr=False)
class Judgements(ShownAsChart):
    space: str
    # One row a composer: Spearman's rho with the mean ratings, its interval, and that of its lead over addition.
    table: pl.DataFrame
    pairs: pl.DataFrame  # the four words, the mean rating, and each composer's cosine
    skipped: pl.DataFrame  # the pairs with a word that has no vector
    credit: str

    def chart(self) -> Any:
        return compoundlab.judgements_chart(self)

    def __repr__(self) -> str:
        return f"{self.credit}\n{self.table}"


@recorded
def similarity_judgements(
    space: str | Path | Space = "en-wiki", composers: Sequence[str] | None = None, *, full: bool = False
) -> Judgements:
    """Correlate the cosine of two composed compounds with their mean rating. The ratings are downloaded once.

    No composer is trained on a rated compound.
    """
    space, split = space_and_split(space)
    if space.language != "en":
        raise InputError(f"The rated compounds are English, and {space.name} is not.")
    rated = load_gold("mitchell-lapata").group_by(_WORDS, maintain_order=True).agg(pl.mean("rating"))
    is_covered = pl.Series([all(word in space for word in words) for words in rated.select(_WORDS).rows()])
    pairs = rated.filter(is_covered)
    if len(pairs) < 10:
        raise InputError(f"{space.name} has the words of only {len(pairs)} rated pairs.")
    compounds = pl.concat([pairs.select(modifier=f"modifier_{n}", head=f"head_{n}") for n in (1, 2)])
    split, names = split.holding_out(compounds), choose(composers, full, _LESSON)
    for name in dict.fromkeys([*names, "addition"]):
        model = fit(name, space, split)
        first, second = model.compose(compounds["modifier"].to_list(), compounds["head"].to_list()).chunk(2)
        pairs = pairs.with_columns(pl.Series(name, torch.cosine_similarity(first, second).cpu().numpy()))

    ratings, added = pairs["rating"].to_numpy(), pairs["addition"].to_numpy()
    rows = []
    for name in names:
        found = pairs[name].to_numpy()
        lead = bootstrap(
            lambda own, base, people: spearman(own, people) - spearman(base, people), found, added, ratings
        )
        rows.append((name, float(spearman(found, ratings)), *bootstrap(spearman, found, ratings), *lead, len(pairs)))
    table = pl.DataFrame(rows, ["composer", "rho", "low", "high", "lead_low", "lead_high", "n"], orient="row")
    gold = GOLD_SETS["mitchell-lapata"]
    table = table.with_columns(coverage=len(pairs) / len(rated)).sort("rho", descending=True)
    return Judgements(space.name, table, pairs, rated.filter(~is_covered), f"Ratings: {gold.citation}.")
