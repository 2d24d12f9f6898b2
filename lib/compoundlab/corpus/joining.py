"""The corpus as words, with each compound as one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from compoundlab.cache import Part, Step, digest
from compoundlab.corpus.encoding import Ints, distinct, runs
from compoundlab.corpus.languages import CLASSES, NAME_MARK, Rules
from compoundlab.corpus.matching import Matcher, Matches
from compoundlab.corpus.tokens import Shard, Tokens
from compoundlab.progress import tracked
from compoundlab.workers import THREADS, Workers

CLASS_NAMES = CLASSES.categories.to_list()


@dataclass(frozen=True)
class Text:
    """One shard without its punctuation."""

    shard: Shard
    compounds: Matches
    at: Ints  # the token at which each word starts
    words: Ints  # rows of `Joined.words`
    type_classes: Ints

    @cached_property
    def lines(self) -> Ints:
        return np.searchsorted(self.at, self.shard.lines).astype(np.int32)

    @cached_property
    def ends(self) -> Ints:
        """The last token of each word."""
        ends = self.at.copy()
        ends[self._joined] = self.compounds.end
        return ends

    @cached_property
    def classes(self) -> Ints:
        """Rows of CLASS_NAMES."""
        classes = self.type_classes[self.shard.ids[self.at]]
        classes[self._joined] = CLASS_NAMES.index("noun")
        return classes

    @cached_property
    def _joined(self) -> Ints:
        return np.searchsorted(self.at, self.compounds.start)

    def links(self) -> tuple[Ints, Ints]:
        """The position of each word's governor, or -1, and the type that names their relation.

        A compound hangs where the last of its tokens that is governed from outside does.
        """
        lengths = self.ends - self.at + 1
        tokens, own = runs(self.at, lengths), np.repeat(np.arange(len(self.at)), lengths)
        position = np.full(len(self.shard.ids), -1)
        position[tokens] = own
        distances = np.zeros_like(tokens) if self.shard.governors is None else self.shard.governors[tokens]
        governor = np.where(distances != 0, position[tokens + distances], -1)
        outward = governor != own
        governors, types = np.full(len(self.at), -1, np.int32), self.shard.ids[self.ends]
        governors[own[outward]], types[own[outward]] = governor[outward], self.shard.ids[tokens[outward]]
        return governors, types


class Joined:
    """``words`` has word, occurrences and named. Its first ``size`` rows are the vocabulary, commonest first.

    A compound of several tokens is joined if it occurs ``min_count`` times.
    """

    def __init__(
        self,
        tokens: Tokens,
        types: pl.DataFrame,
        compounds: pl.DataFrame,
        language: Rules,
        min_count: int,
        work: Path,
        workers: Workers | None,
    ) -> None:
        self._tokens, self.types, self.min_count, self.work, self.workers = tokens, types, min_count, work, workers
        self.language = language.code
        self.key = digest(tokens.key, compounds.select("modifier", "head", "compound").rows(), min_count)
        self._step = Step(work, "joined", self.key)
        self._classes = types["pos"].fill_null("other").to_physical().to_numpy()
        whole = self._step.once(partial(self._survey, types, compounds, language, min_count), parts=len(tokens))
        self.words: pl.DataFrame = whole["words"]
        self.size = int(whole["size"][0])
        self._of_type, self._of_compound = whole["of_type"], whole["of_compound"]
        self._attested, self._needy = whole["attested"], whole["needy"]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, number: int) -> Text:
        shard, chosen = self._tokens[number], self._chosen(number)
        words = self._of_type[shard.ids]
        words[_covered(chosen)] = -1
        words[chosen.start] = self._of_compound[chosen.compound]
        at = np.flatnonzero(words >= 0)
        return Text(shard, chosen, at, words[at], self._classes)

    def texts(self, task: str) -> Iterator[Text]:
        return (self[number] for number in tracked(range(len(self)), task, len(self)))

    def _chosen(self, number: int) -> Matches:
        found = Matches(**self._step.load(number))
        return without_overlaps(found.where(self._attested[found.compound]), self._needy)

    def _survey(self, types: pl.DataFrame, compounds: pl.DataFrame, language: Rules, min_count: int) -> Part:
        matcher = Matcher(types, compounds, language)

        def find(number: int) -> Part:
            return matcher.find(self._tokens[number])._asdict()

        occurrences, single = types["occurrences"].to_numpy().copy(), matcher.single
        seen, contested, joined = np.zeros((3, len(compounds)), np.int64)
        np.add.at(seen, single[single >= 0], occurrences[single >= 0])
        for part in self._step.each("Finding compounds", len(self), lambda number: partial(find, number), THREADS):
            found = Matches(**part)
            np.add.at(seen, found.compound, 1)
            np.add.at(contested, found.compound[(overlaps := found.overlap_next()) | np.roll(overlaps, 1)], 1)
        self._attested, self._needy = seen >= min_count, seen - contested < min_count
        for number, shard in enumerate(self._tokens.shards("Joining compounds")):
            chosen = self._chosen(number)
            np.add.at(joined, chosen.compound, 1)
            np.subtract.at(occurrences, shard.ids[_covered(chosen)], 1)

        listed = pl.concat([compounds["compound"], pl.Series([None], dtype=pl.String)])[single]
        is_word = types["word"].is_not_null().to_numpy()
        # Wildcats inside a sentence goes with the name Wildcat, if that is kept apart.
        name = pl.lit(listed + NAME_MARK)
        word = pl.when((pl.col("named") > 0) & name.is_in(pl.col("word").implode())).then(name)
        uses = pl.concat(
            [
                types.select(
                    word=pl.coalesce(word, listed, "word"),
                    occurrences=occurrences,
                    named=pl.min_horizontal("named", pl.lit(occurrences)),
                    listed=False,
                ).filter(is_word),
                compounds.select(word="compound").with_columns(
                    occurrences=joined, named=0 * joined, listed=self._attested
                ),
            ]
        )
        numbers, _ = distinct(uses["word"])
        # A compound that lost an overlap or two still gets its vector.
        kept = (pl.col("occurrences") >= min_count) | ((pl.col("listed") > 0) & (pl.col("occurrences") > 0))
        words = uses.with_columns(number=numbers).group_by("number").agg(pl.first("word"), pl.exclude("word").sum())
        words = words.with_columns(kept=kept).sort("kept", "occurrences", "word", descending=[True, True, False])
        rows = np.argsort(words["number"].to_numpy()).astype(np.int32)[numbers]
        of_type = np.full(len(types), -1, np.int32)
        of_type[is_word] = rows[: is_word.sum()]
        return {
            "words": words.filter(pl.col("occurrences") > 0).select("word", "occurrences", "named"),
            "size": np.array([words["kept"].sum()]),
            "of_type": of_type,
            "of_compound": rows[is_word.sum() :],
            "attested": self._attested,
            "needy": self._needy,
        }


def without_overlaps(found: Matches, needy: np.ndarray) -> Matches:
    """Of two overlapping compounds the left one is joined (*high_school student*), unless the right one is
    ``needy`` and has no occurrences to spare. Two needy ones take turns.
    """
    claim = needy[found.compound] * (1 + (np.arange(len(found.start)) + found.start // 64) % 2)
    overlaps = found.overlap_next()
    rival = np.maximum(np.roll(claim, -1) * overlaps, np.roll(claim * overlaps, 1))
    found = found.where(claim >= rival)
    at = np.arange(len(found.start))
    run_start = np.maximum.accumulate(at * ~np.roll(found.overlap_next(), 1))
    found = found.where((at - run_start) % 2 == 0)
    return found.where(found.start > np.maximum.accumulate(np.append(-1, found.end))[:-1])  # a long one reaches further


def _covered(matches: Matches) -> Ints:
    return runs(matches.start, matches.end - matches.start + 1)
