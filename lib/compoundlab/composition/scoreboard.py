"""A study whose result is a list of scores with their intervals."""

from dataclasses import dataclass
from typing import Any

import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart


@dataclass(frozen=True, eq=False, repr=False)
class Scoreboard(ShownAsChart):
    """``table`` has group, name, the column ``measure``, low, high and n, and may have coverage, p and published."""

    P_TESTS = "(paired)"
    title: str
    about: str
    measure: str
    table: pl.DataFrame

    def chart(self) -> Any:
        return compoundlab.scoreboard_chart(self)

    def __repr__(self) -> str:
        with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, fmt_str_lengths=60, float_precision=3):
            return f"{self.title}\n{self.table}"
