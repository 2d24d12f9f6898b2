import polars as pl
import pytest

from compoundlab.corpus.joining import Joiner

LISTED = "olive_oil oil_lamp lamp_post white_house has_been cat's_cradle civil_right civil_rights dutch_courage"
LISTED += " vitamin_a a_horizon down_payment"
JOINER = Joiner(
    pl.DataFrame(
        [(*compound.split("_"), compound) for compound in LISTED.split()] + [("honey", "moon", "honeymoon")],
        ["modifier", "head", "compound"],
        orient="row",
    )
)


def joined(*lines, **options):
    return " ".join(JOINER.join(list(lines), **options)["word"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Olive oil, olive oils and olive-oil's taste.", "olive_oil olive_oil and olive_oil taste"),
        ("olive, oil; olive - oil", "olive oil olive oil"),
        ("The White House is a white house", "the white house is a white_house"),
        ("some Dutch courage", "some dutch_courage"),
        ("He has been a has-been", "he has been a has_been"),
        ("a cat’s cradle, a cat cradle", "a cat's_cradle a cat cradle"),
        ("vitamin A, a vitamin a day", "vitamin_a a vitamin a day"),
        ("A horizon is no A horizon", "a horizon is no a_horizon"),
        ("a down payment", "a down_payment"),
        ("civil rights", "civil_right"),
        ("honeymoons, honey-moon, honey moon", "honeymoon honeymoon honey moon"),
        ("olive oil lamp post", "olive_oil lamp_post"),
        ("In 1,984.5 a Hu\u0308tte", "in 0 a hütte"),
        ("", ""),
    ],
)
def test_joining(text, expected):
    assert joined(text) == expected


def test_nothing_is_joined_across_lines():
    assert joined("olive", "oil") == "olive oil"


def test_a_needy_compound_wins_an_overlap():
    assert joined("olive oil lamp", needy=["oil_lamp"]) == "olive oil_lamp"


def test_a_name_is_kept_apart_from_its_word_except_at_the_start():
    assert joined("Apple sued Apple. Apple apple", names=["apple"]) == "apple sued apple/name apple apple"
