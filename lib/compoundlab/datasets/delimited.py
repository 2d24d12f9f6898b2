"""The rows of a text file whose cells are divided by tabs, commas or the like."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from compoundlab.errors import InputError, check_encoding

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
TOP = 30  # filled rows, among which the header is looked for
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_OPEN = re.compile(r'"(?:[^"]|"")*+')
_MAX_LINES = 200  # of one cell between tabs
_GUARD = re.compile(r"^'(?='*(?:[\t\n]|\s*[=+\-@]))")  # export_table's, against formulas


def read_rows(
    path: Path, encoding: str | None, has_header: Callable[[list[Row], str], bool], notes: list[str]
) -> tuple[str, Iterator[Row]]:
    """The divider, and the rows that have anything in them, which are read as they are asked for."""
    check_encoding(encoding)
    lines = _lines(path, encoding or "utf-8")
    first = next(lines, "")
    has_bom, first = first.startswith("\ufeff"), first.removeprefix("\ufeff")
    stated = re.fullmatch(r'"?sep=(.)"?[\s,;]*', first, re.IGNORECASE)  # Excel's way to name the divider
    top = ["\n" if stated else first, *islice(lines, 10 * TOP)]
    divider = stated[1] if stated else _divider(top, has_header)
    rows = _split(chain(top, lines), divider, path, notes)
    if has_bom and divider == ",":
        rows = ((line, [_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in cells]) for line, cells in rows)
    return divider, filled(rows)


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """Without padding, and without rows that are empty or only rule off the header, as GermaNet's does."""
    for line, cells in rows:
        if "".join(cells := [cell.strip() for cell in cells]).strip("*"):
            yield line, cells


def _lines(path: Path, encoding: str) -> Iterator[str]:
    advice = (
        "Save it as CSV UTF-8, or name its encoding, as in load_compounds(…, encoding='cp1252') for Excel's plain CSV "
        "and encoding='utf-16' for its Unicode Text."
    )
    try:
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise InputError(f"{path}, line {number} is not {encoding.upper()} text. {advice}")
                yield line
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding.upper()} text. {advice}") from error


def _divider(top: list[str], has_header: Callable[[list[Row], str], bool]) -> str:
    """That which shows a header, or else the first that occurs."""
    lines = [line for line in top if line.strip()][:TOP]
    counts = {mark: count for mark in "\t;,|" if (count := sum(mark in line for line in lines))}
    for mark in [*sorted(counts, key=lambda mark: -counts[mark]), ",", " "]:
        # Line by line, so that a stray quote in a title doesn't hide the header.
        cells = (next(csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=True)) for line in lines)
        if has_header(list(filled(enumerate(cells, 1))), mark):
            return mark
    return next((mark for mark, count in counts.items() if mark != "|" or count == len(lines)), " ")


def _split(lines: Iterator[str], divider: str, path: Path, notes: list[str]) -> Iterator[Row]:
    if divider == "\t":
        yield from ((line, _unquoted(text.split("\t"))) for line, text in _whole_rows(lines))
        return
    if divider == " ":
        yield from ((line, _unquoted(re.findall(r'"[^"]*"(?!\S)|\S+', text))) for line, text in enumerate(lines, 1))
        return
    reader, line, doubtful = csv.reader(lines, delimiter=divider, skipinitialspace=True, strict=True), 1, []
    try:
        for cells in reader:
            if reader.line_num > line and any(_holds_row(cell, divider, len(cells)) for cell in cells):
                doubtful.append(line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{path}, line {line}: {error}. Is a quote left open? A cell that has one is written "5"" nail".'
        ) from error
    if doubtful:
        notes.append(
            f"Cells with further lines that look like rows: {len(doubtful):,}, the first at line {doubtful[0]}. "
            "Is a quote left open?"
        )


def _holds_row(cell: str, divider: str, width: int) -> bool:
    return any(line.count(divider) >= max(width - 1, 1) for line in cell.split("\n")[1:])


def _unquoted(cells: list[str]) -> list[str]:
    """Between tabs a quote may be part of a word, unless a pair encloses the whole cell."""
    return [
        found[1].replace('""', '"') if '"' in cell and (found := _QUOTED.fullmatch(cell.strip())) else cell
        for cell in cells
    ]


def _whole_rows(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """A row goes on in the next lines if they close its quote before any tab comes."""
    numbered, ahead = enumerate(lines, 1), deque[tuple[int, str]]()
    while row := (ahead.popleft() if ahead else next(numbered, None)):
        line, text = row
        while _OPEN.fullmatch(cell := text.rpartition("\t")[2]):
            ahead.extend(islice(numbered, _MAX_LINES - len(ahead)))
            taken = 0
            while taken < len(ahead) and _OPEN.fullmatch(cell):
                start, tab, _ = ahead[taken][1].partition("\t")
                cell, taken = cell + start, taken + 1
                if tab:
                    break
            if not _QUOTED.fullmatch(cell.rstrip()):
                break
            text += "".join(ahead.popleft()[1] for _ in range(taken))
        yield line, text
