"""The embedded tables that were derived from the corpora and from dictionaries. Their recipes are in data/."""

from functools import cache

import polars as pl

from compoundlab.storage import shipped
from compoundlab.words.spelling import Language, pieces


@cache
def derived(name: str, of: str = "en-wiki") -> pl.DataFrame:
    """A space's ``compounds``. en-wiki also has ``variants``, with a row for each, ``paraphrases``, ``paths`` and
    ``words``.
    """
    table = pl.read_parquet(shipped("data") / f"{of}-{name}.parquet")
    return table.with_columns(pl.col(pl.Int16) / 1000, pl.col(pl.Int8) / 100)  # cosines are stored as whole numbers


@cache
def from_wordnet(name: str) -> pl.DataFrame:
    """``pairs``: x, y, relation. ``senses``: word, synset, hypernym."""
    return pl.read_parquet(shipped("data") / f"wordnet-{name}.parquet")


@cache
def _rows(of: str) -> dict[str, int]:
    """By spelling and by parts. The spellings come last, and so win."""
    table = derived("compounds", of).with_row_index().drop_nulls("head").reverse()
    keys = pl.concat([table["modifier"] + "+" + table["head"], table["compound"]]).str.to_lowercase()
    return dict(zip(keys.to_list(), table["index"].to_list() * 2, strict=True))


def derived_for(compounds: pl.DataFrame, name: str = "compounds", of: str = "en-wiki") -> pl.DataFrame:
    """Each compound's row of a derived table, or nulls. The head may be in the other number."""
    known, language = _rows(of), Language(of[:2])

    def find(modifier: str, head: str, compound: str) -> int | None:
        forms = "_".join(pieces(compound)), f"{modifier.strip().removesuffix("'s")}+{head.strip()}"
        keys = (key for form in forms for key in (form, *language.singulars(form), *language.plurals(form)))
        return next((known[key] for key in keys if key in known), None)

    rows = compounds.select(pl.col("modifier", "head", "compound").str.to_lowercase()).iter_rows()
    return derived(name, of).select(pl.all().gather(pl.Series([find(*row) for row in rows], dtype=pl.UInt32)))
