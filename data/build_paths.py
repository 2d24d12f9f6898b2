"""The recipe of `en-wiki-paths.parquet`. It takes the arguments of build_en_wiki.py, and needs en_core_web_sm.

Parsing is slow, so only sentences in which a wanted pair stands close together are parsed. The gold sets say which
pairs are wanted. Their labels, and the order of their words, are not read.
"""

import lzma
from pathlib import Path

import polars as pl
from build_en_wiki import arguments

import compoundlab as cl

HERE = Path(__file__).parent
LONGEST = 36  # words in a sentence
FURTHEST = 7  # tokens between the two words
SENTENCES = 8  # for each pair
COMPOUNDS = ("tratz-fine-random", "oseaghdha", "fares", "semeval2013")
WORD_PAIRS = ("bless", "evalution", "khn", "root09")

_usual = pl.read_parquet(HERE / "english-classes.parquet").drop_nulls("singular")


def singular(word: pl.Expr) -> pl.Expr:
    return word.str.to_lowercase().replace(_usual["word"], _usual["singular"])


def unordered(first: pl.Expr, second: pl.Expr) -> dict[str, pl.Expr]:
    return {"x": pl.min_horizontal(first, second), "y": pl.max_horizontal(first, second)}


def wanted_pairs() -> pl.DataFrame:
    tables = [cl.load_gold(name).select(x="modifier", y="head") for name in COMPOUNDS]
    tables += [cl.load_gold(name).select("x", "y") for name in WORD_PAIRS]
    tables += [pl.read_parquet(HERE / "wordnet-pairs.parquet").select("x", "y")]
    pairs = pl.concat(tables).select(**unordered(singular(pl.col("x")), singular(pl.col("y"))))
    return pairs.filter(pl.col("x") != pl.col("y")).unique().sort("x", "y")


def meetings(file: Path, wanted: pl.DataFrame) -> pl.DataFrame:
    """Each sentence in which a wanted pair stands close together, though not side by side."""
    lines = pl.DataFrame({"line": lzma.decompress(file.read_bytes()).decode().splitlines()})
    lines = lines.filter(pl.col("line").str.count_matches(" ") < LONGEST).with_row_index()
    words = lines.select("index", word=pl.col("line").str.extract_all(r"\w+|[^\w\s]")).explode("word")
    known = pl.Enum(pl.concat([wanted["x"], wanted["y"]]).unique().sort())
    words = words.select("index", word=singular(pl.col("word")).cast(known, strict=False).to_physical())
    numbered = wanted.select(pl.all().cast(known).to_physical())
    found = pl.concat(
        words.with_columns(other=pl.col("word").shift(gap), same=pl.col("index").shift(gap) == pl.col("index"))
        .filter("same", pl.col("word").is_not_null(), pl.col("other").is_not_null())
        .select("index", **unordered(pl.col("word"), pl.col("other")), gap=gap)
        .join(numbered, ["x", "y"], "semi")
        for gap in range(2, FURTHEST + 2)
    )
    return found.join(lines, "index").drop("index")


if __name__ == "__main__":
    sources, wanted = arguments(__doc__), wanted_pairs()
    text = sources.work / "near.txt"
    if not text.exists():
        met = pl.concat(meetings(file, wanted) for file in sorted((sources.corpora / "en-wiki").glob("*.xz")))
        cost = pl.col("gap") * 20 + pl.col("line").str.len_bytes()
        chosen = met.sort(cost, "line").unique(["x", "y", "line"], maintain_order=True)
        chosen = chosen.group_by("x", "y").head(SENTENCES)["line"].unique().sort()
        text.parent.mkdir(parents=True, exist_ok=True)
        text.write_text("\n".join(chosen), encoding="utf-8")
    nothing = pl.DataFrame(schema={"modifier": pl.String, "head": pl.String})
    corpus = cl.Corpus(text, compounds=nothing, min_count=1, tagger="en_core_web_sm", parse=True, work=sources.work)
    paths = cl.load_paths(corpus.paths(wanted, satellites=True))
    paths.table.write_parquet(HERE / "en-wiki-paths.parquet", compression_level=19)
