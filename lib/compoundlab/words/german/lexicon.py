"""The German words that the splitter knows. data/build_german_lexicon.py makes the two tables."""

from functools import cache
from typing import NamedTuple

import polars as pl

from compoundlab.storage import shipped

NOUN_KINDS = ("noun", "name", "unlisted")  # unlisted: capitalised in text, but not in Wiktionary


class Entry(NamedTuple):
    lemma: str
    pos: str  # one of NOUN_KINDS, verb or adjective
    frequency: float  # per 15 million words
    as_head: float  # in how many compounds it is the head
    genders: str
    plurals: str  # in lower case, between spaces


class Lexicon:
    """``words`` has the fields of `Entry`, and ``forms``, the inflected forms. Of two that differ in case,
    the earlier wins.

    ``modifiers`` has ``form`` and ``uses``: in how many compounds that spelling is the modifier.
    """

    def __init__(self, words: pl.DataFrame, modifiers: pl.DataFrame) -> None:
        self.words = words
        self._columns = [words[name].to_list() for name in Entry._fields]
        self.as_modifier: dict[str, float] = dict(zip(*modifiers.select("form", "uses"), strict=True))
        self.nouns = self._index(NOUN_KINDS)
        # The row of each word form, in lower case.
        self.forms = {"noun": self.nouns, "verb": self._index(("verb",)), "adjective": self._index(("adjective",))}

    def __getitem__(self, row: int) -> Entry:
        return Entry._make([column[row] for column in self._columns])

    def _index(self, kinds: tuple[str, ...]) -> dict[str, int]:
        """A lemma comes first. A spelling with ss for ß beats an inflected form only if its word is far commoner."""
        words, form = self.words.with_row_index("row").filter(pl.col("pos").is_in(kinds)), pl.col("form")
        lemmas = words.select("row", "frequency", form=pl.col("lemma").str.to_lowercase())
        inflected = words.select("row", "frequency", form=pl.col("forms").str.split(" ")).explode("form")
        swiss = pl.concat([lemmas, inflected]).filter(form.str.contains("ß"))
        swiss = swiss.with_columns(form.str.replace_all("ß", "ss"), pl.col("frequency") / 20)
        others = pl.concat([inflected.filter(form != ""), swiss]).sort("frequency", maintain_order=True)
        ordered = pl.concat([others, lemmas.reverse()])  # the last one wins
        return dict(zip(ordered["form"].to_list(), ordered["row"].to_list(), strict=True))


@cache
def embedded_lexicon() -> Lexicon:
    return Lexicon(*(pl.read_parquet(shipped("data") / f"german-{name}.parquet") for name in ("words", "modifiers")))
