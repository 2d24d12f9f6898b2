"""German compounds as users type them: their parts, their tree, and the rival analyses."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from math import exp

import polars as pl

from compoundlab.errors import InputError
from compoundlab.words.german import affixes
from compoundlab.words.german.lexicon import NOUN_KINDS, embedded_lexicon
from compoundlab.words.german.splitter import Cut, Splitter
from compoundlab.words.spelling import pieces

Tree = str | tuple["Tree", "Tree"]
MAX_LETTERS = 200
SURE = 6.0  # the score from which a word that Wiktionary lacks is listed as a compound, and not taken for a name
_WRITTEN = 50.0  # the score of a cut that the writer has marked


@cache
def _splitter() -> Splitter:
    return Splitter(embedded_lexicon())


def split_compound(word: str) -> tuple[str, str] | None:
    """Split a German noun into its two words.

    Parameters
    ----------
    word : str
        Such as "Hühnerkäfig".

    Returns
    -------
    tuple of str or None
        The dictionary forms of modifier and head, or None if it is no compound.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.split_compound("Hühnerkäfig"), cl.split_compound("Gespenst")
    (('Huhn', 'Käfig'), None)
    """
    cut = max(_cuts(word), default=None)
    return (cut.modifier, cut.head) if cut and cut.score > 0 else None


def compound_tree(word: str) -> Tree:
    """Split a German noun, and its parts in turn, as far as they go.

    Parameters
    ----------
    word : str
        Such as "Fußballweltmeister".

    Returns
    -------
    tuple or str
        Nested pairs of dictionary forms, or the word itself.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.compound_tree("Fußballweltmeister")
    (('Fuß', 'Ball'), ('Welt', 'Meister'))
    """
    parts = split_compound(word)
    if parts is None:
        return word.strip()
    modifier, head = parts
    return compound_tree(modifier) if modifier[0].isupper() else modifier, compound_tree(head)


def compound_splits(word: str) -> pl.DataFrame:
    """List the ways in which a German noun could be split.

    Parameters
    ----------
    word : str
        Such as "Staubecken".

    Returns
    -------
    DataFrame
        Columns modifier, link, head, modifier_pos and probability, the likeliest first. What the probabilities leave of
        1 is the chance that it is no compound.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.compound_splits("Hühnerkäfig").row(0)[2]
    'Käfig'
    """
    cuts = sorted(_cuts(word, every_reading=True), reverse=True)
    top = max([0, *(cut.score for cut in cuts)])
    total = exp(-top) + sum(exp(cut.score - top) for cut in cuts)
    typed = "-".join(pieces(word))
    rows = [
        (cut.modifier, affixes.link(typed[: cut.at], cut.modifier), cut.head, _pos(cut), exp(cut.score - top) / total)
        for cut in cuts
    ]
    schema = {"modifier": str, "link": str, "head": str, "modifier_pos": str, "probability": float}
    return pl.DataFrame(rows, schema, orient="row")


def noun_lemma(word: str) -> str:
    """The citation form of a noun, which for an unknown compound follows its head.

    >>> noun_lemma("Hühnern"), noun_lemma("Petersilienkuchens")
    ('Huhn', 'Petersilienkuchen')
    """
    splitter, lower = _splitter(), word.lower()
    if (row := splitter.lexicon.nouns.get(lower)) is not None:
        return splitter.lexicon[row].lemma
    cut = splitter.best(lower) if len(word) <= MAX_LETTERS else None
    return word[: cut.at] + cut.head.lower() if cut else word


def find_compounds(words: Sequence[str]) -> pl.DataFrame:
    """The nouns among ``words`` that are in their citation form and made of two others of them.

    The table has modifier, head, compound and modifier_pos: noun, name, verb, adjective or other.
    """
    splitter, known = _splitter(), set(words)
    lexicon, rows = splitter.lexicon, []
    for word in words:
        if not (4 < len(word) <= MAX_LETTERS and word.istitle() and word.isalpha()):
            continue
        lower = word.lower()
        entry = lexicon[lexicon.nouns[lower]] if lower in lexicon.nouns else None
        if entry and (entry.pos == "name" or entry.lemma != word):
            continue
        cut = splitter.best(lower)
        if cut and cut.modifier in known and cut.head in known:
            is_listed = entry is not None and entry.pos == "noun"
            is_noun = lower[cut.at :] == cut.head.lower() and lower not in lexicon.forms["adjective"]  # Gemein-same
            if is_listed or (cut.score > SURE and is_noun):
                rows.append((cut.modifier, cut.head, word, _pos(cut)))
    return pl.DataFrame(rows, dict.fromkeys(("modifier", "head", "compound", "modifier_pos"), str), orient="row")


def _pos(cut: Cut) -> str:
    """A word that Wiktionary lacks is a noun if it also serves as a head, or is a compound. Agrar- is neither."""
    if cut.pos != "unlisted":
        return cut.pos
    lexicon, word = _splitter().lexicon, cut.modifier.lower()
    is_head = word in lexicon.nouns and lexicon[lexicon.nouns[word]].as_head > 1
    return "noun" if is_head or _splitter().best(word) else "other"


def _cuts(word: str, every_reading: bool = False) -> list[Cut]:
    if not isinstance(word, str) or len(word) > MAX_LETTERS:
        raise InputError(f"A compound to split is one string, of at most {MAX_LETTERS} letters.")
    word = word.replace("\xad", "")  # the soft hyphens of text from the web
    if word.isalpha():
        return _splitter().cuts(unicodedata.normalize("NFC", word).lower(), every_reading)
    *before, last = pieces(word) or [""]
    if not before:
        return _splitter().cuts(last.lower(), every_reading)
    # The writer has marked the cut: Fußball-Weltmeisterschaft.
    form = "-".join(before)
    nouns = [reading for reading in _splitter().readings(before[-1].lower()) if reading.pos in NOUN_KINDS]
    if nouns and not (before[-1].isupper() and len(before[-1]) < 4):
        return [Cut(_WRITTEN, len(form), "-".join([*before[:-1], nouns[0].lemma]), nouns[0].pos, noun_lemma(last))]
    return [Cut(_WRITTEN, len(form), form, "unlisted", last if last.isupper() else noun_lemma(last))]
