"""Where a word stands in each period, and where its modifiers do."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from compoundlab.change.timeline import Timeline
from compoundlab.errors import check_choice
from compoundlab.spaces.projection import Projection, project

# Classical MDS of cosine distances between unit vectors is their PCA.
METHODS = {"mds": "pca", "umap": "umap"}
NEAR_LANDMARKS = 24


@lru_cache(maxsize=64)
def progression(timeline: Timeline, word: str, method: str = "mds", period: str | None = None) -> Projection | None:
    """A compound and its head among the frequent nouns nearest to them: word, period, is_landmark, x, y.

    Without a ``period`` the space is fixed: the nouns stand where the whole corpus puts them, and the two words
    once for each period. With one it moves: all vectors are that period's. None if there are too few.
    """
    check_choice("method", method, list(METHODS))
    points, own = timeline.points.with_row_index("row"), {word, timeline.head_of(word)}
    followed = points.filter(pl.col("word").is_in(own), pl.col("period").is_not_null())
    nouns = points.filter("is_landmark", pl.col("period").is_null(), ~pl.col("word").is_in(own))
    if followed.is_empty() or len(nouns) < 3:
        return None
    # Each of the points in turn brings its nearest noun, so that none is left without company.
    cosines = timeline.vectors[followed["row"].to_list()] @ timeline.vectors[nouns["row"].to_list()].T
    nouns = nouns[list(dict.fromkeys(cosines.argsort(descending=True).T.flatten().tolist()))[:NEAR_LANDMARKS]]
    if period is None:
        return _placed(timeline, pl.concat([followed.with_columns(is_landmark=False), nouns]), method)
    followed = followed.filter(period=period).with_columns(is_landmark=False)
    nouns = points.filter(pl.col("word").is_in(nouns["word"].implode()), period=period)
    if followed.is_empty() or len(nouns) < 3:
        return None
    return _turned(_placed(timeline, pl.concat([followed, nouns]), method), progression(timeline, word, method))


@lru_cache(maxsize=64)
def modifier_map(timeline: Timeline, head: str, method: str = "mds") -> Projection | None:
    """A head's commonest modifiers of all periods, placed by their fixed vectors: word, x, y."""
    check_choice("method", method, list(METHODS))
    modifiers = timeline.families.filter(head=head)["modifier"].implode()
    points = timeline.points.with_row_index("row").filter(pl.col("word").is_in(modifiers), pl.col("period").is_null())
    return _placed(timeline, points, method) if len(points) >= 3 else None


def _placed(timeline: Timeline, points: pl.DataFrame, method: str) -> Projection:
    return project(timeline.vectors[points["row"].to_list()], points.drop("row"), METHODS[method])


def _turned(moving: Projection, fixed: Projection | None) -> Projection:
    """Rotated or mirrored to match the fixed map's nouns, so that only real change shows."""
    assert fixed is not None
    both = moving.table.filter("is_landmark").join(fixed.table.filter("is_landmark"), "word")
    mine, theirs = (
        points - points.mean(0) for points in (both["x", "y"].to_numpy(), both["x_right", "y_right"].to_numpy())
    )
    left, _, right = np.linalg.svd(mine.T @ theirs)
    x, y = (moving.table["x", "y"].to_numpy() @ left @ right).T
    return replace(moving, table=moving.table.with_columns(x=x, y=y))
