"""What a compound's contexts say of it, as numbers."""

import polars as pl
import torch

import compoundlab as cl
from compoundlab.compositionality.evidence import cosines_with_parts
from compoundlab.corpus.methods.induced import context_means, in_terms_of


def context_cosines(corpus: cl.Corpus, listed: pl.DataFrame, space: cl.Space) -> pl.DataFrame:
    """The compound's mean context against its constituents' mean contexts, and against their vectors."""
    means, words = context_means(corpus, *in_terms_of(space, corpus), 10), corpus.words["word"].to_list()

    def side(column: str, vectors: torch.Tensor, names: list[str]) -> torch.Tensor:
        rows = listed[column].replace_strict(names, range(len(names)), default=-1).to_torch()
        return vectors[rows].masked_fill((rows < 0)[:, None] | ~vectors[rows].any(1, keepdim=True), torch.nan)

    columns = {}
    for name, parts in {"contexts": (means, words), "words": (space.centred().vectors, space.words)}.items():
        found = cosines_with_parts(side("modifier", *parts), side("head", *parts), side("compound", means, words))
        columns |= {f"{name}_{part}": found[:, at] for at, part in enumerate(("modifier", "head", "compound"))}
    return pl.DataFrame(columns).fill_nan(None)
