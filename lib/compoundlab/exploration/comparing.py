"""Comparing spaces by their neighbours, and how good those are at each frequency (Shwartz 2019)."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch

from compoundlab import charts, stats
from compoundlab.charts import theme
from compoundlab.charts.labels import with_range
from compoundlab.charts.result import Result, Rows
from compoundlab.datasets.catalogue import embedded_for, load_space
from compoundlab.errors import InputError, check_whole
from compoundlab.source import Source, called
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.spaces.sparse import SparseSpace
from compoundlab.stats import means
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import readable
from compoundlab.words.tables import MIN_OCCURRENCES

BANDS = (1, 5, 10, 20, 50, 100, 200, 500, 1000)  # the least frequency of each
PER_BAND, MIN_BAND = 300, 5  # words
CONFIRMING = 100  # neighbours in the reference space


def compare_neighbours(word: str, *spaces: str | Path | Space, k: int = 10) -> Result:
    """List a word's neighbours in several spaces, side by side.

    Parameters
    ----------
    word : str
        Or a compound.
    *spaces : str, Path or Space
        One or more.
    k : int
        Neighbours in each list.

    Returns
    -------
    Result
        Its table has space, position, word, cosine and in_other_list.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.compare_neighbours("bank", "en-wiki", "en-everyday", k=5).table)
    10
    """
    check_whole("k", k, 1, 100)
    if not spaces:
        raise InputError("compare_neighbours takes a word, and then one space or more.")
    loaded, tables = list(map(load_space, spaces)), dict[str, pl.DataFrame]()
    source = called(compare_neighbours, locals()).stating(*loaded)
    for space in loaded:
        name = space.name
        while name in tables:
            name += "′"
        tables[name] = (
            space.neighbours(word, k).with_row_index("position", 1).select(pl.lit(name).alias("space"), pl.all())
        )
    table = pl.concat(tables.values()).with_columns(in_other_list=pl.col("word").is_duplicated())
    contexts = space.strongest_contexts(word, k) if isinstance(space, SparseSpace) else None
    word = space.words[space.row(word)]
    parts = {"word": word, "contexts": contexts, "palette": theme.ROLE_COLOURS}
    return Result(table, f"Neighbours of {readable(word)}", "", _draw_lists, source, **parts)


def _draw_lists(found: Result) -> Rows:
    table, names = found.table.rename({"space": "source"}), found.table["space"].unique(maintain_order=True)
    headings = [(name, name, f"neighbours of {readable(found.word)}", "cosine", "observed") for name in names]
    notes = [f"Linked: {table.filter('in_other_list')['word'].n_unique()} in more than one list"] * (len(names) > 1)
    if found.contexts is not None:
        contexts = found.contexts.select(source=pl.lit(" "), word="context", cosine="weight", in_other_list=False)
        table = pl.concat([table, contexts.with_row_index("position", 1)], how="diagonal_relaxed")
        headings.append((" ", "Strongest contexts", "behind the last list", "weight", "other"))
    return [[charts.lists(table.with_columns(shares_constituent=False, tip="word"), headings, notes)]]


def neighbourhood_overlap(first: str | Path | Space, second: str | Path | Space, k: int = 10) -> Result:
    """Measure how far two spaces agree on the neighbours of the words that both have.

    Parameters
    ----------
    first : str, Path or Space
        A space.
    second : str, Path or Space
        Another.
    k : int
        Neighbours that are compared.

    Returns
    -------
    Result
        Its table has each sampled word's overlap, and `summary` the means by frequency.

    Examples
    --------
    >>> import compoundlab as cl
    >>> space = cl.load_space("de-wiki", limit=2000)
    >>> cl.neighbourhood_overlap(space, space).table["overlap"].min()
    1.0
    """
    check_whole("k", k, 1, 1000)
    first, second = load_space(first), load_space(second)
    source, spaces = called(neighbourhood_overlap, locals()), _shared(first, second)
    if len(spaces[0]) <= k:
        raise InputError(f"The two spaces have only {len(spaces[0])} words in common.")
    table = _sampled(spaces[0], spaces[0].words)
    lists = zip(*(_nearest(space, table["word"].to_list(), k) for space in spaces), strict=True)
    table = table.with_columns(overlap=pl.Series([len(set(mine) & set(theirs)) / k for mine, theirs in lists]))
    about = (
        f"{spaces[0].name} and {spaces[1].name}, cut to the {len(spaces[0]):,} words that both have. "
        f"n = {len(table):,}, at most {PER_BAND} from each band."
    )
    return _by_frequency(table, "Do two spaces agree?", about, k, source)


def neighbour_quality(space: str | Path | Space, reference: str | Path | Space | None = None, k: int = 10) -> Result:
    """Measure how good the neighbours of a space's compounds are, for rare and for common ones.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    reference : str, Path or Space, optional
        A better space. A neighbour is confirmed if it is among the compound's 100 nearest there. Default: the everyday
        space of the language.
    k : int
        Neighbours of each compound.

    Returns
    -------
    Result
        Its table has the shares that are confirmed, that share a constituent, and that are rare.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.neighbour_quality(cl.load_space("de-wiki", limit=5000)).table.columns[3:]
    ['confirmed', 'share a constituent', 'rare']
    """
    check_whole("k", k, 1, CONFIRMING)
    space = load_space(space)
    index = compound_index(space)
    if not index.parts:
        raise InputError(f"The space {space.name} lists no compounds whose parts have vectors.")
    table = _sampled(space, list(index.parts))
    words = table["word"].to_list()
    found = dict(zip(words, _nearest(space, words, k), strict=True))
    tests = {
        "share a constituent": lambda word, near: index.shares_constituent(near, Compound(*index.parts[word], word))
    }
    if space.lexicon is not None and "occurrences" in space.lexicon:
        rare = set(space.lexicon.filter(pl.col("occurrences") < MIN_OCCURRENCES)["word"])
        tests["rare"] = lambda word, near: near in rare
    columns: dict[str, Any] = {
        name: [np.mean([test(word, near) for near in found[word]]) for word in words] for name, test in tests.items()
    }
    about = f"{space.name}: n = {len(table):,} compounds. Rare words occur fewer than {MIN_OCCURRENCES} times."

    judge = embedded_for(space.language) if reference is None else load_space(reference)
    if judge is not None and judge.fingerprint != space.fingerprint:
        mine, theirs = _shared(space, judge)
        known = [word for word in words if word in mine.vocabulary.rows and len(mine) > 2 * CONFIRMING]
        lists = zip(known, _nearest(mine, known, k), _nearest(theirs, known, CONFIRMING), strict=True)
        shares = {word: len(set(near) & set(accepted)) / k for word, near, accepted in lists}
        columns = {"confirmed": [shares.get(word) for word in words], **columns}
        about += f" Confirmed ones are among the compound's {CONFIRMING} nearest in {judge.name} (n = {len(known):,})."
    table = table.hstack(pl.DataFrame(columns, dict.fromkeys(columns, pl.Float64)))
    return _by_frequency(
        table, "How good are the neighbours?", about, k, called(neighbour_quality, locals()).stating(judge)
    )


def _by_frequency(table: pl.DataFrame, title: str, about: str, k: int, source: Source) -> Result:
    """The table has word, frequency, band, and a share for each measure. The summary has each band's means."""
    bands = [(band, part) for (band,), part in table.group_by("band", maintain_order=True) if band]
    summary = pl.concat(
        means({name: part[name].drop_nulls() for name in table.columns[3:]}).select(
            pl.lit(band).alias("band"), pl.all()
        )
        for band, part in [*(own for own in bands if len(own[1]) >= MIN_BAND), ("all", table)]
    ).filter((pl.col("n") >= MIN_BAND) | (pl.col("band") == "all"))
    lead = [f"{name}: {with_range(own, '.0%')}" for _, name, *own, _ in summary.filter(band="all").iter_rows()]

    def draw(found: Result) -> Rows:
        titles, points = ("occurrences in the corpus", f"share of the {k} neighbours"), summary.remove(band="all")
        return [[charts.lines(points, "band", "value", "measure", titles)]] if len(points) else []

    return Result(table, title, f"{about} {stats.INTERVALS}", draw, source, lead=lead, summary=summary)


def _shared(first: Space, second: Space) -> list[Space]:
    words = [word for word in first.words if word in second.vocabulary.rows]
    if not words:
        raise InputError(f"{first.name} and {second.name} have no word in common.")
    return [space.subset(torch.tensor([space.vocabulary.rows[word] for word in words])) for space in (first, second)]


def _sampled(space: Space, words: list[str]) -> pl.DataFrame:
    """Word, frequency and band, rarest first. The frequency is that in the text which the space was made from."""
    known = space.word_table().filter(pl.col("word").is_in(words))
    frequency = (
        pl.col("occurrences") if "occurrences" in known else pl.col("frequency") if "frequency" in known else None
    )
    labels = [f"{low}–{high - 1}" for low, high in zip(BANDS, BANDS[1:], strict=False)] + [f"{BANDS[-1]}+"]
    table = known.select("word", frequency=pl.lit(None, pl.Int64) if frequency is None else frequency)
    passed = pl.sum_horizontal((pl.col("frequency") >= low for low in BANDS[1:]), ignore_nulls=False)
    table = table.with_columns(band=passed.replace_strict(dict(enumerate(labels)), return_dtype=pl.String))
    drawn = table.sample(fraction=1, shuffle=True, seed=0).filter(pl.int_range(pl.len()).over("band") < PER_BAND)
    return drawn.sort("frequency", "word")


def _nearest(space: Space, words: list[str], k: int) -> list[list[str]]:
    rows = torch.tensor([space.vocabulary.rows[word] for word in words], dtype=torch.long)
    found = [
        near for batch in rows.split(256) if len(batch) for near in space.search(space.take(batch), k + 1)[1].tolist()
    ]
    return [
        [space.words[row] for row in near if row != own][:k] for own, near in zip(rows.tolist(), found, strict=True)
    ]
