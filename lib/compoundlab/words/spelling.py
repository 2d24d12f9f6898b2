"""The ways in which one word or compound is written."""

import re
import unicodedata
from dataclasses import dataclass

from compoundlab.errors import InputError

# Singular and plural endings of English nouns. They overgenerate, so a form counts only if it is attested.
_ENDINGS = (
    ("y", "ies"), ("s", "ses"), ("x", "xes"), ("z", "zes"), ("ch", "ches"), ("sh", "shes"), ("o", "oes"),
    ("f", "ves"), ("fe", "ves"), ("man", "men"), ("child", "children"), ("foot", "feet"), ("tooth", "teeth"),
    ("goose", "geese"), ("mouse", "mice"), ("louse", "lice"), ("sis", "ses"), ("ium", "ia"), ("us", "i"),
    ("ex", "ices"), ("ix", "ices"), ("a", "ae"),
)  # fmt: skip


def plurals(word: str) -> list[str]:
    """Possible plurals of an English noun.

    >>> plurals("family")
    ['familys', 'families']
    """
    regular = [] if word.endswith("s") else [word + "s"]
    return regular + [word.removesuffix(one) + many for one, many in _ENDINGS if word.endswith(one)]


def singulars(word: str) -> list[str]:
    """Possible singulars of an English noun.

    >>> singulars("oils"), singulars("glass")
    (['oil'], [])
    """
    regular = [word[:-1]] if word.endswith("s") and not word.endswith("ss") else []
    return regular + [word.removesuffix(many) + one for one, many in _ENDINGS if word.endswith(many)]


def pieces(text: str) -> list[str]:
    """The words in ``text``, whether spaces, hyphens or underscores divide them.

    >>> pieces(" olive-oil "), pieces("olive_oil")
    (['olive', 'oil'], ['olive', 'oil'])
    """
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return re.findall(r"[^\s_\-\u2010-\u2013]+", text)


def token(text: str) -> str:
    """``text`` as one token of a space: ``olive_oil``."""
    return "_".join(pieces(text))


def readable(word: str) -> str:
    """A token as people write it: ``olive oil``."""
    return word.replace("_", " ")


@dataclass(frozen=True)
class Language:
    """What a lookup needs to know of a language, by its code.

    >>> Language("en").singulars("women"), Language("de").singulars("Omen"), Language("fr").head_first
    (['woman'], [], True)
    """

    code: str = "en"

    def __post_init__(self) -> None:
        if not isinstance(self.code, str) or not re.fullmatch("[a-z]{2,3}", self.code):
            raise InputError(f"language is a code such as en or de, not {self.code!r}.")

    @property
    def head_first(self) -> bool:
        """Whether a compound's head stands on the left, as in *timbre-poste*."""
        return self.code in "ar ast br ca co cy es fa fr ga gd gl he id it ms mt oc pt ro sw th vi".split()

    def in_order[T](self, modifier: T, head: T) -> tuple[T, T]:
        """The two as they are written. Given the written two, it gives modifier and head."""
        return (head, modifier) if self.head_first else (modifier, head)

    def singulars(self, word: str) -> list[str]:
        return singulars(word) if self.code == "en" else []

    def plurals(self, word: str) -> list[str]:
        return plurals(word) if self.code == "en" else []
