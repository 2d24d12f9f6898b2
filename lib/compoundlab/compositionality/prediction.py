"""Scores for how far a compound's modifier, its head and the whole are meant literally."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch

from compoundlab.composition.held_out import held_out
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import COMPOSERS
from compoundlab.compositionality.evidence import FROM_CORPUS, FROM_DICTIONARY, Evidence, witness
from compoundlab.compositionality.verdict import folds_of, rate, trust
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.ratings import SIDES, Ratings, is_automatic, load_ratings, rated_sides
from compoundlab.errors import InputError, check_choice
from compoundlab.source import called, with_source
from compoundlab.spaces.coverage import locate
from compoundlab.spaces.space import Space
from compoundlab.stats import Floats
from compoundlab.words.spelling import pieces
from compoundlab.words.tables import check_table, with_results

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


def predict_compositionality(
    space: str | Path | Space,
    compounds: pl.DataFrame,
    method: str = "evidence",
    *,
    encoder: str | Path | None = None,
    learn_from: Ratings | None = None,
) -> pl.DataFrame:
    """Score how literally each compound's modifier, its head and the whole are meant.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    compounds : DataFrame
        Columns modifier and head.
    method : str
        "evidence" gives the scores of `judge`, from 0 to 5, and "corpus" the same without dictionaries. "MOD", "HEAD",
        "ADD", "MULT" and "COMB" combine the compound's cosines with its parts. A composer's name gives the cosine of
        its held-out vector.
    encoder : str or Path, optional
        A Hugging Face sentence encoder, as further evidence.
    learn_from : str, Path or DataFrame, optional
        Ratings from which to learn how the evidence is weighed. No compound's score rests on its own rating.

    Returns
    -------
    DataFrame
        The table with modifier_score, head_score and compound_score, which are null where a word is missing. scored_by
        names the method and the space, and evidence the kinds that each compound had.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> table = pl.DataFrame({"modifier": ["apple", "red"], "head": ["juice", "tape"]})
    >>> cl.predict_compositionality("en-everyday", table)["compound_score"].arg_max()
    0
    """
    space, table = load_space(space), check_table(compounds)
    check_choice("method", method, methods())
    source, columns = called(predict_compositionality, locals()), dict[str, Any]()
    ratings = None if learn_from is None else load_ratings(learn_from)
    if method in ("evidence", "corpus"):
        if is_automatic(table) or (ratings is not None and is_automatic(ratings)):
            method = "corpus"  # or labels that come from WordNet would be predicted from themselves
        scores, columns["evidence"] = _weighed(
            space, table, method == "corpus", str(encoder) if encoder else None, ratings
        )
    elif encoder is not None or learn_from is not None:
        raise InputError(f"encoder and learn_from belong to the methods evidence and corpus, not to {method}.")
    else:
        scores = _by_cosine(space, table, method)
    learned = {"learned from": f"{len(ratings):,} ratings, in ten folds"} if ratings is not None else {}
    facts = {"compositionality": method, **learned, **({"encoder": str(encoder)} if encoder else {})}
    used = witness(space) if columns else held_out(method, space) if method in COMPOSERS else None
    named = method + " with an encoder" * bool(encoder) + " and learned weights" * bool(learned)
    columns["scored_by"] = pl.lit(f"{named}, {space.name} [{space.fingerprint[:12]}]")
    return with_source(with_results(with_scores(table, scores), **columns), source.stating(used, ratings, models=facts))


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
) -> tuple[Floats, pl.Series]:
    """The scores, and for each compound the kinds of evidence that it has."""

    def gathered(compounds: pl.DataFrame) -> Evidence:
        kinds, seen = witness(space).gather(compounds, encoder)
        return Evidence({name: kinds[name] for name in kinds if not (corpus_only and name in FROM_DICTIONARY)}, seen)

    evidence = gathered(table)
    known = pl.DataFrame({name: np.isfinite(values).all(1) for name, values in evidence.kinds.items()})
    names = (pl.when(name).then(pl.lit(name)) for name in known.columns)
    used = known.select(pl.concat_str(names, separator=", ", ignore_nulls=True)).to_series()
    if ratings is None:
        return rate(evidence, folds_of(table), space.language).scores, used
    x, new_x, scores = features(gathered(ratings)), features(evidence), np.full((len(table), 3), np.nan)
    for side in rated_sides(ratings):
        y = ratings[f"{side}_rating"].to_numpy()
        usable = np.isfinite(y) & np.isfinite(x).all(1)
        groups = _groups(space, ratings.filter(usable)), _groups(space, table)
        if (covered := len(set(groups[0]))) < MIN_RATINGS:
            raise InputError(f"Learning needs {MIN_RATINGS} rated compounds, and {space.name} covers {covered}.")
        scores[:, SIDES.index(side)] = cross_fitted(x[usable], y[usable], groups[0], new_x, groups[1])
    return scores, used


def _groups(space: Space, table: pl.DataFrame) -> list[object]:
    """The same for every spelling of a compound."""

    def stem(word: str) -> str:
        row = space.vocabulary.find(word)
        return "".join(pieces(word if row is None else space.words[row])).casefold().rstrip("s")

    return [(stem(modifier), stem(head)) for modifier, head in table.select("modifier", "head").iter_rows()]


FOLDS = 10
RIDGES = np.logspace(0, 3.5, 8)


def features(evidence: Evidence) -> Floats:
    """All evidence and the frequency. What is missing counts as usual, unless all is."""
    weights = {name: trust(evidence.seen)[:, None] if name in FROM_CORPUS else 1 for name in evidence.kinds}
    x = np.hstack([values * weights[name] for name, values in evidence.kinds.items()])
    uses = np.log1p(np.where(np.isfinite(evidence.seen), evidence.seen, 0))
    return np.c_[np.nan_to_num(x), np.where(np.isfinite(x).any(1), uses, np.nan)]


def cross_fitted(x: Floats, y: Floats, groups: list[object], new_x: Floats, new_groups: list[object]) -> Floats:
    """Ridge predictions for ``new_x``. One whose group is among the rated comes from a model that lacks its fold.

    The ridge is chosen inside each training part, by leave-one-out error. All folds share one offset, which changes
    no rank. A fold's own would fall as its held-out ratings rise, and give noise a negative correlation.
    """
    from sklearn.linear_model import RidgeCV

    names = sorted(set(groups), key=str)
    fold_of = dict(zip(names, np.random.default_rng(0).permutation(len(names)) % FOLDS, strict=True))
    folds, new_folds = (np.array([fold_of.get(group, -1) for group in each]) for each in (groups, new_groups))
    predicted = np.full(len(new_x), np.nan)
    for fold in np.unique(new_folds):
        weights = RidgeCV(RIDGES).fit(x[folds != fold], y[folds != fold]).coef_
        predicted[new_folds == fold] = (new_x[new_folds == fold] - x.mean(0)) @ weights
    return predicted + y.mean()
