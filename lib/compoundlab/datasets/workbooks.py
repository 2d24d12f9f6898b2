"""The rows of a workbook's sheets, as text."""

import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

from compoundlab.datasets.delimited import Row
from compoundlab.errors import InputError

MAX_UNPACKED = 2_000_000_000  # bytes
Sheets = dict[str, Callable[[], Iterator[Row]]]


class Number(str):
    """The text of a cell that the workbook holds as a number."""

    __slots__ = ()


@contextmanager
def open_sheets(path: Path) -> Iterator[Sheets]:
    """For each sheet's name, a function that goes through its filled rows."""
    with path.open("rb") as file:
        with _reading(path):
            parts = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise InputError(f"{path} unpacks to more than {MAX_UNPACKED // 10**9} GB, the limit for a workbook.")
            is_xlsx = any(part.filename == "xl/workbook.xml" for part in parts)
            sheets = _streamed(file) if is_xlsx else _whole(path)
        yield {name: partial(_rows, values, path) for name, values in sheets.items()}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # damage shows as an error of zip, zlib, XML or whatever met it first
        raise InputError(f"{path} is not a workbook that can be read, or it is cut off.") from error


def _streamed(file: Any) -> dict[str, Callable[[], Any]]:
    """openpyxl holds one row at a time, however far apart the filled cells lie."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of styles, which aren't read
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets: list[Any] = book.worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # the stated size is often wrong
    return {sheet.title: partial(sheet.iter_rows, values_only=True) for sheet in sheets}


def _whole(path: Path) -> dict[str, Callable[[], Any]]:
    """.xls and .ods, which fastexcel reads a sheet at a time."""
    import fastexcel

    book = fastexcel.read_excel(path.read_bytes())

    def values(name: str) -> Iterator[list[Any]]:
        load = partial(book.load_sheet, name, header_row=None, skip_rows=0, schema_sample_rows=None)
        texts, numbers = load(dtypes="string").to_polars(), load(dtypes="float").to_polars()
        for row in zip(texts.iter_rows(), numbers.iter_rows(), strict=True):
            yield list(map(_value, *row, strict=True))

    return {name: partial(values, name) for name in book.sheet_names}


def _value(text: str | None, number: float | None) -> str | float | None:
    """fastexcel gives a column one type. A cell is a number if its text is what fastexcel makes of that number."""
    if number is not None and text == f"{number:.9f}".rstrip("0").rstrip("."):
        return number
    return text and text.removesuffix(" 00:00:00")


def _rows(values: Callable[[], Any], path: Path) -> Iterator[Row]:
    with _reading(path):
        for line, row in enumerate(values(), 1):
            cells = {at: text for at, value in enumerate(row) if value is not None and (text := _text(value))}
            if "".join(cells.values()).strip("*"):
                yield line, [cells.get(at, "") for at in range(max(cells) + 1)]


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | float():
            return Number(repr(value).removesuffix(".0"))
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value).replace("_x000D_", "").strip()  # how Excel writes the CR of a line end
