import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import normalize

from compoundlab.spaces import search
from compoundlab.spaces.search import Index

SHAPES = {
    "spread out": lambda x: x,
    "in a narrow cone": lambda x: 0.02 * x + 1,
    "one loud dimension": lambda x: x * torch.tensor([50.0] + [1.0] * (x.shape[1] - 1)),
    "with duplicates": lambda x: x[torch.arange(len(x)) % 7],
    "sparse": lambda x: x * (x.abs() > 1.5) + 1e-3,
}


@pytest.mark.parametrize("screens", [True, False])
@given(
    seed=st.integers(0, 10**6),
    words=st.integers(1, 700),
    dimensions=st.integers(2, 40),
    queries=st.sampled_from([1, 3, 300]),
    k=st.integers(1, 40),
    shape=st.sampled_from(list(SHAPES)),
)
def test_search_equals_brute_force(screens, seed, words, dimensions, queries, k, shape):
    rng = torch.Generator().manual_seed(seed)
    vectors = normalize(SHAPES[shape](torch.randn(words, dimensions, generator=rng)))
    probes = normalize(torch.randn(queries, dimensions, generator=rng) + vectors[0] * (seed % 5 - 2))
    index, k = Index(vectors), min(k, words)
    index.screens = screens
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "SCORES_AT_ONCE", 2**13)  # many blocks
        patch.setattr(search, "MIN_SCREENED", 300)
        cosines, rows = index.search(probes, k)
    exact = probes.double() @ vectors.double().T
    torch.testing.assert_close(cosines.double(), exact.topk(k).values, atol=1e-6, rtol=0)
    torch.testing.assert_close(cosines.double(), exact.gather(1, rows), atol=1e-6, rtol=0)
    assert all(len(set(found)) == k for found in rows.tolist())


def test_words_that_rounding_cannot_tell_apart_are_still_ranked():
    vectors = normalize(1 + 0.003 * torch.randn(30_000, 8, generator=torch.Generator().manual_seed(0)))
    query = normalize(torch.arange(8.0)[None])
    index = Index(vectors)
    index.screens = True
    assert index.search(query, 5)[1].tolist() == (query @ vectors.T).topk(5).indices.tolist()


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx512_vnni"), reason="the processor has no AVX-512 VNNI")
def test_real_vectors_take_the_fast_path(english, monkeypatch):
    monkeypatch.delattr(Index, "_plain")
    assert english.search(english.vectors[:300], 10)[1][:, 0].tolist() == list(range(300))


def test_real_vectors_give_the_plain_result(english):
    queries = english.vectors[::200]
    torch.testing.assert_close(english.search(queries, 10)[0], (queries @ english.vectors.T).topk(10).values)
