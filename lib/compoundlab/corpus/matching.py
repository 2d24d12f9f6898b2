"""Finding listed compounds among the tokens, in any of their spellings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.languages import Language, as_key
from compoundlab.corpus.tokens import Shard
from compoundlab.spelling import pieces


class Matches(NamedTuple):
    """In the order of the text. Neighbours may overlap."""

    start: Ints
    end: Ints  # the last token
    compound: Ints  # the row in the list

    def where(self, kept: np.ndarray) -> "Matches":
        return Matches(*(column[kept] for column in self))

    def overlap_next(self) -> np.ndarray:
        return np.append(self.end[:-1] >= self.start[1:], False)[: len(self.start)]


class Matcher:
    """The spellings form a trie, which all tokens of a shard walk at once.

    ``single`` gives for each type the compound that it spells alone (*honeymoons*), or -1.
    """

    def __init__(self, types: pl.DataFrame, compounds: pl.DataFrame, language: Language) -> None:
        keys: dict[str, int] = {}
        edges: dict[int, int] = {}
        ends: dict[int, tuple[int, bool]] = {}
        single: dict[str, int] = {}
        for spelling, row, needs_mark in _spellings(compounds, language, bool(types["tag"].count())):
            if len(spelling) == 1:
                single.setdefault(spelling[0], row)
                continue
            state = 0
            for key in spelling:
                state = edges.setdefault(state << 32 | keys.setdefault(key, len(keys)), len(edges) + 1)
            ends.setdefault(state, (row, needs_mark))

        def lookup(column: pl.Expr, numbers: dict[str, int]) -> Ints:
            table = pl.Series(list(numbers), dtype=pl.String), pl.Series(list(numbers.values()), dtype=pl.Int32)
            return types.select(column.replace_strict(*table, default=-1)).to_series().fill_null(-1).to_numpy()

        form, lemma = pl.col("key"), as_key(pl.col("word"))
        self.single = lookup(form, single)
        by_form = lookup(form, keys)
        self._readings = [(by_form, by_form)]  # what the first token and what the others are looked up by
        if types["lemma"].count() or language.code == "de":
            by_lemma = lookup(pl.coalesce(lemma, form), keys)
            self.single = np.where(self.single < 0, lookup(lemma, single), self.single)
            self._readings += [(by_form, by_lemma)] + [(by_lemma, by_lemma)] * language.inflects_modifiers

        self._edges = np.array([*sorted(edges), 2**62], np.int64)
        self._targets = np.array([*map(edges.get, self._edges[:-1].tolist()), 0], np.int64)
        is_first = self._edges >> 32 == 0
        self._first = np.zeros(len(keys) + 1, np.int32)  # the last entry serves the key -1
        self._first[self._edges[is_first]] = self._targets[is_first]
        self._continues = np.zeros(len(keys) + 1, bool)
        self._continues[self._edges[~is_first][:-1] & 0xFFFFFFFF] = True
        self._compound, self._needs_mark = np.full(len(edges) + 1, -1, np.int32), np.zeros(len(edges) + 1, bool)
        for state, (row, needs_mark) in ends.items():
            self._compound[state], self._needs_mark[state] = row, needs_mark
        self._is_name = types["capital"].to_numpy() & language.capitalises_only_names  # the White House
        self._is_marked = types["upper"].to_numpy()

    def find(self, shard: Shard) -> Matches:
        """The longest compound that starts at each token."""
        found = [Matches(*np.zeros((3, 0), np.int32))]
        if len(self._edges) > 1:
            found += [matches for reading in self._readings for matches in self._walk(shard, *reading)]
        matches = Matches(*(np.concatenate(column).astype(np.int32) for column in zip(*found, strict=True)))
        matches = matches.where(np.argsort((matches.start.astype(np.int64) << 32) - matches.end, kind="stable"))
        return matches.where(np.diff(matches.start, prepend=-1) > 0)

    def _walk(self, shard: Shard, first: Ints, others: Ints) -> Iterator[Matches]:
        ids, states = shard.ids, self._first[first]
        follows = np.append(self._continues[others][ids], False)
        follows[shard.lines] = False
        start = end = np.flatnonzero((states > 0)[ids] & follows[1:])
        state = states[ids[start]].astype(np.int64)
        while len(start):
            end = end + 1
            edge = state << 32 | others[ids[end]]
            at = np.searchsorted(self._edges, edge)
            alive = self._edges[at] == edge
            start, end, state = start[alive], end[alive], self._targets[at[alive]]
            is_marked = ~self._needs_mark[state] | self._is_marked[ids[start]] | self._is_marked[ids[end]]
            matches = Matches(start, end, self._compound[state])
            yield matches.where((matches.compound >= 0) & is_marked & ~self._is_name[ids[end]])
            alive = follows[end + 1]
            start, end, state = start[alive], end[alive], state[alive]


def _spellings(compounds: pl.DataFrame, language: Language, is_tagged: bool) -> Iterator[tuple[list[str], int, bool]]:
    """The keys of each spelling, the compound's row, and whether it counts only in capitals."""
    rows = compounds.select(pl.col("modifier", "head", "compound").str.to_lowercase()).rows()
    written = [pieces(compound) or [compound] for *_, compound in rows]
    odd = sorted({word for words in written for word in words if not word.isalpha()})  # cat's is two tokens
    cut = language.split(pl.Series(odd, dtype=pl.String)).to_list()
    keys = {word: [token.strip() for token in tokens] for word, tokens in zip(odd, cut, strict=True)}
    # Inflected forms come first: where a list has "civil right" and "civil rights", they are one compound.
    for inflect in (language.inflections, lambda word: [word]):
        for row, (*before, last) in enumerate(written):
            spaced = [key for word in before for key in keys.get(word, (word,))]
            hyphenated = [key for word in before for key in (*keys.get(word, (word,)), "-")]
            needs_mark = bool(before) and language.needs_mark(written[row])
            for form in inflect(last):
                ending = keys.get(form, (form,))
                yield [*spaced, *ending], row, needs_mark
                if before:
                    yield [*hyphenated, *ending], row, False
                    if is_tagged:
                        yield ["-".join([*before, form])], row, False
    for row, (modifier, head, compound) in enumerate(rows):
        for form in (head, *language.inflections(head)) if compound == modifier + head else ():
            yield [modifier, "-", form], row, False  # honey-moon
            yield [f"{modifier}-{form}"], row, False
