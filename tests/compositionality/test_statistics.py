import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from compoundlab.compositionality.statistics import independent, spearman, steiger, with_interval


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
    assert with_interval(x, x + noise)[1:] == pytest.approx(theirs.confidence_interval, abs=0.03)


def test_steigers_z_by_hand():
    # The mean r is 0.45, so the covariance is 0.1 · 0.595 − 0.2025 · 0.585 / 2, and z is 0.1257 · 10 / √(2 − 0.00085).
    assert steiger(0.5, 0.4, 0.1, 103)[0] == pytest.approx(0.8887, abs=1e-3)
    assert steiger(0.5, 0.5, 1, 50) == (0, 1)


def test_both_tests_reject_a_true_null_one_time_in_twenty():
    paired, apart = [], []
    for truth, first, second, other, third in np.random.default_rng(0).normal(size=(2000, 5, 60)):
        a, b = spearman(truth + first, truth), spearman(truth + second, truth)
        paired.append(steiger(a, b, spearman(truth + first, truth + second), 60)[1])
        apart.append(independent(a, 60, spearman(other + third, other), 60))
    assert [np.mean(np.array(p) < 0.05) for p in (paired, apart)] == pytest.approx([0.05, 0.05], abs=0.025)
