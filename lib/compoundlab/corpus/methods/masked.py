"""A word's vector as the mean of what an encoder expects in its place, when the word itself is hidden."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.cache import Part, Step
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method
from compoundlab.corpus.occurrences import sample_occurrences
from compoundlab.device import get_device
from compoundlab.errors import InputError, check_whole
from compoundlab.pretrained import lower_layers, model_state
from compoundlab.spaces.space import Space
from compoundlab.workers import HERE

MODELS = {"en": "distilbert/distilbert-base-uncased"}
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
PASSAGE = 28  # tokens at most
MASKS = 4  # in one passage at most; with more, too little of it would be left to read
MARGIN = 8  # words that are kept before a passage's first mask and after its last
PASSAGES_A_PART = 8192
BATCH = 64


@dataclass(frozen=True)
class Masked(Method):
    """For `build_space`: a word's vector is what a pretrained encoder expects in its place, when the word is hidden.

    The encoder never sees the word's spelling. The means of its last layer are centred, and reduced by an SVD with the
    square roots of the singular values.

    Parameters
    ----------
    model : str or Path, optional
        A name on Hugging Face's hub, or a folder. Default: one that suits the language.
    occurrences : int
        How many of each word are encoded.
    dimensions : int
        After the reduction.
    min_count : int
        Occurrences that a word needs.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Masked().kind
    'whole-word'
    """

    name = "masked"
    max_words = 5000
    model: str | Path | None = None
    occurrences: int = 12
    dimensions: int = 256
    min_count: int = 1  # rarer words get no vector, which saves much of the time

    def __post_init__(self) -> None:
        check_whole("occurrences", self.occurrences, 1, 10_000)
        check_whole("dimensions", self.dimensions, 1)
        object.__setattr__(self, "model", self.model and str(self.model))

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        name = str(self.model or MODELS.get(corpus.language, MULTILINGUAL))
        rows = rows[corpus.words["frequency"].to_numpy()[rows] >= self.min_count]
        if len(rows) < 2:
            raise InputError(f"Fewer than two words of {corpus.name} occur {self.min_count} times. Lower min_count.")
        means = self._means(corpus, rows, name)
        centred = normalize(means - means.mean(0))
        _, spread, axes = torch.linalg.svd(centred.T @ centred)
        kept = slice(min(self.dimensions, len(rows) - 1))
        vectors = centred @ axes[kept].T / spread[kept].clamp_min(1e-6) ** 0.25
        space = self.space(corpus.words["word"][rows].to_list(), vectors)
        space.provenance["model"] = name
        return space

    def _means(self, corpus: Corpus, rows: Ints, name: str) -> Tensor:
        step = Step(corpus.work, "masked", corpus.joined.key, model_state(name), self.occurrences, rows.tobytes())
        step.make_room()
        sample = partial(sample_occurrences, corpus, rows, self.occurrences, PASSAGE)
        passages = step.once(lambda: {"passages": _hidden(sample())})["passages"]
        parts = list(passages.iter_slices(PASSAGES_A_PART))
        sums = torch.zeros(0)
        for part in step.each("Encoding", len(parts), lambda number: partial(_encode, name, parts[number]), HERE):
            states = torch.from_numpy(part["states"]).float()
            sums = sums if sums.numel() else torch.zeros(len(rows), states.shape[1])
            sums.index_add_(0, torch.from_numpy(np.searchsorted(rows, part["words"])), states)
        return normalize(sums)


def _hidden(found: pl.DataFrame) -> pl.DataFrame:
    """For sampled occurrences, what the encoder reads: the ``words`` that are hidden, and the ``texts`` around them.

    A passage with many of them is read several times, each with other ones hidden.
    """
    found = found.sort("text", "start", "word").unique(["text", "start"], keep="first", maintain_order=True)
    number = pl.col("start").min().over("text", "word").rank("dense").over("text")  # a word twice is hidden twice
    found = found.with_columns(number=number)
    reading = pl.col("number") % ((pl.col("number").max().over("text") + MASKS - 1) // MASKS)
    rows = []
    passages = found.group_by("text", reading, maintain_order=True).agg("word", "start", "end")
    for text, _, words, starts, ends in passages.iter_rows():
        texts = [text[end:start] for end, start in zip([0, *ends], [*starts, None], strict=True)]
        texts[0], texts[-1] = " ".join(texts[0].split(" ")[-MARGIN:]), " ".join(texts[-1].split(" ")[: MARGIN + 1])
        rows.append((words, texts))
    return pl.DataFrame(rows, {"words": pl.List(pl.Int32), "texts": pl.List(pl.String)}, orient="row")


def _encode(name: str, passages: pl.DataFrame) -> Part:
    model, tokenizer, _ = lower_layers(name, 1, get_device())
    if (mask := tokenizer.mask_token) is None:
        raise InputError(f"{name} has no mask token. Take a model like BERT.")
    texts = [f" {mask}".join(text.replace(mask, "") for text in row) for row in passages["texts"].to_list()]
    pieces, words = tokenizer(texts)["input_ids"], passages["words"].to_list()
    # Passages of one length need no padding. One that is too long for the encoder is no prose.
    lengths = pl.DataFrame({"length": list(map(len, pieces))}).with_row_index().filter(pl.col("length") <= 512)
    hidden, states = [], []
    for (_,), alike in lengths.group_by("length"):
        for batch in alike.iter_slices(BATCH):
            ids = torch.tensor([pieces[row] for row in batch["index"]], device=model.device)
            with torch.inference_mode():
                states.append(model(input_ids=ids).last_hidden_state[ids == tokenizer.mask_token_id].half().cpu())
            hidden += [word for row in batch["index"] for word in words[row]]
    return {"words": np.array(hidden), "states": torch.cat(states).numpy()}
