"""Finding the compounds of a table in a space."""

from dataclasses import dataclass
from functools import cache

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
    """Case and separators may differ from the space's. No word is replaced by another.

    Where the table gives only a pair, the space's own list says how it is written: Löwe and Zahn as Löwenzahn.
    """
    table = check_table(compounds)
    spellings: list[str] = []
    written = cache(lambda: _written(space))
    found: list[list[int | None]] = []
    reasons: list[str | None] = []
    met: set[int | None] = set()
    for words in table.select(COLUMNS).iter_rows():
        rows = [space.vocabulary.find(word, singular=False) for word in words]
        spellings.append(words[2])
        is_pair = words[2] == f"{words[0]}_{words[1]}" and (rows[2] is None or space.language == "de")
        if is_pair and (row := written().get((rows[0], rows[1]))) is not None:
            rows[2], spellings[-1] = row, space.words[row]
        if None in rows:
            missing = (word for word, row in zip(words, rows, strict=True) if row is None)
            reasons.append(f"no vector for {', '.join(missing)}")
        elif rows[2] in met:
            reasons.append("repeated")
        else:
            reasons.append(None)
            found.append(rows)
            met.add(rows[2])
    table = table.with_columns(compound=pl.Series(spellings, dtype=pl.String))
    reason = pl.Series("reason", reasons, pl.String)
    return Coverage(
        table.filter(reason.is_null()),
        torch.tensor(found, dtype=torch.long, device=space.vectors.device).view(-1, 3),
        table.with_columns(reason).filter(reason.is_not_null()),
    )


def _written(space: Space) -> dict[tuple[int | None, int | None], int]:
    listed = [] if space.compounds is None else check_table(space.compounds).select(COLUMNS).rows()
    found = ([space.vocabulary.rows.get(word) for word in words] for words in listed)
    return {(modifier, head): row for modifier, head, row in found if row is not None and None not in (modifier, head)}
