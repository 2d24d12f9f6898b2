"""A corpus as shards of numbers on disk, which is read from its files only once."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial
from itertools import count, islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from compoundlab.cache import Part, Step, digest, file_hash
from compoundlab.corpus.encoding import FEATURES, Ints, are_words, encode, runs, type_key
from compoundlab.corpus.languages import Rules
from compoundlab.corpus.passages import File, PassedOver
from compoundlab.corpus.reading import blocks
from compoundlab.errors import InputError
from compoundlab.progress import tracked
from compoundlab.workers import Workers, results

SHARD = 12_000_000  # characters, which are about two million tokens
TAGGER_SHARD = 400_000  # a tagger needs several seconds for these


class Shard(NamedTuple):
    ids: Ints  # each token's row in the table of types
    lines: Ints  # where each line starts, and the last one ends
    documents: pl.DataFrame  # start, source, year
    governors: Ints | None = None  # in a parsed corpus, how far from each token its governor stands


class Tokens:
    """``types`` has form, lemma, tag, relation, initial and occurrences."""

    def __init__(
        self, files: list[File], language: Rules, tagger: str | None, parse: bool, work: Path, workers: Workers
    ) -> None:
        hashes = [file_hash(file.path) for file in files]
        self.sha256 = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
        state = [tuple(map(str, file)) for file in files], self.sha256
        size = TAGGER_SHARD if tagger else SHARD
        self.key = digest(state, language.code, tagger, parse, size)
        self._step = Step(work, "tokens", self.key)
        passed = PassedOver()
        jobs = (partial(encode, block, language, tagger, parse) for block in blocks(files, size, passed))
        whole = self._step.get("whole")
        if whole is None or not all(map(self._step.has, range(whole["length"][0]))):
            whole = self._read(jobs, workers, threads=tagger is None) | {"passed": passed}
            self._step.offer("whole", whole)
        self.passed = PassedOver(whole["passed"])
        self.types: pl.DataFrame = whole["types"]
        self._length = int(whole["length"][0])

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, number: int) -> Shard:
        return Shard(**self._step.load(number))

    def shards(self, task: str) -> Iterator[Shard]:
        return (self[number] for number in tracked(range(len(self)), task, len(self)))

    @cached_property
    def years(self) -> pl.DataFrame:
        """How many ``words`` each ``shard`` has of each ``year``."""
        is_word, parts = are_words(self.types), []
        for number, shard in enumerate(self.shards("Reading dates")):
            before = np.append(0, np.cumsum(is_word[shard.ids]))
            words = np.diff(before[shard.documents["start"].to_numpy()], append=before[-1])
            parts.append(
                shard.documents.with_columns(shard=number, words=words).group_by("shard", "year").agg(pl.sum("words"))
            )
        return pl.concat(parts)

    def _read(self, jobs: Iterator[partial[Part]], workers: Workers, threads: bool) -> Part:
        """Shards are taken in order, so a type has the same number however the work was spread."""
        index = _TypeIndex()
        done = len(list(takewhile(lambda at: self._step.has(at) and self._step.has(f"{at}-types"), count())))
        for number in range(done):
            index.add(self._step.load(f"{number}-types")["types"])
        with closing(results(islice(jobs, done, None), workers, threads)) as parts:
            for part in tracked(parts, "Reading shards"):
                types = part.pop("types")
                self._step.save(f"{done}-types", {"types": types})
                self._step.save(done, part | {"ids": index.add(types)[part["ids"]]})
                done += 1
        if not index.size:
            raise InputError("The corpus is empty.")
        return {"types": index.table(), "length": np.array([done])}


class _TypeIndex:
    """Polars' categories serve as the hash table. They number in no fixed order, so types are numbered anew."""

    def __init__(self) -> None:
        self._known = pl.Series(dtype=pl.Categorical(pl.Categories.random()))  # they live as long as a series does
        self._new: list[pl.DataFrame] = []
        self._numbers, self._counts, self.size = np.zeros(0, np.int32), np.zeros(0, np.int64), 0

    def add(self, types: pl.DataFrame) -> Ints:
        """The corpus-wide number of each of a shard's types."""
        self._known = types.select(type_key(*FEATURES, "initial").cast(self._known.dtype)).to_series()
        codes = self._known.to_physical().to_numpy()
        if (needed := int(codes.max(initial=0)) + 1) > len(self._numbers):
            room = (0, 2 * needed - len(self._numbers))
            self._numbers, self._counts = np.pad(self._numbers, room, constant_values=-1), np.pad(self._counts, room)
        is_new = self._numbers[codes] < 0
        self._numbers[codes[is_new]] = self.size + np.arange(is_new.sum())
        self.size += int(is_new.sum())
        self._new.append(types.filter(is_new).drop("occurrences"))
        self._counts[self._numbers[codes]] += types["occurrences"].to_numpy()
        return self._numbers[codes]

    def table(self) -> pl.DataFrame:
        return pl.concat(self._new).with_columns(occurrences=self._counts[: self.size])


class Span(Tokens):
    """The lines of some years, or random ones that make up a ``share`` of them. Types keep their numbers."""

    def __init__(self, whole: Tokens, first: int, last: int, share: float, work: Path) -> None:
        self._whole, self._years, self._share = whole, (first, last), share
        self.key, self.sha256 = digest(whole.key, first, last, share), whole.sha256
        self.passed = whole.passed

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
