"""Affixes, and how a word changes when it becomes a modifier: *Hund-e-hütte*, *Erd-öl*, *Hühn-er-käfig*."""

import re
from functools import lru_cache

# These spell words, but inside a longer word they aren't any.
PREFIXES = frozenset(
    "ab an ange anti auf aus außer be bei da dar de der des die dis durch ein emp ent er ex fort für ge gegen her hin "
    "hinter hyper hypo im in inter kata kom kon kor los meta miss mit mono nach ob para per poly prä pro re "
    "rück sch sub sur "
    "trans um un unter ur ver vor weg wider wied wieder zer zu zurück zusammen über".split()
)
SUFFIXES = frozenset(
    "ade age ant anten anz ar are ase at ate aten chen eien el elle en end ent enten enz er erin erinnen ern es ette "
    "heit ich ie ier iere ik in ine ing innen ion ionen isch ismus ist isten it keit lein ler lich lichen "
    "licher ling lose ment ner nis on or oren ose sal schaft schaften sel sten ster ten ter tion tum ung ur ure".split()
)
OFTEN_SUFFIXES = frozenset("bar ende enden ender mus ration rationen tor toren".split())
PREFIXED = re.compile(f"(?:{'|'.join(sorted(PREFIXES, key=len, reverse=True))})(.{{3,}})")
FROM_VERB = re.compile("(.{3,}?)(ung|er|erin|erei|ender?)(en|n|nen|s)?")

_TAKES_S = ("ung", "heit", "keit", "schaft", "ion", "tät", "ling", "tum")  # here -s- is all but obligatory

# What a noun gains, what it drops before that, and how usual that is beside an unchanged noun. The weights are our
# own estimates. They decide between words of similar frequency, and where the lexicon has no example.
_LINKS = (
    ("", "e", 0.1), ("", "en", 0.0005),  # Erd-öl, Süd-wind
    ("en", "e", 0.5),  # Blume-n-topf is the rule for nouns in -e
    ("n", "", 0.05), ("en", "", 0.03), ("es", "", 0.03), ("e", "", 0.02), ("er", "", 0.003), ("ens", "", 0.01),
    ("ns", "", 0.03), ("s", "e", 0.003), ("s", "en", 0.03),
    *(("en", ending, 0.01) for ending in ("a", "um", "us", "o", "os")),  # Firm-en-name, Zentr-en-plan
)  # fmt: skip
PLURAL = 0.07  # a noun's own plural: Hühn-er-käfig


def origins(form: str) -> list[tuple[str, str, float]]:
    """The words that a modifier may stand for, with their part of speech and the weight of the change.

    All are in lower case, and most don't exist. A plural is given as it is, for the lexicon to resolve.

    >>> [word for word, pos, _ in origins("erd") if pos == "noun"]
    ['erd', 'erde', 'erden']
    """
    found = [(form, "noun", 0.02 if form.endswith(_TAKES_S) else 1.0), (form, "adjective", 0.15)]
    found += [
        (form[: len(form) - added] + dropped, "noun", weight)
        for added, dropped, weight in _links_ending(form[-3:])
        if len(form) > added + 1
    ]
    if form[-1] == "s" and (stem := form[:-1])[-1] not in "sßzx":
        found.append((stem, "noun", 1.0 if stem.endswith(_TAKES_S) else 0.01 if stem[-1] in "aeiouy" else 0.3))
    found.append((form + "en", "verb", 0.08))  # Wasch-maschine
    if form.endswith("en"):
        found.append((form[:-2] + "nen", "verb", 0.3))  # Rechen-maschine
    if form.endswith(("el", "er", "e")):
        found.append((form + "n", "verb", 0.02 if form[-1] == "e" else 0.08))  # Les-e-buch, Bastel-bogen
    return found


@lru_cache(2**14)
def _links_ending(tail: str) -> list[tuple[int, str, float]]:
    return [(len(added), dropped, weight) for added, dropped, weight in _LINKS if tail.endswith(added)]


def link(form: str, lemma: str) -> str:
    """The change from a lemma to its form as a modifier: + adds, - drops and ¨ is an umlaut.

    >>> link("hühner", "Huhn"), link("erd", "Erde"), link("hilfs", "Hilfe"), link("haus", "Haus")
    ('¨+er', '-e', '-e+s', '')
    """
    form, lemma = form.casefold(), lemma.casefold()
    plain, base = (word.translate(_PLAIN) for word in (form, lemma))
    same = next((at for at, (a, b) in enumerate(zip(plain, base, strict=False)) if a != b), min(len(plain), len(base)))
    dropped, added = lemma[same:], form[same:]
    return "¨" * (form[:same] != lemma[:same]) + (dropped and f"-{dropped}") + (added and f"+{added}")


_PLAIN = str.maketrans("äöü", "aou")
