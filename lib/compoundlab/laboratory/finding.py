"""A result with one row a compound, which is drawn as a histogram or a scatter plot."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.spaces.space import Space


class Axis(NamedTuple):
    column: str
    title: str
    is_rank: bool = False  # otherwise a cosine


@dataclass(frozen=True, eq=False, repr=False)
class Finding(ShownAsChart):
    title: str
    space: Space
    composer: str
    table: pl.DataFrame  # the most telling compounds first
    summary: pl.DataFrame  # measure, value, low, high, n
    skipped: pl.DataFrame
    x: Axis
    y: Axis | None = None
    marked: tuple[str, ...] = ()  # compounds that the chart names

    def chart(self) -> Any:
        return compoundlab.finding_chart(self)

    def __repr__(self) -> str:
        return f"{self.title}\n{self.summary}\n{self.table}"
