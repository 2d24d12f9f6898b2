"""Each kind of space on the State of the Union addresses, and the studies' widgets from Python."""

import os
import tempfile
import time
from functools import partial

import polars as pl

import compoundlab as cl
from compoundlab.progress import reporting_to
from compoundlab_widgets import Hardness, Predictions, SpaceBuilder, TimeTravel

METHODS = {
    "counts, sparse": cl.Counts(reduction="sparse"),
    "counts, SVD": cl.Counts(),
    "Hellinger PCA": cl.Counts(reduction="hellinger"),
    "skip-gram": cl.SkipGram(),
    "CBOW": cl.CBOW(),
    "fastText": cl.FastText(),
    "GloVe": cl.GloVe(),
    "GloVe, as in the paper": cl.GloVe(empty_cells=False),
    "induced": cl.Induced("en-wiki"),
    "contextual, MiniLM": cl.Contextual("sentence-transformers/all-MiniLM-L6-v2"),
}


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def change(widget, trait, value):
    setattr(widget, trait, value)
    return widget.result


def agreement(corpus):
    """Of the word classes and candidates without a tagger with those of one."""
    tagged = cl.Corpus("sotu", tagger="en_core_web_sm")
    theirs, seconds = timed(lambda: set(tagged.discover()["compound"]))
    ours, key = set(corpus.discover()["compound"]), ["form", "initial"]
    both = tagged.types.drop_nulls("word").join(corpus.types, key)
    share = both.filter(pl.col("pos") == pl.col("pos_right"))["occurrences"].sum() / both["occurrences"].sum()
    print(
        f"Tagged in {seconds:.0f} s. Classes agree: {share:.1%}. Candidates:", *map(len, (ours, theirs, ours & theirs))
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"], reporting_to(False):
        corpus = cl.Corpus("sotu")
        print(f"Read, discovered and joined in {timed(lambda: corpus.size)[1]:.1f} s")
        for name, method in METHODS.items():
            space, seconds = timed(partial(cl.build_space, corpus, method))
            _, _, share, low, high, n = cl.neighbour_quality(space, "en-wiki").summary.filter(band="all").row(0)
            print(f"| {name} | {seconds:.1f} s | {share:.0%} ({low:.0%} to {high:.0%}), n = {n} |", flush=True)
        print(f"A timeline in {timed(partial(cl.trace, corpus))[1]:.1f} s")
        predicted = cl.add_properties(cl.predict_compositionality("en-wiki", cl.load_ratings()))
        actions = [
            (SpaceBuilder(corpus), {"word": "navy", "window": 8, "contexts": "nouns", "reduction": "svd"}),
            (Predictions(), {"side": "head", "method": "ADD"}),
            (Hardness(predicted), {"n": 90}),
            (TimeTravel(), {"word": "wall", "period": "1900–1909"}),
        ]
        for widget, changes in actions:
            assert widget.error is None
            for trait, value in changes.items():
                print(f"{type(widget).__name__}.{trait}: {timed(partial(change, widget, trait, value))[1]:.2f} s")
        agreement(corpus)
