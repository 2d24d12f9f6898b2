"""Finding a compound in a sentence: open, hyphenated or closed, in any case, and inflected."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from compoundlab.words.spelling import plurals, singulars

_BETWEEN = r"[\s_\-\u2010-\u2013]*"
_ENDING = re.compile(r"(?<=\w\w)(ão|ões|[aeiou]l|[aeo]?s|[aeiom])$")  # what a Romance plural or feminine changes
_ACCENTED = "aáàâã", "eéèê", "iíì", "oóòôõ", "uúùü"  # spellings differ in these
_QUOTES = "\"“”„«»‘’'"


class Use(NamedTuple):
    text: str
    parts: tuple[tuple[int, int], ...]  # where each of the compound's words starts and ends

    @property
    def span(self) -> tuple[int, int]:
        return self.parts[0][0], self.parts[-1][1]

    @property
    def written(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def is_quoted(self) -> bool:
        before, after = self.text[: self.span[0]].rstrip()[-1:], self.text[self.span[1] :].lstrip(" ,.")[:1]
        return bool(before and after) and before in _QUOTES and after in _QUOTES

    @property
    def is_capitalised(self) -> bool:
        """Whether it has capitals that neither the start of a sentence nor a headline explains."""
        before, after = self.text[: self.span[0]], self.text[self.span[1] :]
        others = re.findall(r"(?<![\w'’])[^\W\d_]{4,}", f"{before} {after}")
        if len(others) > 2 and all(word[0].isupper() for word in others):
            return False
        is_first = not re.search(r"[\w,;&][\s\"“„«‘'(]*$", before)
        start, end = self.parts[-1]
        is_closed = not re.search(r"\W", self.written)
        return self.text[start:end][:1].isupper() if not is_closed else self.written[0].isupper() and not is_first

    def cut(self, words: int) -> Use:
        """With at most so many words on each side."""
        start, end = self.span
        before = re.search(rf"^\s*(?:\S+\s*){{0,{words}}}", self.text[max(start - 30 * words, 0) : start][::-1])
        after = re.search(rf"^(?:\s*\S+){{0,{words}}}", self.text[end : end + 30 * words])
        assert before and after
        first = start - len(before[0].rstrip())
        return Use(self.text[first : end + after.end()], tuple((a - first, b - first) for a, b in self.parts))

    def replaced(self, by: str) -> Use:
        start, end = self.span
        return Use(self.text[:start] + by + self.text[end:], ((start, start + len(by)),))


def uses_in(text: str, words: Sequence[str], language: str) -> list[Use]:
    """Each use of the compound that is written with these words.

    >>> [use.written for use in uses_in("Gold-mines and a goldmine", ["gold", "mine"], "en")]
    ['Gold-mines', 'goldmine']
    """
    text = unicodedata.normalize("NFC", text)
    found = use_pattern(tuple(words), language).finditer(text)
    return [Use(text, tuple(map(own.span, range(1, len(words) + 1)))) for own in found]


@lru_cache(maxsize=4096)
def use_pattern(words: tuple[str, ...], language: str) -> re.Pattern[str]:
    """It has a group for each word."""
    forms = (_forms(word.lower(), language, at == len(words)) for at, word in enumerate(words, 1))
    return re.compile(r"(?<![^\W_])" + _BETWEEN.join(f"({form})" for form in forms) + r"(?![^\W_])", re.IGNORECASE)


def _forms(word: str, language: str, is_last: bool) -> str:
    if language == "en":
        word = word.removesuffix("'s")
        stems = (word.removesuffix("e"), word + word[-1:])
        verbs = [stem + ending for stem in stems for ending in ("ing", "ed")]  # jet lagged
        forms = [*plurals(word), word, *singulars(word), *verbs] if is_last else [word]
        return f"(?:{'|'.join(map(re.escape, forms))})" + "(?:['’]s|s['’]?)?" * (not is_last)
    if language == "de":  # a plural may have an umlaut, and a modifier may lose its ending and take a link
        stem = re.escape(word if is_last else re.sub("(?<=..)en?$", "", word))
        return re.sub("[aou]", lambda vowel: f"[{vowel[0]}{'äöü'['aou'.index(vowel[0])]}]", stem) + r"\w{0,3}"
    stem = _ENDING.sub("", word)
    letters = (next((f"[{own}]" for own in _ACCENTED if letter in own), re.escape(letter)) for letter in stem)
    return "".join(letters) + (r"\w{0,3}" if stem != word else "(?:e?s|x)?")
