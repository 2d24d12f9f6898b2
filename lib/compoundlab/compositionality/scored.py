"""Which prediction a column of scores came from.

Users filter and join a table of predictions before they evaluate it, which loses its origin. Its scores still tell.
"""

from collections import deque

import numpy as np
import polars as pl

from compoundlab.compositionality.statistics import Floats
from compoundlab.origins import Facts, noted

MIN_SCORES = 4  # fewer can't be evaluated, and the explorer's would crowd out the others
_RECENT: deque[tuple[Floats, Facts]] = deque(maxlen=64)


def remember(scores: Floats) -> None:
    """Called while the prediction is under way, whose facts are then kept."""
    if len(scores) >= MIN_SCORES:
        _RECENT.appendleft((scores, noted()))


def facts_of(scores: pl.Series, side: int) -> Facts:
    values = scores.drop_nulls().to_numpy()
    for known, facts in list(_RECENT) if len(values) else ():
        if values[0] in known[:, side] and np.isin(values, known[:, side]).all():
            return facts
    return {}


def predictor_of(scores: pl.Series, side: int) -> str:
    """Such as ``ADD, en-wiki``, or nothing if it isn't known."""
    facts = facts_of(scores, side).values()
    methods = [entry["compositionality"] for kind, entry in facts if kind == "models" and "compositionality" in entry]
    return ", ".join(methods[-1:] + [entry["name"] for kind, entry in facts if kind == "spaces"][:1])
