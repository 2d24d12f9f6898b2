"""Where a word stands in each period, and where its modifiers do."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl
from torch import Tensor

from compoundlab.spaces.projection import Projection, project

# Classical MDS of cosine distances between unit vectors is their PCA.
METHODS = {"mds": "pca", "umap": "umap"}
NEAR_LANDMARKS = 24


class Points:
    """A timeline's vectors. A slider asks for the same maps again, so the last ones are kept."""

    def __init__(self, points: pl.DataFrame, vectors: Tensor, families: pl.DataFrame) -> None:
        self._points, self._vectors, self._families = points.with_row_index("row"), vectors, families
        self.progression, self.modifier_map = lru_cache(64)(self._progression), lru_cache(64)(self._modifier_map)

    def _progression(self, word: str, head: str, method: str, period: str | None) -> Projection | None:
        """A compound and its head among the frequent nouns nearest to them: word, period, is_landmark, x, y.

        Without a ``period`` the space is fixed: the nouns stand where the whole corpus puts them, and the two words
        once for each period. With one it moves: all vectors are that period's. None if there are too few.
        """
        points, is_own = self._points, pl.col("word").is_in([word, head])
        followed = points.filter(is_own, pl.col("period").is_not_null()).with_columns(is_landmark=False)
        nouns = points.filter("is_landmark", pl.col("period").is_null(), ~is_own)
        if len(followed):
            # Each of the points in turn brings its nearest noun, so that none is left without company.
            cosines = self._vectors[followed["row"].to_list()] @ self._vectors[nouns["row"].to_list()].T
            nouns = nouns[list(dict.fromkeys(cosines.argsort(descending=True).T.flatten().tolist()))[:NEAR_LANDMARKS]]
        if period is not None:
            followed = followed.filter(period=period)
            nouns = points.filter(pl.col("word").is_in(nouns["word"].implode()), period=period)
        if followed.is_empty() or len(nouns) < 3:
            return None
        found = self._placed(pl.concat([followed, nouns]), method)
        return found if period is None else _turned(found, self.progression(word, head, method, None))

    def _modifier_map(self, head: str, method: str) -> Projection | None:
        """A head's commonest modifiers of all periods, placed by their fixed vectors: word, x, y."""
        modifiers = self._families.filter(head=head)["modifier"].implode()
        points = self._points.filter(pl.col("word").is_in(modifiers), pl.col("period").is_null())
        return self._placed(points, method) if len(points) >= 3 else None

    def _placed(self, points: pl.DataFrame, method: str) -> Projection:
        return project(self._vectors[points["row"].to_list()], points.drop("row"), METHODS[method])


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
