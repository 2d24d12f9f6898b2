"""A compound to work with, from whatever text a student brings."""

import polars as pl

from compoundlab.corpus.corpus import Corpus
from compoundlab.errors import InputError


def example_of(corpus: Corpus) -> str:
    """The commonest compound whose two words are common too; or else the commonest whose words have vectors."""
    parts = pl.min_horizontal("modifier_frequency", "head_frequency")
    if (
        found := corpus.compounds.sort(parts >= 20, parts >= corpus.min_count, descending=True, maintain_order=True)
    ).is_empty():
        raise InputError(
            f"No compound occurs {corpus.min_count} times in {corpus.name}, which has {corpus.size:,} words. Give more "
            'text, pass min_count=2, or list some that it has: compounds=["drawing room"].'
        )
    return found["compound"][0]
