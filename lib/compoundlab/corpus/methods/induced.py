"""Vectors estimated from a word's contexts over an existing space, after Khodak et al. 2018."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import Contexts
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method
from compoundlab.datasets.catalogue import embedded_for, load_space
from compoundlab.errors import InputError
from compoundlab.spaces.space import Space
from compoundlab.spaces.sparse import sparse_tensor
from compoundlab.spaces.weighting import word_weights
from compoundlab.words.spelling import pieces

ZIPF_WORDS = 100_000  # in a corpus much smaller than this, p follows from the order of the base's words
RIDGE = 300.0  # with far fewer words to learn from, the map to the base stays the identity
BASE_WORTH = 5  # occurrences


@dataclass(frozen=True)
class Induced(Method):
    """For `build_space`, from little text: a word's vector is the mean of its contexts' vectors in another space.

    The mean is weighted, centred and mapped linearly. Such means resemble each other more than they resemble trained
    vectors. So all words are induced, and keep their vector from the base only as far as the corpus says little of
    them.

    Parameters
    ----------
    base : str, Path or Space, optional
        That other space. Default: the everyday one of the corpus's language.
    window : int
        Context words on each side.

    Examples
    --------
    >>> import compoundlab as cl
    >>> corpus = cl.Corpus.of(["Fry the onions in a moon pan."], compounds=["moon pan"])
    >>> "moon pan" in cl.build_space(corpus, cl.Induced("en-wiki"))
    True
    """

    name = "induced"
    base: str | Path | Space | None = None  # by default the embedded space of the corpus's language
    window: int = 10

    def __post_init__(self) -> None:
        Contexts(self.window)
        object.__setattr__(self, "base", None if self.base is None else load_space(self.base))

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        base = self.base or embedded_for(corpus.language)
        if not isinstance(base, Space):
            raise InputError(f"No space is embedded for {corpus.language}. Give a base: Induced(space).")
        if base.language != corpus.language:
            raise InputError(
                f"The base {base.name} is in {base.language}, and the corpus in {corpus.language}. "
                "If that is wrong, pass the language to load_space."
            )
        known, in_base = in_terms_of(base, corpus)
        means = context_means(corpus, known, in_base, self.window)[rows]
        words, frequencies = corpus.words["word"], corpus.words["frequency"].to_numpy()
        words, own, uses = words[rows], in_base[rows], known.new_tensor(frequencies[rows]) * means.any(1)

        is_compound = torch.tensor(words.is_in(corpus.attested["compound"].implode()).to_numpy(), device=base.device)
        has_prior = (own >= 0) & ~is_compound
        x, y = (side[has_prior & (uses >= 20)] for side in (means, known[own]))
        ridge = RIDGE * torch.eye(base.dimensions, device=base.device)
        induced = normalize(means @ torch.linalg.solve(x.T @ x + ridge, x.T @ y + ridge))
        vectors = uses[:, None] * induced + BASE_WORTH * has_prior[:, None] * known[own]

        # The base's open compounds are left out: this corpus has not observed them.
        taken = set(own.tolist())
        others = [row for row, word in enumerate(base.words) if row not in taken and len(pieces(word)) == 1]
        space = self.space([*words, *(base.words[row] for row in others)], torch.cat([vectors, known[others]]))
        about = {"base": base.name, "credits": base.provenance.get("credits", "")}
        return space.changed(lexicon=_lexicon(space, corpus, base), provenance=about)


def context_means(corpus: Corpus, known: Tensor, in_base: Tensor, window: int) -> Tensor:
    """The centred mean context of each of the corpus's words, at length 1; zero for a word that has none."""
    zipf = 1 / torch.arange(1, len(known) + 1, device=known.device)
    counts = ZIPF_WORDS * zipf / zipf.sum()
    counts.index_add_(0, in_base.clamp_min(0), known.new_tensor(corpus.words["frequency"].to_numpy()) * (in_base >= 0))
    weights, usual = word_weights(counts, known)
    contexts = (known[in_base] - usual) * (weights[in_base] * (in_base >= 0))[:, None]
    return normalize(sparse_tensor(corpus.counted(Contexts(window)).matrix, known.device) @ contexts)


def in_terms_of(base: Space, corpus: Corpus) -> tuple[Tensor, Tensor]:
    """The base's vectors, centred, and the row there of each of the corpus's words, or -1."""
    found = (base.vocabulary.find(word, singular=False) for word in corpus.words["word"])
    rows = torch.tensor([-1 if row is None else row for row in found], device=base.device)
    return normalize(base.vectors - base.vectors.mean(0)), rows


def _lexicon(space: Space, corpus: Corpus, base: Space) -> pl.DataFrame:
    """``occurrences`` is the evidence behind a vector, which for all but the compounds includes the base's."""
    table = pl.DataFrame({"word": space.words}).join(corpus.words, "word", "left", maintain_order="left")
    about = base.word_table()
    about = about.select("word", pl.col("^gloss$"), known=pl.col("occurrences") if "occurrences" in about else np.nan)
    frequency, is_compound = (
        pl.col("frequency").fill_null(0),
        pl.col("word").is_in(corpus.attested["compound"].implode()),
    )
    occurrences = pl.when(is_compound).then(frequency).otherwise(frequency + pl.col("known").cast(int, strict=False))
    table = table.join(about, "word", "left", maintain_order="left")
    return table.with_columns(frequency, occurrences=occurrences).drop("known")
