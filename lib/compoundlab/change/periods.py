"""Dividing a dated corpus into periods."""

import warnings
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np
import polars as pl

from compoundlab.errors import InputError, check_whole

MAX_PERIODS = 50
Periods = int | Sequence[tuple[int, int]]


def plan_periods(years: pl.DataFrame, periods: Periods, equal_size: bool, min_words: int) -> pl.DataFrame:
    """One row a period: period, first, last, words, and the ``share`` of them to use, which is 0 for a gap."""
    total = int(years["words"].sum())
    years = years.drop_nulls().filter(pl.col("words") > 0)
    if years.is_empty():
        raise InputError(
            "The corpus has no dates. Give its records a year or a date, or its files a year in their names. "
            'Name a field that is called otherwise as year_field, or give year_field="filename" for a name like '
            "speech1950.txt, whose number may be a serial number."
        )
    if undated := total - int(years["words"].sum()):
        share = f"{undated / total:.0%}" if 0.01 <= undated / total <= 0.99 else f"{undated / total:.2%}"
        warnings.warn(
            f"{share} of the corpus is undated and in no period: {undated:,} of {total:,} words.", stacklevel=3
        )
    spans = _like_sized(years, int(periods)) if isinstance(periods, Integral) else _checked(periods)
    sizes = [int(years.filter(pl.col("year").is_between(*span))["words"].sum()) for span in spans]
    if not (enough := [size for size in sizes if size >= min_words]):
        raise InputError(
            f"No period has {min_words:,} words; the largest has {max(sizes):,}. Take fewer, or lower min_words."
        )
    shares = [0.0 if size < min_words else min(enough) / size if equal_size else 1.0 for size in sizes]
    labels = [str(first) if first == last else f"{first}–{last}" for first, last in spans]
    first, last = zip(*spans, strict=True)
    return pl.DataFrame({"period": labels, "first": first, "last": last, "words": sizes, "share": shares})


def _like_sized(years: pl.DataFrame, n: int) -> list[tuple[int, int]]:
    check_whole("periods", n, 1, MAX_PERIODS)
    words, year = years["words"].to_numpy(), years["year"].to_numpy()
    middle = np.cumsum(words) - words / 2
    starts = year[np.unique((n * middle / words.sum()).astype(int), return_index=True)[1]].tolist()
    return [(first, after - 1) for first, after in pairwise([*starts, int(year[-1]) + 1])]


def _checked(periods: object) -> list[tuple[int, int]]:
    def is_span(span: object) -> bool:
        return isinstance(span, Sequence) and len(span) == 2 and all(isinstance(year, Integral) for year in span)

    if not isinstance(periods, Sequence) or not 0 < len(periods) <= MAX_PERIODS or not all(map(is_span, periods)):
        raise InputError(f"periods is a number, or up to {MAX_PERIODS} pairs of years: [(1900, 1949), (1950, 1999)].")
    spans = sorted((int(first), int(last)) for first, last in periods)
    if any(first > last for first, last in spans) or any(a[1] >= b[0] for a, b in pairwise(spans)):
        raise InputError("A period runs from its first year to its last, and no two may overlap.")
    return spans
