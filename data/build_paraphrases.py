"""The recipe of `en-wiki-paraphrases.parquet`. It takes the arguments of build_en_wiki.py. No gold set is read."""

from pathlib import Path

import polars as pl
from build_en_wiki import arguments

import compoundlab as cl

MIN_PAIRS = 3  # of a pattern

if __name__ == "__main__":
    sources, words = arguments(__doc__), cl.load_space("en-wiki").words
    found = cl.mine_paraphrases(cl.Corpus(sources.corpora / "en-wiki", work=sources.work), min_count=1)
    found = found.filter(pl.all_horizontal(pl.col("modifier", "head").is_in(words)))
    found = found.filter(pl.len().over("pattern") >= MIN_PAIRS).drop("weight")
    found.write_parquet(Path(__file__).with_name("en-wiki-paraphrases.parquet"), compression_level=19)
