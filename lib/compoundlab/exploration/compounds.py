"""What a user means by the text in the search box."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl

from compoundlab.datasets.coverage import cover
from compoundlab.datasets.german.splitting import noun_lemma, split_compound
from compoundlab.datasets.tables import MIN_OCCURRENCES, check_table
from compoundlab.errors import InputError, UnknownWord
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.spelling import pieces, readable, singulars, token

# Listed compounds to start with, and last a coined one.
_INVITING = {
    "en": ("olive oil", "melting pot", "honeymoon", "gold mine", "red herring", "parsley cake"),
    "de": ("Löwenzahn", "Apfelbaum", "Milchstraße", "Handschuh", "Hühnerkäfig"),
}


@dataclass(frozen=True)
class Compound:
    """Words as the space spells them."""

    modifier: str
    head: str
    word: str | None  # None if the compound has no observed vector
    closed: str | None = None  # how a German compound without one is written
    between: tuple[str, ...] = ()  # in a longer phrase, the words between its first and its last

    @property
    def words(self) -> tuple[str, ...]:
        return self.modifier, *self.between, self.head

    @property
    def label(self) -> str:
        return readable(self.word or self.closed or " ".join(self.words))


class CompoundIndex:
    """The compounds of a space, by word and by constituent."""

    def __init__(self, space: Space) -> None:
        self.space = space

    @cached_property
    def parts(self) -> dict[str, tuple[str, str]]:
        """Modifier and head of each listed compound whose three words have vectors."""
        if self.space.compounds is None:
            return {}
        # Of two analyses the one that `make_split` keeps must win, or the compound would not be held out.
        ordered = check_table(self.space.compounds).sort(pl.col("modifier", "head").str.to_lowercase())
        words = self.space.words
        return {words[c]: (words[m], words[h]) for m, h, c in cover(self.space, ordered).rows.tolist()}

    @cached_property
    def _by_parts(self) -> dict[tuple[str, str], str]:
        return {parts: word for word, parts in self.parts.items()}

    @cached_property
    def rare(self) -> frozenset[str]:
        """Words that are not shown as neighbours, unless the space is too small to spare them.

        A rare word's vector stays near the middle of its topic, and so does a composed one. In en-wiki such
        words would take over half of the places in the composed lists.
        """
        lexicon = self.space.lexicon
        if lexicon is None or "occurrences" not in lexicon.columns:
            return frozenset()
        rare = lexicon.filter(pl.col("occurrences") < MIN_OCCURRENCES)["word"].to_list()
        return frozenset(rare if len(self.space) - len(rare) >= 1000 else ())

    def constituents(self, word: str) -> tuple[str, str] | None:
        """Modifier and head of a word of the space, if it is a compound that can be explored."""
        if word in self.parts:
            return self.parts[word]
        found = [self.space.vocabulary.find(piece) for piece in pieces(word)]
        if len(found) != 2 or found[0] is None or found[1] is None:
            return None
        return self.space.words[found[0]], self.space.words[found[1]]

    def resolve(self, text: str, phrases: bool = False) -> Compound:
        """A compound of the space, or any two of its words; with ``phrases``, two or more."""
        space, typed = self.space, pieces(text) if isinstance(text, str) else []
        if not typed or len(text) > MAX_TYPED:
            raise InputError("Type a compound of two words, such as “olive oil”.")
        row = space.vocabulary.find(text)
        word = None if row is None else space.words[row]
        if word is not None and (parts := self.constituents(word)):
            return Compound(*parts, word)
        if word is not None and (missing := self._missing_part(word)):
            raise InputError(
                f"“{readable(word)}” can't be composed: “{missing}” is not in the space {space.name}. "
                "It may hardly occur outside compounds."
            )
        if space.language == "de" and (len(typed) == 1 or "-" in text):
            return self._german(word or "-".join(typed))
        if len(typed) == 2:
            try:
                modifier, head = (space.words[self.row(piece)] for piece in typed)
                return Compound(modifier, head, word or self._by_parts.get((modifier, head)))  # Arbeit Zimmer
            except UnknownWord as error:
                if word is not None:
                    raise InputError(f"“{readable(word)}” can't be composed: {error}") from error
                raise UnknownWord(error.word, space.name, self._near(text) or error.suggestions) from error
        if len(typed) > 2 and phrases:
            first, *between, last = (space.words[self.row(piece)] for piece in typed)
            return Compound(first, last, None, between=tuple(between))
        if len(typed) > 2:
            raise InputError(
                f"A compound has a modifier and a head, and “{' '.join(typed)}” has {len(typed)} words."
                + " The composer paraphrase takes longer phrases." * (space.language == "en")
            )
        if word is None:
            raise UnknownWord(typed[0], space.name, self._near(text))
        examples = self.complete(word, 3)
        raise InputError(
            f"“{word}” is not listed as a compound. If it is one, type a space between its parts."
            + (f" Or try {', '.join(examples)}." if examples else "")
        )

    def _missing_part(self, word: str) -> str | None:
        listed = [] if self.space.compounds is None else check_table(self.space.compounds).filter(compound=word).rows()
        return next((part for row in listed for part in row[:2] if part not in self.space), None)

    def row(self, word: str) -> int:
        """Like the space's own, but a German noun may be inflected."""
        if self.space.language == "de" and isinstance(word, str) and word not in self.space:
            lemma = noun_lemma(word.strip())
            word = lemma if lemma in self.space else word
        return self.space.row(word)

    def find(self, text: str) -> Compound | None:
        try:
            return self.resolve(text)
        except InputError:
            return None

    def _german(self, text: str) -> Compound:
        """An inflected form is looked up by its lemma, and a compound that isn't listed is split."""
        space, lemma = self.space, noun_lemma(text[0].upper() + text[1:])
        row = space.vocabulary.find(lemma, singular=False)
        word = None if row is None else space.words[row]
        if word in self.parts:
            return Compound(*self.parts[word], word)
        parts = split_compound(lemma)
        if parts is None and word is None:
            raise UnknownWord(text, space.name, self._near(text))
        if parts is None:
            raise InputError(f"“{word}” doesn't seem to be a compound. If it is one, type a space between its parts.")
        try:
            modifier, head = (space.words[space.row(part)] for part in parts)
        except UnknownWord as error:
            hint = f" Did you mean {', '.join(near)}?" if (near := self._near(text)) else ""
            missing = f"“{error.word}” is not in the space {space.name}."
            raise InputError(f"“{lemma}” is read as {' + '.join(parts)}, but {missing}{hint}") from error
        return Compound(modifier, head, word or self._by_parts.get((modifier, head)), lemma)

    def examples(self) -> list[str]:
        """A few compounds to start with: the inviting ones if the space has them, else its commonest."""
        *listed, coined = _INVITING.get(self.space.language, ("",))
        inviting = [text for text in listed if token(text) in self.parts]
        if len(inviting) < 3:
            return self._labels["label"].head(5).to_list()
        return inviting + [coined] * (self.find(coined) is not None)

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
            return {form for w in map(str.casefold, words) for form in (w, *singulars(w))}

        own = (word, *(self.parts.get(word) or pieces(word)))
        return not forms(own).isdisjoint(forms(compound.words))


@lru_cache(maxsize=6)
def compound_index(space: Space) -> CompoundIndex:
    return CompoundIndex(space)


def listed_words(space: Space, typed: Sequence[str]) -> tuple[str, ...]:
    """Compounds as the space spells them. Each must have an observed vector."""
    found = [compound_index(space).resolve(text) for text in ([typed] if isinstance(typed, str) else typed)]
    for compound in found:
        if compound.word is None:
            raise InputError(f"“{compound.label}” has no observed vector in {space.name}.")
    return tuple(compound.word for compound in found if compound.word)
