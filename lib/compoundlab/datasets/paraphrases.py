"""Tables of paraphrases, whether they were mined, translated or written by people."""

import polars as pl

from compoundlab.datasets.derived import derived
from compoundlab.datasets.gold import load_gold
from compoundlab.errors import InputError, check_choice

Paraphrases = str | pl.DataFrame
EMBEDDED = "en-wiki"
_GOLD = ("shwartz-cooccurrence", "shwartz-backtranslation", "semeval2013")


def load_paraphrases(source: Paraphrases = EMBEDDED) -> pl.DataFrame:
    """One row a paraphrase: modifier, head, paraphrase, and whatever else is known.

    ``source`` is ``"en-wiki"``, a gold set, or a table with ``paraphrase`` or with the ``pattern`` that stands between
    head and modifier.
    """
    if not isinstance(source, pl.DataFrame):
        check_choice("set of paraphrases", source, [EMBEDDED, *_GOLD])
        source = derived("paraphrases") if source == EMBEDDED else load_gold(source)
    table = source.explode("paraphrases").rename({"paraphrases": "paraphrase"}) if "paraphrases" in source else source
    if not {"modifier", "head"} <= set(table.columns) or not {"pattern", "paraphrase"} & set(table.columns):
        raise InputError(f"A table of paraphrases has modifier, head, and paraphrase or pattern, not {table.columns}.")
    if "paraphrase" not in table:
        table = table.with_columns(paraphrase=pl.concat_str("head", "pattern", "modifier", separator=" "))
    if "pattern" in table and "weight" not in table:
        table = weighted(table if "count" in table else table.with_columns(count=1))
    return table.drop_nulls(["modifier", "head", "paraphrase"])


def weighted(table: pl.DataFrame) -> pl.DataFrame:
    """A long pattern is rarer than *of* and says more, so the weight is √count times the number of its words."""
    return table.with_columns(weight=pl.col("count").sqrt() * (pl.col("pattern").str.count_matches(" ") + 1))
