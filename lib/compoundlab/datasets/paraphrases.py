"""Tables of paraphrases, whether they were mined, translated or written by people."""

from collections.abc import Sequence

import polars as pl
import torch
from torch import Tensor

from compoundlab.datasets.gold import load_gold
from compoundlab.errors import InputError, check_choice
from compoundlab.source import called, with_source
from compoundlab.spaces.space import Space
from compoundlab.words.derived import derived

Paraphrases = str | pl.DataFrame
EMBEDDED = "en-wiki"
MOST = 8  # paraphrases of one compound
LONGEST = 8  # words of a paraphrase
_GOLD = ("shwartz-cooccurrence", "shwartz-backtranslation", "semeval2013")


def load_paraphrases(source: Paraphrases = EMBEDDED) -> pl.DataFrame:
    """Get paraphrases of compounds.

    Parameters
    ----------
    source : str or DataFrame
        "en-wiki", a gold set, or a table with modifier, head, and paraphrase or pattern.

    Returns
    -------
    DataFrame
        A row for each paraphrase: modifier, head, paraphrase, and whatever else is known.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> table = pl.DataFrame({"modifier": ["olive"], "head": ["oil"], "pattern": ["from"]})
    >>> cl.load_paraphrases(table)["paraphrase"][0]
    'oil from olive'
    """
    call = called(load_paraphrases, locals())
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
    return with_source(table.drop_nulls(["modifier", "head", "paraphrase"]), call.stating(source))


def weighted(table: pl.DataFrame) -> pl.DataFrame:
    """A long pattern is rarer than *of* and says more, so the weight is √count times the number of its words."""
    return table.with_columns(weight=pl.col("count").sqrt() * (pl.col("pattern").str.count_matches(" ") + 1))


def paraphrase_rows(space: Space, paraphrases: pl.DataFrame, compounds: pl.DataFrame) -> Tensor:
    """For these compounds, the space's rows of modifier, head and a paraphrase's words: shuffled, padded with -1."""

    def rows(words: Sequence[str]) -> dict[str, int | None]:
        return {word: space.vocabulary.find(word) for word in set(words)}

    def pairs(table: pl.DataFrame) -> list[tuple[int | None, int | None]]:
        known = rows([*table["modifier"], *table["head"]])
        return [(known[modifier], known[head]) for modifier, head in table.select("modifier", "head").iter_rows()]

    paraphrases = paraphrases.group_by("modifier", "head", maintain_order=True).head(MOST)
    wanted, phrases = set(pairs(compounds)), paraphrases["paraphrase"].str.split(" ")
    known = rows(phrases.explode().to_list())
    found = [
        [*pair, *(known[word] for word in words), *[-1] * (LONGEST - len(words))]
        for pair, words in zip(pairs(paraphrases), phrases.to_list(), strict=True)
        if pair in wanted and len(words) <= LONGEST
    ]
    kept = torch.tensor([row for row in found if None not in row], dtype=torch.long).view(-1, 2 + LONGEST)
    return kept[torch.randperm(len(kept), generator=torch.Generator().manual_seed(0))].to(space.device)
