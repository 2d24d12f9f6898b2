import polars as pl
import pytest
import torch

import compoundlab as cl


def test_overlap_by_hand():
    lexicon = pl.DataFrame({"word": list("abcd"), "occurrences": [4, 5, 9, 2000]})
    first = cl.Space(list("abcd"), [[1, 0], [1, 0.1], [0, 1], [0.1, 1]], lexicon=lexicon)
    second = cl.Space(list("dcbax"), [[0.8, 1], [-1, 1], [1, 0.1], [1, 0], [1, 0.01]])
    found = cl.neighbourhood_overlap(first, second, k=1)
    assert found.table.drop("frequency").rows() == [
        ("a", "1–4", 1),
        ("b", "5–9", 1),
        ("c", "5–9", 1),
        ("d", "1000+", 0),
    ]
    assert found.summary.select("band", "value", "n").rows() == [("all", 0.75, 4)]


def test_a_rotated_space_agrees_with_itself(toy):
    turned = cl.Space(toy.words, toy.vectors @ torch.linalg.qr(torch.randn(16, 16)).Q)
    found = cl.neighbourhood_overlap(toy, turned)
    assert found.table["overlap"].mean() > 0.99 and b"agree" in found.chart().bundle().svg.encode()


def test_frequent_compounds_have_better_neighbours(sotu):
    found = cl.neighbour_quality(cl.build_space(sotu, "counts"))
    confirmed, rare = (found.summary.filter(measure=name)["value"] for name in ("confirmed", "rare"))
    assert confirmed[0] < confirmed[3] and rare[0] > rare[3]
    assert b"en-everyday" in found.chart().bundle().svg.encode()


def test_spaces_without_common_words_are_refused(toy, english):
    with pytest.raises(cl.InputError, match="no word in common"):
        cl.neighbourhood_overlap(toy, english)
