"""The embedded tables that were derived from en-wiki's corpus and from WordNet. Their recipes are in data/."""

from functools import cache

import polars as pl

from compoundlab.spelling import pieces, singulars
from compoundlab.storage import shipped


@cache
def derived(name: str) -> pl.DataFrame:
    """``paraphrases``, ``paths``, ``words``, ``compounds``, or ``variants`` with a row for each of ``compounds``."""
    table = pl.read_parquet(shipped("data") / f"en-wiki-{name}.parquet")
    return table.with_columns(pl.col(pl.Int16) / 1000)  # cosines are stored as thousandths


@cache
def from_wordnet(name: str) -> pl.DataFrame:
    """``pairs``: x, y, relation. ``senses``: word, synset, hypernym."""
    return pl.read_parquet(shipped("data") / f"wordnet-{name}.parquet")


@cache
def _rows() -> dict[tuple[str, str, bool], int]:
    table = derived("compounds")
    keys = zip(table["modifier"], table["head"], table["compound"].str.contains("_"), strict=True)
    return dict(zip(keys, range(len(table)), strict=True))


def derived_for(compounds: pl.DataFrame, name: str = "compounds") -> pl.DataFrame:
    """Each compound's row of a derived table, or nulls. The head may be in the plural."""

    def find(modifier: str, head: str, compound: str) -> int | None:
        modifier, head, is_open = modifier.strip().removesuffix("'s"), head.strip(), len(pieces(compound)) > 1
        keys = ((modifier, form, style) for style in (is_open, not is_open) for form in (head, *singulars(head)))
        return next((_rows()[key] for key in keys if key in _rows()), None)

    rows = compounds.select(pl.col("modifier", "head", "compound").str.to_lowercase()).iter_rows()
    return derived(name).select(pl.all().gather(pl.Series([find(*row) for row in rows], dtype=pl.UInt32)))
