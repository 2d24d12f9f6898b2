"""Corpora with a document a record: JSON lines, CSV, Parquet and WikiExtractor's files."""

import csv
import html
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import polars as pl

from compoundlab.corpus.markup import attributes
from compoundlab.corpus.passages import BOM, File, Passage, PassedOver, dated
from compoundlab.errors import InputError

Records = Iterator[tuple[str, Any]]  # each with its place in the file
MAX_CELL = 100_000_000  # characters; a cell may hold a book
TITLE_ROWS = 10  # the header is among so many lines


def read_records(file: File, size: int, passed: PassedOver) -> Iterator[Passage]:
    text_field, date_fields = _key(file.text_field or "text"), [_key(name) for name in file.date_fields]
    lacks_year = file.year_field in file.date_fields
    fields: Iterable[str] = ()
    for place, found in READERS[file.format](file, passed):
        if not isinstance(found, dict):
            raise InputError(f"{file.path}, {place} is not a JSON object. The format jsonl has one on each line.")
        fields, record = found, {_key(name): value for name, value in found.items()}
        if not isinstance(text := record.get(text_field, 0), str | None):
            raise InputError(f'{file.path}, {place} has no "{text_field}" string. {_choose("text_field", fields)}')
        lacks_year = lacks_year and date_fields[0] not in record
        if not text or text.isspace():
            passed["records without text"] += 1
            continue
        year = dated([record.get(name) for name in date_fields], passed) or file.year
        # Half of an emoji, as in a text that was cut off, is valid JSON but can't be encoded.
        parts = "\n".join(text.splitlines()), str(record.get("title") or file.label)
        text, title = (part.encode(errors="replace").decode() for part in parts)
        start = 0
        while start < len(text):
            ends = (text.find(mark, start + size, start + 2 * size) for mark in ("\n\n", "\n", " "))
            end = next((at for at in ends if at >= 0), start + 2 * size)
            yield Passage(text[start:end], title, year, file)
            start = end
    if lacks_year and fields:
        raise InputError(f'{file.path} has no field "{file.year_field}". {_choose("year_field", fields)}')


def lacks_text(file: File) -> bool:
    """Whether this is a table without a column of text, such as one that describes the corpus's other files."""
    try:
        if file.format == "parquet":
            return _key(file.text_field or "text") not in map(_key, pl.read_parquet_schema(file.path))
        return file.format == "csv" and _header(file) is None
    except pl.exceptions.PolarsError, OSError, EOFError, ValueError:
        return False  # reading it will say what is wrong


def _key(name: str) -> str:
    return name.strip().lower()


def _choose(option: str, fields: Iterable[str]) -> str:
    return f"Name one of its fields as {option}: {', '.join(islice(fields, 30))[:500]}."


def _lines(file: File) -> Iterator[str]:
    with file.open() as stream:
        for line in stream:
            if "\0" in line:
                raise UnicodeError("text has no null characters")
            yield line.replace(BOM, "")


def _json_lines(file: File, passed: PassedOver) -> Records:
    for number, line in enumerate(_lines(file), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except ValueError, RecursionError:
                record = None
            yield f"line {number}", record


def _parquet(file: File, passed: PassedOver) -> Records:
    table = pl.scan_parquet(file.path, glob=False)
    for batch in table.select(_wanted(file, table.collect_schema().names())).collect_batches(chunk_size=2000):
        yield from (("a row", row) for row in batch.iter_rows(named=True))


def _wanted(file: File, columns: list[str]) -> list[str]:
    keys, text = [_key(name) for name in columns], file.text_field or "text"
    needed = {"text_field": text} | ({"year_field": file.date_fields[0]} if file.year_field in file.date_fields else {})
    for option, name in needed.items():
        if _key(name) not in keys:
            raise InputError(f'{file.path} has no column "{name}". {_choose(option, columns)}')
    used = {_key(name) for name in (text, "title", *file.date_fields)}
    if twice := [name for name in used if keys.count(name) > 1]:
        raise InputError(f'{file.path} has two columns "{twice[0]}". Rename one.')
    return [name for name in columns if _key(name) in used]


def _header(file: File) -> tuple[int, str, list[str]] | None:
    """The first line that names the column of text: how many stand above it, its divider, and its cells."""
    dividers = "\t,;|" if ".tsv" in file.path.name.lower() else ",;\t|"
    for above, line in enumerate(islice(_lines(file), TITLE_ROWS)):
        readings = [
            (mark, next(csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=True))) for mark in dividers
        ]
        if named := [(mark, cells) for mark, cells in readings if _key(file.text_field or "text") in map(_key, cells)]:
            return above, *max(named, key=lambda reading: len(reading[1]))
    return None


def _csv(file: File, passed: PassedOver) -> Records:
    if (found := _header(file)) is None:
        first = next(_lines(file), "").strip()
        raise InputError(
            f'{file.path} has no column "{file.text_field or "text"}". Its first line is “{first[:200]}”. Name the '
            "column of text as text_field. A table needs a header."
        )
    above, divider, header = found
    _wanted(file, header)
    passed += PassedOver({"lines above a table's header": above})
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = islice(_lines(file), above + 1, None)
    # Between tabs, a quote may open a cell of several lines or be part of the text. It is text if no line is short.
    tabs = (line.count("\t") + 1 for line in islice(_lines(file), above, None) if line.strip())
    is_literal = divider == "\t" and all(count == len(header) for count in tabs)
    rows = csv.reader(
        lines,
        delimiter=divider,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if is_literal else csv.QUOTE_MINIMAL,
    )
    while True:
        place = f"line {above + rows.line_num + 2}"
        try:
            if (cells := next(rows, None)) is None:
                return
        except csv.Error as error:
            raise InputError(f"{file.path}, {place} has a quote that isn't closed or doubled: {error}.") from error
        cells = [_unquoted(cell) for cell in cells] if is_literal else cells
        if cells == header:
            passed["repeated headers"] += 1
        elif any(cell.strip() for cell in cells):
            if len(cells) < len(header) or any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"{file.path}, {place} has {len(cells)} cells, and the header {len(header)}. A text with "
                    f"{divider!r} or a line break in it needs quotes."
                )
            yield place, dict(zip(header, cells, strict=False))


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _wikiextractor(file: File, passed: PassedOver) -> Records:
    """Its files look like XML, but have no root, and may have & and < as they are."""
    fields: Mapping[str, str] | None = None
    lines: list[str] = []
    for number, line in enumerate(_lines(file), 1):
        if fields is None and line.startswith(("<doc ", "<doc>")):
            fields, lines = attributes(line), []
        elif fields is not None and line.strip() == "</doc>":
            yield f"line {number}", {**fields, "text": html.unescape("".join(lines))}
            fields = None
        elif fields is not None and not line.startswith("<doc "):
            lines.append(line)
        elif line.strip():
            raise InputError(f"{file.path}, line {number} is not as WikiExtractor writes it, between <doc> and </doc>.")
    if fields is not None:
        raise InputError(f"{file.path} is cut off: its last <doc> has no end.")


READERS = {"jsonl": _json_lines, "csv": _csv, "parquet": _parquet, "wikiextractor": _wikiextractor}
