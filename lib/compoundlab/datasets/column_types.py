"""Numbers from columns of text."""

from collections.abc import Iterable

import polars as pl

from compoundlab.errors import InputError

MARKS = (".", ",")
MISSING = ("NA", "N/A", "n/a", "#N/A", "-")  # among numbers
LABELS = ("relation", "preposition", "label")
_GROUPING = " \u00a0\u202f'’"  # besides the mark that isn't the decimal one


def number_pattern(decimal: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_other(decimal)}{_GROUPING}][0-9]{{3}})+"
    digits = rf"(?:{grouped}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return rf"^[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|NaN|nan|inf)$"


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, *MARKS):
        raise InputError(f"decimal is '.' or ',', not {decimal!r}.")


def readings(column: pl.Series, decimal: str | None = None) -> dict[str, pl.Series]:
    """The column as numbers, by each decimal mark with which it holds nothing else but gaps."""
    text, found = _without_gaps(column), {}
    for mark in (decimal,) if decimal else MARKS:
        if text.str.contains(number_pattern(mark)).all():
            plain = text.str.replace_all(f"[{_other(mark)}{_GROUPING}]", "").str.replace_many([",", "−"], [".", "-"])
            whole = plain.cast(pl.Int64, strict=False)
            found[mark] = whole if whole.count() == text.count() else plain.cast(pl.Float64)
    return found


def as_ratings(column: pl.Series, decimal: str | None, where: str) -> pl.Series:
    """A column of ratings. These don't run into thousands, so the mark in 4.125 or 4,125 is the decimal one."""
    if found := readings(column, decimal):
        return found[_only_mark(column)] if len(found) > 1 else next(iter(found.values()))
    text = _without_gaps(column).drop_nulls()
    odd = min((text.filter(~text.str.contains(number_pattern(mark))) for mark in decimal or MARKS), key=len)
    mark = f" with the decimal mark {decimal!r}" if decimal else ""
    raise InputError(f"{where}: The column {column.name} holds text, such as {odd[0]!r}, and not numbers{mark}.")


def typed(table: Iterable[pl.Series], decimal: str | None, usual: str | None, notes: list[str]) -> list[pl.Series]:
    """Those columns that can be numbers, or true and false, without loss of what was written.

    1.234 is read by the ``decimal`` mark; else by that of the other columns; else by the format's ``usual`` one.
    """
    columns = [column for column in table if column.name.lower() not in LABELS and _without_gaps(column).count()]
    found = {column.name: readings(column, decimal) for column in columns}
    shown = {mark for own in found.values() if len(own) == 1 for mark in own}
    made = [column == "true" for column in columns if column.is_in(["true", "false"]).all()]
    for column in columns:
        if not (own := found[column.name]):
            continue
        mark = next(iter(own))
        if doubt := _doubt(column, own):
            settled = shown or ({usual} if usual and not column.str.contains(_other(usual), literal=True).any() else ())
            if column.name.endswith("_rating"):
                settled = {_only_mark(column)}
            if len(settled) != 1:
                notes.append(f"{doubt} Until then it is text.")
                continue
            [mark] = settled
        if column.name.endswith("_rating") or not _are_codes(_without_gaps(column), own[mark], mark):
            made.append(own[mark])
    return made


def _are_codes(text: pl.Series, numbers: pl.Series, mark: str) -> bool:
    """Whether numbers would lose something: 007, 1.10 beside 2.1, 1 beside 1.0, or the last of twenty digits."""
    decimals = text.str.extract(f"[{mark}]([0-9]+)$").drop_nulls()
    return bool(
        text.str.contains("^0[0-9]").any()
        or (decimals.str.contains(".0$").any() and decimals.str.len_chars().n_unique() > 1)
        or numbers.n_unique() < text.n_unique()
        or (numbers.dtype.is_float() and text.str.contains("^[0-9]{16,}$").any())
    )


def _doubt(column: pl.Series, found: dict[str, pl.Series]) -> str:
    if len(found) < 2 or not len(unclear := column.filter(column.str.contains("[.,]"))):
        return ""
    return (
        f"In the column {column.name}, the mark in {unclear[0]} may set off decimals or thousands. "
        "Name the decimal mark: decimal='.' or decimal=','."
    )


def _only_mark(column: pl.Series) -> str:
    return "," if column.str.contains(",", literal=True).any() else "."


def _without_gaps(column: pl.Series) -> pl.Series:
    return column.replace(dict.fromkeys(("", *MISSING)))


def _other(mark: str) -> str:
    return "," if mark == "." else "."
