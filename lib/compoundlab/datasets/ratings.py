"""Tables of compositionality ratings: public ones, the user's own, and automatic labels from WordNet."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.datasets.catalogue import load_compounds
from compoundlab.datasets.column_types import as_ratings, check_decimal, readings
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.errors import InputError, check_choice
from compoundlab.source import called, with_source
from compoundlab.stats import spearman
from compoundlab.words.derived import derived, derived_for
from compoundlab.words.tables import COLUMNS, MIN_OCCURRENCES, check_table, spelling_key

SIDES = COLUMNS  # a rating is of the modifier, of the head, or of the compound as a whole
RATED = ("reddy", "cordeiro", "the-280", "farahmand", "ladec", "nctti-pt", "concrete-nn-printed", "ghost-nn-printed")
AUTOMATIC = "automatic labels from WordNet 3.0, not people's ratings"
STAND_IN = 300  # compounds

Ratings = str | Path | pl.DataFrame


def load_ratings(
    source: Ratings = "the-280",
    *,
    modifier: str | None = None,
    head: str | None = None,
    compound: str | None = None,
    rated_by: str | None = None,
    language: str | None = None,
    or_automatic: bool = False,
    columns: Mapping[str, str | int] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pl.DataFrame:
    """Get ratings of how literal compounds are. Rows of one compound, such as one for each judge, are averaged.

    Parameters
    ----------
    source : str, Path or DataFrame
        A gold set's name, "wordnet" for automatic labels, a file, or a table.
    modifier : str, optional
        Your column with the modifier's rating.
    head : str, optional
        Your column with the head's.
    compound : str, optional
        Your column with that of the whole.
    rated_by : str, optional
        Whom figures credit for the ratings.
    language : str, optional
        With "de", a file may give a compound as one word.
    or_automatic : bool
        Take automatic labels if the gold set can't be downloaded.
    columns : dict, optional
        A file's columns with the words, such as ``{"modifier": "Word A", "head": "Word B"}``.
    sheet : str or int, optional
        A workbook's sheet, by its name or its number from 1.
    encoding : str, optional
        Of a text file, such as "cp1252" or "utf-16". Default: UTF-8.
    decimal : str, optional
        The decimal mark, "." or ",". It is needed where the numbers don't show it.

    Returns
    -------
    DataFrame
        The compounds with rated_by, and any of modifier_rating, head_rating and compound_rating. Other columns
        stay, but are empty where the rows of one compound differ in them.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.load_ratings("concrete-nn-printed").filter(compound="Löwenzahn")["compound_rating"][0]
    1.66
    """
    call = called(load_ratings, locals())
    check_decimal(decimal)
    of_file: dict[str, Any] = {"columns": columns, "sheet": sheet, "encoding": encoding}
    is_set = isinstance(source, str) and source in ("wordnet", *GOLD_SETS)
    if (is_set or isinstance(source, pl.DataFrame)) and any(value is not None for value in of_file.values()):
        raise InputError("columns, sheet and encoding say how to read a file, and these ratings come from none.")
    if isinstance(source, pl.DataFrame):
        table, credit = check_table(source), "your table"
    elif not isinstance(source, str | Path):
        raise InputError("Ratings are a set's name, a file, or a polars table.")
    elif source == "wordnet":
        table, credit = _automatic(), AUTOMATIC
    elif isinstance(source, str) and source in GOLD_SETS:
        check_choice("set of ratings", source, [*RATED, "wordnet"])
        try:
            table, credit = load_gold(source), GOLD_SETS[source].citation
        except InputError as error:
            if not or_automatic:
                raise
            print(f"{error}\nUntil then, {AUTOMATIC}, stand in.")
            table, credit = _stand_in(), AUTOMATIC
    elif Path(source).expanduser().is_file():
        with warnings.catch_warnings():
            for name in filter(None, (modifier, head, compound)):  # as ratings, these leave no doubt
                warnings.filterwarnings("ignore", f".*In the column {re.escape(name)}, the mark")
            table = load_compounds(source, 0, language=language, decimal=decimal, **of_file)
        call, credit = call.stating(table), Path(source).name
    else:
        raise InputError(f"{source} is neither a file nor a set of ratings ({', '.join(RATED)}, wordnet).")

    named = {"modifier": modifier, "head": head, "compound": compound}
    rated = {side: name or f"{side}_rating" for side, name in named.items() if name or f"{side}_rating" in table}
    numbers = [column.name for column in table if _has_numbers(column)]
    which = InputError(
        "Say which columns hold the ratings: compound='…' for that of the whole, modifier='…' and head='…' for the "
        f"parts. Those with numbers are: {', '.join(numbers) or 'none'}."
    )
    if any(name.lower() in COLUMNS for name in rated.values()):
        raise which
    given = {f"{side}_rating": _numbers(table, name, decimal, credit) for side, name in rated.items()}
    given |= {column.name: column for column in given.values() if column.name not in given}
    table = table.with_columns(**given)
    if not rated_sides(table):
        raise which
    rows, (table, emptied) = len(table), _averaged(table, list(given))
    if emptied and not is_set:
        warnings.warn(
            f"{credit}: {rows:,} rows are averaged into {len(table):,}. Where those of a compound differ in "
            f"{', '.join(emptied)}, the cell is left empty.",
            stacklevel=2,
        )
    if rated_by or "rated_by" not in table or "rated_by" in emptied:
        table = table.with_columns(rated_by=pl.lit(rated_by or credit))
    return with_source(table, call)


def _has_numbers(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or (column.dtype == pl.String and column.count() > 0 and bool(readings(column)))


def _numbers(table: pl.DataFrame, name: str, decimal: str | None, where: str) -> pl.Series:
    alike = [own for own in table.columns if own.casefold().split() == name.casefold().split()]
    name = alike[0] if len(alike) == 1 else name
    check_choice("column", name, table.columns)
    column = table[name]
    if column.dtype in (pl.String, pl.Categorical, pl.Enum):
        column = as_ratings(column.cast(pl.String).str.strip_chars(), decimal, where)
    elif column.dtype != pl.Null and not column.dtype.is_numeric():
        raise InputError(f"{where}: The column {name} holds {column.dtype}, and not numbers.")
    return column.cast(float).fill_nan(None)


def _averaged(table: pl.DataFrame, ratings: list[str]) -> tuple[pl.DataFrame, list[str]]:
    """One row for each compound, without what only some of its rows say, and the columns that had such cells."""
    key = spelling_key(*COLUMNS)
    others = [name for name, kind in table.schema.items() if name not in (*COLUMNS, *ratings) and kind != pl.Object]
    counts = table.filter(key.is_duplicated()).group_by(key).agg(pl.col(others).n_unique())
    emptied = [name for name in others if (counts[name] > 1).any()]
    agreed = (pl.when(pl.col(name).n_unique().over(key) == 1).then(name) for name in emptied)
    return one_row_each(table.with_columns(agreed), ratings), emptied


def one_row_each(table: pl.DataFrame, averaged: list[str]) -> pl.DataFrame:
    """Rows of one compound, such as one for each judge, are no independent cases. They become their mean."""
    key = spelling_key(*(name for name in COLUMNS if name in table))
    return table.with_columns(pl.col(averaged).mean().over(key)).filter(key.is_first_distinct())


def rated_sides(table: pl.DataFrame) -> list[str]:
    numbers = [column.name for column in table if column.dtype.is_numeric() and column.count()]
    return [side for side in SIDES if f"{side}_rating" in numbers]


def is_automatic(table: pl.DataFrame) -> bool:
    """Whether a column follows the labels from WordNet, under whatever name, credit and scale."""
    if "rated_by" in table and (table["rated_by"].cast(pl.String) == AUTOMATIC).any():
        return True
    numbers = (column for column in table if column.dtype.is_numeric() or column.dtype == pl.Boolean)
    if not (columns := [column.cast(float) for column in numbers if 2 <= column.drop_nulls().n_unique() <= 3]):
        return False
    modifier, head = derived_for(check_table(table)).select(pl.col("modifier_literal", "head_literal").cast(float))
    pairs = (pl.DataFrame({"x": x, "y": y}).drop_nulls() for x in columns for y in (modifier, head, modifier + head))
    return any(len(both) >= 10 and abs(spearman(*both.to_numpy().T)) > 0.9 for both in pairs)


def raters_of(table: pl.DataFrame) -> list[str]:
    names: Any = table["rated_by"].drop_nulls().unique(maintain_order=True).head(3) if "rated_by" in table else []
    return list(map(str, names))


def credit_of(table: pl.DataFrame) -> str:
    return f"Ratings: {'; '.join(names)}." if (names := raters_of(table)) else ""


def ratings_at_hand(language: str) -> list[pl.DataFrame]:
    """People's ratings that need no download, since they are embedded or were fetched before."""
    names = {"en": ("reddy", "cordeiro", "ladec"), "de": ("concrete-nn-printed", "ghost-nn-printed")}
    found = []
    for name in names.get(language, ()):
        with suppress(InputError):  # a damaged file shouldn't stop the explorer
            found += [_kept(name)] if all(file.is_here for file in GOLD_SETS[name].files) else []
    return found


@lru_cache
def _kept(name: str) -> pl.DataFrame:
    return load_ratings(name)


def _automatic() -> pl.DataFrame:
    table = derived("compounds").filter(pl.col("gloss").is_not_null(), pl.col("occurrences") >= MIN_OCCURRENCES)
    labels = {f"{side}_rating": pl.col(f"{side}_literal").cast(float) for side in ("modifier", "head")}
    return table.select(*COLUMNS, **labels, compound_rating=pl.mean_horizontal(*labels.values()))


def _stand_in() -> pl.DataFrame:
    """Open compounds that students will know."""
    common = derived("compounds").filter(pl.col("frequency") >= 100, pl.col("compound").str.contains("_"))
    return _automatic().join(common, "compound", "semi").sort("compound").sample(STAND_IN, seed=0)
