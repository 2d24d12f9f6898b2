"""How text in any language becomes words. English and German, in files of their own, add their spelling."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from compoundlab.corpus.tagged import word_class
from compoundlab.corpus.typesetting import plain_letters

Shards = Callable[[str], Iterator[Any]]  # goes through the corpus, showing the name of the task
CLASSES = pl.Enum(["other", "noun", "name", "verb", "adjective", "adverb"])
LETTERS = r"\p{L}[\p{L}\p{M}\x{200c}\x{200d}]*"
NUMBER = r"\p{N}[\p{L}\p{N}]*(?:[.,]\p{N}+)*"
NAME_MARK = "/name"


class Rules:
    """Words are what stands between spaces and punctuation, in lower case. A tagged corpus gives lemmas."""

    word_pattern = rf"\p{{L}}{{1,2}}['’]\b|{LETTERS}"  # huile d'olive
    inflects_modifiers = True
    capitalises_only_names = False

    def __init__(self, code: str) -> None:
        self.code = code

    def split(self, chunks: pl.Series) -> pl.Series:
        """The tokens of each chunk, with a space before the first. Punctuation is kept: *olive, oil* is no pair."""
        text, at = " " + chunks, chunks.str.contains("[^!-~]").arg_true()  # plain ASCII needs no cleaning
        clean = plain_letters(text[at]).str.replace_all(r"\s+", " ")
        return text.scatter(at, clean).str.extract_all(rf" ?(?:{self.word_pattern}|{NUMBER}|\S)")

    def describe(self, types: pl.DataFrame, shards: Shards) -> pl.DataFrame:
        """The types with what the rest needs to know of them.

        That is ``key``, under which compounds are looked for; ``word``, null for punctuation; its class ``pos``,
        where known; the ``singular`` of a noun; and in how many occurrences it is ``named``.
        """
        bare = pl.col("form").str.strip_prefix(" ")
        lemma = pl.col("lemma").fill_null(bare)
        found = types.lazy().with_columns(
            # A dash is no hyphen.
            key=pl.when(~pl.col("form").str.contains(r"^ [-_\u2010\u2011]$")).then(as_key(bare)),
            word=pl.when(bare.str.contains(r"^\p{L}") & lemma.str.contains(r"^\p{L}"))
            .then(self.cased(lemma.str.replace_many(["’", " ", "\xa0"], ["'", "_", "_"])))
            .when(bare.str.contains(r"^\p{N}"))
            .then(pl.lit("0")),
            pos=word_class(pl.col("tag")).cast(CLASSES),
            capital=bare.str.contains(r"^\p{Lu}\p{Ll}"),
            upper=bare.str.contains(r"^\p{Lu}+$") & ~pl.col("initial"),
        )
        is_named = pl.col("capital") & ~pl.col("initial") & self.capitalises_only_names
        return found.with_columns(singular="word", named=is_named * pl.col("occurrences")).collect()

    def lexicon(self) -> frozenset[str]:
        """Common words, which tell whether a hyphen at a line's end belongs to the word."""
        return frozenset()

    def check_spelling(self, types: pl.DataFrame, name: str) -> None:
        """Refuse text in another language, whose word classes would be nonsense."""

    def cased(self, word: pl.Expr) -> pl.Expr:
        return word.str.replace_all("İ", "i").str.to_lowercase()

    def inflections(self, head: str) -> list[str]:
        """The other forms in which a compound's last word is looked for."""
        return []

    def needs_mark(self, first: pl.Expr, last: pl.Expr) -> pl.Expr:
        """Whether these words are a compound only when hyphenated or in capitals."""
        return pl.lit(False)

    def closed_compounds(self, types: pl.DataFrame, min_count: int) -> pl.DataFrame | None:
        """In a language that writes its compounds as one word, those of the corpus."""
        return None


def as_key(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_many(["’", "\u2010", "\u2011", "_"], ["'", "-", "-", "-"])
