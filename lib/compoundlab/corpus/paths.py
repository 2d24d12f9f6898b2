"""The dependency paths that connect pairs of words, as HypeNET reads them (Shwartz 2018)."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from compoundlab.cache import Part, Step
from compoundlab.corpus.joining import CLASS_NAMES, Joined
from compoundlab.corpus.languages import NAME_MARK
from compoundlab.errors import InputError
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.words.tables import summed

MAX_EDGES = 8
# They hang off a path's ends, and tell *cats and other animals* from *cats and dogs*.
SATELLITES = ("especially", "other", "particularly", "such")
_KEY = ("x", "y", "path")


def paths(
    joined: Joined, pairs: pl.DataFrame | Sequence[tuple[str, str]], max_edges: int, satellites: bool
) -> pl.DataFrame:
    relations, wanted = joined.types["relation"], _spelled(joined, pairs)

    def job(number: int) -> partial[Part]:
        text = joined[number]
        governors, types = text.links()
        columns = {"word": joined.words["word"][text.words], "pos": pl.Series(CLASS_NAMES)[text.classes]}
        words = pl.DataFrame({**columns, "relation": relations[types].fill_null("dep"), "governor": governors})
        return partial(_in_shard, words, wanted, max_edges, SATELLITES if satellites else ())

    step = Step(joined.work, "paths", joined.key, wanted.rows(), max_edges, satellites)
    step.make_room()
    parts = step.each("Finding paths", len(joined), job, joined.workers)
    return summed((part["paths"] for part in parts), *_KEY).sort(
        "x", "y", "count", "path", descending=[False, False, True, False]
    )


def _spelled(joined: Joined, pairs: pl.DataFrame | Sequence[tuple[str, str]]) -> pl.DataFrame:
    """The pairs as x and y, in the corpus's spelling."""
    rows = [row[:2] for row in pairs.rows()] if isinstance(pairs, pl.DataFrame) else list(pairs)
    if not all(isinstance(row, tuple | list) and len(row) == 2 for row in rows):
        raise InputError("pairs is a table of two columns, or a list such as [('cake', 'apple')].")
    known = Vocabulary([word for word in joined.words["word"] if not word.endswith(NAME_MARK)], joined.language)
    typed = {word for row in rows for word in row}
    found = {word: known.words[at] for word in typed if (at := known.find(word)) is not None}
    if missing := sorted(typed - found.keys()):
        warnings.warn(f"The corpus lacks {len(missing):,} of the words: {', '.join(missing[:10])}", stacklevel=4)
    spelled = {(found[x], found[y]) for x, y in rows if x in found and y in found}
    return pl.DataFrame(sorted(spelled), {"x": str, "y": str}, orient="row")


def _in_shard(words: pl.DataFrame, wanted: pl.DataFrame, max_edges: int, satellites: tuple[str, ...]) -> Part:
    """Both words climb their tree, and a path is where they first meet."""
    governors = words["governor"].to_numpy()
    nodes = words.select(pl.concat_str("word", "pos", "relation", separator="/")).to_series()
    hanging = np.flatnonzero(words["word"].is_in(list(satellites)).to_numpy() & (governors >= 0))
    satellite = dict(zip(governors[hanging].tolist(), nodes[hanging], strict=True))

    def climbs(side: str) -> pl.DataFrame:
        start = np.flatnonzero(words["word"].is_in(wanted[side].implode()).to_numpy())
        own = words[start].select(pl.concat_str(pl.lit(side.upper()), "pos", "relation", separator="/")).to_series()
        level = pl.DataFrame({side: words["word"][start], "at": start, "top": start, "node": own})
        beside = pl.col("at").replace_strict(satellite, default=None, return_dtype=pl.String)
        beside = beside + "/↑ " if side == "x" else " " + beside + "/↓"
        levels = [level.with_columns(edges=0, below=beside.fill_null(""))]
        below, node = pl.col("below"), pl.col("node")
        for edges in range(1, max_edges + 1):
            top = governors[levels[-1]["top"].to_numpy()].astype(np.int64)
            passed = below + node + "/↑ " if side == "x" else " " + node + "/↓" + below
            levels.append(levels[-1].with_columns(top=top, node=nodes[top], edges=edges, below=passed).filter(top >= 0))
        return pl.concat(levels)

    edges = pl.col("edges") + pl.col("edges_y")
    summit = pl.when(pl.col("edges_y") == 0).then("node_y").otherwise("node")
    found = (
        climbs("x")
        .join(climbs("y"), "top", suffix="_y")
        .filter(edges <= max_edges, pl.col("at") != pl.col("at_y"))
        .join(wanted, ["x", "y"], "semi")
        .sort(edges, "edges")
        .unique(["at", "at_y"], keep="first")
        .select("x", "y", path=pl.col("below") + summit + "/•" + pl.col("below_y"))
    )
    return {"paths": found.group_by(_KEY).agg(count=pl.len().cast(pl.Int64))}
