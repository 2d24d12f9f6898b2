"""The recipe of `english-classes.parquet`: python data/build_english_classes.py --help"""

import argparse
from pathlib import Path

import polars as pl

import compoundlab as cl

MIN_COUNT = 2

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Tag English text, and keep each word's commonest class.")
    parser.add_argument("corpus", help="one part of en-wiki")
    types = cl.Corpus(parser.parse_args().corpus, tagger="en_core_web_sm").types
    pos, key, uses = pl.col("pos"), pl.col("key"), pl.col("occurrences").sum()
    # A capital inside a sentence makes a name anyway, so those uses count only for a word that has hardly any other.
    weight = (pl.col("occurrences") - 0.98 * pl.col("named")).sum()
    readings = types.filter(key.str.contains(r"^\p{L}+$"), uses.over("key") >= MIN_COUNT)
    is_lower_name = (pos == "name") & ~pl.col("form").str.contains(r"\p{Lu}")  # the tagger's guess at a rare noun
    readings = readings.with_columns(pos=pl.when(is_lower_name).then(pl.lit("noun")).otherwise(pos.cast(str)))
    singular = pl.col("singular").sort_by("occurrences", "singular").last()
    readings = readings.group_by("key", "pos").agg(singular, weight=weight).sort("weight", "pos")
    words = readings.group_by(word=key).agg(
        pos.last(),
        pl.col("singular").filter(pos == "noun", pl.col("singular") != key).first(),
    )
    words.sort("word").write_parquet(Path(__file__).with_name("english-classes.parquet"), compression_level=19)
    print(words["pos"].value_counts())
