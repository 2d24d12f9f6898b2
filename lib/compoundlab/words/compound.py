"""A compound as a space spells it."""

from dataclasses import dataclass

from compoundlab.words.spelling import Language, readable


@dataclass(frozen=True)
class Compound:
    """Words as the space spells them. A word that is no compound has an empty modifier and head."""

    modifier: str
    head: str
    word: str | None  # None if the compound has no observed vector
    written: str | None = None  # how one without is written, unless as modifier, space and head
    inner: tuple[Compound | None, Compound | None] = (None, None)  # a part without a vector is composed in turn
    missing: str | None = None  # a part that has no vector, and can't be composed either

    @property
    def words(self) -> tuple[str, ...]:
        """The words of the space that it is composed from."""
        parts = zip((self.modifier, self.head), self.inner, strict=True)
        return tuple(word for part, inner in parts for word in (inner.words if inner else [part]) if word)

    @property
    def pair(self) -> tuple[str, str]:
        """Modifier and head. A part that is composed stands for its own head."""
        first, second = self.inner
        return first.words[-1] if first else self.modifier, second.words[-1] if second else self.head

    @property
    def is_composable(self) -> bool:
        return bool(self.words) and self.missing is None

    @property
    def label(self) -> str:
        return readable(self.word or self.written or f"{self.modifier} {self.head}")

    def bracketed(self, language: str) -> str:
        """Such as ``(parsley + cake) + tin``."""
        parts = Language(language).in_order(*zip((self.modifier, self.head), self.inner, strict=True))
        return " + ".join(f"({inner.bracketed(language)})" if inner else readable(part) for part, inner in parts)
