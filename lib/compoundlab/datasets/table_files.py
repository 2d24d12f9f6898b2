"""Reading compound tables: delimited text, workbooks and Parquet."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import polars as pl

from compoundlab.datasets import headers
from compoundlab.datasets.column_types import MISSING, check_decimal, readings, typed
from compoundlab.datasets.delimited import TOP, Row, read_rows
from compoundlab.datasets.headers import ADVICE, Columns
from compoundlab.datasets.workbooks import Number, Sheets, open_sheets
from compoundlab.errors import InputError
from compoundlab.words.german.splitting import split_compound
from compoundlab.words.spelling import Language, pieces
from compoundlab.words.tables import COLUMNS, check_table

MAX_BYTES = 200_000_000
_BATCH = 50_000  # cells that are held as Python's strings at a time


def read_table(
    path: Path,
    language: str | None = None,
    *,
    columns: Columns | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pl.DataFrame:
    """The file's compounds, with a warning of whatever was passed over."""
    check_decimal(decimal)
    reader = _Reader(path, language, headers.check_columns(columns))
    table = reader.read(sheet, encoding)
    numbers = [readings(table[name], ".")["."] for name in reader.numbers]
    numbers += typed([table[name] for name in reader.untyped], decimal, reader.usual_mark, reader.notes)
    for note in reader.notes:
        warnings.warn(f"{path}: {note}", stacklevel=3)
    return table.with_columns(numbers)


def read_as_written(path: Path, needs_parts: bool = True) -> pl.DataFrame:
    """The same table with its numbers left as text, as labels need them."""
    return _Reader(path, None, {}, needs_parts).read(None, None)


@dataclass
class _Reader:
    path: Path
    language: str | None
    columns: Columns
    needs_parts: bool = True  # otherwise a compound that isn't two words is its own modifier and head
    notes: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # columns that a workbook holds as numbers
    untyped: list[str] = field(default_factory=list)  # columns of a format that has no types
    usual_mark: str | None = None

    def read(self, sheet: str | int | None, encoding: str | None) -> pl.DataFrame:
        path = self.path
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a compound table.")
        with path.open("rb") as file:
            start, ending = file.read(4), path.suffix.lower()
        is_parquet = start == b"PAR1" or ending == ".parquet"
        if not is_parquet and (start in (b"PK\3\4", b"\xd0\xcf\x11\xe0") or ending in (".xlsx", ".xlsm", ".ods")):
            with open_sheets(path) as sheets:
                table, texts = self._table(self._sheet(sheets, sheet), is_sheet=True)
            self.numbers = [name for name in table.columns[len(COLUMNS) :] if name not in texts and table[name].count()]
            return table
        if sheet is not None:
            raise InputError(f"{path} is no workbook, so it has no sheet {sheet!r}.")
        if is_parquet:
            return self._parquet()
        divider, rows = read_rows(path, encoding, self._shows_header, self.notes)
        table, _ = self._table(rows)
        self.untyped, self.usual_mark = table.columns[len(COLUMNS) :], "." if divider == "," else None
        return table

    def _shows_header(self, top: list[Row], divider: str) -> bool:
        at = headers.header_at(top, self.columns)
        return at is not None and (divider != " " or len(headers.roles(top[at][1], self.columns)) > 1)

    def _sheet(self, sheets: Sheets, sheet: str | int | None) -> Iterator[Row]:
        listed = f"{self.path} has the sheets {', '.join(sheets)}"
        if sheet is not None:
            numbered = {str(number): rows for number, rows in enumerate(sheets.values(), 1)}
            if not (rows := (isinstance(sheet, str) and sheets.get(sheet)) or numbered.get(str(sheet))):
                raise InputError(f"{listed}, and no sheet {sheet!r}.")
            return rows()
        tops = {name: top for name, rows in sheets.items() if (top := list(islice(rows(), TOP)))}
        if len(tops) < 2:
            return chain.from_iterable(sheets[name]() for name in tops)
        headed = {
            name: top[at:] for name, top in tops.items() if (at := headers.header_at(top, self.columns)) is not None
        }
        if len(headed) != 1 or self._may_be_legend(*headed.values()):
            raise InputError(f"{listed}. Name the one with the compounds: sheet=….")
        [name] = headed
        others = [other for other in tops if other != name]
        self.notes.append(f"Only the sheet {name} is read, and not {', '.join(others)}. Choose another with sheet=.")
        return sheets[name]()

    def _may_be_legend(self, rows: list[Row]) -> bool:
        """A legend has "compound" in a cell too, with words beside it and no numbers below."""
        (_, header), *below = rows
        has_numbers = any(isinstance(cell, Number) for _, cells in below for cell in cells)
        return not (self.columns or has_numbers) and len(headers.roles(header, {})) == 1 < sum(map(bool, header))

    def _parquet(self) -> pl.DataFrame:
        """The columns other than those of words keep their types."""
        try:
            table = pl.read_parquet(self.path, glob=False)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{self.path} is not a Parquet file, or it is cut off.") from error
        if not headers.roles(table.columns, self.columns):
            raise InputError(f"{self.path} has the columns {', '.join(table.columns)}. {ADVICE}")
        names = headers.names_of(table.columns, self.columns, str(self.path))
        table.columns = [name or _unnamed(at) for at, name in enumerate(names)]
        words = [name for name in COLUMNS if name in table]
        if any(table[name].dtype.is_nested() for name in words):
            raise InputError(f"{self.path} must have one word in each cell of {' and '.join(words)}.")
        table = table.with_columns(pl.col(words).cast(pl.String).fill_null("").str.strip_chars())
        is_row = pl.concat_str(words).str.strip_chars("*") != ""
        if wordless := len(table) - len(table := table.filter(is_row)):
            self.notes.append(f"Rows passed over for having no words: {wordless:,}.")
        found, _ = self._gathered(words, enumerate(map(list, table.select(words).iter_rows()), 1))
        return found.hstack(table.drop(words))

    def _table(self, rows: Iterator[Row], is_sheet: bool = False) -> tuple[pl.DataFrame, set[str]]:
        if not (top := list(islice(rows, 2 * TOP))):
            raise InputError(f"{self.path} has no compounds.")
        passed: list[Row] = []
        if (at := headers.header_at(top[:TOP], self.columns)) is None:
            names = headers.names_without_header(top, self.columns, str(self.path), self.notes)
            body: Iterable[Row] = chain(top, rows)
        else:
            header = top[at][1]
            names = headers.names_of(header, self.columns, str(self.path))
            start = at + 1 + headers.descriptions(names, top[at + 1 :])
            passed += top[:at] + top[at + 1 : start]
            body = _without(header, chain(top[start:], rows), passed)
        is_open = is_sheet or (at is None and bool(self.columns))
        found = self._gathered(names, body, is_open)
        if passed:
            shown = (f"line {line} ({' '.join(filter(None, cells))[:60]})" for line, cells in passed[:5])
            self.notes.append(f"Rows passed over as titles or headers: {len(passed):,}. See {', '.join(shown)}.")
        return found

    def _gathered(self, names: list[str], rows: Iterable[Row], is_open: bool = False) -> tuple[pl.DataFrame, set[str]]:
        """The rows as a table of text, and the columns that have other cells than a workbook's numbers.

        If the table ``is_open``, a row may have cells beyond the last name.
        """
        parts, texts = [pl.DataFrame(schema=dict.fromkeys([*COLUMNS, *filter(None, names)], pl.String))], set[str]()
        records, size = list[dict[str, str]](), 0
        for line, cells in rows:
            if not is_open and any(cells[len(names) :]):
                raise InputError(
                    f"{self.path}, line {line} has {len(cells)} fields, and the columns are {', '.join(names)}."
                )
            record = {(at < len(names) and names[at]) or _unnamed(at): cell for at, cell in enumerate(cells) if cell}
            if is_open:
                texts.update(name for name, cell in record.items() if type(cell) is str and cell not in MISSING)
            records.append(self._with_words(record, line))
            if (size := size + len(record)) >= _BATCH:
                parts.append(_frame(records))
                records, size = [], 0
        if (table := pl.concat([*parts, _frame(records)], how="diagonal")).is_empty():
            raise InputError(f"{self.path} has no compounds.")
        for side in COLUMNS[:2]:
            if table[side].str.contains(r"^[-+]?[\d.,]+$").all():
                raise InputError(
                    f"{self.path} has only numbers as its {side}s, such as {table[side][0]}. If they are ratings, "
                    f"call their column {side}_rating. {ADVICE}"
                )
        return table, texts

    def _with_words(self, record: dict[str, str], line: int) -> dict[str, str]:
        if any("\n" in record.get(name, "") for name in COLUMNS):
            raise InputError(f"{self.path}, line {line} has a word that runs over several lines. Is a quote left open?")
        if "modifier" not in record or "head" not in record:
            word = record.get("compound", "")
            parts = (split_compound(word) or ()) if self.language == "de" else pieces(word)
            if word and len(parts) != 2 and not self.needs_parts:
                parts = word, word
            if len(parts) != 2:
                cause = (
                    f"The splitter finds none in “{word}”."
                    if self.language == "de"
                    else f'Or write “{word}” as two words. German compounds are split if you pass language="de".'
                )
                advice = (
                    f"{self.path}, line {line} names no modifier and head. Give them in columns of those names, "
                    "or name yours in columns=."
                )
                raise InputError(advice + f" {cause}" * bool(word))
            record["modifier"], record["head"] = Language(self.language or "en").in_order(*parts)
        if "|" in (modifier := record["modifier"]):  # of GermaNet's alternatives, Tanz|tanzen, the noun is taken
            record["modifier"] = min(modifier.split("|"), key=lambda option: not option[:1].isupper()) or modifier
        return record


def _without(header: list[str], rows: Iterable[Row], passed: list[Row]) -> Iterator[Row]:
    """Files that were joined have their header again, perhaps after a byte-order mark."""
    for line, cells in rows:
        if cells[1:] == header[1:] and cells[0].lstrip("\ufeff") == header[0]:
            passed.append((line, cells))
        else:
            yield line, cells


def _frame(records: list[dict[str, str]]) -> pl.DataFrame:
    names = dict.fromkeys(chain(COLUMNS, *records))
    table = pl.DataFrame([pl.Series(name, [record.get(name) for record in records], pl.String) for name in names])
    return check_table(table.with_columns(pl.col(COLUMNS).str.normalize("NFC")))


def _unnamed(at: int) -> str:
    return f"column_{at + 1}"
