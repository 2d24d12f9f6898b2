from itertools import combinations

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl

words = st.sampled_from([*"abcdefghij", "A"])
tables = st.lists(st.tuples(words, words, st.sampled_from(["_", ""])), max_size=80).map(
    lambda rows: pl.DataFrame(
        [(m, h, m + gap + h) for m, h, gap in rows],
        dict.fromkeys(["modifier", "head", "compound"], str),
        orient="row",
    )
)
KEPT_APART = {
    "random": lambda m, h: {(m, h)},
    "modifier": lambda m, h: {m},
    "head": lambda m, h: {h},
    "both": lambda m, h: {m, h},
}


@pytest.mark.parametrize("by", KEPT_APART)
@given(table=tables, seed=st.integers(0, 99))
def test_parts_are_disjoint_and_no_row_is_lost(by, table, seed):
    split = cl.make_split(table, by, seed)
    parts = [split.train, split.dev, split.test]
    assert sorted(pl.concat([*parts, split.dropped]).rows()) == sorted(table.rows())
    keys = [{key for m, h, _ in part.rows() for key in KEPT_APART[by](m.lower(), h.lower())} for part in parts]
    assert all(first.isdisjoint(second) for first, second in combinations(keys, 2))
    assert set(cl.make_split(table.reverse(), by, seed).test.rows()) == set(split.test.rows())


def test_shares_and_seeds(toy):
    split = cl.make_split(toy.compounds)
    assert (len(split.train), len(split.dev), len(split.test)) == (350, 50, 100)
    assert not split.test.equals(cl.make_split(toy.compounds, seed=1).test)


def test_two_analyses_of_one_compound_are_not_spread_over_parts():
    table = pl.DataFrame({"modifier": ["Stau", "Staub"], "head": ["Becken", "Ecken"], "compound": ["Staubecken"] * 2})
    assert cl.make_split(table).dropped["modifier"].to_list() == ["Staub"]


@pytest.mark.parametrize("settings", [{"by": "lexical"}, {"shares": (0.5, 0.1, 0.1)}])
def test_bad_settings(toy, settings):
    with pytest.raises(cl.InputError):
        cl.make_split(toy.compounds, **settings)


@pytest.mark.parametrize("by", ["random", "modifier", "head"])
@given(table=tables, folds=st.integers(2, 10), seed=st.integers(0, 99))
def test_folds_test_every_compound_once(by, table, folds, seed):
    splits = cl.make_folds(table, folds, by, seed)
    tested = pl.concat([*(split.test for split in splits), splits[0].dropped])
    assert sorted(tested.rows()) == sorted(table.rows())
    for split in splits:
        keys = [
            {key for m, h, _ in part.rows() for key in KEPT_APART[by](m.lower(), h.lower())}
            for part in split.tables.values()
        ]
        assert all(first.isdisjoint(second) for first, second in combinations(keys[:3], 2))
    assert cl.make_folds(table, 5, by, seed)[0].test.equals(cl.make_split(table, by, seed).test)
