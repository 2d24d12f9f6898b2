"""What is predicted for one compound, and what people have said."""

import numpy as np
import polars as pl

from compoundlab.datasets.ratings import SIDES, rated_sides, ratings_at_hand
from compoundlab.spaces.space import Space


def beside_ratings(
    predicted: tuple[float | None, ...], space: Space, modifier: str, head: str, ratings: pl.DataFrame | None
) -> pl.DataFrame:
    """One row for the prediction and one for each set that rates it: source, modifier, head, compound, scale.

    Without ``ratings``, those in the space's own list and the public ones that are at hand are looked through.
    """
    rows = [] if predicted[2] is None else [("predicted", *predicted, "0 to 5")]
    own = [] if space.compounds is None else [space.compounds]
    for table in own + ratings_at_hand(space.language) if ratings is None else [ratings]:
        if not (sides := rated_sides(table)):
            continue
        heads = [head.lower(), *space.vocabulary.language.plurals(head.lower())]
        first, second = (pl.col(name).str.to_lowercase() for name in ("modifier", "head"))
        for row in table.filter(first == modifier.lower(), second.is_in(heads)).head(1).to_dicts():
            values = table.select(pl.col(f"{side}_rating").cast(float) for side in sides).to_numpy()
            scale = f"{np.floor(np.nanmin(values)):g} to {np.ceil(np.nanmax(values)):g}"
            ratings_here = (row[f"{side}_rating"] if side in sides else None for side in SIDES)
            rows.append((row.get("rated_by") or "your list", *ratings_here, scale))
    return pl.DataFrame(rows, {"source": str, **dict.fromkeys(SIDES, float), "scale": str}, orient="row")


def described(scores: pl.DataFrame) -> list[str]:
    """People's ratings, as lines of text."""
    lines = []
    for source, *values, scale in scores.filter(pl.col("source") != "predicted").iter_rows():
        parts = zip(("modifier", "head", "whole"), values, strict=True)
        text = " · ".join(f"{side} {value:.2f}" for side, value in parts if value is not None)
        lines.append(f"Rated ({scale}): {text}. From {source}")
    return lines
