"""What was found of some compounds and heads in each period. The stored form is described in docs/formats.md."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab import charts
from compoundlab.change import drawing
from compoundlab.change.maps import METHODS, Points
from compoundlab.charts import theme
from compoundlab.charts.result import Result, Rows
from compoundlab.errors import InputError, check_choice
from compoundlab.source import Source, called
from compoundlab.spaces.files import bytes_table, rounded, table_bytes
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.storage import read_container, shipped, write_container
from compoundlab.words.spelling import readable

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
    source: Source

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

    def space(self, period: str | None = None) -> Space:
        """The reduced PPMI vectors of one period, or the fixed ones of the whole corpus. All share their axes."""
        if period is not None:
            check_choice("period", period, self.periods["period"].to_list())
        rows = self.points["period"].eq_missing(period).arg_true().to_list()
        if not rows:
            raise InputError(f"The period {period} has too little text for vectors.")
        space = Space(
            self.points["word"][rows].to_list(), self.vectors[rows], name=f"{self.name} {period or ''}".strip()
        )
        return space.changed(called(Timeline.space, locals()))

    def chart(self, word: str, period: str | None = None, method: str = "mds", moving: bool = False) -> charts.Figure:
        """A word's trends, its progression, and the density of its head's modifiers in a period, or the last."""
        found = self.view(word, period, method, moving)
        return found.figure(found.source)

    def view(self, word: str, period: str | None = None, method: str = "mds", moving: bool = False) -> Result:
        """What `chart` shows. Its table has the word's rows."""
        source, word, periods = called(Timeline.chart, locals()), self.find(word), self.periods["period"].to_list()
        check_choice("period", period := periods[-1] if period is None else period, periods)
        check_choice("method", method, list(METHODS))
        head, used = self.head_of(word), self.periods.filter(pl.col("used") > 0)["used"].to_numpy() / 1e6
        sizes = (
            f"sampled to {used.mean():.2g}" if self.about["equal_size"] else f"of {used.min():.2g} to {used.max():.2g}"
        )
        note = (
            f"{self.name}: periods {sizes} million words. A gap means too little text, or fewer than "
            f"{self.about['min_occurrences']} occurrences of a word involved. {self.about['credits']}"
        )
        lead = []
        for own in dict.fromkeys((word, head)):
            now = self.of(own).filter(period=period).row(0, named=True)
            count = "too little text" if now["frequency"] is None else f"{now['frequency']:,} occurrences"
            contexts = f" Strongest contexts: {', '.join(map(readable, now['contexts']))}." if now["contexts"] else ""
            lead.append(f"{readable(own)}, {period}: {count}.{contexts}")
        points, families = self._points, self.families.filter(head=head)
        path = points.progression(word, head, method, period if moving else None)
        modifiers = points.modifier_map(head, method)
        lead += [f"Too few occurrences to place {readable(word)} on a map."] * (path is None)
        lead += [f"{readable(head)} has too few modifiers for a map."] * (modifiers is None)
        tables = {
            "trends": self.table.filter(pl.col("word").is_in([word, head])),
            "families": families.filter(period=period),
        }
        for name, placed in (("progression", path), ("modifiers", modifiers)):
            if placed is not None:
                source, tables[name] = source.stating(maps=placed.settings), placed.table

        def draw(found: Result) -> Rows:
            maps = [] if path is None else [drawing.progression(path, word, period, moving, self.periods)]
            maps += [] if modifiers is None else [drawing.modifiers(modifiers, head, period, found.families)]
            return list(filter(None, [drawing.trends(found.trends, word, head, period, periods), maps]))

        title = f"{readable(word)} through time"
        return Result(self.of(word), title, note, draw, source, lead=lead, palette=theme.ROLE_COLOURS, **tables)

    @cached_property
    def _points(self) -> Points:
        return Points(self.points, self.vectors, self.families)

    def save(self, path: str | Path) -> None:
        """Write one file that `load_timeline` opens. The vectors are rounded to 8 bits."""
        tables = {name: table_bytes(getattr(self, name)) for name in _TABLES}
        write_container(path, "timeline", {**tables, "vectors": rounded(self.vectors, "int8")}, {"about": self.about})

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words["word"].to_list(), self.about.get("language", "en"))


def embedded_timelines() -> list[str]:
    return sorted(file.stem for file in shipped("data").glob("*.timeline"))


def load_timeline(source: str | Path | Timeline = "novels") -> Timeline:
    """Open a timeline.

    Parameters
    ----------
    source : str, Path or Timeline
        "novels", "un-debates", or a file that ``timeline.save`` wrote.

    Returns
    -------
    Timeline
        As from `trace`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.load_timeline("novels").head_of("living room")
    'room'
    """
    if isinstance(source, Timeline):
        return source
    path = shipped("data") / f"{source}.timeline" if source in embedded_timelines() else Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"{source} is neither a file nor an embedded timeline ({', '.join(embedded_timelines())}).")
    tensors, header = read_container(path, "timeline")
    tables = {name: bytes_table(tensors[name]) for name in _TABLES}
    call = called(load_timeline, locals()).stating(credits=header["about"]["credits"])
    return Timeline(header["about"], vectors=normalize(tensors["vectors"].float()), source=call, **tables)
