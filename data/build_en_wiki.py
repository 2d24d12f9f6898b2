"""The recipe of `en-wiki.space`: python data/build_en_wiki.py --help"""

import argparse
import lzma
from pathlib import Path

import polars as pl
from candidates import gold_pairs, gold_words

import compoundlab as cl
from compoundlab.spaces.space import Space
from compoundlab.words.wordnet import WordNet

WORDS = 64_000
CREDITS = (
    "Vectors and counts: from Wikipedia (CC BY-SA) and Wikinews (CC BY 2.5). "
    "Glosses: WordNet 3.0, © 2006 Princeton University."
)


def arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="folder with en-wiki/ and en-wiki-frequencies.tsv.xz")
    parser.add_argument("wordnet", type=WordNet, help="folder with WordNet 3.0's data.noun")
    parser.add_argument("--work", type=Path, default=Path("en-wiki.work"), help="folder for finished steps")
    return parser.parse_args()


def frequencies(sources: argparse.Namespace) -> pl.DataFrame:
    table = lzma.decompress((sources.corpora / "en-wiki-frequencies.tsv.xz").read_bytes())
    return pl.read_csv(table, separator="\t", quote_char=None)


def train(sources: argparse.Namespace, training: cl.SkipGram) -> Space:
    pairs = gold_pairs(sources.wordnet)
    return cl.build_space(
        cl.Corpus(sources.corpora / "en-wiki", compounds=pairs, wordnet=sources.wordnet, work=sources.work),
        training,
        name="en-wiki",
        max_words=WORDS,
        keep=gold_words(),
        frequencies=frequencies(sources),
        provenance={"credits": CREDITS},
    )


if __name__ == "__main__":
    space = train(arguments("Build the embedded English space."), cl.SkipGram())
    space.save(Path(__file__).with_name("en-wiki.space"), precision="int8")
    print(space)
