import statistics

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import normalize

from compoundlab.composition import ranks


def shared_ranks(composed, *side):
    return ranks.ObservedSide(*side).ranks(composed)


DEFINITIONS = [ranks.target_centric_ranks, shared_ranks, ranks.composition_centric_ranks]


def brute_force(definition, composed, dictionary, target):
    composed, dictionary = normalize(composed.double(), dim=0), dictionary.double()
    centre = composed if definition is ranks.composition_centric_ranks else dictionary[target]
    bar = float(composed @ dictionary[target])
    closer = [row for row, word in enumerate(dictionary) if row != target and float(centre @ word) > bar + 1e-6]
    return min(1 + len(closer), 1000)


@pytest.mark.parametrize("definition", DEFINITIONS)
@given(seed=st.integers(0, 10**6), words=st.integers(1, 60), n=st.integers(1, 12), noise=st.floats(0.1, 3))
def test_ranks_equal_brute_force(definition, seed, words, n, noise):
    rng = torch.Generator().manual_seed(seed)
    dictionary = normalize(torch.randn(words, 6, generator=rng))
    own = torch.randint(words, (n,), generator=rng)
    composed = 7 * (dictionary[own] + noise * torch.randn(n, 6, generator=rng))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranks, "_SCORES_AT_ONCE", 50)
        patch.setattr(ranks, "_ROWS_AT_ONCE", 2)
        found = definition(composed, dictionary[own], dictionary, own)
    assert found.tolist() == [brute_force(definition, p, dictionary, at) for p, at in zip(composed, own, strict=True)]


def test_the_two_definitions_disagree_as_in_figure_5_5():
    def at(*degrees):
        angles = torch.tensor(degrees).deg2rad()
        return torch.stack([angles.cos(), angles.sin()], 1)

    arguments = (at(20.0, -40.0), at(0.0, 0.0), at(0.0, 30.0), torch.tensor([0, 0]))
    assert ranks.target_centric_ranks(*arguments).tolist() == [1, 2]
    assert ranks.composition_centric_ranks(*arguments).tolist() == [2, 1]


@pytest.mark.parametrize("definition", DEFINITIONS)
@pytest.mark.parametrize("value", [0, float("nan"), float("inf")])
def test_a_prediction_without_direction_gets_the_worst_rank(definition, value):
    composed, words = torch.full((1, 2), float(value)), torch.eye(2)
    assert definition(composed, words[:1], words, torch.tensor([0])).tolist() == [1000]
    assert ranks.cosines(composed, words[:1]).tolist() == [-1]


def test_ranks_are_cut_off_and_a_word_is_not_ahead_of_itself():
    words = normalize(torch.randn(1500, 50, generator=torch.Generator().manual_seed(0)))
    own = torch.arange(600)
    assert set(ranks.target_centric_ranks(-words[own], words[own], words, own).tolist()) == {1000}
    nearest = (words[own] @ words.T).topk(2).indices[:, 1]
    assert set(ranks.target_centric_ranks(3 * words[nearest], words[own], words, own).tolist()) == {1}


@given(st.lists(st.integers(1, 1000), min_size=2))
def test_quartiles_are_medians_of_halves(values):
    ordered, half = sorted(values), len(values) // 2
    expected = [statistics.median(part) for part in (ordered[:half], ordered, ordered[-half:])]
    assert ranks.quartiles(values).tolist() == expected
