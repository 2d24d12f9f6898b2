"""Exact top 10 beside gensim and faiss, on the same vectors in the same process."""

import statistics
import time

import faiss
import torch
from gensim.models import KeyedVectors

import compoundlab as cl


def median_seconds(call, inputs):
    time.sleep(0.5)  # lets the threads of the library before go to sleep
    times = []
    for value in inputs:
        start = time.perf_counter()
        call(value)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(label, space):
    gensim = KeyedVectors(space.dimensions)
    gensim.add_vectors(space.words, space.vectors.cpu().numpy())
    flat = faiss.IndexFlatIP(space.dimensions)
    flat.add(gensim.vectors)
    rows = torch.randperm(len(space), generator=torch.Generator().manual_seed(0))[:1000]
    words, queries = [space.words[row] for row in rows[:200]], gensim.vectors[rows.numpy()]

    first = [median_seconds(call, words[:1]) for call in (space.neighbours, gensim.most_similar)]
    ours, theirs = space.search(queries, 10), flat.search(queries, 10)
    torch.testing.assert_close(ours[0].cpu(), torch.from_numpy(theirs[0]))
    same = statistics.mean(
        set(space.neighbours(word)["word"]) == {w for w, _ in gensim.most_similar(word)} for word in words
    )
    for task, peer, mine, other, inputs in (
        ("one word", "gensim", space.neighbours, gensim.most_similar, words),
        (
            "1,000 vectors",
            "faiss",
            lambda q: space.search(q, 10),
            lambda q: flat.search(q, 10),
            [queries] * 5,
        ),
    ):
        a, b = median_seconds(mine, inputs), median_seconds(other, inputs)
        print(f"| {label} | {task} | {a * 1e3:.2f} ms | {peer} {b * 1e3:.2f} ms | {b / a:.1f}× |")
    print(f"same words for {same:.1%}; first query {first[0] * 1e3:.0f} ms, gensim's {first[1] * 1e3:.0f} ms")


if __name__ == "__main__":
    english = cl.load_space("en-wiki")
    compare("60,000 × 256, en-wiki", cl.Space(english.words[:60_000], english.vectors[:60_000]))
    # No real space of this size is embedded. Blends of real words keep their clustering.
    rng = torch.Generator().manual_seed(0)
    real = english.vectors.cpu() @ torch.linalg.qr(torch.randn(300, english.dimensions, generator=rng))[0].T
    blends = sum(weight * real[torch.randint(len(real), (500_000,), generator=rng)] for weight in (1, 0.7))
    blends += 0.02 * torch.randn(blends.shape, generator=rng)
    compare("500,000 × 300, synthetic", cl.Space([f"w{n}" for n in range(500_000)], blends))
