"""From a table of compounds and sentences to each compound's place in its sentence."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from compoundlab.datasets.catalogue import EVERYDAY, load_space
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.errors import InputError
from compoundlab.exploration.languages import space_for
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.words.german.splitting import split_compound
from compoundlab.words.spelling import Language, pieces, readable
from compoundlab.words.uses import Use, uses_in

MAX_SENTENCES = 100_000
OTHER = "und"  # the code for a language that isn't known
Sentences = pl.DataFrame | str | Path


class Found(NamedTuple):
    compound: str
    words: tuple[str, ...]
    language: str
    use: Use

    @property
    def is_name(self) -> bool:
        """In German all nouns have capitals, which therefore tell nothing."""
        return self.language != "de" and self.use.is_capitalised

    @property
    def starts_with_capital(self) -> bool:
        return self.language != "de" and self.use.written[0].isupper()


def sentence_table(source: Sentences) -> pl.DataFrame:
    """A table, a gold set or a file with the columns compound and sentence."""
    if isinstance(source, str) and source in GOLD_SETS:
        source = load_gold(source)
    elif isinstance(source, str | Path) and Path(source).expanduser().is_file():
        from compoundlab.datasets.table_files import read_as_written
        from compoundlab.storage import remember_read

        source = read_as_written(Path(remember_read(source)), needs_parts=False).drop("modifier", "head")
        source = source.rename(lambda name: name.lower() if name.lower() in ("sentence", "literal") else name)
    if not isinstance(source, pl.DataFrame) or not {"compound", "sentence"} <= set(source.columns):
        raise InputError("Give a polars table, a file or a gold set that has the columns compound and sentence.")
    if len(source) > MAX_SENTENCES:
        raise InputError(f"One call takes {MAX_SENTENCES:,} sentences, and this table has {len(source):,}.")
    return source


def find_all(table: pl.DataFrame, language: str | None) -> list[Found | None]:
    """The first use in each row's sentence. A column ``language`` stands in for the argument."""
    codes = table["language"].cast(str).str.to_lowercase() if "language" in table else [None] * len(table)
    rows = table.select(pl.col("compound", "sentence").cast(str).fill_null("")).rows()
    return [find(compound, sentence, language or code) for (compound, sentence), code in zip(rows, codes, strict=True)]


def find(compound: str, sentence: str, language: str | None) -> Found | None:
    if not pieces(compound) or len(compound) > MAX_TYPED:
        return None
    language = Language(language).code if language else language_of(compound, sentence)
    for words in (words_of(compound, language), tuple(pieces(compound))):
        if uses := uses_in(sentence, words, language):
            return Found(readable(compound).strip(), words, language, uses[0])
    return None


def language_of(compound: str, text: str) -> str:
    """That of the compound's default space, if this has most words of the text."""
    words = re.findall(r"[^\W\d_]+", text[:2000].lower())[:60]
    first = home_of(compound)
    for language in dict.fromkeys((first, "en")):
        known = load_space(EVERYDAY[language]).vocabulary
        is_common = [(row := known.find(word)) is not None and row < 30_000 for word in words]
        if sum(is_common) >= 0.6 * len(words) - 1:
            return language
    return OTHER


@lru_cache(maxsize=4096)
def home_of(compound: str) -> str:
    """The language of the default space that knows it best."""
    return space_for(compound).language


@lru_cache(maxsize=4096)
def words_of(compound: str, language: str) -> tuple[str, ...]:
    """A closed compound is split, so that it is also found when it is written apart."""
    if len(words := pieces(compound)) > 1 or language not in EVERYDAY:
        return tuple(words)
    if language == "de":
        return split_compound(words[0]) or tuple(words)
    found = compound_index(load_space(EVERYDAY[language])).read_or_none(compound)
    return found.words if found and found.words else tuple(words)
