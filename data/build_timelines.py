"""The recipe of the two timelines: python data/build_timelines.py --help"""

import argparse
from pathlib import Path

import polars as pl

import compoundlab as cl
from compoundlab.words.wordnet import WordNet

TIMELINES = {
    "novels": (
        [(1810, 1859), (1860, 1884), (1885, 1899), (1900, 1909), (1910, 1929)],
        ["living room", "drawing room", "room", "line", "wall"],
        "Public-domain novels from ELTeC-eng, LitBank and the MIT Gender/Novels corpus.",
    ),
    "un-debates": (
        [(1946, 1964), (1965, 1974), (1975, 1984), (1985, 1994), (1995, 2009), (2010, 2024)],
        ["climate change", "cold war", "arms race", "change", "war"],
        "A sample of the UN General Debate Corpus (Jankin, Baturo & Dasandi).",
    ),
}
ARCHAIC = "thou thee thy hast hath dost doth wilt shalt canst didst ye tis".split()


def nominal(compounds: pl.DataFrame) -> pl.DataFrame:
    """Without the likes of coming back, two weeks and thou art."""
    classes = pl.read_parquet(Path(__file__).with_name("english-classes.parquet"))
    nouns = classes.filter(pos="noun")["word"].implode()
    modifiers = classes.filter(pl.col("pos").is_in(["noun", "adjective", "verb"]))["word"].implode()
    is_archaic = pl.any_horizontal(pl.col("modifier", "head").is_in(ARCHAIC))
    return compounds.filter(pl.col("head").is_in(nouns), pl.col("modifier").is_in(modifiers), ~is_archaic)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trace compounds through the novels and the UN debates.")
    parser.add_argument("dated", type=Path, help="folder with novels.jsonl.xz and un-debates.jsonl.xz")
    parser.add_argument("wordnet", type=WordNet, help="folder with WordNet 3.0's data.noun")
    sources = parser.parse_args()
    for name, (periods, words, credits) in TIMELINES.items():
        file = sources.dated / f"{name}.jsonl.xz"
        # WordNet adds compounds such as living room and cold war, whose modifier is not mostly a noun.
        known = cl.Corpus(file, wordnet=sources.wordnet).listed.filter(pl.col("compound").str.contains("_"))
        found = cl.Corpus(file).discover().select(known.columns)
        timeline = cl.trace(cl.Corpus(file, compounds=nominal(pl.concat([known, found]))), periods, words)
        timeline.about["credits"] = credits
        timeline.save(Path(__file__).with_name(f"{name}.timeline"))
        print(timeline)
