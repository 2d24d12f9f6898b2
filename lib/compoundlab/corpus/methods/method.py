"""What `build_space` asks of a method."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

import polars as pl
from torch import Tensor

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.spaces.space import Space


@dataclass(frozen=True)
class Method:
    name: ClassVar[str]
    kind: ClassVar[str] = "whole-word"
    max_words: ClassVar[int | None] = None  # unless the user says otherwise

    def require(self) -> None:
        """Say that a package is missing, before a corpus is read."""

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        """The vectors for these rows of ``corpus.words``, without the words that get none."""
        raise NotImplementedError

    @property
    def settings(self) -> dict[str, Any]:
        """What the space's provenance records."""
        return {"method": self.name, **{field.name: getattr(self, field.name) for field in fields(self)}}

    @property
    def source(self) -> Source:
        return called(type(self), vars(self))

    def space(self, words: list[str], vectors: Tensor) -> Space:
        """The words whose vector isn't zero, with its length in the lexicon."""
        lengths = vectors.norm(dim=1).cpu()
        lexicon = pl.DataFrame({"word": words, "length": lengths.numpy()}).filter((lengths != 0).numpy())
        if lexicon.is_empty():
            raise InputError("No word has got a vector. The corpus is too small for this method.")
        lexicon = lexicon.with_columns(pl.col("length").round_sig_figs(3))
        return Space(lexicon["word"].to_list(), vectors[lengths != 0], kind=self.kind, lexicon=lexicon, copy=False)
