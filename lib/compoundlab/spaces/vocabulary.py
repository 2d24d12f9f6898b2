"""From what a user types to the word of a space."""

import difflib
import re
import unicodedata
from collections import defaultdict
from functools import cached_property

from compoundlab.errors import InputError
from compoundlab.words.spelling import Language, pieces, readable, token

MAX_TYPED = 200  # characters; longer text is matched exactly or not at all
# Word classes with which other tools' keys end, as in tea_NOUN.
TAGS = (
    "noun propn verb adjective adj adverb adv pron det adp num conj cconj sconj intj aux prt "
    "n v j nn nns nnp nnps np ne vb vbd vbg vbn vbp vbz vv jj jjr jjs rb"
).split()


def _loose(word: str) -> str:
    """Without case and with one kind of separator. ß stays, which casefold would turn into ss."""
    return "ß".join(map(str.casefold, token(word).lower().split("ß")))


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

    @cached_property
    def _with_sharp_s(self) -> dict[str, list[str]]:
        """The loose spellings that have ß, by how they are written with ss."""
        found = defaultdict(list)
        for word in sorted((word for word in self._loose_rows if "ß" in word), key=self._loose_rows.__getitem__):
            found[word.casefold()].append(word)
        return found

    def _loose_row(self, form: str) -> int | None:
        return self.rows.get(form, self._loose_rows.get(form))

    def _respelled_row(self, form: str) -> int | None:
        """With ss for ß or the reverse, unless that makes another word."""
        if "ss" not in (folded := form.casefold()):
            return None
        for other in (*self._with_sharp_s.get(folded, ()), folded):
            if (row := self._loose_row(other)) is not None:
                from compoundlab.spaces.sharp_s import is_same_word  # which needs polars

                if is_same_word(form, other):
                    return row
        return None

    def find(self, text: str, *, singular: bool = True) -> int | None:
        """The row of ``text``, or None.

        The spelling as typed comes first. Then come other separators, other case, ß for ss within one word (*Strasse*,
        but not *Busse*), the singular if that is allowed, and the closed spelling (*honey moon* finds *honeymoon*).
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
            if (row := self._loose_row(form)) is not None or (row := self._respelled_row(form)) is not None:
                return row
        return None

    def suggest(self, text: str, n: int = 5) -> list[str]:
        """Words that are spelled much like ``text``, or keys that hold it: tea_NOUN, /c/en/tea."""
        typed = token(text).casefold()
        if not typed or len(typed) > MAX_TYPED:
            return []
        is_key = re.compile(rf"(.*[/:#▁ġ])?{re.escape(typed)}([_-]({'|'.join(TAGS)})|[|/#%:@].+|\.\w\.\d+)?").fullmatch
        holding = (word for word in self.words if typed in word.casefold())
        if keys := [word for word in holding if word.casefold() != typed and is_key(word.casefold())]:
            return keys[:n]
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
