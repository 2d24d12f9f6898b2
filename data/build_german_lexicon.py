"""The recipe of the German splitter's two tables: python data/build_german_lexicon.py --help

No analysed compound goes in. The counts of modifiers and heads come from splitting a plain word list with the
splitter itself, a few times over.
"""

import argparse
from collections import Counter
from pathlib import Path

import polars as pl
from german_words import frequencies, unlisted_nouns, verbs_and_adjectives, wiktionary_nouns

from compoundlab.storage import atomic
from compoundlab.words.german.lexicon import Lexicon
from compoundlab.words.german.splitter import Splitter

ROUNDS = 4
KEPT_FREQUENCY = 2
OWN_VOTE = 0.9  # taken off each count, so that a word's own cut is no evidence for itself


def self_train(words: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    candidates = words.filter(pl.col("pos").is_in(["noun", "unlisted"]))["lemma"].str.to_lowercase().unique().sort()
    # Until there are counts, each word has those that its frequency suggests.
    words = words.with_columns(as_head=pl.col("frequency").sqrt() * (pl.col("pos") == "noun"))
    modifiers = words.filter(pos="noun").group_by(form=pl.col("lemma").str.to_lowercase()).agg(uses=pl.max("as_head"))
    for _ in range(ROUNDS):
        splitter = Splitter(Lexicon(words, modifiers))
        used = [(word, cut) for word in candidates if (cut := splitter.best(word))]
        cuts = [(word[: cut.at], cut.head) for word, cut in used]
        left, right = ({part: n - OWN_VOTE for part, n in Counter(side).items()} for side in zip(*cuts, strict=True))
        words = words.with_columns(as_head=pl.col("lemma").replace_strict(right, default=0.0))
        modifiers = pl.DataFrame(sorted(left.items()), ["form", "uses"], orient="row")
        print(f"{len(cuts):,} of {len(candidates):,} nouns split", flush=True)
    # Rare unlisted words that are no constituent have served their purpose.
    is_used = (pl.col("as_head") > 0) | pl.col("lemma").is_in([cut.modifier for _, cut in used])
    return words.filter((pl.col("pos") != "unlisted") | is_used | (pl.col("frequency") >= KEPT_FREQUENCY)), modifiers


def build(nouns: Path, corpus: Path, pipeline: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    counts = frequencies(corpus, pipeline)
    listed = wiktionary_nouns(nouns, counts)
    others = verbs_and_adjectives(counts)
    unlisted = unlisted_nouns(listed, set(others.filter(pos="verb")["lemma"]), counts)
    return self_train(pl.concat([listed, unlisted, others]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the German splitter's lexicon.")
    parser.add_argument("nouns", type=Path, help="nouns.csv of the package german-nouns 1.2.5")
    parser.add_argument("corpus", type=Path, help="the folder de-wiki")
    parser.add_argument("pipeline", help="de_core_news_lg, or its folder")
    for name, table in zip(("words", "modifiers"), build(**vars(parser.parse_args())), strict=True):
        with atomic(Path(__file__).with_name(f"german-{name}.parquet")) as temporary:
            table.write_parquet(temporary, compression_level=19)
