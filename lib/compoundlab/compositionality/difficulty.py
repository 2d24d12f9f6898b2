"""For which compounds does prediction work? Groups at the two ends of a property, as in Schulte im Walde 2016."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.compositionality.evaluation import paired_columns
from compoundlab.compositionality.properties import PROPERTIES
from compoundlab.compositionality.statistics import holm, independent, spearman, with_interval
from compoundlab.datasets.ratings import credit_of
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.origins import recorded

MIN_GROUP = 10
MAX_CATEGORIES = 15  # the commonest


@dataclass(frozen=True, eq=False, repr=False)
class Difficulty(ShownAsChart):
    P_TESTS = "vs. others"
    about: str
    # One row a group: property, group, values, rho, low, high, n, p, and p_holm, corrected for the number of tests.
    table: pl.DataFrame
    compounds: pl.DataFrame  # one row for each compound in each group

    def chart(self) -> Any:
        return compoundlab.difficulty_chart(self)

    def __repr__(self) -> str:
        return f"{self.about}\n{self.table}"


@dataclass(frozen=True, eq=False, repr=False)
class PropertyCorrelations(ShownAsChart):
    table: pl.DataFrame  # first, second, rho, n

    def chart(self) -> Any:
        return compoundlab.properties_chart(self)

    def __repr__(self) -> str:
        return repr(self.table)


@recorded
def difficulty(
    predicted: pl.DataFrame,
    properties: Sequence[str] | None = None,
    n: int = 60,
    *,
    thirds: bool = False,
    side: str = "compound",
) -> Difficulty:
    """ρ among the ``n`` compounds lowest in each property and the ``n`` highest, or in ``thirds``.

    The table has scores, ratings and properties. The two ends are tested against each other. Where a property is
    a category, each is a group, and is tested against the rest. Ties are broken at random.
    """
    check_whole("n", n, MIN_GROUP)
    rated = paired_columns(predicted, side)
    table = rated.fill_nan(None).drop_nulls("score")
    table = table[np.random.default_rng(0).permutation(len(table))]
    rows, members = [], []
    for name in _chosen(table, properties):
        known = table.drop_nulls(name)
        is_scale = known[name].dtype.is_numeric() and known[name].n_unique() > 2
        groups = _ends(known, name, n, thirds) if is_scale else _categories(known, name)
        for label, (group, rival) in groups.items():
            if not _varies(group):  # ρ has no value there
                continue
            rival = rival if rival is not None and _varies(rival) else None
            rho, low, high = with_interval(*_pairs(group))
            p = None if rival is None else independent(rho, len(group), float(spearman(*_pairs(rival))), len(rival))
            values = _range(group[name]) if is_scale else ""
            rows.append((name, label, values, rho, low, high, len(group), p))
            members.append(group.with_columns(property=pl.lit(name), group=pl.lit(label)))
    if not rows:
        raise InputError(f"No property divides these {len(table)} compounds into two groups of {MIN_GROUP}.")
    schema = {
        "property": str,
        "group": str,
        "values": str,
        "rho": float,
        "low": float,
        "high": float,
        "n": int,
        "p": float,
    }
    found = pl.DataFrame(rows, schema, orient="row")
    corrected = (
        found["p"].clone().scatter(found["p"].is_not_null().arg_true(), holm(found["p"].drop_nulls().to_numpy()))
    )
    overall = float(spearman(*_pairs(table)))
    about = f"On all {len(table):,} covered compounds of {len(rated):,}, ρ is {overall:.2f}. {credit_of(table)}"
    return Difficulty(about, found.with_columns(p_holm=corrected), pl.concat(members))


@recorded
def property_correlations(compounds: pl.DataFrame, properties: Sequence[str] | None = None) -> PropertyCorrelations:
    """Spearman's ρ between any two properties that are numbers, and with the ratings."""
    ratings = [name for name in compounds.columns if name.endswith("_rating")] if properties is None else []
    names = [name for name in _chosen(compounds, properties) + ratings if _has_order(compounds[name])]
    rows = []
    for at, first in enumerate(names):
        for second in names[:at]:
            both = compounds.select(pl.col(first, second).cast(float).fill_nan(None)).drop_nulls()
            if len(both) >= MIN_GROUP and all(column.n_unique() > 1 for column in both):
                rows.append((first, second, float(spearman(*both.to_numpy().T)), len(both)))
    if not rows:
        raise InputError(f"No two properties are known for {MIN_GROUP} compounds.")
    return PropertyCorrelations(pl.DataFrame(rows, ["first", "second", "rho", "n"], orient="row"))


Groups = dict[str, tuple[pl.DataFrame, pl.DataFrame | None]]  # each with the rival that it is tested against


def _ends(table: pl.DataFrame, name: str, n: int, thirds: bool) -> Groups:
    ordered, size = table.sort(name, maintain_order=True), len(table) // 3 if thirds else min(n, len(table) // 2)
    if size < MIN_GROUP:
        return {}
    low, high = ordered.head(size), ordered.tail(size)
    middle: Groups = {"middle": (ordered[size:-size], None)} if thirds else {}
    return {"low": (low, None), **middle, "high": (high, low)}


def _categories(table: pl.DataFrame, name: str) -> Groups:
    value = pl.col(name).cast(str).replace({"true": "yes", "false": "no"})
    sizes = table.group_by(value).len().sort("len", name, descending=[True, False]).head(MAX_CATEGORIES)
    labels = sorted(label for label, size in sizes.rows() if MIN_GROUP <= size <= len(table) - MIN_GROUP)
    if isinstance(kind := table[name].dtype, pl.Enum):
        labels.sort(key=kind.categories.to_list().index)
    is_binary = len(sizes) == 2  # which takes only one test
    return {
        label: (table.filter(value == label), None if is_binary and not at else table.filter(value != label))
        for at, label in enumerate(labels)
    }


def _chosen(table: pl.DataFrame, properties: Sequence[str] | None) -> list[str]:
    names = [properties] if isinstance(properties, str) else properties
    for name in names or ():
        check_choice("column", name, table.columns)
    if not (found := list(names or (name for name in PROPERTIES if name in table))):
        raise InputError("The table has no properties. Call add_properties, or name columns of your own.")
    return found


def _has_order(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype == pl.Boolean


def _varies(table: pl.DataFrame) -> bool:
    return table["rating"].n_unique() > 1 and table["score"].n_unique() > 1


def _pairs(table: pl.DataFrame) -> Any:
    return table.select("score", "rating").to_numpy().T


def _range(values: pl.Series) -> str:
    ends = (f"{end:,.0f}" if end == round(end) else f"{end:.2f}" for end in np.quantile(values.to_numpy(), [0, 1]))
    return "–".join(dict.fromkeys(ends))
