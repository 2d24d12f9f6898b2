"""Finding listed compounds among the tokens, in any of their spellings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from compoundlab.corpus.encoding import Ints, distinct
from compoundlab.corpus.languages import Rules, as_key
from compoundlab.corpus.tokens import Shard


class Matches(NamedTuple):
    """In the order of the text. Neighbours may overlap."""

    start: Ints
    end: Ints  # the last token
    compound: Ints  # the row in the list

    def where(self, kept: np.ndarray) -> Matches:
        return Matches(*(column[kept] for column in self))

    def overlap_next(self) -> np.ndarray:
        return np.append(self.end[:-1] >= self.start[1:], False)[: len(self.start)]


class Matcher:
    """The spellings form a trie, which all tokens of a shard walk at once.

    ``single`` gives for each type the compound that it spells alone (*honeymoons*), or -1. Unless
    ``strict``, the words match even where they are a name or no compound.
    """

    def __init__(self, types: pl.DataFrame, compounds: pl.DataFrame, language: Rules, strict: bool = True) -> None:
        spellings, length = _spellings(compounds, language, bool(types["tag"].count())), pl.col("keys").list.len()
        alone, spellings = spellings.filter(length == 1), spellings.filter(length > 1)
        single = alone["keys"].list.first(), alone["row"]
        flat = spellings["keys"].explode()
        numbers, firsts = distinct(flat)
        keys = flat[firsts], pl.Series(np.arange(len(firsts), dtype=np.int32))

        def lookup(column: pl.Expr, table: tuple[pl.Series, pl.Series]) -> Ints:
            return types.select(column.replace_strict(*table, default=-1)).to_series().fill_null(-1).to_numpy()

        form, lemma = pl.col("key"), as_key(pl.col("word"))
        self.single = lookup(form, single)
        by_form = lookup(form, keys)
        self._readings = [(by_form, by_form)]  # what the first token and what the others are looked up by
        if types["lemma"].count() or language.code == "de":
            by_lemma = lookup(pl.coalesce(lemma, form), keys)
            self.single = np.where(self.single < 0, lookup(lemma, single), self.single)
            self._readings += [(by_form, by_lemma)] + [(by_lemma, by_lemma)] * language.inflects_modifiers

        # An edge is a state and a key. States are numbered level by level, so edge n leads to state n + 1.
        lengths = spellings["keys"].list.len().cast(int).to_numpy()
        starts, states, edges = np.cumsum(lengths) - lengths, np.zeros(len(lengths), np.int64), np.zeros(0, np.int64)
        for depth in range(lengths.max(initial=0)):
            going = lengths > depth
            level, at = np.unique(states[going] << 32 | numbers[starts[going] + depth], return_inverse=True)
            states[going], edges = len(edges) + 1 + at, np.append(edges, level)
        self._edges, firsts_end = np.append(edges, 2**62), np.searchsorted(edges, 2**32)
        self._first, self._continues = np.zeros(len(firsts) + 1, np.int32), np.zeros(len(firsts) + 1, bool)
        self._first[edges[:firsts_end]] = 1 + np.arange(firsts_end)  # the last entry serves the key -1
        self._continues[edges[firsts_end:] & 0xFFFFFFFF] = True
        self._compound, self._needs_mark = np.full(len(edges) + 1, -1, np.int32), np.zeros(len(edges) + 1, bool)
        self._compound[states], self._needs_mark[states] = spellings["row"], spellings["needs_mark"]
        self._is_name = types["capital"].to_numpy() & (language.capitalises_only_names and strict)  # the White House
        self._is_marked = types["upper"].to_numpy() | (not strict)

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
            start, end, state = start[alive], end[alive], at[alive] + 1
            is_marked = ~self._needs_mark[state] | self._is_marked[ids[start]] | self._is_marked[ids[end]]
            matches = Matches(start, end, self._compound[state])
            yield matches.where((matches.compound >= 0) & is_marked & ~self._is_name[ids[end]])
            alive = follows[end + 1]
            start, end, state = start[alive], end[alive], state[alive]


def _spellings(compounds: pl.DataFrame, language: Rules, is_tagged: bool) -> pl.DataFrame:
    """The ``keys`` of each spelling, its compound's ``row``, and whether it ``needs_mark``."""
    words, form = pl.col("words"), pl.col("form")
    table = compounds.select(as_key(pl.col("modifier", "head", "compound")), row=pl.int_range(pl.len(), dtype=pl.Int32))
    table = table.with_columns(words=pl.col("compound").str.split("-"))
    is_closed = pl.col("compound") == pl.col("modifier") + pl.col("head")
    parted = table.filter(is_closed).with_columns(words=pl.concat_list("modifier", "head"), spaced=False)  # honey-moon
    table = pl.concat([table.with_columns(spaced=True), parted]).with_columns(last=words.list.last())

    # Inflected forms come first: where a list has "civil right" and "civil rights", they are one compound.
    inflected = [(last, form) for last in table["last"].unique() for form in language.inflections(last)]
    forms = pl.DataFrame(inflected, {"last": str, "form": str}, orient="row")
    table = pl.concat([table.join(forms, "last", maintain_order="left"), table.with_columns(form="last")])
    table = table.sort(~pl.col("spaced"), maintain_order=True).with_columns(
        words=pl.concat_list(words.list.head(words.list.len() - 1), form),
        needs_mark=language.needs_mark(words.list.first(), words.list.last()),
    )
    odd = table["words"].explode().unique()
    odd = odd.filter(odd.str.contains(r"\P{L}"))  # cat's is two tokens
    cut = words.list.eval(pl.element().replace(odd, language.split(odd).list.join(" ").str.strip_chars()))
    styles = [
        table.filter("spaced").select("row", "needs_mark", keys=cut.list.join(" ")),
        table.select("row", needs_mark=False, keys=cut.list.join(" - ")),
        table.filter(is_tagged).select("row", needs_mark=False, keys=words.list.join("-")),
    ]
    return pl.concat(styles).unique("keys", keep="first").with_columns(pl.col("keys").str.split(" "))
