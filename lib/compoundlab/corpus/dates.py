"""The year of a text, from a field or from its file's name."""

import datetime
import re
from collections.abc import Sequence

FILENAME = "filename"  # as year_field: the number in a file's name is a year, whatever it looks like
DATE_FIELDS = ("year", "date")
_NOW = datetime.date.today().year
_COMPACT = re.compile(r"(\d{4})(?:(?:0[1-9]|1[0-2])(?:[0-3]\d(?:\d{6})?)?)?")  # 1987, 198701, 19870102, and a time
_COUNTED = re.compile(r"(?i)(?<![a-z])(pg|id|no|nr|part|page|doc|file|chunk|shard|batch|item|ebook)[\W_]*$")


def year_of(value: object) -> int | None:
    """The year of a date in any order. Two digits, a timestamp or a spreadsheet's day number give none.

    >>> [year_of(value) for value in ("12/31/1999", 1950.0, 19870102, "850", "1/2/50", 1661234567, 18264)]
    [1999, 1950, 1987, 850, None, None, None]
    """
    text = str(value).strip().removesuffix(".0")
    if re.fullmatch(r"0?[1-9]\d\d", text):
        return int(text)
    return next(filter(None, (_year(digits, 1000) for digits in re.findall(r"\d+", text))), None)


def named_years(names: Sequence[str], trusted: bool = False) -> list[int | None]:
    """The year in each file's name. A number is a serial number if others in its place are no years.

    >>> named_years(["1790-Washington-1", "pg1661", "book_1661", "book_244", "fic_1950_1812", "fic_1960_7"])
    [1790, None, None, None, 1950, 1960]
    """
    numbers = [[(_place(found), found) for found in re.finditer(r"\d+", name)] for name in names]
    if trusted:
        return [next(filter(None, (_year(found[0], 1000) for _, found in own)), None) for own in numbers]
    serial = {place for own in numbers for place, found in own if not _year(found[0], 1400)}
    years = [[_year(found[0], 1400) for at, found in own if at not in serial and _is_apart(found)] for own in numbers]
    return [
        own[0] if len(set(own)) == 1 or _is_span(own, name) else None for own, name in zip(years, names, strict=True)
    ]


def _year(digits: str, earliest: int) -> int | None:
    return int(found[1]) if (found := _COMPACT.fullmatch(digits)) and earliest <= int(found[1]) <= _NOW else None


def _place(number: re.Match[str]) -> str:
    return re.sub(r"\d+", "0", number.string[: number.start()])


def _is_apart(number: re.Match[str]) -> bool:
    """Not so in pg1661, part-1661, 1661af03 and Project Gutenberg's 1661-0."""
    before, after = number.string[: number.start()], number.string[number.end() :]
    return not (before[-1:].isalpha() or _COUNTED.search(before) or re.match(r"[a-zA-Z]{2}|[a-f]\d|-0$", after))


def _is_span(years: list[int | None], name: str) -> bool:
    return len(years) == 2 and bool(re.search(rf"{years[0]}[-–_]{years[1]}", name))
