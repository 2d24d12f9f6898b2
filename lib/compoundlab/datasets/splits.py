"""Dividing a compound table into train, dev and test."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import polars as pl

from compoundlab.errors import InputError, check_choice
from compoundlab.source import Source, called, with_source
from compoundlab.words.tables import check_table

SPLIT_KINDS = ("random", "modifier", "head", "both")
MAX_FOLDS = 100


@dataclass(frozen=True, eq=False)
class Split:
    """``dropped`` holds repeated rows and, for ``by="both"``, compounds whose constituents fell apart."""

    train: pl.DataFrame
    dev: pl.DataFrame
    test: pl.DataFrame
    dropped: pl.DataFrame
    source: Source | None = field(default=None, init=False)  # so that a split with other parts doesn't inherit it

    PARTS = ("train", "dev", "test")

    def made_by(self, source: Source) -> Split:
        """The same split, of which each part knows its source too."""
        split = Split(*(with_source(part, source.part(f".{name}")) for name, part in self.tables.items()))
        object.__setattr__(split, "source", source)
        return split

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {name: getattr(self, name) for name in (*self.PARTS, "dropped")}

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in self.PARTS}

    def holding_out(self, pairs: pl.DataFrame) -> Split:
        """This split with the compounds of these modifiers and heads moved from train and dev to test."""

        def rows(how: Literal["semi", "anti"]) -> list[pl.DataFrame]:
            return [
                part.join(pairs, ["modifier", "head"], how, maintain_order="left") for part in (self.train, self.dev)
            ]

        train, dev = rows("anti")
        split = Split(train, dev, pl.concat([self.test, *rows("semi")]), self.dropped)
        return split.made_by(called(Split.holding_out, locals()))

    def __repr__(self) -> str:
        return f"<Split: {', '.join(f'{len(part):,} {name}' for name, part in self.tables.items())}>"


def make_split(
    compounds: pl.DataFrame,
    by: str = "random",
    seed: int = 0,
    shares: tuple[float, float, float] = (0.7, 0.1, 0.2),
) -> Split:
    """Divide compounds into a part to learn from, one to make choices on, and one to report.

    No compound stands in two parts, in any spelling. The order of the rows plays no part.

    Parameters
    ----------
    compounds : DataFrame
        Columns modifier and head.
    by : str
        "random"; "modifier" or "head", so that the parts share no such word; or "both", so that they share no word at
        all.
    seed : int
        Decides what is random, so that a run can be repeated.
    shares : tuple
        Of train, dev and test.

    Returns
    -------
    Split
        Its tables are `train`, `dev` and `test`, and `dropped` for rows that fit nowhere.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.make_split(cl.load_compounds("en-wiki").head(100))
    <Split: 70 train, 10 dev, 20 test, 0 dropped>
    """
    split = _split(compounds, by, seed, shares, 0)
    return split.made_by(called(make_split, locals()).stating(splits={"by": by, "seed": seed, **split.sizes}))


def make_folds(compounds: pl.DataFrame, folds: int = 5, by: str = "random", seed: int = 0) -> list[Split]:
    """Make several splits, so that each compound is in the test part of exactly one.

    Parameters
    ----------
    compounds : DataFrame
        Columns modifier and head.
    folds : int
        How many splits.
    by : str
        "random", "modifier" or "head", as for `make_split`.
    seed : int
        Decides what is random, so that a run can be repeated.

    Returns
    -------
    list of Split
        The first of five is that of `make_split`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> [len(split.test) for split in cl.make_folds(cl.load_compounds("en-wiki").head(100), 4)]
    [25, 25, 25, 25]
    """
    if by == "both":
        raise InputError('With by="both" no folds cover all compounds. Use make_split with several seeds.')
    if not isinstance(folds, int) or not 2 <= folds <= MAX_FOLDS:
        raise InputError(f"folds is a whole number between 2 and {MAX_FOLDS}.")
    shares = (round(0.9 - 1 / folds, 12), 0.1, 1 / folds)
    call = called(make_folds, locals()).stating(splits={"by": by, "seed": seed, "folds": folds})
    return [_split(compounds, by, seed, shares, fold / folds).made_by(call.part(f"[{fold}]")) for fold in range(folds)]


def _split(compounds: pl.DataFrame, by: str, seed: int, shares: tuple[float, float, float], turn: float) -> Split:
    check_choice("kind of split", by, SPLIT_KINDS)
    if len(shares) != 3 or min(shares) < 0 or not math.isclose(sum(shares), 1):
        raise InputError(f"shares are three numbers that add up to 1, not {shares}.")
    if seed < 0:
        raise InputError("seed can't be negative.")
    table = check_table(compounds)
    modifier, head = (pl.col(side).str.to_lowercase() for side in ("modifier", "head"))
    spelling = pl.col("compound").str.to_lowercase()
    repeated = ~spelling.is_first_distinct()
    # Of two analyses of one compound the alphabetically first is kept, wherever it stands.
    ordered = table.with_row_index("__row").sort(modifier, head, "compound", maintain_order=True)
    repeats, unique = ordered.filter(repeated), ordered.filter(~repeated)
    rng = np.random.default_rng(seed)

    if by == "both":
        # A compound survives with the square of its part's share of the words.
        words = pl.concat([unique.select(key=side).to_series() for side in (modifier, head)])
        first, second = np.split(_deal(words, np.sqrt(shares), rng, turn), 2)
        part = np.where(first == second, first, 3)
    else:
        key = {"random": pl.concat_str(modifier, head, separator="\t"), "modifier": modifier, "head": head}[by]
        part = _deal(unique.select(key).to_series(), np.array(shares), rng, turn)
    train, dev, test, dropped = (unique.filter(pl.Series(part == number)) for number in range(4))
    return Split(*(t.sort("__row").drop("__row") for t in (train, dev, test, pl.concat([dropped, repeats]))))


def _deal(keys: pl.Series, shares: np.ndarray, rng: np.random.Generator, turn: float) -> np.ndarray:
    """A part for each row, such that equal keys get the same part and the parts' sizes follow ``shares``.

    The groups lie shuffled on a circle, which ``turn`` rotates by a share of its length.
    """
    group = keys.rank("dense").to_numpy().astype(np.int64) - 1
    sizes = np.bincount(group)
    order = rng.permutation(len(sizes))
    middle = np.empty(len(sizes))
    middle[order] = np.cumsum(sizes[order]) - sizes[order] / 2
    # Rounding, so that a group on the border between two folds falls into exactly one.
    bounds = (np.cumsum(shares)[:2] / shares.sum() * len(keys)).round(6)
    position = len(keys) - (-middle - turn * len(keys)).round(6) % max(len(keys), 1)
    return np.searchsorted(bounds, position.round(6))[group]
