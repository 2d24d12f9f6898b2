"""What a user means by the text in the search box."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from compoundlab.composition.coverage import cover
from compoundlab.datasets.tables import MIN_OCCURRENCES, check_table
from compoundlab.errors import InputError, UnknownWord
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.spelling import pieces, readable, singulars, token

_INVITING = ("olive oil", "melting pot", "honeymoon", "gold mine", "red herring")
_COINED = "parsley cake"


@dataclass(frozen=True)
class Compound:
    """Words as the space spells them."""

    modifier: str
    head: str
    word: str | None  # None if the compound has no observed vector

    @property
    def label(self) -> str:
        return readable(self.word or f"{self.modifier} {self.head}")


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

    def resolve(self, text: str) -> Compound:
        """A compound of the space, or any two of its words."""
        space, typed = self.space, pieces(text) if isinstance(text, str) else []
        if not typed or len(text) > MAX_TYPED:
            raise InputError("Type a compound of two words, such as “olive oil”.")
        row = space.vocabulary.find(text)
        word = None if row is None else space.words[row]
        if word is not None and (parts := self.constituents(word)):
            return Compound(*parts, word)
        if len(typed) == 2:
            try:
                modifier, head = (space.words[space.row(piece)] for piece in typed)
                return Compound(modifier, head, word or self._by_parts.get((modifier, head)))  # Arbeit Zimmer
            except UnknownWord as error:
                if word is not None:
                    raise InputError(f"“{readable(word)}” can't be composed: {error}") from error
                raise UnknownWord(error.word, space.name, self._near(text) or error.suggestions) from error
        if len(typed) > 2:
            raise InputError(f"A compound has a modifier and a head, and “{' '.join(typed)}” has {len(typed)} words.")
        if word is None:
            raise UnknownWord(typed[0], space.name, self._near(text))
        examples = self.complete(word, 3)
        raise InputError(
            f"“{word}” is not listed as a compound. If it is one, type a space between its parts."
            + (f" Or try {', '.join(examples)}." if examples else "")
        )

    def examples(self) -> list[str]:
        """A few compounds to start with: the inviting ones if the space has them, else its commonest."""
        inviting = [text for text in _INVITING if token(text) in self.parts]
        if len(inviting) < 3:
            return self._labels["label"].head(5).to_list()
        return inviting + [_COINED] * all(word in self.space for word in pieces(_COINED))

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
        """Compounds that start with ``text``, then those whose head does, then similar spellings."""
        typed = " " + " ".join(pieces(text[:MAX_TYPED])).casefold()
        if typed == " ":
            return []
        spaced = pl.col("spaced")
        whole_word = spaced.str.starts_with(typed + " ")
        found = self._labels.filter(spaced.str.contains(typed, literal=True))
        found = found.sort(~spaced.str.starts_with(typed), ~whole_word, maintain_order=True)
        return found["label"].head(n).to_list() or self._near(text)

    def shares_constituent(self, word: str, compound: Compound) -> bool:
        """Whether ``word`` is the modifier or the head, a plural of one, or a compound that contains one."""

        def forms(words: tuple[str, ...]) -> set[str]:
            return {form for w in map(str.casefold, words) for form in (w, *singulars(w))}

        own = (word, *(self.parts.get(word) or pieces(word)))
        return not forms(own).isdisjoint(forms((compound.modifier, compound.head)))
