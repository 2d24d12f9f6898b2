"""Ranking all composers' test vectors, beside one run of a batched NumPy loop for each."""

import statistics
import time

import numpy as np
import torch

import compoundlab as cl
from compoundlab.composition import evaluation, ranks
from compoundlab.spaces.coverage import cover


def numpy_ranks(composed, observed, dictionary, own):
    bars = (composed * observed).sum(1) / np.linalg.norm(composed, axis=1) + ranks.TIE
    found = []
    for start in range(0, len(observed), 512):
        rows = slice(start, start + 512)
        scores = observed[rows] @ dictionary.T
        scores[np.arange(len(scores)), own[rows]] = -1
        found.append(1 + np.count_nonzero(scores > bars[rows, None], axis=1))
    return np.minimum(np.concatenate(found), ranks.CUTOFF)


def timed(space, job):
    times = []
    for _ in range(3):
        space.kept(evaluation._slot)[0] = None  # so that each run does the observed side anew
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def measure(space):
    split = cl.make_split(cl.load_compounds(space))
    models = [
        cl.fit(name, space, split, **({"max_epochs": 2} if name == "multimatrix" else {})) for name in cl.COMPOSERS
    ]
    found, words = cover(space, split.test), models[0].dictionary
    composing, composed = timed(space, lambda: [model.held_out_rows(found.rows) for model in models])
    targets = found.rows[:, 2]
    sides = [t.cpu().numpy() for t in (space.vectors[targets], space.vectors[words], ranks.places(targets, words))]
    peer, expected = timed(space, lambda: [numpy_ranks(vectors.cpu().numpy(), *sides) for vectors in composed])
    ours, reports = timed(
        space, lambda: [evaluation.score("", space, found, vectors, words, space.source) for vectors in composed]
    )
    whole, _ = timed(space, lambda: [cl.evaluate(model, space, split.test).summary for model in models])
    agree = np.mean(
        [report.scores["rank"].to_numpy() == right for report, right in zip(reports, expected, strict=True)]
    )
    print(
        f"| {space.name}, {len(targets):,} × {len(words):,} | {ours:.2f} s | {peer:.2f} s | {peer / ours:.1f}× |",
        f"composing {composing:.2f} s, evaluate {whole:.2f} s, {agree:.3%} of ranks equal",
    )


if __name__ == "__main__":
    print(cl.get_device(), torch.get_num_threads(), "threads")
    for name in ("de-wiki", "en-wiki"):
        measure(cl.load_space(name))
