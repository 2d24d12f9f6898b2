"""Finding English compounds in WordNet, and splitting those that are written as one word."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache

import polars as pl

from compoundlab.storage import shipped
from compoundlab.words.derived import derived
from compoundlab.words.spelling import pieces, singulars
from compoundlab.words.wordnet import WordNet

# WordNet lists these as words, but inside a longer word they are affixes.
BOUND = frozenset(
    "ability ade age ant anti ate bio con counter dis dom ern ess extra hyper hypo imp inter ion ism ling "
    "loco macro meta micro mid mini mono neo ness non oration out over para pent peri pre pro proto pseudo "
    "psycho ration semi sub super tetra tic ultra under".split()
)
# These are affixes unless WordNet attests the cut: battleship, but not friendship.
_PREFIXES = frozenset({"arch", "auto", "post"})
SUFFIXES = frozenset({"gram", "graph", "hood", "let", "ship", "son", "ward"})


def split_english(word: str, known: Container[str]) -> tuple[str, str] | None:
    """The modifier and head of a closed compound, or None.

    Established words were split when en-everyday was built. A new one is cut into the two ``known`` words that stand
    in these positions in most other compounds.

    >>> split_english("doorbells", ()), split_english("carpet", ()), split_english("soupcloud", {"soup", "cloud"})
    (('door', 'bell'), None, ('soup', 'cloud'))
    """
    established, families = _established()
    forms = [word, *singulars(word)]
    if (form := next((form for form in forms if form in established), None)) is not None or word in _ordinary_words():
        return established.get(form or "")

    def productivity(cut: tuple[str, str]) -> int:
        if not all(part in known and part not in BOUND for part in cut) or cut[1] in SUFFIXES or is_derived(cut, known):
            return 0
        # Three letters turn up by chance inside many words, so other compounds must vouch for them.
        modifiers, heads = (families[side][part] + (len(part) > 3) for side, part in enumerate(cut))
        return modifiers * heads

    cuts = [(form[:at], form[at:]) for form in forms for at in range(3, len(form) - 2)]
    best = max(cuts, key=productivity, default=None)
    return best if best and productivity(best) else None


@cache
def _established() -> tuple[dict[str, tuple[str, str] | None], list[Counter[str]]]:
    table = derived("compounds", "en-everyday")
    closed = table.filter(~pl.col("compound").str.contains("_")).select("compound", "modifier", "head").rows()
    cuts = {word: (modifier, head) if head else None for word, modifier, head in closed}
    return cuts, [Counter(table[side].drop_nulls().to_list()) for side in ("modifier", "head")]


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(pl.read_parquet(shipped("data") / "english-classes.parquet")["word"].to_list())


def wordnet_compounds(wordnet: WordNet) -> pl.DataFrame:
    """All of WordNet's two-part nouns: modifier, head, compound."""
    rows = [(*pieces(lemma), "_".join(pieces(lemma))) for lemma in wordnet.two_word_nouns()]
    rows += [(*parts, word) for word, parts in split_closed_compounds(wordnet).items()]
    return pl.DataFrame(rows, schema=["modifier", "head", "compound"], orient="row").unique(maintain_order=True)


def split_closed_compounds(wordnet: WordNet) -> dict[str, tuple[str, str]]:
    """Split the nouns that are written as one word: *honeymoon*, but not *carpet*.

    A cut into two words is *attested* if the head is a hypernym of the whole, if both parts stand in its
    definition, or if WordNet also spells it open. Opaque compounds have no such evidence. They are
    accepted when both parts are productive, that is, stand in that position in other compounds.
    """
    cuts = {word: _cuts(word, wordnet) for word in sorted(wordnet.nouns) if re.fullmatch("[a-z]{6,}", word)}
    spaced = {tuple(pieces(lemma)) for lemma in wordnet.two_word_nouns()}
    attested = {cut for word in cuts for cut in cuts[word] if cut in spaced or _explains(cut, word, wordnet)}
    closed_family = [Counter(cut[side] for cut in attested) for side in (0, 1)]
    family = [Counter(cut[side] for cut in attested | spaced) for side in (0, 1)]

    stems = wordnet.nouns | wordnet.senses["verb"].keys()

    def productivity(cut: tuple[str, str]) -> float:
        if cut[0] in _PREFIXES or cut[1] in SUFFIXES or is_derived(cut, stems):
            return 0
        # Three letters turn up by chance inside many words, so only closed compounds vouch for them.
        modifiers, heads = (
            closed_family[side][part] / 2 if len(part) == 3 else family[side][part] for side, part in enumerate(cut)
        )
        return modifiers * heads if min(modifiers, heads) >= 1 else 0

    best = {
        word: max(options, key=lambda cut: (cut in attested, productivity(cut)))
        for word, options in cuts.items()
        if options
    }
    return {word: cut for word, cut in best.items() if cut in attested or productivity(cut) >= 3}


def _cuts(word: str, wordnet: WordNet) -> list[tuple[str, str]]:
    def is_modifier(part: str) -> bool:
        listed = part in wordnet.nouns or part in wordnet.senses["adj"] or part in wordnet.senses["verb"]
        return listed or (len(part) > 4 and part.endswith("s") and part[:-1] in wordnet.nouns)  # salesman

    cuts = [(word[:at], word[at:]) for at in range(3, len(word) - 2)]
    return [
        (modifier, head)
        for modifier, head in cuts
        if is_modifier(modifier) and head in wordnet.nouns and not {modifier, head} & BOUND
    ]


def is_derived(cut: tuple[str, str], words: Container[str]) -> bool:
    """Whether an affix explains the word better than the cut: tear-ing, not tea-ring."""
    word = "".join(cut)
    stems = [word.removeprefix(prefix) for prefix in ("re", "mis") if word.startswith(prefix)]
    if re.fullmatch(".(age|ing|ion|ist)|.ation", cut[1]):
        stem = word[:-3]
        stems += [stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem)]
    return any(stem in words for stem in stems)


def _explains(cut: tuple[str, str], word: str, wordnet: WordNet) -> bool:
    written = re.findall("[a-z]+", " ".join(sense.definition for sense in wordnet.noun_senses(word)))
    defining = {*written, *(singular for form in written for singular in singulars(form))}
    return cut[1] in wordnet.ancestors(word, depth=4) or set(cut) <= defining
