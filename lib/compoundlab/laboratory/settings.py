"""What normalisation, dimension and dropout do (Dima 2019 §5.4.2, §5.4.3). These are choices, so dev is scored."""

from collections.abc import Sequence
from pathlib import Path

from compoundlab.composition.fitting import setting_names
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.registry import COMPOSERS
from compoundlab.composition.sweeps import space_and_split
from compoundlab.composition.trials import Trial, run_trials
from compoundlab.laboratory.size import choose, grid, recipe
from compoundlab.source import called
from compoundlab.spaces.space import Space
from compoundlab.workers import Workers

_LESSON = ("addition", "matrix", "kernel")


def normalisation(
    space: str | Path | Space,
    composers: Sequence[str] | None = None,
    *,
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Compare ways of scaling the vectors: as trained, to length 1, by column, and centred (Dima 2019, Table 5.5).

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
        Scored on dev.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> lab.normalisation("de-wiki", ["addition"]).table["normalisation"].to_list()
    ['none', 'L2-row', 'L2-col', 'centred']
    """
    source = called(normalisation, locals())
    space, split = space_and_split(space)
    variants = {"L2-row": space, "L2-col": space.column_normalised(), "centred": space.centred()}
    if space.lexicon is not None and "length" in space.lexicon.columns:
        variants = {"none": space.unnormalised(), **variants}
    trials = [
        Trial(name, variant, split, recipe(full), "dev", {"normalisation": label})
        for name in choose(composers, full, _LESSON)
        for label, variant in variants.items()
    ]
    return Leaderboard(run_trials(trials, executor), "Normalisation", ("composer",), made_by=source)


def dimensions(
    space: str | Path | Space,
    composers: Sequence[str] | None = None,
    *,
    sizes: Sequence[int] | None = None,
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Compare composers in a space that is cut down to its main directions (after Dima 2019, Table 5.6).

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    sizes : list of int, optional
        The numbers of dimensions. Default: 25, 50, 100, 200, and all.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        Scored on dev.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> lab.dimensions("de-wiki", ["addition"], sizes=[10, 40]).table["dimensions"].to_list()
    [10, 40]
    """
    source = called(dimensions, locals())
    space, split = space_and_split(space)
    usual = [*(size for size in (25, 50, 100, 200) if size < space.dimensions), space.dimensions]
    variants = [
        space if size == space.dimensions else space.reduced(size)
        for size in grid("sizes", usual if sizes is None else sizes)
    ]
    trials = [
        Trial(name, variant, split, recipe(full), "dev", {"dimensions": variant.dimensions})
        for name in choose(composers, full, _LESSON)
        for variant in variants
    ]
    return Leaderboard(run_trials(trials, executor), "Dimensions", ("composer",), "dimensions", made_by=source)


def dropout(
    space: str | Path | Space,
    composers: Sequence[str] | None = None,
    *,
    rates: Sequence[float] = (0.0, 0.25, 0.5, 0.75),
    full: bool = False,
    executor: Workers | None = None,
) -> Leaderboard:
    """Compare rates of dropout, which hides a share of the inputs in training (Dima 2019 §5.4.3).

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    rates : list of float
        Each at least 0 and below 1. All are trained by gradient descent.
    full : bool
        Work at the thesis's size and by its recipe, which takes hours on a CPU.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.

    Returns
    -------
    Leaderboard
        Scored on dev.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> lab.dropout(cl.load_space("de-wiki", limit=8000), ["addmask"], rates=[0, 0.5]).table["dropout"].to_list()
    [0.0, 0.5]
    """
    source = called(dropout, locals())
    space, split = space_and_split(space)

    def has_weights(name: str) -> bool:
        return "dropout" in setting_names(name) and COMPOSERS[name].outline(2, 1).parameter_count() > 2

    trials = [
        Trial(name, space, split, {**recipe(full), "solver": "descent", "dropout": rate}, "dev", {"dropout": rate})
        for name in choose(composers, full, ("matrix", "addmask", "wmask"), has_weights)
        for rate in map(float, grid("rates", rates))
    ]
    return Leaderboard(run_trials(trials, executor), "Dropout", ("composer",), "dropout", made_by=source)
