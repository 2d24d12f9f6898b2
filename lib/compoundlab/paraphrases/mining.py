"""Finding paraphrases such as *cake made of apples* in a corpus, by templates of word classes (Shwartz 2018)."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.sources import Texts
from compoundlab.corpus.tokens import Shard
from compoundlab.datasets.paraphrases import weighted
from compoundlab.errors import InputError, check_whole
from compoundlab.paraphrases.words import DETERMINERS, EMPTY, PREPOSITIONS, RELATIVES
from compoundlab.source import called, with_source
from compoundlab.words.tables import check_table, summed

# What may stand between head and modifier: Preposition, To, Verb, Wh-word, Be, Adjective, Noun.
# A small letter must be there, and is left out of the pattern.
TEMPLATES = tuple("P V VP bVP AP TV TVP WV WVP WBP WBVP WBAP PNP PVP VTV bVTV".split())
_SIDE_BY_SIDE = ""
_CLOSED = {
    "T": {"to"},
    "P": PREPOSITIONS,
    "W": RELATIVES,
    "B": {"is", "are", "was", "were"},
    "D": DETERMINERS | {"its", "their", "his", "her", "some", "this", "these"},
    "V": {"has", "have", "having"},
}
_KEY = ("modifier", "head", "pattern")


def mine_paraphrases(corpus: Corpus | Texts, compounds: pl.DataFrame | None = None, min_count: int = 2) -> pl.DataFrame:
    """Find phrases such as *cake made of apples* in an English corpus.

    Parameters
    ----------
    corpus : Corpus, str, Path or list
        A `Corpus`, or what one is made from.
    compounds : DataFrame, optional
        Columns modifier and head. Default: all pairs of nouns that also stand side by side.
    min_count : int
        How often such a pair must stand side by side.

    Returns
    -------
    DataFrame
        Columns modifier, head, pattern, count and weight. A row reads: head, pattern, modifier.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> table = pl.DataFrame({"modifier": ["apple"], "head": ["cake"]})
    >>> cl.mine_paraphrases(cl.Corpus.of(["We ate a cake with apples."]), table)["pattern"].to_list()
    ['with']
    """
    check_whole("min_count", min_count, 1)
    source = called(mine_paraphrases, locals())
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    if corpus.language != "en":
        raise InputError("The templates for paraphrases are English.")
    types = corpus.types.select("key", pl.col("singular").str.strip_suffix("/name"), code=_code())
    is_noun, wanted = types["code"] == "N", None
    if compounds is not None:
        singular = dict(types.filter(is_noun).select("key", "singular").rows())
        wanted = check_table(compounds).select(pl.col("modifier", "head").str.to_lowercase().replace(singular))
        is_noun |= types["singular"].is_in(pl.concat(wanted).implode()).fill_null(False)
    codes = np.frombuffer("".join(types["code"]).encode(), np.uint8)

    def count(shard: Shard) -> pl.DataFrame:
        found = pl.concat(part.cast(pl.String) for part in _matches(shard, types, codes, is_noun.to_numpy()))
        found = found if wanted is None else found.join(wanted, ["modifier", "head"], "semi")
        return found.group_by(_KEY).agg(count=pl.len().cast(pl.Int64))

    found = summed(map(count, corpus.tokens.shards("Mining paraphrases")), *_KEY)
    is_compound = pl.col("pattern") == _SIDE_BY_SIDE
    if wanted is None:
        found = found.join(found.filter(is_compound, pl.col("count") >= min_count), ["modifier", "head"], "semi")
    found = found.filter(~is_compound, pl.col("modifier") != pl.col("head"), ~pl.col("pattern").str.contains(EMPTY))
    found = weighted(found).sort("modifier", "head", "weight", "pattern", descending=[False, False, True, False])
    return with_source(found, source)


def _code() -> pl.Expr:
    closed = (pl.when(pl.col("key").is_in(sorted(words))).then(pl.lit(code)) for code, words in _CLOSED.items())
    classes = {"noun": "N", "verb": "V", "adjective": "A"}
    open_class = pl.when(pl.col("key").str.contains(r"^\p{L}{2,}$")).then(pl.col("pos").cast(str))
    return pl.coalesce(*closed, open_class.replace_strict(classes, default="."))


def _matches(
    shard: Shard, types: pl.DataFrame, codes: NDArray[np.uint8], nouns: NDArray[np.bool_]
) -> Iterator[pl.DataFrame]:
    ids, line = shard.ids, np.repeat(np.arange(len(shard.lines) - 1), np.diff(shard.lines))

    def with_last_noun(starts: NDArray[np.int64], length: int) -> NDArray[np.int64]:
        """In *oil from the baby seat*, *baby* is not what the oil is from."""
        ends = starts + length + 1
        is_last = (codes[ids[ends + 1]] != ord("N")) | (line[ends + 1] != line[ends])
        return starts[nouns[ids[ends]] & (line[ends] == line[starts]) & is_last]

    def pad(kept: NDArray[np.bool_] | slice) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        room = max(map(len, TEMPLATES)) + 2
        return np.pad(ids[kept], (0, room)), np.pad(line[kept], (0, room), constant_values=-1)

    is_attribute = (codes[ids] == ord("A")) & np.roll(nouns[ids], -1)
    whole, bare = pad(slice(None)), pad(~is_attribute & (codes[ids] != ord("D")))

    ids, line = whole
    starts = with_last_noun(np.flatnonzero(nouns[ids] & (line >= 0)), 0)
    words = types["singular"]
    yield pl.DataFrame({"modifier": words[ids[starts]], "head": words[ids[starts + 1]], "pattern": _SIDE_BY_SIDE})

    ids, line = bare
    heads = np.flatnonzero(nouns[ids] & (line >= 0))
    for template in TEMPLATES:
        starts = heads
        for at, letter in enumerate(template.upper(), 1):
            starts = starts[np.isin(codes[ids[starts + at]], list(b"PT" if letter == "P" else letter.encode()))]
        starts = with_last_noun(starts, len(template))
        between = [pl.lit(types["key"][ids[starts + at]]) for at, letter in enumerate(template, 1) if letter.isupper()]
        yield pl.select(
            modifier=words[ids[starts + len(template) + 1]],
            head=words[ids[starts]],
            pattern=pl.concat_str(between, separator=" "),
        )
