"""One line of a text file of vectors: what divides its fields, and where its word ends."""

import re
import statistics
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

_NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_COLUMN_NAMES = (b"", b"word", b"words", b"token", b"term", b"key")


class BadLine(ValueError):
    """What is wrong, to follow "line 3"."""


@dataclass(frozen=True)
class Layout:
    divider: bytes | None = None  # None is any white space
    decimal: str = "."

    def fields(self, line: bytes, most: int = -1) -> list[bytes]:
        """Counted from the right, since a word may hold the divider."""
        if self.divider is None:
            return line.rstrip().rsplit(None, most)
        return [field.strip() for field in line.rstrip().rstrip(self.divider).rsplit(self.divider, most)]

    def _with_point(self, field: bytes) -> bytes:
        return field if self.decimal == "." else field.translate(_SWAP_MARKS)

    def is_number(self, field: bytes) -> bool:
        return bool(_NUMBER.fullmatch(self._with_point(field)))

    def counts(self, lines: list[bytes]) -> list[int]:
        """How many numbers each line ends in, after its first field."""
        return [len(list(takewhile(self.is_number, reversed(self.fields(line)[1:])))) for line in lines]

    def dimensions(self, lines: list[bytes]) -> int:
        return statistics.mode(self.counts(lines) or [0])

    def is_all_numbers(self, line: bytes) -> bool:
        return all(map(self.is_number, self.fields(line)))

    def names_columns(self, line: bytes) -> bool:
        """As a data frame numbers its columns: word,0,1,2. Only a toy vector could look like that."""
        name, *fields = [field.strip(b'"') for field in self.fields(line)] or [b""]
        counts = any(fields == [b"%d" % (first + at) for at in range(len(fields))] for first in (0, 1))
        return counts and (len(fields) > 4 or (self.divider is not None and name.lower() in _COLUMN_NAMES))

    def starts_with_row_number(self, line: bytes) -> bool:
        return bool(re.match(rb"\d+[,;\t]", line)) and not self.is_all_numbers(line)

    def vector(self, fields: list[bytes], dimensions: int) -> NDArray[np.float32]:
        if len(fields) != dimensions:
            raise BadLine(f"has {len(fields)} numbers, not {dimensions}")
        try:
            return np.array(fields if self.decimal == "." else list(map(self._with_point, fields)), np.float32)
        except ValueError as error:
            raise BadLine(f"doesn't end in {dimensions} numbers") from error

    def row(self, line: bytes, dimensions: int) -> tuple[bytes, NDArray[np.float32]]:
        word, *fields = self.fields(line, dimensions)
        if b"\r" in word:
            raise BadLine("has bare carriage returns. Save the file with Unix or Windows line ends")
        vector = self.vector(fields, dimensions)
        if self.divider and len(word) > 1 and word[:1] == word[-1:] == b'"':
            return word[1:-1].replace(b'""', b'"'), vector
        if not word:
            raise BadLine("has no word")
        if self._ends_in_value(word, fields, is_set_off=line[len(word) :].startswith(b"\t") and b"\t" not in word):
            raise BadLine(f"has more than {dimensions} numbers")
        return word, vector

    def _ends_in_value(self, word: bytes, fields: list[bytes], is_set_off: bool) -> bool:
        """Apollo 11 and web 2.0 are words, unless the vector's numbers are written like that too."""
        *start, last = (word.replace(self.divider, b" ") if self.divider else word).split() or [b""]
        if not start or not self.is_number(last):
            return False
        places = [len(self._with_point(field).partition(b".")[2]) for field in (last, *fields)]
        is_alike = places[0] >= min(places[1:]) and not is_set_off
        return is_alike or places[0] > 2 or self._with_point(last).startswith((b"0.", b"-"))


def layouts(decimal: str) -> list[Layout]:
    return [Layout(divider, decimal) for divider in (None, b";", b",") if divider != decimal.encode()]


def layout_of(lines: list[bytes], decimal: str | None) -> Layout:
    """The one under which the lines end in the most numbers. A decimal mark is never guessed."""
    mark = decimal or "."
    own, other = (max(layouts(sign), key=lambda x: x.dimensions(lines)) for sign in (mark, "." if mark == "," else ","))
    # Cut at its comma, the end of "tea 0,1" would pass for a number.
    if other.dimensions(lines) > own.dimensions(lines) - (own.divider == b"," and decimal is None):
        name = "commas" if other.decimal == "," else "points"
        raise BadLine(f'has numbers with decimal {name}. Pass decimal="{other.decimal}"')
    return own
