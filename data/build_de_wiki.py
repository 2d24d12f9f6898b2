"""The recipe of `de-wiki.space`: python data/build_de_wiki.py --help"""

import argparse
from pathlib import Path

import polars as pl

import compoundlab as cl
from compoundlab.spaces.space import Space
from compoundlab.words.german.lexicon import embedded_lexicon
from compoundlab.words.tables import MIN_OCCURRENCES

CREDITS = (
    "Vectors and counts: from German Wikipedia and Klexikon (CC BY-SA; Aumiller & Gertz 2022). "
    "Lemmas: Wiktionary (CC BY-SA)."
)


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder de-wiki")
    parser.add_argument("--work", type=Path, default=Path("de-wiki.work"), help="folder for finished steps")
    return parser


def train(sources: argparse.Namespace) -> Space:
    """To fit in 7 MB, rare words stay only if they are compounds that people will look for, or their parts."""
    corpus = cl.Corpus(sources.corpus, language="de", work=sources.work)
    space = cl.build_space(corpus, "skip-gram", name="de-wiki", provenance={"credits": CREDITS})
    assert space.lexicon is not None and space.compounds is not None
    word, seen = pl.col("word"), pl.col("occurrences")
    is_listed = word.is_in(embedded_lexicon().words.filter(pos="noun")["lemma"].implode())
    compounds = space.compounds.join(space.lexicon, left_on="compound", right_on="word")
    compounds = compounds.with_columns(word="compound").filter(is_listed | (seen >= MIN_OCCURRENCES))
    is_needed = word.is_in([*compounds["modifier"], *compounds["head"], *compounds["compound"]])
    is_common = (seen >= 2 * MIN_OCCURRENCES) | (is_listed & (seen >= MIN_OCCURRENCES))
    return space.subset(space.lexicon.select(pl.arg_where(is_needed | is_common).cast(int)).to_series().to_torch())


if __name__ == "__main__":
    space = train(arguments("Build the embedded German space.").parse_args())
    space.save(Path(__file__).with_name("de-wiki.space"), precision="int8")
    print(space)
