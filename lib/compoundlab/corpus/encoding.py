"""A block of text as numbers. This is the part of reading that workers do.

A *type* is a distinct token, with all that is known of it. Whatever can be, is asked once for each type.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from compoundlab.corpus import tagged
from compoundlab.corpus.languages import Rules
from compoundlab.corpus.passages import Document, Passage
from compoundlab.corpus.sources import TAGGED
from compoundlab.corpus.typesetting import plain_letters, unwrapped

Ints = NDArray[np.integer]
FEATURES = ("form", "lemma", "tag", "relation")


def encode(block: list[Passage], language: Rules, tagger: str | None, parse: bool) -> dict[str, Any]:
    """``types``, the ``ids`` of the tokens, where ``lines`` and ``documents`` start, and each token's governor."""
    lines: Ints
    format = block[0].file.format
    if format not in TAGGED:
        texts = unwrapped([p.text for p in block], [p.file.format for p in block], language.lexicon)
        block = [p if text is p.text else p._replace(text=text) for p, text in zip(block, texts, strict=True)]
    if format in TAGGED or tagger:
        readers = {"conllu": tagged.read_conllu, "vertical": tagged.read_vertical}
        tables = tagged.tag_text(block, tagger, parse) if tagger else [readers[p.file.format](p) for p in block]
        tokens = pl.concat(tables).with_columns(plain_letters(pl.col("form", "lemma")))
        ids, firsts = distinct(tokens.select(type_key(*FEATURES)).to_series())
        types, lines = tokens.select(FEATURES)[firsts], np.flatnonzero(tokens["starts_line"].to_numpy())
        starts = _starts(block, tables)
        more = {"governors": tokens["governor"].cast(pl.Int32).to_numpy()} if types["relation"].count() else {}
    else:
        forms, ids, lines, starts = _split([passage.text for passage in block], language)
        types, more = (
            pl.DataFrame({"form": forms}).with_columns(**dict.fromkeys(FEATURES[1:], pl.lit(None, pl.String))),
            {},
        )
    ids, types = _with_initial(ids, types, lines)
    found = [document for p in block for document in (Document(p.line, p.source, p.year), *p.later)]
    documents = {"start": starts, "source": [d.source for d in found], "year": [d.year for d in found]}
    return {
        "types": types,
        "ids": ids,
        "lines": np.append(lines, len(ids)).astype(np.int32),
        "documents": pl.DataFrame(documents, {"start": int, "source": str, "year": int}),
        **more,
    }


def type_key(*columns: str) -> pl.Expr:
    return pl.concat_str([pl.col(name).cast(str).fill_null("") for name in columns], separator="\t")


def are_words(types: pl.DataFrame) -> NDArray[np.bool_]:
    """False for punctuation."""
    return types["form"].str.contains(r"^ ?[\p{L}\p{N}]").to_numpy()


def distinct(values: pl.Series) -> tuple[Ints, Ints]:
    """A number for each value, in the order of first appearance, and where each first stands."""
    codes = values.cast(pl.Categorical(pl.Categories.random())).to_physical()
    firsts = codes.arg_unique().to_numpy()
    numbers = np.zeros(len(firsts), np.int32)
    numbers[codes.to_numpy()[firsts]] = np.arange(len(firsts))
    return numbers[codes.to_numpy()], firsts


def runs(starts: Ints, lengths: Ints) -> Ints:
    """All positions of the runs that begin at ``starts``.

    >>> runs(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    ends = np.cumsum(lengths, dtype=np.int32)
    steps = np.ones(int(lengths.sum()) + 1, np.int32)
    np.add.at(steps, ends - lengths, np.diff((starts - ends + lengths).astype(np.int32), prepend=np.int32(1)))
    return np.cumsum(steps, out=steps)[:-1]


def _starts(block: list[Passage], tables: list[pl.DataFrame]) -> Ints:
    """The first token of each passage, and of each document within it."""
    starts, before = [], 0
    for passage, table in zip(block, tables, strict=True):
        lines = [document.line for document in passage.later]
        starts += [before, *(before + np.searchsorted(table["number"].to_numpy(), lines) if lines else ())]
        before += len(table)
    return np.array(starts)


def _split(texts: list[str], language: Rules) -> tuple[pl.Series, Ints, Ints, Ints]:
    """Cutting at spaces is cheap, so the language's rules are applied only to the distinct chunks."""
    cut = pl.Series([" \n " + text.replace("\n", " \n ") for text in texts]).str.split(" ")
    chunks = cut.explode()
    codes, firsts = distinct(chunks)
    pieces = language.split(chunks[firsts])
    forms = pieces.explode()
    numbers, new = distinct(forms)
    sizes = pieces.list.len().cast(pl.Int32).to_numpy()
    lengths = sizes.take(codes)
    ids = numbers.take(runs((np.cumsum(sizes, dtype=np.int32) - sizes).take(codes), lengths))
    ends = np.cumsum(lengths, dtype=np.int32)
    is_break = codes == codes[1]  # the second chunk is the line break that was put first
    lines = pl.Series(ends[is_break]).unique(maintain_order=True).to_numpy()
    counts = cut.list.len().cast(pl.Int64).to_numpy()
    return forms[new], ids, lines[lines < len(ids)], ends[np.cumsum(counts) - counts]


def _with_initial(ids: Ints, types: pl.DataFrame, lines: Ints) -> tuple[Ints, pl.DataFrame]:
    """Make the first word of a sentence a type of its own, since its capital says nothing."""
    ends = types["form"].str.contains(r"^ ?[.!?:]$").to_numpy()
    words = np.flatnonzero(are_words(types)[ids])
    after = np.searchsorted(words, np.concatenate([lines, np.flatnonzero(ends[ids])]))
    ids = 2 * ids
    ids[words[after[after < len(words)]]] |= 1
    counts = np.bincount(ids, minlength=2 * len(types))
    used = np.flatnonzero(counts)
    numbers = (np.cumsum(counts > 0) - 1).astype(np.int32)
    return numbers[ids], types[used // 2].with_columns(initial=used % 2 == 1, occurrences=counts[used])
