"""Wiktionary's headwords and short definitions, from Debian's FreeDict packages. None of this text is embedded."""

import gzip
import re
from pathlib import Path

import polars as pl

PACKAGES = {"en": ("eng-fin", "eng-jpn"), "de": ("deu-fra", "deu-swe")}
_HEADING = re.compile(r"(?P<word>[^/<]+?) +(/.*/ *)?<(?P<pos>\w+)[^>]*>")
_NUMBER = re.compile(r" ?\d+\.( |$)")


def entries(folder: Path, language: str) -> pl.DataFrame:
    """One row a sense, the main one first: word, pos, definition. A word without a definition has one row."""
    rows = [row for package in PACKAGES[language] for row in _senses(folder / f"freedict-{package}.dict.dz")]
    return pl.DataFrame(rows, ["word", "pos", "definition"], orient="row").unique(maintain_order=True)


def _senses(file: Path) -> list[tuple[str, str, str | None]]:
    """An entry is a heading, then translations and definitions in turn. A numbered line is no definition."""
    rows: list[tuple[str, str, str | None]] = []
    heading, is_first = None, False
    for line in gzip.decompress(file.read_bytes()).decode().splitlines():
        if found := _HEADING.fullmatch(line):
            heading, is_first = found, True
            rows.append((found["word"], found["pos"], None))
        elif heading and not is_first and line.strip() and not _NUMBER.match(line):
            rows.append((heading["word"], heading["pos"], line.strip()))
        else:
            is_first = False
    return rows
