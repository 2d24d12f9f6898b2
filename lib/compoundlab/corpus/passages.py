"""What the readers of all formats share: how a file is opened, what they yield, and what they pass over."""

import warnings
from collections import Counter
from pathlib import Path
from typing import IO, Any, NamedTuple

import smart_open

from compoundlab.corpus.dates import DATE_FIELDS, FILENAME, year_of

PassedOver = Counter[str]  # how many of each thing, which is named in the plural
BOM = "\ufeff"  # files that were put together with cat have one at each seam
ABOUT = "hidden, README or LICENSE files"


class File(NamedTuple):
    path: Path
    format: str
    label: str = ""  # its name without the endings
    year: int | None = None  # by its name
    compression: str = ""  # such as .gz
    is_stated: bool = False  # the user gave the format
    encoding: str | None = None
    text_field: str | None = None
    year_field: str | None = None

    @property
    def date_fields(self) -> tuple[str, ...]:
        return DATE_FIELDS if self.year_field is None else () if self.year_field == FILENAME else (self.year_field,)

    def open(self, mode: str = "r", **options: Any) -> IO[Any]:
        encoding = (self.encoding or "utf-8-sig") if mode == "r" else None
        return smart_open.open(self.path, mode, encoding=encoding, compression=self.compression or "disable", **options)


class Document(NamedTuple):
    """One that starts within a passage of tagged text."""

    line: int
    source: str
    year: int | None


class Passage(NamedTuple):
    """A document, or whole lines or sentences of a long one."""

    text: str
    source: str  # a title, or the file's name
    year: int | None
    file: File
    line: int = 1  # where it starts in a tagged file
    later: tuple[Document, ...] = ()


def dated(values: list[Any], passed: PassedOver) -> int | None:
    """The first year among the values of a document's date fields."""
    filled = [value for value in values if value is not None and str(value).strip()]
    if (year := next(filter(None, map(year_of, filled)), None)) is None and filled:
        passed["dates without a year of four digits"] += 1
    return year


def report(name: str, passed: PassedOver) -> None:
    if lines := [f"{what} ({count:,})" for what, count in passed.items() if what != ABOUT]:
        warnings.warn(f"Passed over in the corpus {name}: {'; '.join(lines)}.", stacklevel=2)
