"""From what a user types to the word of a space."""

import difflib
import re
import unicodedata
from functools import cached_property

from compoundlab.errors import InputError
from compoundlab.words.spelling import Language, pieces, readable, token

MAX_TYPED = 200  # characters; longer text is matched exactly or not at all


def _loose(word: str) -> str:
    return token(word).casefold()  # casefold also turns ß into ss


class Vocabulary:
    """The words of a space. Earlier words win over later ones, so the commonest should come first."""

    def __init__(self, words: list[str], language: str = "en") -> None:
        self.words, self.language = words, Language(language)

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _loose_rows(self) -> dict[str, int]:
        """Only the words that aren't their own loose spelling, which keeps this quick to build."""
        plain = re.compile("[a-z0-9_]+").fullmatch
        return {_loose(w): row for row, w in reversed(list(enumerate(self.words))) if not plain(w)}

    def find(self, text: str, *, singular: bool = True) -> int | None:
        """The row of ``text``, or None.

        The spelling as typed comes first. Then come other separators, other case, ß for ss, the singular if
        that is allowed, and the closed spelling (*honey moon* finds *honeymoon*).
        """
        if not isinstance(text, str):
            raise InputError(f"A word is a string, not a {type(text).__name__}.")
        if (row := self.rows.get(text)) is not None or len(text) > MAX_TYPED:
            return row
        for form in (unicodedata.normalize("NFC", text.strip()), token(text)):
            if form in self.rows:
                return self.rows[form]
        forms = [_loose(text)]
        forms += self.language.singulars(forms[0]) if singular else []
        forms += [form.replace("_", "") for form in forms]
        for form in filter(None, forms):
            if (row := self.rows.get(form, self._loose_rows.get(form))) is not None:
                return row
        return None

    def suggest(self, text: str, n: int = 5) -> list[str]:
        """Words that are spelled much like ``text``."""
        typed = _loose(text)
        if not typed or len(typed) > MAX_TYPED:
            return []
        # A slip rarely hits both ends of a word, and this filter makes difflib quick enough.
        parts = len(pieces(typed))
        near = {
            word.casefold(): word
            for word in self.words[:200_000]
            if abs(len(word) - len(typed)) <= 2
            and (word[:2].casefold() == typed[:2] or word[-3:] == typed[-3:])
            and word.count("_") <= parts
        }
        return [readable(near[match]) for match in difflib.get_close_matches(typed, near, n, cutoff=0.75)]
