"""The recipe of the three `en-wiki-*.parquet` tables. It takes the arguments of build_en_wiki.py. No rating is read."""

import re
from pathlib import Path

import polars as pl
from build_en_wiki import arguments, frequencies
from candidates import gold_pairs
from contexts import context_cosines

import compoundlab as cl
from compoundlab.corpus.listing import with_families
from compoundlab.words.spelling import singulars
from compoundlab.words.wordnet import WordNet

ALL, NOUNS = {"contexts": "all", "most_frequent": 100_000}, {"contexts": "nouns", "most_frequent": 50_000}
VARIANTS = {
    "All": cl.Counts(10, reduction="sparse", **ALL),
    "VV": cl.Counts(10, "verbs", reduction="sparse", most_frequent=10_000),
    "NN": cl.Counts(10, reduction="sparse", **NOUNS),
    **{f"NN-{n}": cl.Counts(10, "nouns", reduction="sparse", most_frequent=n) for n in (1000, 5000, 20_000)},
    **{f"All-PCA-{d}": cl.Counts(10, reduction="pca", dimensions=d, **ALL) for d in (100, 500)},
    **{f"NN-PCA-{d}": cl.Counts(10, reduction="pca", dimensions=d, **NOUNS) for d in (100, 500)},
}


def heuristic(wordnet: WordNet, modifier: str, head: str, compound: str) -> dict[str, object]:
    """After Reddy et al. 2011, a constituent is literal if it is a hypernym or stands in the definition."""
    if not (senses := wordnet.noun_senses(compound)):
        return {}
    above, written = wordnet.ancestors(compound), re.findall("[a-z]+", senses[0].definition.lower())
    literal = {*above, *written, *(one for word in written for one in singulars(word))}
    flags = {"modifier_literal": modifier in literal, "head_literal": head in literal, "hypernymy": head in above}
    return {"gloss": senses[0].definition, **flags}


def thousandths(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns((pl.selectors.float() * 1000).round().cast(pl.Int16))


if __name__ == "__main__":
    sources, space = arguments(__doc__), cl.load_space("en-wiki")
    wordnet, word = sources.wordnet, pl.col("word")
    corpus = cl.Corpus(
        sources.corpora / "en-wiki", compounds=gold_pairs(wordnet), wordnet=wordnet, min_count=1, work=sources.work
    )
    seen, whole = corpus.words, frequencies(sources)

    def counted(column: str) -> dict[str, pl.Expr]:
        occurrences = pl.col(column).replace_strict(seen["word"], seen["frequency"], default=0)
        frequency = pl.col(column).replace_strict(whole["word"], whole["count"], default=0)
        return {"occurrences": occurrences, "frequency": pl.max_horizontal(frequency, occurrences)}

    listed = corpus.listed.with_columns(**counted("compound"))
    about = pl.DataFrame([heuristic(wordnet, *row[:3]) for row in listed.rows()], infer_schema_length=None)
    compounds = pl.concat([listed, about, context_cosines(corpus, listed, space)], how="horizontal")
    compounds = compounds.filter((pl.col("occurrences") > 0) | pl.col("gloss").is_not_null())

    family = with_families(pl.concat([corpus.attested, corpus.discover(min_count=5)], how="diagonal"))
    words = (
        pl.concat([compounds["modifier"], compounds["head"], pl.Series(space.words)]).unique().sort().to_frame("word")
    )
    words = words.filter(~word.str.contains("_")).with_columns(
        frequency=counted("word")["frequency"],
        **{
            f"{side}_family": word.replace_strict(dict(family[side, f"{side}_family"].rows()), default=0)
            for side in ("modifier", "head")
        },
        senses=word.map_elements(lambda text: len(wordnet.noun_senses(text)) or None, pl.Int64),
    )

    variants = compounds.select("modifier", "head", "compound")
    for name, method in VARIANTS.items():
        scores = cl.predict_compositionality(cl.build_space(corpus, method, max_words=1), variants[:, :3], "ADD")
        variants = variants.with_columns(
            scores[f"{side}_score"].alias(f"{name} {side}") for side in ("modifier", "head")
        )
    for name, table in {"compounds": compounds, "words": words, "variants": variants[:, 3:]}.items():
        thousandths(table).write_parquet(Path(__file__).with_name(f"en-wiki-{name}.parquet"), compression_level=19)
