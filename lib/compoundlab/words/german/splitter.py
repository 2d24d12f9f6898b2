"""Finding the cuts of a German noun compound.

A cut is scored by how likely its left side is as a modifier and its right side as a head. Both likelihoods come
from the number of compounds that the word has in that position, and for a word without any from its frequency.
The cut has to beat the chance that the letters merely spell two words, as in *Kar-ton*. Scores are log odds.
"""

import re
from functools import lru_cache
from math import inf, log
from typing import NamedTuple

from compoundlab.words.german import affixes
from compoundlab.words.german.exceptions import NOT_COMPOUNDS
from compoundlab.words.german.lexicon import Entry, Lexicon

COMPOUNDS = 170_000  # about how many the lexicon's counts come from
LETTER = -1.45  # the log-likelihood of each letter of a word that is no compound
# And of such a word, letters aside. One that the lexicon lacks is nearly always a compound.
NO_COMPOUND = {"noun": -8.0, "name": -7.0, "unlisted": -7.0, None: -15.0}
NESTED, UNKNOWN_MODIFIER, DERIVED_HEAD = -1.0, -13.0, -15.0  # parts that the lexicon lacks
UNUSED, BEST_NEW = -11.0, -14.0  # hardly ever passed by a modifier without uses, and by one that the lexicon lacks
GOOD_ENOUGH = -21.0  # with known parts that are this likely, no unknown ones are tried
AGREEMENT = 4.0  # what it is worth that a listed word has its head's gender and plural
DOUBT = 6.0  # what a cut loses where an affix explains the word as well
_TRUST = {"noun": 1.0, "name": 0.1, "unlisted": 0.1, "verb": 1.0, "adjective": 1.0}
_LINKED_S = re.compile("(?<=ung|eit|ion|tät|aft)s$")


class Modifier(NamedTuple):
    score: float
    lemma: str
    pos: str


class Cut(NamedTuple):
    score: float  # against the word being no compound
    at: int  # where the head starts
    modifier: str
    pos: str  # the modifier's
    head: str


class Splitter:
    """Words are given in lower case."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._head = lru_cache(2**17)(self._as_head)
        self.readings = lru_cache(2**17)(self._readings)

    def best(self, word: str) -> Cut | None:
        cut = max(self.cuts(word), default=None)
        return cut if cut and cut.score > 0 else None

    def cuts(self, word: str, every_reading: bool = False) -> list[Cut]:
        nouns = self.lexicon.nouns
        whole = self.lexicon[nouns[word]] if word in nouns else None
        if (whole.lemma if whole else word.capitalize()) in NOT_COMPOUNDS:
            return []
        chance = NO_COMPOUND[whole.pos if whole else None] + LETTER * len(word)
        is_no_egg = word.endswith(("erei", "elei")) and not (whole and "n" in whole.genders)  # Tischler-ei
        heads = [
            (found[0] + (_agreement(whole, found[1]) if whole else 0) - chance, at, found[1].lemma)
            for at in range(2, len(word) - 1 - is_no_egg)
            if word[at:] in nouns and (found := self._head(word[at:]))
        ]
        # Modifiers with uses on record come first. Most others then have no chance, and need no lookup.
        used, cuts, best = self.lexicon.as_modifier, [], -inf
        for score, at, head in sorted(heads, key=lambda found: word[: found[1]] not in used):
            if every_reading or word[:at] in used or score + UNUSED > best:
                for reading in self.readings(word[:at])[: None if every_reading else 1]:
                    cuts.append(Cut(score + reading.score, at, reading.lemma, reading.pos, head))
                    best = max(best, score + reading.score)
        if best + chance < GOOD_ENOUGH:
            may_be_unknown = whole is None or whole.pos == "noun"
            for score, at, head in sorted(heads, reverse=True):
                is_worth_trying = score + BEST_NEW > best and not self.readings(word[:at])
                if is_worth_trying and (new := self._new_modifier(word[:at], may_be_unknown)):
                    cuts.append(Cut(score + new.score, at, new.lemma, new.pos, head))
                    best = max(best, score + new.score)
            for at in range(3, len(word) - 4) if affixes.FROM_VERB.fullmatch(word) else ():
                if word[at:] not in nouns and (derived := self._from_verb(word[at:])):
                    for score, lemma, pos in self.readings(word[:at])[:1]:
                        cuts.append(Cut(score + DERIVED_HEAD - chance, at, lemma, pos, derived))
        if cuts and (top := max(cuts)).score < 2 * DOUBT and self._is_derived(word):
            is_productive = top.pos == "noun" and used.get(word[: top.at], 0) > 100  # Rad-fahrer
            return [cut._replace(score=cut.score - DOUBT * (1 if is_productive else 2)) for cut in cuts]
        return cuts

    def _as_head(self, form: str) -> tuple[float, Entry] | None:
        entry = self.lexicon[self.lexicon.nouns[form]]
        if form in affixes.SUFFIXES or entry.pos == "name" or (entry.pos == "unlisted" and len(form) < 5):
            return None
        doubts = 2.0 * (form != entry.lemma.lower()) + DOUBT * (form in affixes.OFTEN_SUFFIXES)
        return _likelihood(form, entry.as_head, _prior(entry)) - doubts, entry

    def _readings(self, form: str) -> list[Modifier]:
        """The words that a modifier may be, the likeliest first."""
        if form in affixes.PREFIXES or (len(form) <= 2 and form not in ("ei", "öl")):
            return []
        lexicon = self.lexicon
        weights: dict[Entry, float] = {}
        for word, pos, weight in affixes.origins(form):
            if (row := lexicon.forms[pos].get(word)) is not None:
                entry = lexicon[row]
                if entry.lemma.casefold() != word.casefold():  # an inflected form
                    weight = affixes.PLURAL * (word == form and form in entry.plurals.split())
                weights[entry] = max(weight * _prior(entry), weights.get(entry, 0))
        found = sorted(((weight, entry) for entry, weight in weights.items() if weight), reverse=True)
        if not found:
            return []
        score = _likelihood(form, lexicon.as_modifier.get(form, 0), sum(weights.values()))
        return [Modifier(score + log(weight / found[0][0]), entry.lemma, entry.pos) for weight, entry in found]

    def _new_modifier(self, form: str, may_be_unknown: bool) -> Modifier | None:
        """A modifier that the lexicon lacks: a chain of known ones, or failing that, any letters."""
        chains = {0: 0.0}  # the best score of a chain that ends at each position
        options, used, nouns = [], self.lexicon.as_modifier, self.lexicon.nouns
        for end in range(3, len(form) + 1):
            for start, before in list(chains.items()):
                part = form[start:end]
                # Inside the chain, only words that are known as modifiers, or nouns with -s or -n, are tried.
                if (
                    len(part) >= 3
                    and (end == len(form) or part in used or part[:-1] in nouns)
                    and (last := self.readings(part))
                ):
                    score = before + last[0].score + NESTED
                    chains[end] = max(score, chains.get(end, score))
                    if end == len(form) and last[0].pos not in ("verb", "adjective"):
                        options.append(Modifier(score, (form[:start] + last[0].lemma).capitalize(), "noun"))
        if may_be_unknown and len(form) >= 4 and form not in affixes.PREFIXES:
            score = UNKNOWN_MODIFIER + LETTER * len(form)
            options.append(Modifier(score, _LINKED_S.sub("", form).capitalize(), "unlisted"))
        return max(options, default=None)

    def _from_verb(self, form: str) -> str | None:
        """The lemma of a noun that is made from a known verb: Gucker, Verkippung."""
        found = affixes.FROM_VERB.fullmatch(form)
        return (found[1] + found[2]).capitalize() if found and found[1] + "en" in self.lexicon.forms["verb"] else None

    def _is_derived(self, word: str) -> bool:
        """Gestalt-er, Be-griff, Rostock-er."""
        nouns, found = self.lexicon.nouns, affixes.PREFIXED.fullmatch(word)
        is_inhabitant = word.endswith("er") and word[:-2] in nouns and self.lexicon[nouns[word[:-2]]].pos == "name"
        return bool(is_inhabitant or self._from_verb(word) or (found and found[1] in nouns))


def _prior(entry: Entry) -> float:
    """How many compounds a word is expected to have, going by its frequency."""
    return 0.08 * _TRUST[entry.pos] * entry.frequency**0.6


def _likelihood(form: str, uses: float, prior: float) -> float:
    """A rare word with many uses is an ending that happens to spell it (Fund-ament), so uses count up to a point."""
    return log((min(uses, 60 * prior) + prior) / COMPOUNDS) - (len(form) <= 3)


def _agreement(whole: Entry, head: Entry) -> float:
    """A compound has its head's gender and plural, and *Kartons* is no form of *Ton*."""
    if not (whole.genders and head.genders):
        return 0
    if set(whole.genders).isdisjoint(head.genders):
        return -2 * AGREEMENT
    if not (whole.plurals and head.plurals):
        return AGREEMENT / 2
    agreeing = [plural.endswith(tuple(head.plurals.split())) for plural in whole.plurals.split()]
    return AGREEMENT if all(agreeing) else 0 if any(agreeing) else -AGREEMENT
