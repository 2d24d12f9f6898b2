"""How well predictions agree with ratings."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from compoundlab import charts, stats
from compoundlab.charts.result import Result, Rows
from compoundlab.datasets.ratings import SIDES, credit_of, one_row_each, rated_sides, raters_of
from compoundlab.errors import InputError, check_choice
from compoundlab.source import Source, all_facts, called
from compoundlab.words.spelling import readable


class Correlations(Result):
    """One row a predictor. ``scores`` has compound, rating, and a column for each predictor."""

    p_tests = "vs. best"

    @property
    def skipped(self) -> pl.DataFrame:
        """The compounds that a predictor doesn't cover: predictor, compound."""
        long = self.scores.unpivot(index=["compound", "rating"], variable_name="predictor")
        return long.filter(pl.col("value").is_null()).select("predictor", "compound")

    def compare(self, first: str, second: str) -> dict[str, float]:
        """Both ρ on the compounds that both cover, with n, and z and p of a paired bootstrap test."""
        for name in (first, second):
            check_choice("predictor", name, self.table["predictor"].to_list())
        *both, ratings = self.scores.select(a=first, b=second, rating="rating").drop_nulls().to_numpy().T
        if len(ratings) < stats.MIN_SHARED:
            return dict.fromkeys(("first", "second", "z", "p"), float("nan")) | {"n": len(ratings)}
        (one, drawn), (other, redrawn) = (
            (stats.spearman(own, ratings), stats.resampled_spearman(own, ratings)) for own in both
        )
        z, p = stats.z_test(one - other, drawn - redrawn)
        return {"first": one, "second": other, "z": z, "p": p, "n": len(ratings)}


def evaluate_compositionality(
    predictions: pl.DataFrame | Mapping[str, pl.DataFrame], side: str = "compound", *, rating: str | None = None
) -> Correlations:
    """Measure how well scores agree with ratings, by Spearman's ρ.

    Parameters
    ----------
    predictions : DataFrame or dict
        What `predict_compositionality` gives for a table of ratings, or several such under names.
    side : str
        "modifier", "head" or "compound".
    rating : str, optional
        Another column to compare the scores with.

    Returns
    -------
    Correlations
        Its table has rho, its interval, n and coverage. The best is chosen by shared, the ρ on the compounds that all
        cover, and p tests the others against it.

    Examples
    --------
    >>> import compoundlab as cl
    >>> predicted = cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet").head(500), "ADD")
    >>> cl.evaluate_compositionality(predicted).table["rho"][0] > 0
    True
    """
    named = {"prediction": predictions} if isinstance(predictions, pl.DataFrame) else predictions
    if not isinstance(named, Mapping) or not named or not named.keys().isdisjoint(("compound", "rating")):
        raise InputError("predictions is a table of scores and ratings, or a dict of such tables under their names.")
    tables = {str(name): paired_columns(table, side, rating) for name, table in named.items()}
    scores = next(iter(tables.values())).select("compound", "rating")
    if not all(table.select("compound", "rating").equals(scores) for table in tables.values()):
        raise InputError("The predictions must be for the same table of ratings.")
    scores = scores.with_columns(table["score"].alias(name) for name, table in tables.items())
    for name in tables:
        both = scores.select(name, "rating").drop_nulls()
        if len(both) < stats.MIN_SHARED:
            raise InputError(
                f"{name} has a {side} score for only {len(both)} of the {len(scores)} rated compounds. "
                "Is the space in their language, and were any ratings that it learned from of this side?"
            )
        if min(both[name].n_unique(), both["rating"].n_unique()) < 2:
            raise InputError(f"The ratings, or the scores of {name}, are all the same. They have no correlation.")
    long = (
        own.select("score", "rating", system=pl.lit(name), item=pl.int_range(pl.len())) for name, own in tables.items()
    )
    table = stats.compare(pl.concat(long), "rho").rename({"system": "predictor", "value": "rho"})
    shared = table["n_shared"][0]
    test = f"The best, in bold, is chosen on the {shared:,} compounds that all cover. p is a paired test against it."
    test = test if table["best"].any() else f"All of them cover only {shared} compounds, so none is called the best."
    note = f"{stats.INTERVALS} {test * (len(table) > 1)} {credit_of(next(iter(named.values())))}"
    source = with_origins(called(evaluate_compositionality, locals()), *named.values())
    title = f"Scores against {readable(rating or side)} ratings"
    return Correlations(table, title, note, _draw, source, scores=scores)


def _draw(found: Result) -> Rows:
    table = found.table.with_columns(pl.col("best") & (pl.len() > 1))
    differ = table["best"].any() and (table["n"] != table["n_shared"]).any()
    more = {f"ρ on the {table['n_shared'][0]:,} shared": [f"{rho:z.2f}" for rho in table["shared"]]} if differ else {}
    return [[charts.intervals(table, "predictor", "rho", "Spearman's ρ", more=more)]]


def scorers_of(table: pl.DataFrame) -> list[tuple[str, str]]:
    """What the column scored_by says: each method with its space, and the start of that space's hash."""
    texts: Any = table["scored_by"].drop_nulls().unique(maintain_order=True).head(10) if "scored_by" in table else []
    return [(named, sha256.rstrip("]")) for named, _, sha256 in (str(text).partition(" [") for text in texts)]


def with_origins(source: Source, *tables: pl.DataFrame) -> Source:
    """The source with what the tables' own columns say of their ratings and scores. Filters and joins keep those."""
    for table in tables:
        for credit in raters_of(table):
            source = source.stating(credits=credit)
        for named, sha256 in scorers_of(table):
            if not any(kind == "spaces" and fact["sha256"].startswith(sha256) for kind, fact in all_facts(source)):
                source = source.stating(spaces={"name": named.partition(", ")[2], "sha256": sha256})
            source = source.stating(models={"scored by": named})
    return source


def paired_columns(table: pl.DataFrame, side: str, rating: str | None = None) -> pl.DataFrame:
    """The rated rows, with the side's ``score`` and ``rating`` under these names."""
    check_choice("side", side, SIDES)
    if not isinstance(table, pl.DataFrame) or f"{side}_score" not in table:
        raise InputError("Scores are needed: pass what predict_compositionality returns.")
    if (column := rating or f"{side}_rating") not in table or not table[column].dtype.is_numeric():
        sides = " and ".join(rated_sides(table)) or "nothing; see load_ratings"
        raise InputError(f"This needs a column {column} of numbers. The table rates: {sides}.")
    numbers = {"score": f"{side}_score", "rating": column}
    found = table.with_columns(pl.col(old).cast(float).fill_nan(None).alias(new) for new, old in numbers.items())
    return one_row_each(found.drop_nulls("rating"), ["rating"])
