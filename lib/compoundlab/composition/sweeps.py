"""Comparing composers, sweeping their settings, and cross-validation. All three go through `run_trials`."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.composition.composer import Stop
from compoundlab.composition.evaluation import Report
from compoundlab.composition.fitting import setting_names
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.registry import COMPOSERS, composer_class
from compoundlab.composition.training import DESCENT, Recipe, solvers
from compoundlab.composition.trials import MAX_TRIALS, Trial, run_trials
from compoundlab.datasets.catalogue import WIKI, load_compounds, load_space
from compoundlab.datasets.splits import Split, make_folds, make_split
from compoundlab.errors import InputError, check_choice
from compoundlab.progress import Progress
from compoundlab.source import called
from compoundlab.spaces.space import Space
from compoundlab.words.tables import with_results
from compoundlab.workers import Workers


def space_and_split(space: str | Path | Space, split: Split | None = None) -> tuple[Space, Split]:
    """Without a split, the random one of the space's own compounds."""
    space = load_space(space)
    return space, make_split(load_compounds(space)) if split is None else split


def leaderboard(
    composers: Sequence[str] | None = None,
    space: str | Path | Space = WIKI["en"],
    split: Split | None = None,
    *,
    part: str = "test",
    executor: Workers | None = None,
    progress: Progress | bool = True,
    **settings: Any,
) -> Leaderboard:
    """Fit several composers, and rank them.

    Parameters
    ----------
    composers : list of str, optional
        Their names. Default: all.
    space : str, Path or Space
        A space, or its name or path.
    split : Split, optional
        Default: a random split of the space's compounds.
    part : str
        "test" to report, or "dev" to choose.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    **settings
        Go to each `fit` that has them.

    Returns
    -------
    Leaderboard
        The best first. A composer that fails gets a row with its error.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.leaderboard(["addition", "matrix"], "de-wiki").table["name"].to_list()
    ['matrix', 'addition']
    """
    source, (space, split) = called(leaderboard, locals()), space_and_split(space, split)
    names = [composers] if isinstance(composers, str) else COMPOSERS if composers is None else composers
    known = {name: ["recipe", "seed", *setting_names(name)] for name in names}
    for name in known:
        known[name] += ["solver"] * (str(settings.get("solver")).replace("_", " ") in solvers(composer_class(name)))
    for setting in settings:
        check_choice("setting", setting, list(dict.fromkeys(itertools.chain(*known.values()))))
    own = {name: {key: value for key, value in settings.items() if key in keys} for name, keys in known.items()}
    runs = run_trials([Trial(name, space, split, own[name], part) for name in known], executor, progress)
    return Leaderboard(sorted(runs, key=lambda run: -run.report.summary["top5"] if run.report else 1), made_by=source)


def sweep(
    composer: str,
    grid: Mapping[str, Iterable[Any]],
    space: str | Path | Space = WIKI["en"],
    split: Split | None = None,
    *,
    executor: Workers | None = None,
    progress: Progress | bool = True,
    **settings: Any,
) -> Leaderboard:
    """Fit a composer with every combination of some settings, and score each on dev.

    Parameters
    ----------
    composer : str
        Its name.
    grid : dict
        The values to try for each setting, such as ``{"dropout": [0, 0.5]}``.
    space : str, Path or Space
        A space, or its name or path.
    split : Split, optional
        Default: a random split of the space's compounds.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    **settings
        Go to every `fit`.

    Returns
    -------
    Leaderboard
        ``best.trial.settings`` can be passed to `fit`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.sweep("addmask", {"max_epochs": [1, 2]}, "de-wiki").table["max_epochs"].to_list()
    [1, 2]
    """
    source, (space, split) = called(sweep, locals()), space_and_split(space, split)
    if not isinstance(grid, Mapping) or any(isinstance(v, str) or not isinstance(v, Iterable) for v in grid.values()):
        raise InputError("grid gives a list of values for each setting, such as {'dropout': [0, 0.5]}.")
    # NumPy's numbers become Python's, which can be stored.
    axes = {name: [v.item() if hasattr(v, "item") else v for v in values] for name, values in grid.items()}
    if not 0 < (size := math.prod(map(len, axes.values()))) <= MAX_TRIALS:
        raise InputError(f"The grid has {size:,} combinations. It can have between 1 and {MAX_TRIALS:,}.")
    if "solver" not in axes and not axes.keys().isdisjoint(vars(Recipe())):  # a dropout of 0 is trained like the others
        settings = {"solver": DESCENT} | settings
    points = (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
    trials = [Trial(composer, space, split, settings | point, "dev", point) for point in points]
    along = next((name for name, values in axes.items() if all(isinstance(v, int | float) for v in values)), None)
    return Leaderboard(run_trials(trials, executor, progress), f"Settings of {composer}", along=along, made_by=source)


def cross_validate(
    composer: str,
    space: str | Path | Space = WIKI["en"],
    compounds: pl.DataFrame | None = None,
    *,
    folds: int = 5,
    by: str = "random",
    executor: Workers | None = None,
    progress: Progress | bool = True,
    **settings: Any,
) -> Report:
    """Score every compound, each by a model that was fitted without its fold.

    Parameters
    ----------
    composer : str
        Its name.
    space : str, Path or Space
        A space, or its name or path.
    compounds : DataFrame, optional
        Default: the space's own.
    folds : int
        How many models are fitted.
    by : str
        "random", "modifier" or "head", as for `make_split`.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    **settings
        Go to every `fit`.

    Returns
    -------
    Report
        As from `evaluate`, with a column fold.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.cross_validate("addition", "de-wiki", folds=2).scores["fold"].n_unique()
    2
    """
    space = load_space(space)
    source = called(cross_validate, locals())
    splits = make_folds(load_compounds(space) if compounds is None else compounds, folds, by, settings.get("seed", 0))
    runs = run_trials([Trial(composer, space, split, settings) for split in splits], executor, progress)
    if len(runs) < folds or runs[-1].stopped:
        raise Stop("Cross-validation was stopped before its last fold.")
    if errors := [run.error for run in runs if run.error]:
        raise InputError(errors[0])
    reports = [run.report for run in runs if run.report]
    repeats = splits[0].dropped.with_columns(reason=pl.lit("repeated"))
    return Report(
        composer,
        space.name,
        pl.concat(with_results(report.scores, fold=pl.lit(fold)) for fold, report in enumerate(reports)),
        pl.concat([*(report.skipped for report in reports), repeats]),
        reports[0].dictionary_size,
        source.stating(runs[0].trial),
        lambda: pl.concat([report.table["composition_centric_rank"] for report in reports]),
    )
