"""What was found of some compounds and heads in each period. The stored form is described in docs/formats.md."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
from torch import Tensor
from torch.nn.functional import normalize

import compoundlab
from compoundlab.errors import InputError, check_choice
from compoundlab.origins import note, recorded
from compoundlab.spaces.files import bytes_table, in_eight_bits, table_bytes
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.spelling import readable
from compoundlab.storage import read_container, shipped, write_container

_TABLES = ("periods", "words", "table", "families", "points")


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    about: dict[str, Any]  # name, equal_size, min_occurrences, credits
    periods: pl.DataFrame  # period, first, last, words, and how many of them were used; 0 for a gap
    words: pl.DataFrame  # word, and for a compound its modifier and head
    table: pl.DataFrame  # one row for each word in each period; null is a gap
    families: pl.DataFrame  # head, period, modifier, frequency
    points: pl.DataFrame  # what each vector is of: word, period (null for the whole corpus), is_landmark
    vectors: Tensor

    @property
    def name(self) -> str:
        return self.about["name"]

    def __repr__(self) -> str:
        compounds, years = self.words["head"].count(), (self.periods["first"][0], self.periods["last"][-1])
        return (
            f"<Timeline {self.name}: {len(self.periods)} periods from {years[0]} to {years[1]}, "
            f"{compounds:,} compounds, {len(self.words) - compounds:,} heads>"
        )

    def find(self, text: str) -> str:
        """The traced word that ``text`` spells."""
        if (row := self._vocabulary.find(text)) is None:
            near = self._vocabulary.suggest(text) or [readable(word) for word in self.words["word"][:3]]
            raise InputError(f"“{text[:60]}” is not traced in {self.name}. Try {', '.join(near)}.")
        return self._vocabulary.words[row]

    def head_of(self, word: str) -> str:
        """A compound's head, or else the word itself."""
        word = self.find(word)
        return self.words.filter(word=word)["head"].item() or word

    def of(self, word: str) -> pl.DataFrame:
        """One word's rows of `table`."""
        return self.table.filter(word=self.find(word))

    @recorded
    def space(self, period: str | None = None) -> Space:
        """The reduced PPMI vectors of one period, or the fixed ones of the whole corpus. All share their axes."""
        if period is not None:
            check_choice("period", period, self.periods["period"].to_list())
        rows = self.points["period"].eq_missing(period).arg_true().to_list()
        if not rows:
            raise InputError(f"The period {period} has too little text for vectors.")
        return Space(
            self.points["word"][rows].to_list(), self.vectors[rows], name=f"{self.name} {period or ''}".strip()
        )

    def chart(self, word: str, period: str | None = None, method: str = "mds", moving: bool = False) -> Any:
        """A word's trends, its progression, and the density of its head's modifiers in a period, or the last."""
        return compoundlab.timeline_chart(self, word, period, method, moving)

    def save(self, path: str | Path) -> None:
        """Write one file that `load_timeline` opens. The vectors are rounded to 8 bits."""
        tables = {name: table_bytes(getattr(self, name)) for name in _TABLES}
        write_container(path, "timeline", {**tables, "vectors": in_eight_bits(self.vectors)}, {"about": self.about})

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words["word"].to_list())


def embedded_timelines() -> list[str]:
    return sorted(file.stem for file in shipped("data").glob("*.timeline"))


@recorded
def load_timeline(source: str | Path | Timeline = "novels") -> Timeline:
    """An embedded timeline by name, ``"novels"`` or ``"un-debates"``, or a saved one by path."""
    if isinstance(source, Timeline):
        return source
    path = shipped("data") / f"{source}.timeline" if source in embedded_timelines() else Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"{source} is neither a file nor an embedded timeline ({', '.join(embedded_timelines())}).")
    tensors, header = read_container(path, "timeline")
    tables = {name: bytes_table(tensors[name]) for name in _TABLES}
    note("credits", header["about"]["credits"])
    return Timeline(header["about"], vectors=normalize(tensors["vectors"].float()), **tables)
