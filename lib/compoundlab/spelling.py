"""The ways in which one word or compound is written."""

import re
import unicodedata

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


def check_language(code: str) -> None:
    if not isinstance(code, str) or not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"language is a code such as en or de, not {code!r}.")
