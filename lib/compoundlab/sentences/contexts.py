"""The vectors of rated compounds in each layer of an encoder: alone, in sentences, and of what surrounds them."""

from collections import defaultdict
from typing import NamedTuple

import polars as pl
import torch
from torch import Tensor

from compoundlab.corpus.corpus import Corpus
from compoundlab.encoding import depth_of, encode_spans
from compoundlab.sentences.finding import Sentences, sentence_table
from compoundlab.sentences.mapping import quoted
from compoundlab.words.spelling import Language, pieces, readable
from compoundlab.words.tables import COLUMNS, compound_key
from compoundlab.words.uses import Use, uses_in

MAX_USES = 5  # of each compound
WORDS = 20  # on each side
_BEFORE = ". "  # a causal model treats its first piece unlike all others
_AT_ONCE = 1000  # compounds, whose vectors in each sentence are held


class Vectors(NamedTuple):
    """Each has a row for each compound, and in it one for each layer."""

    modifier: Tensor
    head: Tensor
    alone: Tensor
    used: Tensor | None = None  # the mean over its sentences
    context: Tensor | None = None  # of the other words there


def uses_of(rated: pl.DataFrame, source: Sentences | Corpus | None, language: str) -> list[list[Use]]:
    """A few for each rated compound."""
    texts = defaultdict[str, list[str]](list)
    if source is not None and not isinstance(source, Corpus):
        for compound, sentence in sentence_table(source).select("compound", "sentence").drop_nulls().rows():
            texts[compound_key("", "", compound)[2]].append(sentence)
    found = []
    for modifier, head, compound in rated.select(COLUMNS).rows():
        own = texts[compound_key(modifier, head, compound)[2]]
        own = [text for text, _ in quoted(source, compound, MAX_USES)] if isinstance(source, Corpus) else own
        words = pieces(compound) if pieces(compound)[1:] else Language(language).in_order(modifier, head)
        uses = (uses_in(text, words, language) or uses_in(text, pieces(compound), language) for text in own)
        found.append([use[0].cut(WORDS) for use in uses if use][:MAX_USES])
    return found


def encoded(model: str, rated: pl.DataFrame, uses: list[list[Use]] | None) -> Vectors:
    layers = range(depth_of(model) + 1)
    texts = [_BEFORE + readable(word) for name in COLUMNS for word in rated[name]]
    alone = encode_spans(model, texts, [[(len(_BEFORE), len(text))] for text in texts], layers).chunk(3)
    if uses is None:
        return Vectors(*alone)
    means = [_in_sentences(model, uses[first : first + _AT_ONCE], layers) for first in range(0, len(uses), _AT_ONCE)]
    return Vectors(*alone, *torch.cat(means).unbind(1))


def _in_sentences(model: str, uses: list[list[Use]], layers: range) -> Tensor:
    every, shift = [use for own in uses for use in own], len(_BEFORE)
    spans = [[use.span, (0, use.span[0]), (use.span[1], len(use.text))] for use in every]
    shifted = [[(start + shift, end + shift) for start, end in own] for own in spans]
    used, left, right = (
        encode_spans(model, [_BEFORE + use.text for use in every], shifted, layers).unflatten(0, (-1, 3)).unbind(1)
    )
    before, after = torch.tensor([[end - start for start, end in own[1:]] for own in spans]).T[..., None, None]
    both = torch.stack([used, (before * left + after * right) / (before + after).clamp_min(1)], 1)
    return torch.stack([own.mean(0) for own in both.split(list(map(len, uses)))])
