"""For which compounds does prediction work? Groups at the two ends of a property, as in Schulte im Walde 2016."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from compoundlab import charts, stats
from compoundlab.charts.labels import shown_p
from compoundlab.charts.result import Result, Rows
from compoundlab.compositionality.evaluation import paired_columns, scorers_of, with_origins
from compoundlab.compositionality.properties import PROPERTIES
from compoundlab.datasets.ratings import credit_of
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.source import called
from compoundlab.stats import holm, spearman
from compoundlab.words.spelling import readable

MIN_GROUP = 10
MAX_CATEGORIES = 15  # the commonest


def difficulty(
    predicted: pl.DataFrame,
    properties: Sequence[str] | None = None,
    n: int = 60,
    *,
    thirds: bool = False,
    side: str = "compound",
) -> Result:
    """Find out for which compounds prediction works, by ρ among those that are low and high in a property.

    Parameters
    ----------
    predicted : DataFrame
        A table with scores, ratings and properties.
    properties : list of str, optional
        Its columns to look at. Default: those of `add_properties`. Each value of a category is a group.
    n : int
        Compounds at each end. Ties are broken at random.
    thirds : bool
        Take the lowest, middle and highest third instead.
    side : str
        "modifier", "head" or "compound".

    Returns
    -------
    Result
        A row for each group. p tests high against low, or a category against the rest, and p_holm is corrected for the
        number of tests. `compounds` has the groups' members.

    Examples
    --------
    >>> import compoundlab as cl
    >>> predicted = cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet").head(500), "ADD")
    >>> cl.difficulty(cl.add_properties(predicted), ["frequency"]).table["group"].to_list()
    ['low', 'high']
    """
    check_whole("n", n, MIN_GROUP)
    rated = paired_columns(predicted, side)
    source = with_origins(called(difficulty, locals()), predicted)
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
            rho, (low, high) = spearman(*_pairs(group)), stats.interval(stats.resampled_spearman(*_pairs(group)))
            p = None if rival is None else stats.independent_p(rho, len(group), spearman(*_pairs(rival)), len(rival))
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
    scorers = "; ".join(named for named, _ in scorers_of(predicted))
    lead = [
        f"Scores{f' ({scorers})' * bool(scorers)} against the ratings of the {side}. On all {len(table):,} covered "
        f"compounds of {len(rated):,}, ρ is {spearman(*_pairs(table)):.2f}."
    ]
    note = (
        f"Low and high are {'thirds' if thirds else f'the {n} lowest and highest'}. {stats.INTERVALS} "
        "p tests high against low, or a category against the rest, and is then corrected for the "
        f"number of tests. Bold rows stay below 0.05. {credit_of(table)}"
    )
    found, title = found.with_columns(p_holm=corrected), "For which compounds does prediction work?"
    return Result(
        found, title, note, _draw_groups, source, lead=lead, compounds=pl.concat(members), p_tests="vs. others"
    )


def group_name(name: str, group: str) -> str:
    return f"{readable(name)}: {group}"


def _draw_groups(found: Result, chosen: str | None = None) -> Rows:
    names = pl.Series([group_name(*key) for key in found.table["property", "group"].rows()])
    table = found.table.with_columns(name=names, best=pl.col("p_holm").fill_null(1) < 0.05)
    more = {"corrected": list(map(shown_p, table["p_holm"])), "values": table["values"].to_list()}
    return [[charts.intervals(table, "name", "rho", "Spearman's ρ", more=more, rules=["property"], chosen=chosen)]]


def property_correlations(compounds: pl.DataFrame, properties: Sequence[str] | None = None) -> Result:
    """Measure how the properties of compounds go together.

    Parameters
    ----------
    compounds : DataFrame
        From `add_properties`.
    properties : list of str, optional
        Columns of numbers. Default: those of `add_properties`, and the ratings.

    Returns
    -------
    Result
        Its table has first, second, rho and n.

    Examples
    --------
    >>> import compoundlab as cl
    >>> table = cl.add_properties(cl.load_ratings("wordnet").head(500))
    >>> cl.property_correlations(table, ["head_frequency", "head_family"]).table["rho"][0] > 0.3
    True
    """
    source = with_origins(called(property_correlations, locals()), compounds)
    ratings = [name for name in compounds.columns if name.endswith("_rating")] if properties is None else []
    names = [name for name in _chosen(compounds, properties) + ratings if _has_order(compounds[name])]
    rows = []
    for at, first in enumerate(names):
        for second in names[:at]:
            both = compounds.select(pl.col(first, second).cast(float).fill_nan(None)).drop_nulls()
            if len(both) >= MIN_GROUP and all(column.n_unique() > 1 for column in both):
                rows.append((first, second, spearman(*both.to_numpy().T), len(both)))
    if not rows:
        raise InputError(f"No two properties are known for {MIN_GROUP} compounds.")
    table = pl.DataFrame(rows, ["first", "second", "rho", "n"], orient="row")
    note = f"Spearman's ρ, n = {min(table['n']):,} to {max(table['n']):,}. A column is the row of that number."
    return Result(table, "How the properties go together", note, _draw_properties, source)


def _draw_properties(found: Result) -> Rows:
    rows = found.table.rows()
    names = list(dict.fromkeys(name for first, second, *_ in rows for name in (second, first)))
    labels = {name: f"{readable(name)}  {at}" for at, name in enumerate(names, 1)}
    cells = found.table.with_columns(
        row=pl.col("first").replace_strict(labels),
        column=pl.Series([str(names.index(second) + 1) for _, second, *_ in rows]),
        text=pl.Series([f"{rho:z.2f}" for *_, rho, _ in rows]),
        tip=pl.format("{}, {}: n = {}", "first", "second", "n").str.replace_all("_", " "),
    )
    return [[charts.heatmap("grid", cells, list(labels.values()), [str(at) for at in range(1, len(names))], "rho")]]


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
