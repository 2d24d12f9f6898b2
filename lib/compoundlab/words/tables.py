"""Compound tables: modifier, head, compound, and any further columns."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from compoundlab.errors import InputError
from compoundlab.words.spelling import pieces

COLUMNS = ("modifier", "head", "compound")
MIN_OCCURRENCES = 20  # below this an observed vector is mostly noise


def check_table(table: pl.DataFrame) -> pl.DataFrame:
    """The table with its three columns first. ``compound`` is made from the other two where it is missing."""
    if not isinstance(table, pl.DataFrame):
        raise InputError(
            "Compounds come as a polars table: load_compounds(file), or pl.DataFrame({'modifier': …, 'head': …})."
        )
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


def summed(tables: Iterable[pl.DataFrame], *key: str) -> pl.DataFrame:
    """Counts added up as they come, so that memory follows the distinct keys and not the number of tables."""
    parts: list[pl.DataFrame] = []
    for table in tables:
        parts.append(table)
        if sum(map(len, parts[1:])) > len(parts[0]):
            parts = [pl.concat(parts).group_by(key).sum()]
    return pl.concat(parts).group_by(key).sum()


def compound_key(modifier: str, head: str, compound: str) -> tuple[str, str, str]:
    """What tells compounds apart: *Landsmann* is not *Landmann*, but *olive oil* is *Olive-Oil*."""
    return modifier, head, "".join(pieces(compound)).lower()


def spelling_key(*columns: str) -> pl.Expr:
    """The same for rows whose words differ only in case and in what joins them."""
    words = (pl.col(name).cast(pl.String).str.to_lowercase().str.replace_all(r"[\s_-]+", "_") for name in columns)
    return pl.concat_str(words, separator="\t")
