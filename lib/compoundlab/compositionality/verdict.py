"""From evidence to a rating from 0 to 5, its interval, and the verdict that follows from it.

The weights were fitted to people's ratings by data/build_weights.py, for each combination of kinds of evidence. They
come in ten folds. A compound's first letters decide its fold, whose weights were fitted without any compound of that
fold. So no score rests on the compound's own rating.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from compoundlab.compositionality.evidence import FROM_CORPUS, Evidence
from compoundlab.stats import Floats
from compoundlab.storage import shipped

FOLDS = 10
TOP = 5
HALF_TRUSTED = 3  # occurrences, at which the corpus's evidence has half its weight
IDIOMATIC_BELOW, LITERAL_FROM = 2.6, 2.9  # set on model-labelled compounds
VERDICTS = ("idiomatic", "partly literal", "literal")
# In German the weights, which are English, tell the middle of the scale apart less well. So scores there are drawn
# together, from the first of these to the second. The knots were set on model-labelled compounds.
GERMAN_KNOTS = (0, 2.55, 3.35, TOP), (0, 2.55, 2.85, TOP)
# The kinds of evidence, in the order of the weights, and what a user calls them.
KINDS = {
    "neighbours": "its vector and neighbours",
    "composition": "held-out composition",
    "contexts": "its contexts",
    "definitions": "dictionary definitions",
    "unlisted": "no dictionary entry",
    "relatedness": "how related its parts are",
    "familiarity": "how common its parts are",
    "encoder": "the sentence encoder",
}


@dataclass(frozen=True)
class Rated:
    scores: Floats  # for modifier, head and whole; NaN where there is no evidence
    margin: Floats  # half the width of the whole's 90% interval
    pushes: dict[str, Floats]  # how far each kind moves the whole's score from a usual compound's; NaN if not used


def folds_of(table: pl.DataFrame) -> np.ndarray:
    """The same for every spelling and inflection of a compound."""
    starts = (
        re.sub(r"'s|\W|_", "", modifier.casefold())[:3] + head.casefold()[:2] for modifier, head, *_ in table.rows()
    )
    return np.array([zlib.crc32(start.encode(errors="replace")) % FOLDS for start in starts], int)


def trust(seen: Floats) -> Floats:
    return 1 - HALF_TRUSTED / (seen + HALF_TRUSTED)


def rate(evidence: Evidence, folds: np.ndarray, language: str) -> Rated:
    """The mean of the ratings with and without the corpus's evidence. The first counts more, the more uses it has."""
    others = {name: values for name, values in evidence.kinds.items() if name not in FROM_CORPUS}
    full, bare = (_linear(kinds, folds) for kinds in (evidence.kinds, others))
    share = np.where(np.isnan(bare.margin), 1, trust(evidence.seen))

    def mixed(first: Floats, second: Floats) -> Floats:
        return (share * first.T + (1 - share) * np.nan_to_num(second.T)).T

    pushes = {name: mixed(push, bare.pushes.get(name, 0 * push)) for name, push in full.pushes.items()}
    scores = mixed(full.scores, bare.scores).clip(0, TOP)
    return Rated(
        np.interp(scores, *GERMAN_KNOTS) if language == "de" else scores, mixed(full.margin, bare.margin), pushes
    )


def verdicts(scores: Floats) -> pl.Series:
    """It follows the score as it is shown, with one decimal."""
    bands = np.searchsorted([IDIOMATIC_BELOW, LITERAL_FROM], scores.round(1), "right")
    return pl.Series("verdict", VERDICTS)[bands].scatter(np.flatnonzero(np.isnan(scores)), None)


def _linear(kinds: dict[str, Floats], folds: np.ndarray) -> Rated:
    names, n = [name for name in KINDS if name in kinds], len(folds)
    has = np.array([np.isfinite(kinds[name]).all(1) for name in names]).reshape(len(names), n).T
    rated = Rated(np.full((n, 3), np.nan), np.full(n, np.nan), {name: np.full(n, np.nan) for name in names})
    for pattern in np.unique(has[has.any(1)], axis=0):
        rows, used = (has == pattern).all(1), [name for name, is_used in zip(names, pattern, strict=True) if is_used]
        own = _weights()["+".join(used)][folds[rows]]  # for each side: the margin, the intercept, and the weights
        rated.margin[rows], rated.scores[rows], at = own[:, 2, 0], own[:, :, 1], 2
        for name in used:
            values = kinds[name][rows]
            push = np.einsum("nsk,nk->ns", own[:, :, at : (at := at + values.shape[1])], values)
            rated.scores[rows] += push
            rated.pushes[name][rows] = push[:, 2]
    return rated


@cache
def _weights() -> dict[str, Floats]:
    table = pl.read_parquet(shipped("data") / "verdict-weights.parquet")
    return {kinds: np.array(weights).reshape(FOLDS, 3, -1) for kinds, weights in table.iter_rows()}
