"""The figures on relations, representations and paraphrases in docs/meaning-results.md, averaged over seeds."""

import argparse
import time
import warnings

import numpy as np
import polars as pl
from sklearn.metrics import f1_score
from sklearn.neural_network import MLPClassifier

import compoundlab as cl
from compoundlab.progress import reporting_to

SPLITS = ["random", "modifier", "head", "both"]
BASELINES = [f"baseline-{n}" for n in range(1, 9)]
WORD_MODELS = ["snow", "snow-generalised", "path-lstm", "concatenation", "difference", "integrated"]
WORD_SETS = ["evalution", "root09", "bless", "khn"]


def show(source, models, by, seeds):
    board = cl.compare_relations(source, models, by, seeds=seeds)
    for group, name, f1, low, high, n, coverage, _, sd, published in board.table.iter_rows():
        figures = f"{f1:.3f} ({low:.3f} to {high:.3f}) sd {sd and round(sd, 3)}, n = {n:,}, coverage {coverage:.0%}"
        print(f"{source} | {group} | {name} | {figures} | published {published}", flush=True)


def best(seeds):
    show("tratz-fine", "best", ["both", "random"], seeds)
    show("tratz-coarse", "best", "both", seeds)
    show("oseaghdha", "best", "random", seeds)


def best_words(seeds):
    for name in WORD_SETS:
        show(name, "best", "random", seeds)


def papers(seeds):
    show("tratz-fine", BASELINES, ["random", "both"], 10)
    show("tratz-fine", ["knn", "logistic", "svm"], ["random", "both"], 1)  # they have no seed
    show("tratz-fine", ["smlp", "dmlp"], SPLITS, seeds)
    show("tratz-coarse", "dmlp", "both", seeds)
    show("oseaghdha", "dmlp", "random", seeds)
    for name in WORD_SETS:
        show(name, "integrated", "random", seeds)


def paths(seeds):
    show("tratz-fine", ["path-lstm", "integrated"], ["random", "both"], seeds)
    for name in WORD_SETS:
        show(name, WORD_MODELS, ["random", "both"], seeds)


def averaged(boards):
    table = pl.concat(board.table for board in boards).with_columns(pl.col("name").str.replace(r" \(list of.*", ""))
    with pl.Config(tbl_rows=-1, tbl_width_chars=200, fmt_str_lengths=60, float_precision=3):
        print(table.group_by("group", "name", maintain_order=True).agg(pl.mean(boards[0].measure, "low", "high", "n")))


def semeval(seeds):
    averaged([cl.compare_paraphrasers(cl.Paraphraser(seed=seed)) for seed in range(seeds)])


def representations(seeds):
    sources = ["shwartz-cooccurrence", "shwartz-backtranslation"]
    fitted = [cl.Representations(paraphrases=sources, seed=seed) for seed in range(seeds)]
    averaged([own.relations() for own in fitted])
    averaged([own.properties() for own in fitted])


def speed(seeds):
    """The peer gets our standardised vectors and our layer, and is timed until its own best epoch on dev."""
    split = cl.relation_split("tratz-fine")
    for model, inputs, width in (("smlp", "addition", 2), ("dmlp", None, 1)):
        known = cl.fit_relations(split.train, split.dev, model, inputs, epochs=1)
        train, dev = (known.inputs(part[:, :2]).dense.cpu().numpy() for part in (split.train, split.dev))
        labels, found = split.train["relation"].to_numpy(), []
        for seed in range(seeds):
            peer, seconds, curve = MLPClassifier([width * known.space.dimensions], random_state=seed), 0, []
            while len(curve) < 10 or max(curve[-10:]) == max(curve):  # its own patience
                start = time.perf_counter()
                peer.partial_fit(train, labels, classes=np.unique(labels))
                seconds += time.perf_counter() - start
                curve.append((f1_score(split.dev["relation"], peer.predict(dev), average="weighted"), -seconds))
            for epochs in (2, 3, 4, 6, 8, 12, 20):  # the shortest schedule that is as good
                start = time.perf_counter()
                ours = cl.fit_relations(split.train, split.dev, model, inputs, epochs=epochs, seed=seed)
                taken, f1 = time.perf_counter() - start, ours.evaluate(split.dev).summary["f1"]
                if f1 >= max(curve)[0]:
                    break
            found.append((max(curve)[0], -max(curve)[1], seconds, f1, taken))
        text = "{}: scikit-learn {:.3f} in {:.2f} s (it stops after {:.2f} s); ours {:.3f} in {:.2f} s"
        print(text.format(model, *np.mean(found, 0)), flush=True)
    for model in ("dmlp", "best"):
        classifier = cl.fit_relations(split.train, split.dev, model, epochs=1)
        timed(model, classifier.interpret, ["parsley cake", "moon rock", "baby seal", "paper tiger", "rain dance"])
    paraphraser = cl.Paraphraser()
    timed("paraphraser", lambda word: paraphraser.fill(word, "cake"), ["parsley", "moon", "baby", "paper", "rain"])


def timed(name, ask, texts):
    seconds = []
    for text in texts:
        start = time.perf_counter()
        ask(text)
        seconds.append(time.perf_counter() - start)
    print(f"a typed query, {name}: {np.median(seconds) * 1000:.0f} ms", flush=True)


if __name__ == "__main__":
    studies = {study.__name__: study for study in (best, best_words, papers, paths, semeval, representations, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=list(studies), default=list(studies))
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    with reporting_to(False), warnings.catch_warnings(action="ignore"):
        for name in arguments.studies:
            studies[name](arguments.seeds)
