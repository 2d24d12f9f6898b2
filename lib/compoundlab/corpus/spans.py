"""Part of a dated corpus."""

from pathlib import Path

import numpy as np
import polars as pl

from compoundlab.cache import Part, Step, digest
from compoundlab.corpus.encoding import runs
from compoundlab.corpus.tokens import Shard, Tokens
from compoundlab.errors import InputError


class Span(Tokens):
    """The lines of some years, or random ones that make up a ``share`` of them. Types keep their numbers."""

    def __init__(self, whole: Tokens, first: int, last: int, share: float, work: Path) -> None:
        self._whole, self._years, self._share = whole, (first, last), share
        self.key, self.sha256 = digest(whole.key, first, last, share), whole.sha256

        def survey() -> Part:
            counts = np.zeros(len(whole.types), np.int64)
            for shard in self.shards("Choosing years"):
                np.add.at(counts, shard.ids, 1)
            return {"counts": counts}

        self._numbers = whole.years.filter(pl.col("year").is_between(first, last))["shard"].unique().sort().to_list()
        if not self._numbers:
            raise InputError(f"The corpus has no text from {first} to {last}.")
        self.types = whole.types.with_columns(occurrences=Step(work, "span", self.key).once(survey)["counts"])

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: int) -> Shard:
        shard = self._whole[self._numbers[number]]
        starts, lengths, documents = shard.lines[:-1], np.diff(shard.lines), shard.documents
        inside = documents["year"].is_between(*self._years).fill_null(False).to_numpy()
        kept = inside[np.searchsorted(documents["start"].to_numpy(), starts, "right") - 1]
        drawn = np.random.default_rng(number).permutation(np.flatnonzero(kept))
        middles = np.cumsum(lengths[drawn]) - lengths[drawn] / 2
        kept[drawn[middles > self._share * lengths[drawn].sum()]] = False
        at = runs(starts[kept], lengths[kept])
        return Shard(
            shard.ids[at],
            np.append(0, np.cumsum(lengths[kept])).astype(np.int32),
            documents.with_columns(start=np.searchsorted(at, documents["start"].to_numpy())),
            None if shard.governors is None else shard.governors[at],
        )
