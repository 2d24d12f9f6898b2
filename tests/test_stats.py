import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from compoundlab.stats import compare, independent_p, interval, paired_p, resampled_spearman, spearman


@given(st.lists(st.tuples(st.integers(0, 5), st.floats(-9, 9)), min_size=2, max_size=30))
def test_rho_equals_scipys_with_ties(pairs):
    x, y = np.array(pairs).T
    expected = stats.spearmanr(x, y).statistic if np.ptp(x) and np.ptp(y) else 0
    assert spearman(x, y) == pytest.approx(expected, abs=1e-9)


def test_the_interval_is_about_scipys():
    x, noise = np.random.default_rng(0).normal(size=(2, 80))
    theirs = stats.bootstrap(
        (x, x + noise),
        lambda a, b: stats.spearmanr(a, b).statistic,
        paired=True,
        n_resamples=999,
        method="percentile",
        rng=0,
    )
    assert interval(resampled_spearman(x, x + noise)) == pytest.approx(theirs.confidence_interval, abs=0.03)


def long(ratings, **systems):
    return pl.concat(
        pl.DataFrame(
            {"system": name, "item": range(len(ratings)), "score": pl.Series(scores, dtype=float), "rating": ratings}
        )
        for name, scores in systems.items()
    )


def test_the_best_is_chosen_on_the_items_that_all_cover():
    found = compare(long(range(10), a=[1, 2, 3, 4, 5, 10, 9, 8, 7, 6], b=[1, 2, 3, 5, 4, *[None] * 5]), "rho")
    assert found["best"].to_list() == [True, False] and found["value"][0] < found["value"][1]
    assert found["shared"].to_list() == pytest.approx([1, 0.9]) and found["n_shared"][0] == 5 and found["p"][1] > 0.05


def test_without_shared_items_none_is_the_best():
    found = compare(long(range(8), a=[1, 2, 3, 4, *[None] * 4], b=[*[None] * 4, 1, 2, 4, 3]), "rho")
    assert not found["best"].any() and not found["p"].count()


@pytest.mark.parametrize(("gains", "p"), [([1, 1, 1, 1, 0], 0.125), ([0, 0], 1), ([1, 2, 3, 4, 5], 0.0625)])
def test_the_permutation_test_by_hand(gains, p):
    assert paired_p(np.array(gains, float)) == pytest.approx(p)


@pytest.mark.slow
def test_the_paired_test_rejects_a_true_null_one_time_in_twenty():
    between = [[1, 0.75, 0.75], [0.75, 1, 0.9], [0.75, 0.9, 1]]
    samples = np.random.default_rng(0).multivariate_normal([0, 0, 0], between, (600, 100))
    p = [compare(long(ratings, a=a, b=b), "rho")["p"].max() for ratings, a, b in samples.transpose(0, 2, 1)]
    assert 0.02 < np.mean(np.array(p) < 0.05) < 0.06


def test_so_does_the_test_between_two_groups():
    samples = np.random.default_rng(0).normal(size=(2000, 4, 60))
    p = [independent_p(spearman(a + b, a), 60, spearman(c + d, c), 60) for a, b, c, d in samples]
    assert np.mean(np.array(p) < 0.05) == pytest.approx(0.05, abs=0.025)
