"""Going to the embedded space whose language is typed. What was typed before plays no part."""

from compoundlab.datasets.catalogue import EVERYDAY, WIKI, load_space
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.words.german.splitting import MAX_LETTERS, split_compound
from compoundlab.words.spelling import pieces

_SEEN, _SIMPLE, _COINED, _UNKNOWN = 3, 2, 1, 0  # how well a space knows a text


def space_for(text: str, current: Space | None = None) -> Space:
    """A space of the user's own is never left. Of a pair of embedded ones, the one that knows the text better is taken.

    German writes a compound as one word with a capital. So all else is English, if it can be read so.
    """
    current = load_space() if current is None else current
    if (pair := _pair(current)) is None or not isinstance(text, str) or not pieces(text):
        return current
    english, is_one_word = _kept(current, pair["en"]), len(text.split()) == 1
    has_umlaut = not set(text).isdisjoint("äöüßÄÖÜ\u0308")
    looks_german = has_umlaut or (is_one_word and text.strip().istitle())
    here = _knowledge(text, english)
    if not looks_german and (here == _SEEN or (here and len(pieces(text)) > 1)):
        return english
    german = _kept(current, pair["de"])
    there = _knowledge(text, german)
    if there == _COINED and not is_one_word and text.islower() and not has_umlaut:
        return english  # a slip, whose words happen to be German: red hering
    if here == there == _UNKNOWN and not has_umlaut:
        return (german if len(text) <= MAX_LETTERS and split_compound(text) else current) if looks_german else english
    return german if (there, looks_german) > (here, False) else english


def _kept(current: Space, name: str) -> Space:
    return current if current.name == name else load_space(name)


def _knowledge(text: str, space: Space) -> int:
    if (found := compound_index(space).read_or_none(text)) is None:
        return _UNKNOWN
    return _COINED if found.word is None else _SEEN if found.words else _SIMPLE


def complete(text: str, current: Space) -> list[str]:
    """Suggestions from the current space, or else from the other language."""
    index, others = compound_index(current), [name for name in (_pair(current) or {}).values() if name != current.name]
    elsewhere = (found for name in others if (found := compound_index(load_space(name)).starting_with(text)))
    return index.starting_with(text) or next(elsewhere, []) or index.complete(text)


def _pair(space: Space) -> dict[str, str] | None:
    pair = next((pair for pair in (EVERYDAY, WIKI) if space.name in pair.values()), None)
    return pair if pair and space.is_same(load_space(space.name)) else None
