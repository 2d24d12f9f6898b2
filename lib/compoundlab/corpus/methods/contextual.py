"""A word's vector as the mean of what a Hugging Face encoder makes of its occurrences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import torch

from compoundlab.cache import Part, Step
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method
from compoundlab.corpus.occurrences import sample_occurrences
from compoundlab.encoding import encode_spans
from compoundlab.errors import InputError, check_whole
from compoundlab.pretrained import model_state
from compoundlab.spaces.space import Space
from compoundlab.workers import HERE

MODELS = {"en": "sentence-transformers/all-mpnet-base-v2"}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PASSAGES_A_PART = 2048


@dataclass(frozen=True)
class Contextual(Method):
    """For `build_space`: a word's vector is the mean of what a pretrained encoder makes of it, minus that of all words.

    Parameters
    ----------
    model : str or Path, optional
        A name on Hugging Face's hub, or a folder. Default: one that suits the language.
    layers : int or list of int
        Those that are averaged. 0 holds the embeddings, and -1 is the last.
    occurrences : int
        How many of each word are encoded.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Contextual(layers=[-1]).kind
    'contextual'
    """

    name = "contextual"
    kind = "contextual"
    max_words = 5000
    model: str | Path | None = None
    layers: int | Sequence[int] = (-4, -3, -2, -1)
    occurrences: int = 10

    def __post_init__(self) -> None:
        check_whole("occurrences", self.occurrences, 1, 10_000)
        layers = list(self.layers) if isinstance(self.layers, Sequence) else [self.layers]
        if not layers or not all(isinstance(layer, int) for layer in layers):
            raise InputError("layers is a whole number or a list of them, such as [-2, -1].")
        object.__setattr__(self, "layers", tuple(layers))
        object.__setattr__(self, "model", self.model and str(self.model))

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        name = str(self.model or MODELS.get(corpus.language, MULTILINGUAL))
        found = sample_occurrences(corpus, rows, self.occurrences)
        passages = found.group_by("text").agg("word", "start", "end").sort(pl.col("text").str.len_chars(), "text")
        parts = list(passages.iter_slices(PASSAGES_A_PART))

        def encode(part: pl.DataFrame) -> Part:
            words, at = np.unique(part["word"].explode().to_numpy(), return_inverse=True)
            spans = [list(zip(*ends, strict=True)) for ends in part["start", "end"].iter_rows()]
            vectors = encode_spans(name, part["text"].to_list(), spans, self.layers).mean(1)  # type: ignore[arg-type]
            sums = vectors.new_zeros(len(words), vectors.shape[1]).index_add_(0, torch.from_numpy(at), vectors)
            return {"words": words, "sums": sums.numpy()}

        step = Step(corpus.work, "encoded", corpus.joined.key, model_state(name), self, rows.tobytes())
        step.make_room()
        sums = np.zeros(0)
        for part in step.each("Encoding", len(parts), lambda number: partial(encode, parts[number]), HERE):
            sums = np.zeros((len(rows), part["sums"].shape[1]), np.float32) if not sums.size else sums
            sums[np.searchsorted(rows, part["words"])] += part["sums"]
        uses = np.bincount(np.searchsorted(rows, found["word"].to_numpy()), minlength=len(rows))
        vectors = torch.from_numpy(sums / uses[:, None]).float()
        # All of an encoder's vectors point much the same way, which would make every cosine high.
        space = self.space(corpus.words["word"][rows].to_list(), vectors - vectors.mean(0))
        space.provenance["model"] = name
        return space
