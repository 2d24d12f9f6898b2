"""Undoing what a typesetter did: lines wrapped at a width, words hyphenated at their ends, and ligatures."""

import re
import unicodedata
from collections.abc import Callable, Container
from functools import cache

import polars as pl

Lexicon = Callable[[], Container[str]]
NARROWEST, WIDEST = 20, 200  # characters in a wrapped line
_LIGATURES = {letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆĲĳſ"}
_INVISIBLE = dict.fromkeys("\xad\ufeff\u200b", "")
_HYPHENS = "-\u2010\xad¬⸗"
_MAY_RUN_ON = re.compile(r"\n(?:(?<=[-\u2010\xad¬⸗]\n)|(?<![.!?\n]\n)[ \t]*[^\W\dA-Z])")
# In the text between the two steps, \r stands for a break within a paragraph that follows a hyphen.
_BROKEN = re.compile(rf"([{_HYPHENS}])(?<=[^\W\d_].)[ \t]*([\r\n])\s*(?=([^\W\d_]+))")
_CONJUNCTIONS = {"and", "or", "to", "und", "oder", "bzw", "sowie"}  # pre- and post-war


def plain_letters[Text: (pl.Expr, pl.Series)](text: Text) -> Text:
    """Composed, without ligatures and without invisible characters."""
    return text.str.replace_many(_LIGATURES | _INVISIBLE).str.normalize("NFC")


def unwrapped(texts: list[str], formats: list[str], lexicon: Lexicon) -> list[str]:
    """Each text with a paragraph a line.

    >>> unwrapped(["Contents\\nOil\\n\\nAll of the cooks buy ol-\\nive oil. It is a dear\\nthing."], ["text"], set)
    ['Contents\\nOil\\n\\nAll of the cooks buy olive oil. It is a dear thing.']
    """
    always = [format in ("paragraphs", "xml") for format in formats]
    chosen = [
        at
        for at, (text, format) in enumerate(zip(texts, formats, strict=True))
        if format not in ("lines", "leipzig") and ("\n" in text if always[at] else _MAY_RUN_ON.search(text))
    ]
    if not chosen:
        return texts
    table = pl.DataFrame({"at": chosen, "line": [texts[at] for at in chosen], "always": [always[at] for at in chosen]})
    lines = _judged(table.lazy().with_columns(pl.col("line").str.split("\n")).explode("line")).collect()
    is_joined, is_broken = pl.col("is_joined"), pl.col("is_broken")
    broken = pl.when(is_broken & (is_joined | pl.col("is_narrow"))).then(
        pl.when(is_joined).then(pl.lit("\r")).otherwise(pl.lit("\n"))
    )
    end = broken.when(is_joined).then(pl.lit(" ")).when(is_broken).then(pl.lit(" \xa0\n")).otherwise(pl.lit("\n"))
    changed = lines.filter((is_joined | is_broken & pl.col("is_narrow")).any().over("at"))
    texts = list(texts)
    for at, text, has_hyphens in (
        changed.group_by("at").agg((pl.col("line") + end).str.join(""), is_broken.any()).rows()
    ):
        texts[at] = _dehyphenated(text[:-1], lexicon) if has_hyphens else text[:-1]
    return texts


def _judged(lines: pl.LazyFrame) -> pl.LazyFrame:
    """Each line with whether it ``is_joined`` to the next, which is judged by the lines around it alone.

    A line is *full* if the next word would hardly have fitted, and *runs on* if a sentence goes on after it in lower
    case. A stretch of full lines is wrapped if it has sentences, and several of its lines or their neighbours run on.
    """
    line, length, full, runs_on = pl.col("line"), pl.col("length"), pl.col("full"), pl.col("runs_on")
    has_next, is_closed = pl.col("has_next"), pl.col("is_closed")
    reach = length + 1 + line.str.head(40).str.find(" ", literal=True).fill_null(length).shift(-1)
    is_near = runs_on.cast(pl.Int32).rolling_sum(11, min_samples=1, center=True) * 4 >= has_next.cast(
        pl.Int32
    ).rolling_sum(11, min_samples=1, center=True)
    ends = pl.when(runs_on.any().over("stretch")).then(line).str.count_matches(r"[.!?][\"'”’»«)]*( |$)")
    sentences = pl.col("ends").sum().over("stretch")
    is_prose = (sentences * 1000 >= length.sum().over("stretch")) & (
        (sentences > 2) | (is_closed | ~has_next).last().over("stretch")
    )
    return (
        lines.with_columns(line.str.strip_chars())
        .with_columns(length=line.str.len_chars(), tail=line.str.tail(3))
        .with_columns(
            has_next=((length > 0) & (length.shift(-1) > 0) & (pl.col("at") == pl.col("at").shift(-1))).fill_null(
                False
            ),
            is_closed=pl.col("tail").str.contains(r"[.!?:][\"'”’»«)]*$"),
            is_broken=pl.col("tail").str.contains(rf"[\p{{L}}\p{{M}}][{_HYPHENS}]$"),
            is_narrow=(length <= WIDEST) | ~pl.col("tail").str.ends_with("-"),
        )
        .with_columns(full=has_next & (length <= WIDEST) & (reach > NARROWEST) & (reach > 0.8 * length.shift(-1)))
        .with_columns(
            runs_on=full & ~is_closed & line.str.head(1).str.contains(r"[\p{Ll}\p{Lo}]").shift(-1),
            stretch=(~full).shift(fill_value=True).cum_sum(),
        )
        .with_columns(ends=ends, is_near=is_near, evidence=runs_on.sum().over("stretch"))
        .with_columns(
            is_joined=pl.when("always")
            .then(has_next)
            .otherwise(full & is_prose & (pl.col("is_near") | runs_on & (pl.col("evidence") > 2)))
        )
    )


def _dehyphenated(text: str, lexicon: Lexicon) -> str:
    """A hyphen stays if the text has the word with it elsewhere, or if only its halves are known words."""

    @cache
    def hyphenated() -> set[str]:
        return set(pl.Series([text]).str.extract_all(r"\p{L}+-\p{L}+").explode().drop_nulls().str.to_lowercase())

    def mend(found: re.Match[str]) -> str:
        hyphen, is_wrapped, right = found[1], found[2] == "\r", found[3]
        left = re.split(r"[\W\d_]", text[max(found.start() - 50, 0) : found.start()])[-1]
        if hyphen == "\xad":
            return ""
        if right[0].isupper() and not (left + right).isupper():
            return "-" if is_wrapped else found[0]
        left, right, known = *(unicodedata.normalize("NFKC", half).lower() for half in (left, right)), lexicon()
        if right in _CONJUNCTIONS and left + right not in known:
            return "- " if is_wrapped else found[0]
        if hyphen in "¬⸗":
            return ""
        is_pair = left + right not in known and left in known and right in known
        return "-" if is_pair or f"{left}-{right}" in hyphenated() else ""

    return _BROKEN.sub(mend, text).replace("\r", " ")
