"""Scores for how far a compound's modifier, its head and the whole are meant literally."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import torch

from compoundlab.composition.held_out import held_out
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import COMPOSERS
from compoundlab.compositionality.evidence import FROM_DICTIONARY, Evidence, witness
from compoundlab.compositionality.learning import cross_fitted, features
from compoundlab.compositionality.scored import remember
from compoundlab.compositionality.statistics import Floats
from compoundlab.compositionality.verdict import folds_of, rate
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.coverage import locate
from compoundlab.datasets.ratings import SIDES, Ratings, is_automatic, load_ratings, rated_sides
from compoundlab.datasets.tables import check_table, with_results
from compoundlab.errors import InputError, check_choice
from compoundlab.origins import note, recorded
from compoundlab.spaces.space import Space
from compoundlab.spelling import pieces

# Of the compound's cosines with its modifier and its head (Reddy et al. 2011), here without fitted weights.
FUNCTIONS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "MOD": lambda m, h: m,
    "HEAD": lambda m, h: h,
    "ADD": lambda m, h: m + h,
    "MULT": lambda m, h: m * h,
    "COMB": lambda m, h: m + h + m * h,
}
MIN_RATINGS = 30


def methods() -> list[str]:
    return ["evidence", "corpus", *FUNCTIONS, *COMPOSERS]


@recorded
def predict_compositionality(
    space: str | Path | Space,
    compounds: pl.DataFrame,
    method: str = "evidence",
    *,
    encoder: str | Path | None = None,
    learn_from: Ratings | None = None,
) -> pl.DataFrame:
    """The table with ``modifier_score``, ``head_score`` and ``compound_score``, which are null if not covered.

    ``method`` is ``"evidence"``, for the ratings from 0 to 5 that `judge` gives; ``"corpus"``, the same without
    dictionaries; one of MOD, HEAD, ADD, MULT and COMB; or a composer, for the cosine of its held-out vector. The first
    two can add a Hugging Face sentence ``encoder``, and ``learn_from`` other ratings how to weigh. No compound is
    scored by a model that saw it.
    """
    space, table = load_space(space), check_table(compounds)
    check_choice("method", method, methods())
    ratings = None if learn_from is None else load_ratings(learn_from)
    if method in ("evidence", "corpus"):
        scores = _weighed(space, table, method == "corpus", None if encoder is None else str(encoder), ratings)
    elif encoder is not None or learn_from is not None:
        raise InputError(f"encoder and learn_from belong to the methods evidence and corpus, not to {method}.")
    else:
        scores = _by_cosine(space, table, method)
    learned = {"learned from": f"{len(ratings):,} ratings, in ten folds"} if ratings is not None else {}
    note("models", {"compositionality": method, **learned, **({"encoder": str(encoder)} if encoder else {})})
    remember(scores)
    return with_scores(table, scores)


def with_scores(table: pl.DataFrame, scores: Floats) -> pl.DataFrame:
    columns = {f"{side}_score": pl.Series(scores[:, at], nan_to_null=True) for at, side in enumerate(SIDES)}
    return with_results(table, **columns)


def _by_cosine(space: Space, table: pl.DataFrame, method: str) -> Floats:
    rows, scores = locate(space, table, singular=True), np.full((len(table), 3), np.nan)
    for side in (0, 1):
        found = (rows[:, [side, 2]] >= 0).all(1)
        parts = (space.cosines(batch[:, side], batch[:, 2]) for batch in rows[found].split(5000))
        scores[found.cpu().numpy(), side] = torch.cat(list(parts)).cpu()
    if method in FUNCTIONS:
        scores[:, 2] = FUNCTIONS[method](scores[:, 0], scores[:, 1])
    elif (found := (rows >= 0).all(1)).any():
        composed = held_out(method, space).compose_rows(rows[found])
        scores[found.cpu().numpy(), 2] = cosines(composed, space.take(rows[found, 2])).cpu()
    return scores


def _weighed(
    space: Space, table: pl.DataFrame, corpus_only: bool, encoder: str | None, ratings: pl.DataFrame | None
) -> Floats:
    # Labels that come from WordNet would be predicted from themselves.
    corpus_only = corpus_only or is_automatic(table) or (ratings is not None and is_automatic(ratings))

    def gathered(compounds: pl.DataFrame) -> Evidence:
        kinds, seen = witness(space).gather(compounds, encoder)
        return Evidence({name: kinds[name] for name in kinds if not (corpus_only and name in FROM_DICTIONARY)}, seen)

    if ratings is None:
        return rate(gathered(table), folds_of(table), space.language).scores
    x, new_x, scores = features(gathered(ratings)), features(gathered(table)), np.full((len(table), 3), np.nan)
    for side in rated_sides(ratings):
        y = ratings[f"{side}_rating"].to_numpy()
        usable = np.isfinite(y) & np.isfinite(x).all(1)
        groups = _groups(space, ratings.filter(usable)), _groups(space, table)
        if (covered := len(set(groups[0]))) < MIN_RATINGS:
            raise InputError(f"Learning needs {MIN_RATINGS} rated compounds, and {space.name} covers {covered}.")
        scores[:, SIDES.index(side)] = cross_fitted(x[usable], y[usable], groups[0], new_x, groups[1])
    return scores


def _groups(space: Space, table: pl.DataFrame) -> list[object]:
    """The same for every spelling of a compound."""

    def stem(word: str) -> str:
        row = space.vocabulary.find(word)
        return "".join(pieces(word if row is None else space.words[row])).casefold().rstrip("s")

    return [(stem(modifier), stem(head)) for modifier, head in table.select("modifier", "head").iter_rows()]
