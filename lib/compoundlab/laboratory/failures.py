"""Where composition fails (Dima 2019 §6.1.2): lexicalised compounds, and what training on them does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.charts.result import Result
from compoundlab.composition.evaluation import evaluate
from compoundlab.composition.fitting import fit
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.ranks import GOOD_RANK, cosines
from compoundlab.composition.registry import DEFAULT_COMPOSER
from compoundlab.composition.report import Report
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
    """All compounds by their held-out cosine, lowest first, with its ``percentile``. The chart names ``mark``."""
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
    """The same compounds composed by a model that was trained on them, and by one that wasn't.

    They are the test part and ``mark``. ``cosine_seen`` breaks the rule of held-out scoring, to show why it is there.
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
    """Training on a growing share of the data: at random, or by held-out cosine (Table 6.2).

    The order is found within the training part, so that test has no say in it.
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
