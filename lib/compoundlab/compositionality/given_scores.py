"""Scores that a user brings, and the rated compounds that they belong to, however those are spelled."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import polars as pl

from compoundlab.datasets.column_types import as_ratings, readings
from compoundlab.datasets.table_files import read_as_written
from compoundlab.errors import InputError
from compoundlab.storage import remember_read
from compoundlab.words.spelling import Language, pieces
from compoundlab.words.tables import COLUMNS


def read_scores(name: str, source: Any) -> pl.DataFrame:
    """A table, a dict or a file as the columns compound and score."""
    if isinstance(source, Mapping):
        source = pl.DataFrame({"compound": list(source), "score": list(source.values())}, strict=False)
    if isinstance(source, str | Path):
        if not (path := Path(source).expanduser()).is_file():
            raise InputError(f"{name}: {source} is neither a file nor the name of a composer or method.")
        source = read_as_written(Path(remember_read(path)), needs_parts=False)
    if not isinstance(source, pl.DataFrame):
        raise InputError(f"{name} is a {type(source).__name__}. Give a function, a polars table, a file or a name.")
    table = source.rename(lambda column: column.strip().lower())
    if "compound" not in table and not {"modifier", "head"} <= set(table.columns):
        raise InputError(f"{name} needs a column compound, or modifier and head. It has {', '.join(table.columns)}.")
    written = pl.col("compound") if "compound" in table else pl.concat_str("modifier", "head", separator=" ")
    table = table.with_columns(compound=written.cast(pl.String))
    return table.select("compound", score=_score_column(name, table)).drop_nulls("compound")


def _score_column(name: str, table: pl.DataFrame) -> pl.Series:
    others = table.drop(COLUMNS, strict=False)
    numeric = [
        own for own in others if own.dtype.is_numeric() or (own.dtype == pl.String and own.count() and readings(own))
    ]
    found = [others[own] for own in ("score", "compound_score") if own in others][:1] or numeric
    if len(found) != 1:
        raise InputError(f"{name}: call the column of its scores score. It has {', '.join(table.columns)}.")
    return (as_ratings(found[0], None, name) if found[0].dtype == pl.String else found[0]).cast(float).fill_nan(None)


def matched(scores: pl.DataFrame, rated: pl.DataFrame, language: str) -> tuple[pl.Series, set[int]]:
    """A score for each rated compound, and the rows of ``scores`` that were used. Repeated rows are averaged.

    Case, spaces and hyphens don't count. A singular stands for its plural, or the reverse, only if that has no row.
    """
    rules, places, values = Language(language), defaultdict(list), scores["score"].to_list()
    for at, text in enumerate(scores["compound"]):
        places[_key(text)].append(at)
    found, used = [], set[int]()
    for modifier, head, compound in rated.select(COLUMNS).iter_rows():
        forms = [
            key := _key(compound),
            _key(" ".join(rules.in_order(modifier, head))),
            *rules.singulars(key),
            *rules.plurals(key),
        ]
        used.update(rows := next((places[form] for form in forms if form in places), ()))
        numbers = [values[at] for at in rows if values[at] is not None]
        found.append(fmean(numbers) if numbers else None)
    return pl.Series(found, dtype=pl.Float64), used


def returned_scores(name: str, returned: Any, asked: pl.DataFrame, language: str) -> pl.Series:
    """What a user's function gave: a number for each row, or a table or dict of scores."""
    if isinstance(returned, pl.DataFrame | Mapping):
        return matched(read_scores(name, returned), asked, language)[0]
    try:
        listed = returned.tolist() if hasattr(returned, "tolist") else list(returned)
        scores = pl.Series([None if own is None else float(own) for own in listed], dtype=pl.Float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must give a number or None for each row of its table: {error}") from error
    if len(scores) != len(asked):
        raise InputError(f"{name} gave {len(scores):,} scores for {len(asked):,} compounds. For a gap, give None.")
    return scores


def _key(text: str) -> str:
    return "".join(pieces(text)).replace("'", "").lower()
