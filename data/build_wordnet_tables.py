"""The recipe of `wordnet-pairs.parquet` and `wordnet-senses.parquet`. It takes the arguments of build_en_wiki.py."""

import random
from collections import defaultdict
from pathlib import Path

import polars as pl
from build_en_wiki import arguments

import compoundlab as cl
from compoundlab.words.spelling import token
from compoundlab.words.wordnet import WordNet

WORDS = 7000  # the commonest nouns, so that the corpus has paths for many pairs
MOST = 3000  # pairs of one relation


def word_pairs(wordnet: WordNet, space: cl.Space) -> pl.DataFrame:
    """Relations between nouns in their commonest senses. ``relation`` says what y is to x."""
    usual = pl.read_parquet(Path(__file__).with_name("english-classes.parquet"))
    nouns = set(usual.filter(pl.col("pos") == "noun", pl.col("singular").is_null())["word"])
    words = [word for word in space.words if word in nouns and word in wordnet.nouns and len(word) > 2][:WORDS]
    synsets, rng = wordnet.synsets["noun"], random.Random(0)
    named, below = defaultdict(list), defaultdict(list)
    for word in words:
        named[offset := wordnet.senses["noun"][word][0]].append(word)
        for above in synsets[offset].hypernyms:
            below[above].append(word)

    found = {name: set() for name in ("hypernym", "part", "sibling", "unrelated")}
    for x in words:
        own = synsets[offset := wordnet.senses["noun"][x][0]]
        higher = [*own.hypernyms, *(top for above in own.hypernyms for top in synsets[above].hypernyms)]
        found["hypernym"] |= {(x, y) for above in higher for y in named[above]}
        found["part"] |= {(x, y) for part in own.parts for y in synsets[part].lemmas if y in nouns and y in space}
        siblings = [y for above in own.hypernyms for y in below[above] if y not in named[offset]]
        found["sibling"] |= {(x, y) for y in rng.sample(siblings, min(len(siblings), 1))}
    related = sorted(set().union(*found.values()))
    while len(found["unrelated"]) < MOST:  # their words are drawn from the related pairs, so no word gives them away
        x, y = rng.choice(related)[0], rng.choice(related)[1]
        if not wordnet.ancestors(x, 3) & wordnet.ancestors(y, 3):
            found["unrelated"].add((x, y))
    rows = [(*pair, name) for name, pairs in found.items() for pair in rng.sample(sorted(pairs), min(len(pairs), MOST))]
    table = pl.DataFrame(rows, ["x", "y", "relation"], orient="row").filter(pl.col("x") != pl.col("y"))
    return table.unique(["x", "y"], keep="none").sort("x", "y")


def senses(wordnet: WordNet, space: cl.Space) -> pl.DataFrame:
    """For each noun of the space, its synsets and their hypernyms."""
    known = set(space.words)
    rows = {
        (word, int(offset), int(above))
        for offset, synset in wordnet.synsets["noun"].items()
        for lemma in synset.lemmas
        if (word := token(lemma).lower()) in known
        for above in synset.hypernyms or [offset]
    }
    return pl.DataFrame(sorted(rows), {"word": pl.String, "synset": pl.Int32, "hypernym": pl.Int32}, orient="row")


if __name__ == "__main__":
    wordnet, space = arguments(__doc__).wordnet, cl.load_space("en-wiki")
    for name, table in {"pairs": word_pairs(wordnet, space), "senses": senses(wordnet, space)}.items():
        table.write_parquet(Path(__file__).with_name(f"wordnet-{name}.parquet"), compression_level=19)
