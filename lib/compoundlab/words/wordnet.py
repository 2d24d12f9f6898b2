"""Glosses, compounds and hypernyms from the WordNet database files (Fellbaum 1998)."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from compoundlab.errors import InputError


@dataclass(frozen=True)
class Synset:
    lemmas: tuple[str, ...]
    hypernyms: tuple[str, ...]  # offsets
    definition: str
    parts: tuple[str, ...] = ()  # offsets
    usages: tuple[str, ...] = ()  # offsets of nouns such as "trade name" and "ethnic slur"


class WordNet:
    """A folder with ``data.noun``, ``index.noun`` and their like: ``dict`` in Princeton's download."""

    PARTS_OF_SPEECH = ("noun", "adj", "verb", "adv")

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if not (self.folder / "data.noun").is_file():
            raise InputError(f"{folder} is not a WordNet folder: it has no data.noun.")
        self.synsets = {pos: dict(map(_synset, self._lines(f"data.{pos}"))) for pos in self.PARTS_OF_SPEECH}
        # For each lower-case lemma, the offsets of its senses, commonest first.
        self.senses = {
            pos: {row[0]: row[-int(row[2]) :] for row in map(str.split, self._lines(f"index.{pos}"))}
            for pos in self.PARTS_OF_SPEECH
        }

    def _lines(self, name: str) -> list[str]:
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return [line for line in lines if not line.startswith(" ")]  # the licence is indented

    @cached_property
    def nouns(self) -> set[str]:
        """Noun lemmas as WordNet spells them, so names keep their capitals."""
        return {lemma for synset in self.synsets["noun"].values() for lemma in synset.lemmas}

    def two_word_nouns(self) -> list[str]:
        """Open and hyphenated compounds. *Dutch courage* and *vitamin A* count, and *Henry VIII* doesn't."""
        pattern = re.compile(r"[A-Za-z]+('s)?[_-][a-z]+|[a-z]+[_-][A-Z]+")
        return sorted({lemma.lower() for lemma in self.nouns if pattern.fullmatch(lemma)})

    def noun_senses(self, word: str) -> list[Synset]:
        """The senses of a token, whether WordNet writes it open or hyphenated."""
        index = self.senses["noun"]
        offsets = index.get(word) or index.get(word.replace("_", "-"), [])
        return [self.synsets["noun"][offset] for offset in offsets]

    def ancestors(self, word: str, depth: int = 20) -> set[str]:
        """The lemmas of a noun's synsets and of their hypernyms, up to ``depth`` steps above."""
        found: set[str] = set()
        level = self.noun_senses(word)
        for _ in range(depth + 1):
            found.update(lemma.lower() for synset in level for lemma in synset.lemmas)
            level = [self.synsets["noun"][offset] for synset in level for offset in synset.hypernyms]
        return found

    def gloss(self, word: str, senses: int = 1) -> str | None:
        """The definitions of a word's commonest senses, in the part of speech where it has most senses."""
        found = self.noun_senses(word)
        for pos in self.PARTS_OF_SPEECH[1:] if "_" not in word else ():
            offsets = self.senses[pos].get(word, [])
            if len(offsets) > 3 * len(found):  # a noun reading wins unless it is marginal
                found = [self.synsets[pos][offset] for offset in offsets]
        found.sort(key=lambda synset: word.capitalize() in synset.lemmas)  # names last
        definitions = [synset.definition for synset in found[:senses]]
        if len(definitions) > 1:
            definitions = [f"({n}) {text}" for n, text in enumerate(definitions, 1)]
        return " ".join(definitions) or None


def _synset(line: str) -> tuple[str, Synset]:
    record, gloss = line.split(" | ", 1)
    fields = record.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    hypernyms, *others = (tuple(fields[at + 1] for at in pointers if fields[at] == mark) for mark in ("@", "%p", ";u"))
    definition = re.split(r'[;:]\s*"', gloss)[0].strip(" ;")  # example sentences follow in quotes
    return fields[0], Synset(tuple(fields[4:end:2]), hypernyms, definition, *others)
