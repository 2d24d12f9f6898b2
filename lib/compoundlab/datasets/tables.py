"""Compound tables: modifier, head, compound, and any further columns."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.datasets.catalogue import embedded_spaces, load_space, names_space
from compoundlab.errors import InputError
from compoundlab.spaces.space import Space
from compoundlab.spelling import pieces

COLUMNS = ("modifier", "head", "compound")
MIN_OCCURRENCES = 20  # below this an observed vector is mostly noise
MAX_BYTES = 200_000_000
_ALIASES = {"w1": "modifier", "w2": "head"}


def load_compounds(source: str | Path | Space = "en-wiki", min_occurrences: int = MIN_OCCURRENCES) -> pl.DataFrame:
    """The compounds of a space that occur at least ``min_occurrences`` times, or all those of a table file."""
    if not isinstance(source, Space) and not names_space(source):
        return _read(Path(source).expanduser())
    space = load_space(source)
    if space.compounds is None:
        raise InputError(f"The space {space.name} comes without a list of compounds.")
    if space.lexicon is None:
        return space.compounds
    known = space.lexicon.drop(set(space.lexicon.columns) & set(space.compounds.columns))
    table = space.compounds.join(known, left_on="compound", right_on="word", how="left", maintain_order="left")
    return table.filter(pl.col("occurrences") >= min_occurrences) if "occurrences" in table.columns else table


def check_table(table: pl.DataFrame) -> pl.DataFrame:
    """The table with its three columns first. ``compound`` is made from the other two where it is missing."""
    if not isinstance(table, pl.DataFrame):
        raise InputError("Compounds come as a polars table: pl.DataFrame({'modifier': [...], 'head': [...]}).")
    if "modifier" not in table.columns or "head" not in table.columns:
        raise InputError(f"A compound table has the columns modifier and head. This one has {table.columns}.")
    table = table.with_columns(pl.col(name).cast(pl.String) for name in COLUMNS if name in table.columns)
    if empty := table.select(pl.arg_where(pl.any_horizontal(pl.col("modifier", "head").is_null()))).rows():
        raise InputError(f"Row {empty[0][0] + 1} of the compound table has no modifier or no head.")
    joined = pl.concat_str("modifier", "head", separator="_")
    table = table.with_columns(compound=pl.col("compound").fill_null(joined) if "compound" in table else joined)
    return table.select(*COLUMNS, pl.exclude(COLUMNS))


def with_results(table: pl.DataFrame, **columns: Any) -> pl.DataFrame:
    """The table with new columns. One of the user's that has the same name is kept, as ``given_`` and that name."""
    renamed = {name: f"given_{name}" for name in columns if name in table.columns}
    return table.drop(renamed.values(), strict=False).rename(renamed).with_columns(**columns)


def _read(path: Path) -> pl.DataFrame:
    if not path.is_file():
        raise InputError(f"{path} is neither a file nor an embedded space ({', '.join(embedded_spaces())}).")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a compound table.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    names, rows = _header_and_rows(text, path)
    records = [_record(names, cells, f"{path}, line {line}") for line, cells in rows]
    if not records:
        raise InputError(f"{path} has no compounds.")
    table = pl.DataFrame(records, schema=dict.fromkeys([*COLUMNS, *filter(None, names)], pl.String))
    table = table.with_columns(pl.col(COLUMNS).str.normalize("NFC"))
    return check_table(table.with_columns(_typed(table[name]) for name in table.columns[len(COLUMNS) :]))


def _header_and_rows(text: str, path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The column names, and the numbered rows below them. Title rows may stand above the header."""
    top = [line for line in text[:100_000].split("\n") if line.strip()][:10]
    for delimiter in sorted("\t;,", key=lambda mark: -sum(mark in line for line in top)):
        for at, (_, cells) in enumerate(_rows("\n".join(top), delimiter, path)):
            names = [_ALIASES.get(cell.lower(), cell.lower()) if _is_name(cell) else cell for cell in cells]
            if {"modifier", "head"} <= set(names) or "compound" in names:
                if repeated := {name for name in names if name and names.count(name) > 1}:
                    raise InputError(f"{path} has more than one {repeated.pop()} column: {', '.join(cells)}.")
                return names, _rows(text, delimiter, path)[at + 1 :]
    # Without a header: modifier, head, compound, as in Dima's sets.
    delimiter = next((mark for mark in "\t;," if any(mark in line for line in top)), " ")
    rows = _rows(text, delimiter, path)
    if all(len(cells) == 1 for _, cells in rows):
        return ["compound"], rows
    for _, cells in rows[:2]:
        head, compound, *_ = (cell.casefold() for cell in (*cells[1:], "", ""))
        if not any(map(str.isalpha, head)) or (compound and head[:2] not in compound):
            line, first = rows[0]
            raise InputError(
                f"{path}, line {line} is not a header with modifier and head, nor do the rows give modifier, "
                f"head and compound in that order: {', '.join(first)}."
            )
    return list(COLUMNS), rows


def _is_name(cell: str) -> bool:
    return cell.lower() in (*COLUMNS, *_ALIASES)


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


def _record(names: list[str], cells: list[str], where: str) -> dict[str, str]:
    if any(cells[len(names) :]):
        raise InputError(f"{where} has {len(cells)} fields, and the columns are {', '.join(names)}.")
    record = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
    if any("\n" in record.get(name, "") for name in COLUMNS):
        raise InputError(f"{where} ends a word that runs over several lines. Is a quote left open?")
    if "modifier" not in record or "head" not in record:
        parts = pieces(record.get("compound", ""))
        if len(parts) != 2:
            raise InputError(f"{where} names no modifier and head. Give both, or a compound of two words.")
        record["modifier"], record["head"] = parts
    return record


def _typed(column: pl.Series) -> pl.Series:
    """The column as numbers if it holds nothing else. A decimal comma counts unless it may mark thousands."""
    commas = column.drop_nulls().str.extract(r"^-?\d+,(\d+)$").drop_nulls()
    text = column.str.replace(",", ".", literal=True) if (commas.str.len_chars() != 3).any() else column
    for number in (pl.Int64, pl.Float64):
        if (cast := text.cast(number, strict=False)).null_count() == column.null_count():
            return cast
    return column
