"""Which word pairs of the corpus `en-wiki` joins, and which words it must keep.

Only words are read from the gold sets: none of their labels, ratings or analyses.
"""

import re
from collections.abc import Iterator

import polars as pl

from compoundlab.datasets.gold import load_gold
from compoundlab.words.spelling import singulars
from compoundlab.words.wordnet import WordNet

# Heads that WordNet lists as they are, and that only look like the plural of another noun.
_NO_PLURAL = re.compile("([^s]|ics|us|is|as|ries|cies|news|means|corps|jeans|goods|throes)$")


def _phrases() -> Iterator[str]:
    for name in ("tratz-fine-random", "semeval2013", "shwartz-compounds", "the-280", "fares", "farahmand", "oseaghdha"):
        yield from map(" ".join, load_gold(name).select("modifier", "head").iter_rows())
    for name in ("a-weapon", "different-colours", "is-round", "made-of-metal", "used-for-transportation"):
        yield from load_gold(name)["word"].str.replace_all("_", " ")
    for side in "12":
        yield from map(" ".join, load_gold("mitchell-lapata").select(f"modifier_{side}", f"head_{side}").iter_rows())


def gold_pairs(wordnet: WordNet) -> pl.DataFrame:
    """The two-word compounds of the English gold sets, with the head in the singular and without names."""
    nouns = wordnet.senses["noun"]
    pairs = set()
    for phrase in _phrases():
        if re.fullmatch(r"[A-Za-z]+('s)? [a-z]+", phrase):
            modifier, head = phrase.lower().split()
            if head not in nouns or not (f"{modifier}_{head}" in nouns or _NO_PLURAL.search(head)):
                forms = sorted(singulars(head), key=lambda one: not one.endswith("f"))  # leaf before leave
                head = next((one for one in forms if one in nouns), head)
            pairs.add((modifier, head))
    return pl.DataFrame(sorted(pairs), schema=["modifier", "head"], orient="row")


def gold_words() -> list[str]:
    """Words that keep their vector however rare they are: the gold sets' constituents and closed compounds."""
    closed = load_gold("ladec")["compound"]
    return sorted({*closed, *(word for phrase in _phrases() for word in phrase.lower().split())})
