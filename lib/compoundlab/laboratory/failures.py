"""Where composition fails (Dima 2019 §6.1.2): lexicalised compounds, and what training on them does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.charts.result import Result
from compoundlab.composition.evaluation import Report, evaluate
from compoundlab.composition.fitting import fit
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.ranks import GOOD_RANK, cosines
from compoundlab.composition.registry import DEFAULT_COMPOSER
from compoundlab.composition.sweeps import cross_validate, space_and_split
from compoundlab.composition.trials import Trial, run_trials
from compoundlab.datasets.splits import Split
from compoundlab.errors import check_whole
from compoundlab.laboratory.finding import finding
from compoundlab.laboratory.size import grid, recipe
from compoundlab.source import called
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.lookup import listed_words
from compoundlab.spaces.space import Space
from compoundlab.workers import Workers

_HELD_OUT = {"cosine": "cosine, from a model that never saw the compound"}


def _composer(full: bool) -> str:
    return "multimatrix" if full else DEFAULT_COMPOSER


def _held_out(space: Space, split: Split, compounds: pl.DataFrame, full: bool, executor: Workers | None) -> Report:
    """The thesis trains multimatrix on ten folds. The default composer leaves each compound out in one fit."""
    if full:
        return cross_validate(_composer(full), space, compounds, folds=10, executor=executor, recipe="thesis")
    return evaluate(fit(DEFAULT_COMPOSER, space, split), space, compounds)


def failures(
    space: str | Path | Space, mark: Sequence[str] = (), *, full: bool = False, executor: Workers | None = None
) -> Result:
    """Order all compounds by how well they are composed, the worst first. Most of those are idioms.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    mark : list of str
        Compounds that the figure names.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Result
        Its table has each compound's cosine, rank and percentile, and `summary` the means.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> lab.failures(cl.load_space("de-wiki", limit=8000)).table["cosine"].is_sorted()
    True
    """
    source = called(failures, locals())
    space, split = space_and_split(space)
    marked = listed_words(space, mark)
    report = _held_out(space, split, pl.concat([split.train, split.dev, split.test]), full, executor)
    table = report.scores.sort("cosine").with_columns(percentile=100 * pl.int_range(pl.len()) / pl.len())
    measures = {"mean cosine": table["cosine"], "share with rank ≤ 5": table["rank"] <= GOOD_RANK}
    title = "How well each compound is composed"
    return finding(title, report, space, table, measures, _HELD_OUT, source, marked)


def memorisation(
    space: str | Path | Space, mark: Sequence[str] = (), composer: str = "multimatrix", *, full: bool = False
) -> Result:
    """Compose the same compounds by a model that was trained on them, and by one that wasn't (Dima 2019 §6.1.2).

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    mark : list of str
        Compounds that the figure names. They join the test part.
    composer : str
        Its name.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.

    Returns
    -------
    Result
        Its table has cosine, and cosine_seen. The second breaks the rule of held-out scoring, to show why it is there.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> table = lab.memorisation("de-wiki", composer="wmask").table
    >>> table["cosine_seen"].mean() > table["cosine"].mean()
    True
    """
    source = called(memorisation, locals())
    space, split = space_and_split(space)
    marked = listed_words(space, mark)
    is_marked = pl.col("compound").is_in(marked)
    probes = pl.concat([split.test, split.train.filter(is_marked), split.dev.filter(is_marked)])
    without = replace(split.holding_out(probes), test=probes)
    settings: dict[str, Any] = recipe(full)
    report = evaluate(fit(composer, space, without, **settings), space, probes)
    knowing = fit(composer, space, replace(without, train=pl.concat([without.train, probes])), **settings)
    rows = cover(space, probes).rows
    seen = cosines(knowing.compose_rows(rows), space.vectors[rows[:, 2]]).double().cpu().numpy()
    table = report.scores.clone().insert_column(3, pl.Series("cosine_seen", seen)).sort("cosine")
    worst, rest = table[: len(table) // 10], table[len(table) // 10 :]
    measures = {
        f"{group}: mean cosine, {label}": part[column]
        for group, part in (("lowest tenth", worst), ("the rest", rest))
        for label, column in (("held out", "cosine"), ("seen in training", "cosine_seen"))
    }
    axes = _HELD_OUT | {"cosine_seen": "cosine, after training on the compound"}
    return finding("Memorisation", report, space, table, measures, axes, source, marked)


def training_order(
    space: str | Path | Space,
    *,
    percents: Sequence[int] = (20, 40, 60, 80, 100),
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Train on more and more compounds: the most regular first, the least, or at random (Dima 2019, Table 6.2).

    The order is found within the training part, so the test part has no say in it.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    percents : list of int
        The shares of the training part.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        Three rows for each share.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> len(lab.training_order(cl.load_space("de-wiki", limit=8000), percents=[50]).table)
    3
    """
    source = called(training_order, locals())
    space, split = space_and_split(space)
    for percent in (percents := grid("percents", percents)):
        check_whole("Each of percents", percent, 1, 100)
    by_cosine = _held_out(space, split, split.train, full, executor).scores.sort("cosine").select(split.train.columns)
    orders = {
        "most compositional first": by_cosine.reverse(),
        "random": by_cosine.sort("compound").sample(fraction=1, shuffle=True, seed=0),
        "least compositional first": by_cosine,
    }
    trials = [
        Trial(
            _composer(full),
            space,
            replace(split, train=ordered[: len(ordered) * percent // 100].sort("compound")),
            recipe(full),
            labels={"order": label, "percent": percent},
        )
        for percent in percents
        for label, ordered in orders.items()
    ]
    return Leaderboard(
        run_trials(trials, executor), "The order of the training data", ("percent",), "percent", made_by=source
    )
