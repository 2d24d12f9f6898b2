"""The verdicts on everyday compounds, the intervals, and the neighbours. Prints the tables of docs/results.md."""

import sys

import polars as pl

import compoundlab as cl
from compoundlab.storage import shipped
from compoundlab.words.spelling import pieces, singulars


def everyday():
    table = pl.read_csv(shipped("data") / "everyday-model-labelled.tsv", separator="\t")
    table = table.hstack(cl.judge(table["compound"]).drop("compound"))
    verdict, is_right = pl.col("verdict"), (pl.col("verdict") == pl.col("label")).fill_null(False)
    is_opposite = (~is_right & (verdict != "partly literal")).fill_null(False)
    shares = {"right": is_right, "partly": verdict.eq_missing("partly literal"), "opposite": is_opposite}
    shares = {name: share.mean().round(3) for name, share in (shares | {"none": verdict.is_null()}).items()}
    for keys in (["language"], ["language", "label"]):
        print(table.group_by(keys, maintain_order=True).agg(n=pl.len(), **shares))
    print(
        "Misses:",
        ", ".join(
            f"{text} {score and round(score, 1)}" for text, score in table.filter(~is_right)["compound", "score"].rows()
        ),
    )


def intervals():
    ratings = cl.load_ratings("the-280")
    found = cl.judge(ratings)
    inside = ratings["compound_rating"].is_between(found["low"], found["high"])
    width = (found["high"] - found["low"]).mean()
    print(f"The intervals hold {inside.mean():.1%} of {inside.count()} ratings, and are {width:.1f} wide.")
    print("Rated below 2:", dict(found.filter(ratings["compound_rating"] < 2)["verdict"].value_counts().rows()))


def has_synonym(compound, synonyms, space):
    try:
        near = cl.explore(compound, space, "addition").table.filter(source="observed")["word"]
    except cl.InputError:
        return False
    given = {"".join(pieces(form)) for synonym in synonyms for form in (synonym, *singulars(synonym))}
    return any("".join(pieces(word)) in given for word in near)


def neighbours(space):
    """Choices were made on the first half: every other compound, in alphabetical order."""
    table = cl.load_gold("nctti-synonyms").sort("compound")
    hits = [has_synonym(*row, space) for row in table.select("compound", "synonyms").rows()]
    print(f"{space}: a synonym among ten observed neighbours for {sum(hits[::2])} + {sum(hits[1::2])} of {len(hits)}")


if __name__ == "__main__":
    everyday()
    intervals()
    for name in sys.argv[1:] or ("en-everyday", "en-wiki"):
        neighbours(name)
