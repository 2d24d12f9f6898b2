"""Finding the compounds of a table in a space."""

from dataclasses import dataclass

import polars as pl
import torch
from torch import Tensor

from compoundlab.datasets.tables import COLUMNS, check_table
from compoundlab.spaces.space import Space


@dataclass(frozen=True)
class Coverage:
    table: pl.DataFrame  # the compounds that have all three vectors
    rows: Tensor  # for each of them, the rows of modifier, head and compound in the space
    skipped: pl.DataFrame  # the others, with a reason


def cover(space: Space, compounds: pl.DataFrame) -> Coverage:
    """Case and separators may differ from the space's. No word is replaced by another."""
    table = check_table(compounds)
    found: list[list[int | None]] = []
    reasons: list[str | None] = []
    met: set[int | None] = set()
    for words in table.select(COLUMNS).iter_rows():
        rows = [space.vocabulary.find(word, singular=False) for word in words]
        if None in rows:
            missing = (word for word, row in zip(words, rows, strict=True) if row is None)
            reasons.append(f"no vector for {', '.join(missing)}")
        elif rows[2] in met:
            reasons.append("repeated")
        else:
            reasons.append(None)
            found.append(rows)
            met.add(rows[2])
    reason = pl.Series("reason", reasons, pl.String)
    return Coverage(
        table.filter(reason.is_null()),
        torch.tensor(found, dtype=torch.long, device=space.vectors.device).view(-1, 3),
        table.with_columns(reason).filter(reason.is_not_null()),
    )
