"""A sample of each word's occurrences, with the text around them."""

import numpy as np
import polars as pl

from compoundlab.corpus.concordance import written
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints


def sample_occurrences(corpus: Corpus, rows: Ints, n: int, length: int = 48) -> pl.DataFrame:
    """Up to ``n`` occurrences of these rows of ``corpus.words``: word, text, and start and end in characters.

    A line of more than ``length`` tokens is cut into equal passages. They are put in a random order, and each word
    takes its earliest. So the words share many of them.
    """
    wanted = np.zeros(len(corpus.joined.words), bool)
    wanted[rows] = True
    latest = np.ones(len(wanted))  # the lot of the last occurrence of a word that has enough
    rng, forms = np.random.default_rng(0), corpus.types["form"]
    kept = pl.DataFrame(
        schema={"word": pl.Int32, "lot": float, **dict.fromkeys(("shard", "at", "to", "first", "last"), int)}
    )
    for number, text in enumerate(corpus.joined.texts("Sampling occurrences")):
        bounds = _passages(text.shard.lines, length)
        passage = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))[text.at]
        lots = rng.random(len(bounds))[passage]
        at = np.flatnonzero(wanted[text.words] & (lots < latest[text.words]))
        to = text.ends[at] + 1
        columns = (text.words[at], lots[at], np.full(len(at), number), text.at[at], to, bounds[passage[at]])
        new = pl.DataFrame([*columns, np.maximum(bounds[passage[at] + 1], to)], kept.schema, orient="col")
        kept = pl.concat([kept, new]).sort("lot", "at").filter(pl.int_range(pl.len()).over("word") < n)
        full = kept.group_by("word").agg(pl.max("lot"), pl.len()).filter(pl.col("len") == n)
        latest[full["word"].to_numpy()] = full["lot"].to_numpy()

    found, lengths = [], forms.str.len_chars().cast(int).to_numpy()
    for (number,), part in kept.sort("shard", "at").group_by("shard", maintain_order=True):
        shard = corpus.tokens[number]
        characters = np.append(0, np.cumsum(lengths[shard.ids]))
        at, to, first, last = (part[name].to_numpy() for name in ("at", "to", "first", "last"))
        spans = {"start": characters[at] - characters[first], "end": characters[to] - characters[first]}
        found.append(part.select("word").with_columns(text=written(shard, forms, first, last), **spans))
    return pl.concat(found)


def _passages(lines: Ints, length: int) -> Ints:
    """Where each passage starts, and the last one ends.

    >>> _passages(np.array([0, 10, 110]), 48).tolist()
    [0, 10, 43, 76, 110]
    """
    lengths = np.diff(lines).astype(np.int64)
    parts = -(-lengths // length)
    line = np.repeat(np.arange(len(parts)), parts)
    within = np.arange(len(line)) - (np.cumsum(parts) - parts)[line]
    return np.append(lines[line] + within * lengths[line] // parts[line], lines[-1])
