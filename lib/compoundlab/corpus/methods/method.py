"""What `build_space` asks of a method."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import polars as pl
from torch import Tensor

from compoundlab.cache import Step
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.errors import InputError
from compoundlab.progress import tracked
from compoundlab.source import Source, called
from compoundlab.spaces.space import Space
from compoundlab.storage import read_container, write_container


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


def resumed(step: Step, weights: dict[str, Tensor], epochs: int) -> Iterator[int]:
    """The epochs that are still to do. ``weights`` are restored first, and stored after each."""
    checkpoint, done = step.folder / "checkpoint", 0
    step.make_room()
    if step.has("checkpoint"):
        saved, header = read_container(checkpoint, "checkpoint")
        done = header["done"]
        for name, tensor in weights.items():
            tensor.copy_(saved[name])
        del saved
    for epoch in tracked(range(epochs), "Training", epochs):
        if epoch >= done:
            yield epoch
            write_container(checkpoint, "checkpoint", weights, {"done": epoch + 1})
