"""A compound in the lines where it occurs."""

import numpy as np
import polars as pl

from compoundlab.corpus.encoding import Ints, runs
from compoundlab.corpus.languages import Rules
from compoundlab.corpus.matching import Matcher
from compoundlab.corpus.tokens import Shard, Tokens

ENOUGH_SHARDS = 8  # a frequent word's lines are drawn from this many


def concordance(
    tokens: Tokens, types: pl.DataFrame, language: Rules, wanted: pl.DataFrame, n: int, width: int
) -> pl.DataFrame:
    """Up to ``n`` occurrences, evenly spread: left, match, right, source, year."""
    matcher, forms = Matcher(types, wanted, language, strict=False), types["form"]
    is_single = matcher.single >= 0
    found: dict[int, pl.DataFrame] = {}
    for number in np.random.default_rng(0).permutation(len(tokens)).tolist():
        shard = tokens[number]
        matches = matcher.find(shard)
        alone = np.flatnonzero(is_single[shard.ids]) if is_single.any() else matches.start[:0]
        start, end = np.concatenate([matches.start, alone]), np.concatenate([matches.end, alone]) + 1
        chosen = np.argsort(start)[_spread(len(start), n)]
        if len(chosen) or not found:
            found[number] = _lines(shard, forms, start[chosen], end[chosen], width)
        if len(found) >= ENOUGH_SHARDS and sum(map(len, found.values())) >= n:
            break
    table = pl.concat(found[number] for number in sorted(found))
    return table[_spread(len(table), n)]


def written(shard: Shard, forms: pl.Series, start: Ints, end: Ints) -> pl.Series:
    """The text of each span of tokens."""
    lengths = end - start
    tokens = forms[shard.ids[runs(start, lengths)]].to_list()
    stops = np.cumsum(lengths).tolist()
    return pl.Series(["".join(tokens[a:b]) for a, b in zip([0, *stops], stops, strict=False)], dtype=pl.String)


def around(shard: Shard, start: Ints, end: Ints, width: int) -> tuple[Ints, Ints]:
    """The spans with ``width`` more tokens on each side, as far as their lines reach."""
    line = np.searchsorted(shard.lines, start, "right")
    return np.maximum(start - width, shard.lines[line - 1]), np.minimum(end + width, shard.lines[line])


def _lines(shard: Shard, forms: pl.Series, start: Ints, end: Ints, width: int) -> pl.DataFrame:
    first, last = around(shard, start, end, width)
    spans = {"left": (first, start), "match": (start, end), "right": (end, last)}
    table = pl.DataFrame({name: written(shard, forms, *span).str.strip_chars() for name, span in spans.items()})
    documents = shard.documents[np.searchsorted(shard.documents["start"].to_numpy(), start, "right") - 1]
    return table.hstack(documents.drop("start"))


def _spread(total: int, n: int) -> Ints:
    return np.arange(total) if total <= n else (2 * np.arange(n) + 1) * total // (2 * n)
