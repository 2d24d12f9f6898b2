import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.corpus.joining import without_overlaps
from compoundlab.corpus.matching import Matches

LISTED = "olive_oil oil_lamp lamp_post white_house has_been cat's_cradle civil_right civil_rights dutch_courage"
LISTED += " vitamin_a a_horizon down_payment"
COMPOUNDS = pl.DataFrame(
    [(*compound.split("_"), compound) for compound in LISTED.split()] + [("honey", "moon", "honeymoon")],
    ["modifier", "head", "compound"],
    orient="row",
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Olive oil, olive oils and olive-oil's taste.", "olive_oil olive_oil and olive_oil taste"),
        ("olive, oil; olive - oil", "olive oil olive oil"),
        ("olive\toil and olive\xa0oil and olive_oil", "olive_oil and olive_oil and olive_oil"),
        ("The White House is a white house", "the white house is a white_house"),
        ("some Dutch courage", "some dutch_courage"),
        ("He has been a has-been", "he has been a has_been"),
        ("a cat’s cradle, a cat cradle", "a cat's_cradle a cat cradle"),
        ("vitamin A, a vitamin a day", "vitamin_a a vitamin a day"),
        ("A horizon is no A horizon", "a horizon is no a_horizon"),
        ("a down payment", "a down_payment"),
        ("civil rights", "civil_right"),
        ("honeymoons, honey-moon, honey moon", "honeymoon honeymoon honey moon"),
        ("In 1,984.5 a Hu\u0308tte", "in 0 a hütte"),
    ],
)
def test_joining(spelled, text, expected):
    assert spelled(cl.Corpus.of([text], compounds=COMPOUNDS)) == [expected]


def test_nothing_is_joined_across_lines(spelled):
    assert spelled(cl.Corpus.of(["olive", "", "oil"], compounds=COMPOUNDS)) == ["olive", "oil"]


def test_the_left_compound_wins_an_overlap_unless_the_right_is_needy(spelled):
    plenty = ["olive oil", "oil lamp", "lamp post"]
    assert spelled(cl.Corpus.of(["olive oil lamp post", *plenty], compounds=COMPOUNDS))[0] == "olive_oil lamp_post"
    assert spelled(cl.Corpus.of(["olive oil lamp", "olive oil"], compounds=COMPOUNDS))[0] == "olive oil_lamp"


def test_a_rare_compound_is_not_joined(spelled):
    corpus = cl.Corpus.of(["olive oil, olive oil, lamp post"], min_count=2, compounds=COMPOUNDS)
    assert spelled(corpus) == ["olive_oil olive_oil lamp post"] and corpus.words.rows() == [("olive_oil", 2)]


def test_a_name_is_kept_apart_from_its_word_except_at_the_start(spelled):
    corpus = cl.Corpus.of(["Apple sued Apple in London. London", "apple " * 20], compounds=[])
    assert spelled(corpus)[0] == "apple sued apple/name in london london"


def test_another_language_is_joined_as_listed(spelled):
    rows = [("terre", "pomme", "pomme de terre"), ("olive", "huile", "huile d'olive"), ("kaas", "plank", "kaasplank")]
    listed = pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")
    corpus = cl.Corpus.of(["Une Pomme de Terre à l’huile d’olive, kaasplanks"], language="fr", compounds=listed)
    assert spelled(corpus) == ["une pomme_de_terre à l' huile_d'olive kaasplanks"]


@given(st.dictionaries(st.integers(0, 40), st.tuples(st.integers(1, 4), st.integers(0, 3))))
def test_chosen_compounds_never_overlap(spans):
    rows = [(start, start + length, compound) for start, (length, compound) in sorted(spans.items())]
    chosen = without_overlaps(Matches(*np.array(rows, int).reshape(-1, 3).T), np.array([True, True, False, False]))
    assert (chosen.end[:-1] < chosen.start[1:]).all() and bool(len(chosen.start)) == bool(spans)
