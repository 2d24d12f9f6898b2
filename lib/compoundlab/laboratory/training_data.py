"""What the training data and the space give away: seen constituents, other parts of speech, and spelling."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.sweeps import space_and_split
from compoundlab.composition.trials import Trial, run_trials
from compoundlab.datasets.catalogue import load_compounds, load_space
from compoundlab.datasets.splits import make_split
from compoundlab.errors import InputError
from compoundlab.laboratory.size import choose, learns, recipe
from compoundlab.source import called
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.space import Space
from compoundlab.workers import Workers


def unseen_constituents(
    space: str | Path | Space,
    composers: Sequence[str] | None = None,
    *,
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Score composers on compounds whose modifier or head they never met in training (Dima 2019, Table 5.12).

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        A row for each composer in each subset of the test part.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> lab.unseen_constituents("de-wiki", ["matrix"]).table["subset"][0]
    'both seen'
    """
    source = called(unseen_constituents, locals())
    space, split = space_and_split(space)
    names = choose(composers, full, ("lexfunc", "addmask", "matrix", "kernel"), learns)
    runs = run_trials([Trial(name, space, split, recipe(full)) for name in names], executor)
    train = cover(space, split.train).table

    def seen(word: str, position: str) -> pl.Expr:
        return pl.col(word).is_in(train[position].implode())

    subsets = {"both seen": seen("modifier", "modifier") & seen("head", "head")}
    for word, other in (("modifier", "head"), ("head", "modifier")):
        subsets[f"{word} seen only as {other}"] = ~seen(word, word) & seen(word, other)
        subsets[f"{word} unseen"] = ~seen(word, word) & ~seen(word, other)
    parts = [
        replace(run, trial=replace(run.trial, labels={"subset": label}), report=run.report.where(condition))
        for label, condition in subsets.items()
        for run in runs
        if run.report and not run.report.scores.filter(condition).is_empty()
    ]
    return Leaderboard(
        [*parts, *(run for run in runs if run.error)], "Unseen modifiers and heads", ("subset",), made_by=source
    )


def mixed_training(
    space: str | Path | Space = "de-wiki",
    composers: Sequence[str] | None = None,
    *,
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Score noun-noun compounds after training on their like alone, or on all compounds (Dima 2019, Table 5.13).

    Parameters
    ----------
    space : str, Path or Space
        Its compounds need a column modifier_pos, as de-wiki's have.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        Two rows for each composer.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> lab.mixed_training("de-wiki", ["matrix"]).table["training"].to_list()
    ['noun-noun', 'mixed']
    """
    source = called(mixed_training, locals())
    space, mixed = space_and_split(space)
    if "modifier_pos" not in mixed.train.columns:
        raise InputError(f"The compounds of {space.name} have no column modifier_pos. Those of de-wiki have one.")
    train, dev, test = (part.filter(modifier_pos="noun") for part in (mixed.train, mixed.dev, mixed.test))
    splits = {"noun-noun": replace(mixed, train=train, dev=dev, test=test), "mixed": replace(mixed, test=test)}
    trials = [
        Trial(name, space, split, recipe(full), labels={"training": label})
        for name in choose(composers, full, ("w_addition", "matrix", "wmask", "kernel"), learns)
        for label, split in splits.items()
    ]
    note = f"Trained on {len(train):,} noun-noun compounds, or on {len(mixed.train):,} of any kind."
    return Leaderboard(
        run_trials(trials, executor), "Noun-noun or mixed training data", ("composer",), remark=note, made_by=source
    )


def spelling_leakage(
    space: str | Path | Space = "de-wiki",
    other: str | Path | Space = "de_core_news_lg",
    composers: Sequence[str] | None = None,
    *,
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Score composers on the same compounds in two spaces, of which one knows how words are spelled.

    Parameters
    ----------
    space : str, Path or Space
        A whole-word space.
    other : str, Path or Space
        A subword space. The default is a spaCy pipeline, which must be installed.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        Two rows for each composer.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> len(lab.spelling_leakage("de-wiki", "de-everyday", ["addition"]).table)
    2
    """
    source = called(spelling_leakage, locals())
    space, other = load_space(space), load_space(other)
    listed = load_compounds(space)
    shared = cover(other, cover(space, listed).table).table
    if shared.is_empty():
        raise InputError(f"{other.name} has none of the compounds of {space.name}.")
    split, variants = make_split(shared), []
    for own in (space, other):
        variants.append(own.subset(cover(own, shared).rows.unique()).changed(compounds=shared))
    trials = [
        Trial(name, variant, split, recipe(full), labels={"space": f"{variant.kind} ({variant.name})"})
        for name in choose(composers, full, ("head", "addition", "matrix", "kernel"))
        for variant in variants
    ]
    note = f"Both spaces have {len(shared):,} of the {len(listed):,} compounds."
    return Leaderboard(run_trials(trials, executor), "Spelling leakage", ("composer",), remark=note, made_by=source)
