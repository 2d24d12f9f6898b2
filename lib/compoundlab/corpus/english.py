"""English spelling: possessives, plurals, names, and the usual class of each word."""

from functools import cache

import polars as pl

from compoundlab.corpus.languages import CLASSES, LETTERS, NAME_MARK, Rules, Shards
from compoundlab.errors import InputError
from compoundlab.storage import shipped
from compoundlab.words.spelling import plurals

# With one of these, two words are a compound only when hyphenated or in capitals: a has-been, vitamin A.
_FUNCTION_WORDS = frozenset(
    "a about after all an and are around as at away be been between by do down for from has have he her how i "
    "in is it me my no not of off on or out over she so the through to under up we what who with you".split()
)
_ALSO_MODIFIERS = frozenset({"away", "down", "up"})  # before a noun they are adjectives: down payment
# A word is kept apart from the name that is spelled like it only if it has enough uses of its own.
ORDINARY_USES = 20
NAME_SHARE = 0.98
_ENDINGS = {
    "adverb": "..ly",
    "verb": "..[^e]ed|..eth",
    "adjective": "..(ous|ful|less|[ai]ble|ish|ive|ical|est|some)",
    "noun": "",
}


class English(Rules):
    word_pattern = rf"{LETTERS}(?:['’](?:[\p{{L}}&&[^sS]]\p{{L}}*|[sS]\p{{L}}+))?|['’][sS]\b"
    inflects_modifiers = False
    capitalises_only_names = True

    def describe(self, types: pl.DataFrame, shards: Shards) -> pl.DataFrame:
        """Where *Apple* stands inside a sentence it becomes ``apple/name``, so that it does not colour *apple*."""
        types = super().describe(types, shards)
        if not types["pos"].count():
            types = _with_usual_classes(types)
        word, named = pl.col("word"), pl.col("named")
        as_name, ordinary = (uses.sum().over("word") for uses in (named, pl.col("occurrences") * ~pl.col("capital")))
        has_ordinary_use = (ordinary >= ORDINARY_USES) & (as_name < NAME_SHARE * (ordinary + as_name))
        return types.with_columns(word=pl.when((named > 0) & has_ordinary_use).then(word + NAME_MARK).otherwise(word))

    def lexicon(self) -> frozenset[str]:
        return _common_words()

    def check_spelling(self, types: pl.DataFrame, name: str) -> None:
        common = types.filter(pl.col("key").is_in(["the", "and", "of", "to"]))["occurrences"].sum()
        if len(types) > 500 and common < 0.01 * float(types["occurrences"].sum()) and not types["tag"].count():
            raise InputError(f"{name} doesn't seem to be English. Give its language, or a list of compounds.")

    def inflections(self, head: str) -> list[str]:
        return plurals(head)

    def needs_mark(self, first: pl.Expr, last: pl.Expr) -> pl.Expr:
        return last.is_in(_FUNCTION_WORDS) | first.is_in(_FUNCTION_WORDS - _ALSO_MODIFIERS)


@cache
def _common_words() -> frozenset[str]:
    return frozenset(pl.read_parquet(shipped("data") / "english-classes.parquet")["word"]) | _FUNCTION_WORDS


def _with_usual_classes(types: pl.DataFrame) -> pl.DataFrame:
    """Without tags, a word has the class that it mostly has in Wikipedia. An unknown word goes by its ending."""
    usual = pl.read_parquet(shipped("data") / "english-classes.parquet")
    word, stem = pl.col("word"), pl.col("word").str.strip_suffix("s")
    is_letters = word.str.contains(r"^\p{L}{2,}$") & (word != "cannot")  # which the tagger took for two words
    guesses = (
        pl.when(is_letters & word.str.contains(f"({ending})$")).then(pl.lit(pos)) for pos, ending in _ENDINGS.items()
    )
    is_new_plural = pl.col("pos").is_null() & stem.is_in(word.implode()) & ~stem.str.ends_with("s")
    return (
        types.drop("pos", "singular")
        .join(usual, "word", "left", maintain_order="left")
        .with_columns(
            pos=pl.when((pl.col("named") > 0) | (pl.col("capital") & pl.col("pos").is_null()))
            .then(pl.lit("name"))
            .otherwise(pl.coalesce("pos", *guesses, pl.lit("other")))
            .cast(CLASSES),
            singular=pl.coalesce("singular", pl.when(is_new_plural).then(stem), word),
        )
    )
