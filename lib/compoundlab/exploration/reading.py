"""Saying in plain words what the judgement and the scores of one compound suggest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from compoundlab.composition.ranks import CUTOFF
from compoundlab.datasets.tables import MIN_OCCURRENCES
from compoundlab.exploration.compounds import Compound
from compoundlab.spelling import readable

_WEAK = 100  # a composer whose median rank is worse than this misses compounds of every kind


@dataclass(frozen=True)
class Reading:
    verdict: str
    sentences: list[str]
    cautions: list[str]


def shown_rank(rank: float) -> str:
    return f"{CUTOFF:,}+" if rank >= CUTOFF else f"{rank:g}"


def read(compound: Compound, judgement: Mapping[str, Any], scores: pl.DataFrame, uses: int | None) -> Reading:
    """``uses`` is how often the observed vector's compound was seen: 0 without one, and None if that isn't known."""
    sentences, cautions = [judgement["basis"]], []
    if uses == 0:
        sentences.append(f"There is no observed vector. This is what {compound.bracketed} would mean.")
    elif uses is not None and uses < MIN_OCCURRENCES:
        times = "once" if uses == 1 else f"{uses} times"
        cautions.append(f"It was seen only {times}, so its observed vector is less sure.")
    if compound.missing:
        cautions.append(f"It can't be composed, since “{readable(compound.missing)}” has no vector.")
    cautions += [
        f"{name} misses most compounds (median rank {shown_rank(rank)}), so its list says little about this one."
        for name, rank in scores.filter(pl.col("usual_rank") > _WEAK).select("composer", "usual_rank").rows()
    ]
    return Reading(judgement["verdict"] or ("no verdict" if compound.words else "no compound"), sentences, cautions)
