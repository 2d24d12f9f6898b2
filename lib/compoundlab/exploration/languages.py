"""Going to the embedded space whose language is typed."""

from collections.abc import Iterator

from compoundlab.datasets.catalogue import embedded_spaces, load_space
from compoundlab.datasets.german.lexicon import embedded_lexicon
from compoundlab.datasets.german.splitting import MAX_LETTERS, split_compound
from compoundlab.exploration.compounds import compound_index
from compoundlab.origins import unnoted
from compoundlab.spaces.space import Space
from compoundlab.spelling import pieces


@unnoted()
def space_for(text: str, current: Space | None = None) -> Space:
    """The current space, unless it is an embedded one and another knows the compound better."""
    current = load_space() if current is None else current
    here = compound_index(current).find(text)
    if not isinstance(text, str) or (here and here.word):
        return current
    for other in _others(current):
        there = compound_index(other).find(text)
        # Both corpora hold stray words of the other language, so a coined compound must be spelled as one there.
        is_coined = (len(pieces(text)) == 1) == (other.language == "de") and text not in current
        if there and [not here, there.word is not None, is_coined].count(True) >= 2:
            return other
        if not here and other.language == "de" and text not in current and _looks_german(text, other):
            return other  # which can say what is wrong with it
    return current


def _looks_german(text: str, german: Space) -> bool:
    if len(text) > MAX_LETTERS or len(pieces(text)) != 1:
        return any(letter in text for letter in "äöüßÄÖÜ")
    is_noun = text.istitle() and (text.lower() in embedded_lexicon().nouns or split_compound(text) is not None)
    return text in german or not text.isascii() or is_noun


def complete(text: str, current: Space) -> list[str]:
    """Suggestions from the current space, or else from the other language."""
    index = compound_index(current)
    elsewhere = (found for other in _others(current) if (found := compound_index(other).starting_with(text)))
    return index.starting_with(text) or next(elsewhere, []) or index.complete(text)


def _others(current: Space) -> Iterator[Space]:
    if current.name in embedded_spaces() and current is load_space(current.name):
        yield from (load_space(name) for name in embedded_spaces() if name != current.name)
