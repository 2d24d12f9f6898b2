"""Reading compound tables: delimited text, workbooks and Parquet."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import polars as pl

from compoundlab.errors import InputError
from compoundlab.words.german.splitting import split_compound
from compoundlab.words.spelling import Language, pieces
from compoundlab.words.tables import COLUMNS, check_table

MAX_BYTES = 200_000_000
_ALIASES = {"w1": "modifier", "w2": "head", "modifier1(|modifier2)": "modifier"}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_MISSING = ("NA", "N/A", "n/a", "#N/A", "-")  # among numbers


def read_table(path: Path, language: str | None = None) -> pl.DataFrame:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a compound table.")
    given = pl.DataFrame()
    if path.suffix.lower() == ".parquet":
        names, rows, given = _parquet(path)
    else:
        names, rows = _header_and_rows(_workbook(path) if path.suffix.lower() in _WORKBOOKS else _text(path), path)
    is_row = [not re.fullmatch(r"\**", "".join(cells)) for _, cells in rows]  # GermaNet rules off its header
    records = [_record(names, cells, f"{path}, line {line}", language) for line, cells in compress(rows, is_row)]
    if not records:
        raise InputError(f"{path} has no compounds.")
    table = pl.DataFrame(records, schema=dict.fromkeys([*COLUMNS, *filter(None, names)], pl.String))
    table = table.with_columns(pl.col(COLUMNS).str.normalize("NFC"))
    table = table.with_columns(_typed(table[name]) for name in table.columns[len(COLUMNS) :])
    return check_table(table.with_columns(column.filter(is_row) for column in given))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error


def _workbook(path: Path) -> str:
    """The one sheet that has anything on it, as text between tabs."""
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names
        }
        filled = {name: sheet.to_polars() for name, sheet in sheets.items() if sheet.height}
    except fastexcel.FastExcelError as error:
        raise InputError(f"{path} is not a workbook that can be read, or it is cut off.") from error
    if len(filled) > 1:
        filled = {name: cells for name, cells in filled.items() if any(map(_is_header, cells.head(10).rows()))}
        if len(filled) != 1:
            raise InputError(f"{path} has the sheets {', '.join(sheets)}. Save the one with the compounds by itself.")
    rows = (row for cells in filled.values() for row in cells.rows())
    return "\n".join("\t".join(" ".join((cell or "").split()) for cell in row) + "\t" for row in rows)


def _parquet(path: Path) -> tuple[list[str], list[tuple[int, list[str]]], pl.DataFrame]:
    """The columns of words, and the others, which keep their types."""
    try:
        table = pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path} is not a Parquet file, or it is cut off.") from error
    words = [name for name in table.columns if _name(name) in COLUMNS]
    if not _is_header(words):
        raise InputError(f"{path} has neither modifier and head nor compound. Its columns: {', '.join(table.columns)}.")
    cells = table.select(pl.col(words).cast(pl.String).fill_null("").str.strip_chars()).rows()
    return _names(words, path), list(enumerate(map(list, cells), 1)), table.drop(words)


def _name(cell: str) -> str:
    lower = cell.strip().lower()
    return _ALIASES.get(lower, lower if lower in COLUMNS else cell)


def _is_header(cells: Sequence[str | None]) -> bool:
    names = {_name(cell or "") for cell in cells}
    return {"modifier", "head"} <= names or "compound" in names


def _names(cells: list[str], path: Path) -> list[str]:
    names = list(map(_name, cells))
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise InputError(f"{path} has more than one {repeated.pop()} column: {', '.join(cells)}.")
    return names


def _header_and_rows(text: str, path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The column names, and the numbered rows below them. Title rows may stand above the header."""
    top = [line for line in text[:100_000].split("\n") if line.strip()][:10]
    for delimiter in sorted("\t;,", key=lambda mark: -sum(mark in line for line in top)):
        for at, (_, cells) in enumerate(_rows("\n".join(top), delimiter, path)):
            if _is_header(cells):
                return _names(cells, path), _rows(text, delimiter, path)[at + 1 :]
    # Without a header: modifier, head, compound, as in Dima's sets.
    delimiter = next((mark for mark in "\t;," if any(mark in line for line in top)), " ")
    rows = _rows(text, delimiter, path)
    if all(not any(cells[1:]) for _, cells in rows):
        return ["compound"], rows
    for _, cells in rows[:2]:
        head, compound, *_ = (cell.casefold() for cell in (*cells[1:], "", ""))
        if not any(map(str.isalpha, head)) or (compound and head[:2] not in compound):
            line, first = rows[0]
            raise InputError(
                f"{path}, line {line} is not a header with modifier and head, nor do the rows give modifier, "
                f"head and compound in that order: {', '.join(filter(None, first))}. "
                "Name two columns “modifier” and “head”, or one “compound”."
            )
    return list(COLUMNS), rows


def _rows(text: str, delimiter: str, path: Path) -> list[tuple[int, list[str]]]:
    if delimiter in "\t ":  # a quote may be part of a word here, unless a pair encloses the whole field
        bare = re.sub(r'(?<![^\s])"([^"\t\n]+)"(?![^\s])', r"\1", text)
        numbered = list(enumerate((line.split(delimiter.strip(" ") or None) for line in bare.split("\n")), 1))
    else:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            numbered = [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}. Is a quote left open?") from error
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in numbered)
    return [(line, cells) for line, cells in stripped if any(cells)]


def _record(names: list[str], cells: list[str], where: str, language: str | None) -> dict[str, str]:
    if any(cells[len(names) :]):
        raise InputError(f"{where} has {len(cells)} fields, and the columns are {', '.join(names)}.")
    record = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
    if any("\n" in record.get(name, "") for name in COLUMNS):
        raise InputError(f"{where} ends a word that runs over several lines. Is a quote left open?")
    if "modifier" not in record or "head" not in record:
        word = record.get("compound", "")
        parts = (split_compound(word) or ()) if language == "de" else pieces(word)
        if len(parts) != 2:
            cause = (
                f"The splitter finds none in “{word}”."
                if language == "de"
                else f'Or write “{word}” as two words. German compounds are split if you pass language="de".'
            )
            advice = f"{where} names no modifier and head. Give them in columns of those names."
            raise InputError(advice + f" {cause}" * bool(word))
        record["modifier"], record["head"] = Language(language or "en").in_order(*parts)
    # Of GermaNet's alternatives, Tanz|tanzen, the noun is taken.
    record["modifier"] = min(record["modifier"].split("|"), key=lambda option: not option[:1].isupper()) or "|"
    return record


def _typed(column: pl.Series) -> pl.Series:
    """The column as numbers if it holds nothing else but gaps. A decimal comma counts unless it may mark 1,000s."""
    if column.drop_nulls().is_in(_MISSING).not_().any():
        bare = column.set(column.is_in(_MISSING).fill_null(False), None)
        if bare.null_count() > column.null_count() and (numbers := _typed(bare)).dtype.is_numeric():
            return numbers
    commas = column.drop_nulls().str.extract(r"^-?\d+,(\d+)$").drop_nulls()
    text = column.str.replace(",", ".", literal=True) if (commas.str.len_chars() != 3).any() else column
    for number in (pl.Int64, pl.Float64):
        if (cast := text.cast(number, strict=False)).null_count() == column.null_count():
            return cast
    return column
