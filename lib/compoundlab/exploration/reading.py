"""Saying in plain words what the scores of one compound suggest.

The verdict rests on the held-out cosine, as in Dima 2019 §6.1.2. Rank would be too lenient: a composer that
knows a guinea pig is some animal already earns a good one. Cosines differ between spaces and composers, so
the cosine is judged by its percentile among the other compounds'.
"""

from dataclasses import dataclass
from typing import Any

import polars as pl

from compoundlab.composition.ranks import CUTOFF
from compoundlab.datasets.tables import MIN_OCCURRENCES
from compoundlab.exploration.compounds import Compound
from compoundlab.spelling import readable

# Up to which percentile each verdict holds. The bounds are a convention, not fitted to any ratings.
_VERDICTS = (
    (10, "looks non-compositional"),
    (33, "looks partly compositional"),
    (100, "looks compositional"),
)
_WEAK = 100  # a composer whose median rank is worse than this misses compounds of every kind


@dataclass(frozen=True)
class Reading:
    verdict: str
    sentences: list[str]
    cautions: list[str]


def shown_rank(rank: float) -> str:
    return f"{CUTOFF:,}+" if rank >= CUTOFF else f"{rank:g}"


def read(compound: Compound, scores: pl.DataFrame, occurrences: int | None, k: int) -> Reading:
    *first, last = (f"“{readable(word)}”" for word in compound.words)
    parts = f"{', '.join(first)} and {last}"
    if compound.word is None:
        text = f"The space has no observed vector to compare with. This is what {parts} would mean together."
        return Reading("composed only", [text], [])

    rows = [row for row in scores.to_dicts() if row["percentile"] is not None]
    if not rows:
        return Reading("no verdict", [], ["The space lists too few compounds to compare this one with."])
    sentences = [_sentence(row, "The" if at else f"From {parts}, the", k) for at, row in enumerate(rows)]
    cautions = [
        f"{row['composer']} misses most compounds (median rank {shown_rank(row['usual_rank'])}), "
        "so it says little about this one."
        for row in rows
        if row["usual_rank"] > _WEAK
    ]
    judge = next((at for at, row in enumerate(rows) if row["usual_rank"] <= _WEAK), None)
    verdict = "no verdict" if judge is None else next(v for bound, v in _VERDICTS if rows[judge]["percentile"] <= bound)
    if occurrences is not None and occurrences < MIN_OCCURRENCES:
        verdict = "too rare to judge"
        times = "once" if occurrences == 1 else f"{occurrences} times"
        cautions.append(f"It was seen only {times}. Below {MIN_OCCURRENCES}, an observed vector can't be trusted.")
    elif judge is not None and verdict == _VERDICTS[0][1]:
        sentences.insert(judge + 1, "It may be an idiom, or use one of its words in an unusual sense.")
    return Reading(verdict, sentences, cautions)


def _sentence(row: dict[str, Any], opening: str, k: int) -> str:
    percentile = min(max(round(row["percentile"]), 1), 99)
    how, share = ("better", percentile) if percentile >= 50 else ("worse", 100 - percentile)
    return (
        f"{opening} {row['composer']} composer predicts this compound {how} than {share}% of the others. "
        f"The composed and the observed vector share {row['overlap']} of their {k} neighbours."
    )
