"""Each predictor against each set of ratings, and the time that it takes. Prints the tables of docs/results.md."""

import time

import numpy as np
from scipy import stats

import compoundlab as cl
from compoundlab.stats import interval, resampled_spearman

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PREDICTORS = {
    "ADD": {"method": "ADD"},
    "kernel": {"method": "kernel"},
    "corpus": {"method": "corpus"},
    "default": {},
    "default, encoder": {"encoder": ENCODER},
    "learned": {"learn_from": "the-280"},
    "learned, encoder": {"learn_from": "the-280", "encoder": ENCODER},
}


def cell(predicted, side="compound"):
    _, rho, low, high, n, *_ = cl.evaluate_compositionality(predicted, side).table.row(0)
    return f"{rho:.3f} ({low:.2f} to {high:.2f}), {n:,}"


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    sets = {name: cl.load_ratings(name) for name in ("reddy", "the-280", "farahmand", "ladec")}
    for label in ("First call", "Again"):
        print(
            f"{label}: {timed(lambda: cl.predict_compositionality('en-everyday', sets['the-280'])):.2f} s for the 280"
        )
    every = cl.load_compounds("en-everyday", 0)
    print(f"{timed(lambda: cl.predict_compositionality('en-everyday', every)):.1f} s for {len(every):,}")
    for name, options in PREDICTORS.items():
        found = (cell(cl.predict_compositionality("en-everyday", table, **options)) for table in sets.values())
        print(f"| {name} | {' | '.join(found)} |", flush=True)
    for side in ("modifier", "head"):
        found = (
            cell(cl.predict_compositionality("en-everyday", sets[name]), side) for name in ("reddy", "the-280", "ladec")
        )
        print(f"| default, {side} | {' | '.join(found)} |")
    for space in ("de-everyday",):
        for name, sides in {
            "concrete-nn-printed": ("compound", "modifier", "head"),
            "ghost-nn-printed": ("modifier", "head"),
        }.items():
            predicted = cl.predict_compositionality(space, cl.load_ratings(name))
            print(space, name, {side: cell(predicted, side) for side in sides})
    for n in (280, 5000):
        x, y = np.random.default_rng(0).normal(size=(2, n))
        ours = timed(lambda x=x, y=y: interval(resampled_spearman(x, y)))
        options = {"paired": True, "n_resamples": 2000, "method": "percentile", "batch": 200}
        theirs = timed(
            lambda x=x, y=y, o=options: stats.bootstrap(
                (x, y), lambda a, b, axis: stats.spearmanrho(a, b, axis=axis).statistic, **o
            )
        )
        print(f"An interval for n = {n}: {ours:.3f} s, SciPy {theirs:.3f} s, {theirs / ours:.1f}×")
