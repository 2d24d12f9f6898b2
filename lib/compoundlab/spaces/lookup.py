"""From typed text to a compound of a space. Whatever comes after takes that compound, and reads no spelling."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import polars as pl

from compoundlab.errors import InputError, UnknownWord
from compoundlab.spaces.coverage import listed_rows
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.words.compound import Compound
from compoundlab.words.english import split_english
from compoundlab.words.german.splitting import noun_lemma, split_compound
from compoundlab.words.spelling import pieces, readable, token
from compoundlab.words.tables import MIN_OCCURRENCES

FOR_LISTS = ("listed_as", "crowding")  # columns of a lexicon that say which words a list of neighbours shows
# Listed compounds to start with, and last a coined one.
_INVITING = {
    "en": ("olive oil", "melting pot", "honeymoon", "gold mine", "red herring", "parsley cake"),
    "de": ("Löwenzahn", "Apfelbaum", "Milchstraße", "Handschuh", "Hühnerkäfig"),
}


class _NoVector(Exception):
    """For this word. Suggestions take long, so they are made only if the user is told."""


class CompoundIndex:
    """The compounds of a space, by word and by constituent."""

    def __init__(self, space: Space) -> None:
        self.space, self.language = space, space.vocabulary.language

    @cached_property
    def parts(self) -> dict[str, tuple[str, str]]:
        """Modifier and head of each listed compound whose three words have vectors."""
        modifiers, heads, compounds = (
            map(self.space.words.__getitem__, rows) for rows in listed_rows(self.space).T.tolist()
        )
        return dict(zip(compounds, zip(modifiers, heads, strict=True), strict=True))

    @cached_property
    def _by_parts(self) -> dict[tuple[str, str], str]:
        return {parts: word for word, parts in self.parts.items()}

    @cached_property
    def hidden(self) -> frozenset[str]:
        """Words that are not shown as neighbours: those that the lexicon keeps out of lists, or else the rare ones.

        A rare word's vector stays near the middle of its topic, and so does a composed one. In en-wiki such
        words would take over half of the places in the composed lists. A small space can't spare them.
        """
        lexicon = self.space.lexicon
        if lexicon is None or "occurrences" not in lexicon.columns:
            return frozenset()
        hides = pl.col("listed_as").is_null() if "listed_as" in lexicon else pl.col("occurrences") < MIN_OCCURRENCES
        hidden = lexicon.filter(hides)["word"].to_list()
        return frozenset(hidden if len(self.space) - len(hidden) >= 1000 else ())

    @cached_property
    def _listed_as(self) -> dict[str, str]:
        if (lexicon := self.space.lexicon) is None or "listed_as" not in lexicon:
            return {}
        return dict(lexicon.filter(pl.col("listed_as") != "").select("word", "listed_as").rows())

    @cached_property
    def crowding(self) -> dict[str, float]:
        """How near a word's own neighbours are, where the lexicon says. A crowded word is near almost anything."""
        if (lexicon := self.space.lexicon) is None or "crowding" not in lexicon:
            return {}
        known = lexicon.drop_nulls("crowding")
        return dict(zip(known["word"].to_list(), known["crowding"].to_list(), strict=True))

    def lemma(self, word: str) -> str:
        """The same for the spellings and inflections of a word, of which a list shows one."""
        word = self._listed_as.get(word, word)
        forms = self.language.singulars(word) if len(word) > 3 else []
        return "".join(pieces(next((form for form in forms if form in self.space.vocabulary.rows), word)))

    def constituents(self, word: str) -> tuple[str, str] | None:
        """Modifier and head of a word of the space, if it is a compound that can be explored."""
        if word in self.parts:
            return self.parts[word]
        found = [self.space.vocabulary.find(piece) for piece in pieces(word)]
        if len(found) != 2 or found[0] is None or found[1] is None:
            return None
        return self.language.in_order(self.space.words[found[0]], self.space.words[found[1]])

    def word(self, text: str) -> str | None:
        """The space's word for a text. A German noun may be inflected."""
        space, is_german = self.space, self.space.language == "de"
        row = space.vocabulary.find(text)
        if row is None and is_german and (typed := "-".join(pieces(text))):
            row = space.vocabulary.find(noun_lemma(typed[0].upper() + typed[1:]), singular=False)
        return None if row is None else space.words[row]

    def row(self, word: str) -> int:
        return self.space.row((isinstance(word, str) and self.word(word)) or word)

    def read(self, text: str) -> Compound:
        if not isinstance(text, str) or not pieces(text) or len(text) > MAX_TYPED:
            raise InputError("Type a compound, such as “olive oil”.")
        try:
            return self._read(text)
        except _NoVector as error:
            word = error.args[0]
            raise UnknownWord(word, self.space.name, self._near(text) or self.space.vocabulary.suggest(word)) from None

    def read_or_none(self, text: str) -> Compound | None:
        with suppress(_NoVector):
            return self._read(text) if pieces(text) and len(text) <= MAX_TYPED else None
        return None

    def resolve(self, text: str) -> Compound:
        """A modifier and a head that both have a vector."""
        found = self.read(text)
        if not found.is_composable or any(found.inner):
            raise InputError(f"“{found.label}” is not made of two words of the space {self.space.name}.")
        return found

    def _read(self, text: str) -> Compound:
        typed, word = pieces(text), self.word(text)
        if word in self.parts:
            return Compound(*self.parts[word], word)
        is_closed = len(typed) == 1 or (self.space.language == "de" and len(text.split()) == 1)
        written, cut = self._split(word or "-".join(typed)) if is_closed else (None, typed)
        if cut is None and word is None:
            raise _NoVector(text.strip())
        if cut is None:
            return Compound("", "", word)
        head = 0 if self.language.head_first else len(cut) - 1
        try:
            found = self._bracket([self._part(part, is_head=at == head) for at, part in enumerate(cut)])
        except _NoVector as error:
            if word is None:
                raise
            return Compound("_".join([*cut[:head], *cut[head + 1 :]]), cut[head], word, missing=error.args[0])
        return replace(found, word=word or found.word, written=None if word or found.word else written or found.written)

    def _split(self, text: str) -> tuple[str, Sequence[str] | None]:
        """A single word's citation form, and its parts if it has any."""
        if len(pieces(text)) > 1 and self.space.language != "de":
            return text, pieces(text)
        if self.space.language == "de":
            return (lemma := noun_lemma(text[0].upper() + text[1:])), split_compound(lemma)
        cut = split_english(text.lower(), self.space.vocabulary.rows) if self.space.language == "en" else None
        return "".join(cut or [text]), cut

    def _part(self, text: str, is_head: bool = False) -> Compound | str:
        if (word := self.word(text)) is not None:
            # The plural of a coined compound is that compound.
            forms = self.language.singulars(word) if is_head and word in self.hidden else []
            return next((form for form in forms if form in self.space.vocabulary.rows), word)
        if not (found := self._read(text)).is_composable:
            raise _NoVector(text)
        return found.word or found

    def _bracket(self, parts: list[Compound | str]) -> Compound:
        """The commonest pair that the space has is joined first. If it has none, the leftmost is."""
        while len(parts) > 2:
            pairs = [self._joined(*pair) for pair in pairwise(parts)]
            rows = [self.space.vocabulary.rows.get(pair.word or "", len(self.space)) for pair in pairs]
            at = rows.index(min(rows))
            parts[at : at + 2] = [pairs[at].word or pairs[at]]
        return self._joined(*parts)

    def _joined(self, first: Compound | str, second: Compound | str) -> Compound:
        """The two parts are given as they are written."""
        left, right = (part if isinstance(part, str) else token(part.label) for part in (first, second))
        spaced, (modifier, head) = f"{left}_{right}", self.language.in_order(left, right)
        word = spaced if spaced in self.space.vocabulary.rows else self._by_parts.get((modifier, head))  # Arbeit Zimmer
        inner = self.language.in_order(*(None if isinstance(part, str) else part for part in (first, second)))
        return Compound(modifier, head, word, spaced if self.language.head_first else None, inner)

    def examples(self) -> list[str]:
        """A few compounds to start with: the inviting ones if the space has them, else its commonest."""
        *listed, coined = _INVITING.get(self.space.language, ("",))
        inviting = [text for text in listed if token(text) in self.parts]
        if len(inviting) < 3:
            return self._labels["label"].head(5).to_list()
        return inviting + [coined] * (self.read_or_none(coined) is not None)

    def _near(self, text: str) -> list[str]:
        return [word for word in self.space.vocabulary.suggest(text) if self.constituents(token(word))]

    @cached_property
    def _labels(self) -> pl.DataFrame:
        """Commonest first."""
        words = [word for word in self.space.words if word in self.parts]
        return pl.DataFrame(
            {
                "label": [readable(word) for word in words],
                "spaced": [f" {readable(word)} {self.parts[word][1]}".casefold() for word in words],
            },
            schema={"label": pl.String, "spaced": pl.String},
        )

    def complete(self, text: str, n: int = 8) -> list[str]:
        """What `starting_with` finds, or else similar spellings."""
        return self.starting_with(text, n) or self._near(text)

    def starting_with(self, text: str, n: int = 8) -> list[str]:
        """Compounds that start with ``text``, then those whose head does."""
        typed = " " + " ".join(pieces(text[:MAX_TYPED])).casefold()
        if typed == " ":
            return []
        spaced = pl.col("spaced")
        whole_word = spaced.str.starts_with(typed + " ")
        found = self._labels.filter(spaced.str.contains(typed, literal=True))
        found = found.sort(~spaced.str.starts_with(typed), ~whole_word, maintain_order=True)
        return found["label"].head(n).to_list()

    def shares_constituent(self, word: str, compound: Compound) -> bool:
        """Whether ``word`` is the modifier or the head, a plural of one, or a compound that contains one."""

        def forms(words: tuple[str, ...]) -> set[str]:
            return {form for w in map(str.lower, words) for form in (w, *self.language.singulars(w))}

        own = (word, *(self.parts.get(word) or pieces(word)))
        return not forms(own).isdisjoint(forms(compound.words))


def compound_index(space: Space) -> CompoundIndex:
    return space.kept(CompoundIndex)


def lookup(text: str, space: Space) -> Compound:
    """Whatever is typed: a compound of the space, one that is split or bracketed here, or a single word."""
    return compound_index(space).read(text)


def listed_words(space: Space, typed: Sequence[str]) -> tuple[str, ...]:
    """Compounds as the space spells them. Each must have an observed vector."""
    found = [compound_index(space).resolve(text) for text in ([typed] if isinstance(typed, str) else typed)]
    for compound in found:
        if compound.word is None:
            raise InputError(f"“{compound.label}” has no observed vector in {space.name}.")
    return tuple(compound.word for compound in found if compound.word)
