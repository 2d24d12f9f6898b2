"""Ratings and predictions, compound by compound."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from compoundlab import charts
from compoundlab.charts.labels import shortened, with_range
from compoundlab.charts.result import Result, Rows
from compoundlab.compositionality.evaluation import evaluate_compositionality, paired_columns, scorers_of, with_origins
from compoundlab.datasets.gold import GOLD_SETS
from compoundlab.datasets.ratings import Ratings, credit_of, load_ratings, rated_sides
from compoundlab.errors import InputError, check_whole
from compoundlab.source import called
from compoundlab.stats import spearman
from compoundlab.words.spelling import token

SCALE = 5  # students rate from 0 to this
NAMED, MAX_POINTS = 10, 2500  # outliers and points of a scatter plot


def against_ratings(predicted: pl.DataFrame, side: str = "compound") -> Result:
    """Plot each compound's score against its rating.

    Parameters
    ----------
    predicted : DataFrame
        What `predict_compositionality` gives for a table of ratings.
    side : str
        "modifier", "head" or "compound".

    Returns
    -------
    Result
        Its table starts with the outliers. gap is the score's percentile minus the rating's.

    Examples
    --------
    >>> import compoundlab as cl
    >>> predicted = cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet").head(500), "ADD")
    >>> cl.against_ratings(predicted).predictor
    'ADD, en-wiki'
    """
    correlation, table = evaluate_compositionality(predicted, side), paired_columns(predicted, side).drop_nulls("score")
    gap = ((pl.col("score").rank() - pl.col("rating").rank()) * 100 / pl.len()).round().cast(int)
    table = table.select("compound", "modifier", "head", "score", "rating", gap=gap)
    table = table.sort(pl.col("gap").abs(), descending=True, maintain_order=True)
    _, rho, low, high, n, coverage, *_ = correlation.table.row(0)
    sampled = f"A random {MAX_POINTS:,} are drawn." * (n > MAX_POINTS)
    return Result(
        table,
        f"Predicted and rated: the {side}",
        f"The range is a 95% bootstrap interval. The largest outliers are named. {sampled} {credit_of(predicted)}",
        _draw_scatter,
        with_origins(called(against_ratings, locals()), predicted),
        lead=[f"Spearman's ρ = {with_range((rho, low, high))}, n = {n:,} (coverage {coverage:.0%})"],
        correlation=correlation,
        predictor="; ".join(named for named, _ in scorers_of(predicted)),
    )


def _draw_scatter(found: Result) -> Rows:
    table = found.table.select("score", "rating", target="compound", tip=pl.col("compound").str.replace_all("_", " "))
    outliers, rest = table[:NAMED], table[NAMED:]
    places = outliers["score", "rating"].to_numpy() / np.maximum(
        np.ptp(table["score", "rating"].to_numpy(), axis=0), 0.1
    )
    # Of outliers that lie in a heap, only the first three get a name.
    has_room = np.tril(np.linalg.norm(places[:, None] - places, axis=2) < 0.07).sum(1) <= 3
    labels = [shortened(text, 150, 12) if fits else None for text, fits in zip(outliers["tip"], has_room, strict=True)]
    parts = [outliers.with_columns(label=pl.Series(labels)), rest.sample(min(len(rest), MAX_POINTS - NAMED), seed=0)]
    titles = "score" + f" ({shortened(found.predictor, 260, 13)})" * bool(found.predictor), "rating"
    return [[charts.scatter("scatter", pl.concat(parts, how="diagonal"), "score", "rating", titles)]]


def rating_distributions(ratings: Ratings) -> Result:
    """Draw how ratings are spread.

    Parameters
    ----------
    ratings : str, Path or DataFrame
        As for `load_ratings`.

    Returns
    -------
    Result
        A histogram for each rated side. Its table has side and rating.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.rating_distributions("ghost-nn-printed").table)
    26
    """
    table = load_ratings(ratings)
    sides = table.select(pl.col(f"{side}_rating").alias(side) for side in rated_sides(table))
    long = sides.unpivot(variable_name="side", value_name="rating").drop_nulls()
    source = with_origins(called(rating_distributions, locals()), table).stating(table)
    return Result(long, "How the ratings are spread", credit_of(table), _draw_distributions, source)


def _draw_distributions(found: Result) -> Rows:
    edges = np.histogram_bin_edges(found.table["rating"], 10).tolist()
    sides = {str(side): part["rating"] for (side,), part in found.table.group_by("side", maintain_order=True)}
    most = max(int(np.histogram(ratings, edges)[0].max()) for ratings in sides.values())
    titles = {side: f"rating of the {side} (n = {len(ratings):,})" for side, ratings in sides.items()}
    return [[charts.histogram(side, sides[side], titles[side], edges, size=(200, 150), most=most) for side in sides]]


def compounds_to_rate(predicted: pl.DataFrame, n: int, seed: int = 0) -> list[str]:
    """One from each of ``n`` equal parts of the rated range, in a random order."""
    table = _on_one_scale(predicted).sort("people", "compound")
    check_whole("n", n, 2, min(len(table), 50))
    rng = np.random.default_rng(seed)
    rows = rng.permutation([rng.choice(part) for part in np.array_split(np.arange(len(table)), n)])
    return table["compound"][rows].to_list()


def compare_ratings(predicted: pl.DataFrame, yours: Mapping[str, float]) -> Result:
    """Set your own ratings beside other people's and a model's.

    The table's ratings are stretched from 0 to 5, unless they are Reddy's or Cordeiro's. A score is shown as the rating
    that has the same rank.

    Parameters
    ----------
    predicted : DataFrame
        What `predict_compositionality` gives for a table of ratings.
    yours : dict
        A rating from 0 to 5 for each of some compounds.

    Returns
    -------
    Result
        Its table has compound, you, people and model. `agreement` has both ρ.

    Examples
    --------
    >>> import compoundlab as cl
    >>> predicted = cl.predict_compositionality("de-everyday", cl.load_ratings("concrete-nn-printed"))
    >>> cl.compare_ratings(predicted, {"Löwenzahn": 0, "Postbote": 5}).agreement["you"]
    1.0
    """
    table, rows = _on_one_scale(predicted), []
    known = {token(row[0]).casefold(): row for row in table.iter_rows()}
    for compound, rating in yours.items():
        if (row := known.get(token(compound).casefold())) is None:
            raise InputError(f"“{compound}” has no rating or no score in this table.")
        if not isinstance(rating, int | float) or not 0 <= rating <= SCALE:
            raise InputError(f"A rating is a number from 0 to {SCALE}.")
        rows.append((row[0], float(rating), *row[1:]))
    if len(rows) < 2:
        raise InputError("Rate at least two compounds.")
    found = pl.DataFrame(rows, ["compound", "you", "people", "model"], orient="row")
    agreement = {
        name: spearman(*found[name, "people"].to_numpy().T)
        if min(found[name].n_unique(), found["people"].n_unique()) > 1
        else None
        for name in ("you", "model")
    }
    you, model = (
        "ρ is undefined, since one side has the same rating for all" if rho is None else f"ρ = {rho:.2f}"
        for rho in agreement.values()
    )
    return Result(
        found.sort("people", "compound"),
        "Your ratings beside the others",
        f"With n = {len(found)}, much is chance. A score is shown as the rating of its rank. {credit_of(predicted)}",
        _draw_ratings,
        with_origins(called(compare_ratings, locals()), predicted),
        lead=[f"You and the ratings: {you}. The model and the ratings: {model}."],
        agreement=agreement,
    )


def _draw_ratings(found: Result) -> Rows:
    table = found.table.select("you", "model", ratings="people", compound=pl.col("compound").str.replace_all("_", " "))
    return [
        [charts.dots(table, "compound", ["you", "ratings", "model"], f"from 0 (opaque) to {SCALE} (literal)", SCALE)]
    ]


def _on_one_scale(predicted: pl.DataFrame) -> pl.DataFrame:
    table = (
        paired_columns(predicted, "compound").drop_nulls("score").unique("compound", keep="first", maintain_order=True)
    )
    rating = pl.col("rating")
    is_ours = any(GOLD_SETS[name].credit in credit_of(table) for name in ("reddy", "cordeiro"))
    people = rating if is_ours else (SCALE * (rating - rating.min()) / (rating.max() - rating.min())).fill_nan(0)
    return table.select("compound", people=people, model=people.sort().gather(pl.col("score").rank("ordinal") - 1))
