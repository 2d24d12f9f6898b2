"""Kinds of space against prediction functions, as in the table of Alipoor & Schulte im Walde 2020."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from compoundlab import charts
from compoundlab.charts.labels import shown_p, with_range
from compoundlab.charts.result import Result, Rows
from compoundlab.compositionality.evaluation import evaluate_compositionality, with_origins
from compoundlab.compositionality.prediction import FUNCTIONS, predict_compositionality, with_scores
from compoundlab.datasets.catalogue import WIKI
from compoundlab.datasets.ratings import Ratings, credit_of, load_ratings
from compoundlab.source import called
from compoundlab.spaces.space import Space
from compoundlab.words.derived import derived_for


def space_variants(ratings: Ratings = "reddy", spaces: Mapping[str, str | Path | Space] | None = None) -> Result:
    """Try each way of combining two cosines in each of several spaces, on the compounds that all of them cover.

    Parameters
    ----------
    ratings : str, Path or DataFrame
        As for `load_ratings`.
    spaces : dict, optional
        Spaces under names. Default: en-wiki, and ten count spaces of its corpus.

    Returns
    -------
    Result
        Its table has space, function, rho, its interval, and p against the best.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.space_variants(cl.load_ratings("wordnet").head(200), {"mine": "en-wiki"}).table["function"].to_list()
    ['MOD', 'HEAD', 'ADD', 'MULT', 'COMB']
    """
    table = load_ratings(ratings)
    source = called(space_variants, locals()).stating(table)
    cosines = {}
    if spaces is None:
        known = derived_for(table, "variants")
        names = dict.fromkeys(column.split()[0] for column in known.columns)
        cosines = {name: known.select(f"{name} modifier", f"{name} head").to_numpy() for name in names}
    for name, space in ({"word2vec": WIKI["en"]} if spaces is None else spaces).items():
        source = source.stating(predicted := predict_compositionality(space, table, "ADD"))
        cosines[name] = predicted.select("modifier_score", "head_score").to_numpy()
    missing = np.where(np.isfinite(np.hstack(list(cosines.values()))).all(1), 0, np.nan)
    cells = {
        (name, label): function(*both.T) + missing
        for name, both in cosines.items()
        for label, function in FUNCTIONS.items()
    }
    found = evaluate_compositionality(
        {f"{name} {label}": with_scores(table, np.c_[cosines[name], whole]) for (name, label), whole in cells.items()}
    )
    keys = pl.DataFrame(list(cells), ["space", "function"], orient="row")
    scores = keys.hstack(found.table.drop("predictor", "shared", "n_shared"))
    n, coverage, margin = scores.select(pl.first("n", "coverage"), (pl.col("high") - pl.col("low")).mean() / 2).row(0)
    note = (
        f"Spearman's ρ, n = {n:,} (coverage {coverage:.0%}). The 95% intervals are about ±{margin:.2f}. "
        f"Bold cells are not worse than the best by a paired bootstrap test (p ≥ 0.05). {credit_of(table)}"
    )
    title = "Kinds of space and prediction functions"
    return Result(scores, title, note, _draw, with_origins(source, table), p_tests="vs. best")


def _draw(found: Result) -> Rows:
    rows = found.table.select("rho", "low", "high", "p").rows()
    cells = found.table.select(
        "rho",
        row="space",
        column="function",
        best=pl.col("p").fill_null(1) >= 0.05,
        text=pl.Series([f"{rho:z.2f}" for rho, *_ in rows]),
        tip=pl.Series([f"{with_range(own)}; p {shown_p(p) or '–'}" for *own, p in rows]),
    )
    return [[charts.heatmap("grid", cells, list(dict.fromkeys(cells["row"])), list(FUNCTIONS), "rho")]]
