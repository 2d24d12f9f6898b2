import numpy as np
import polars as pl
import pytest

import compoundlab as cl


@pytest.fixture(scope="module")
def planted():
    """The scores are right for the 100 most frequent compounds, and noise for the rest."""
    ratings, noise, other = np.random.default_rng(0).random((3, 300))
    return pl.DataFrame(
        {
            "modifier": [f"m{at}" for at in range(300)],
            "head": "h",
            "compound": [f"m{at}_h" for at in range(300)],
            "compound_rating": ratings,
            "compound_score": np.where(np.arange(300) >= 200, ratings + noise / 10, noise),
            "frequency": range(300),
            "modifier_family": other,
            "head_senses": np.arange(300) % 4 + 1,
            "relation": ["BE"] * 195 + ["rare"] * 5 + ["HAVE"] * 100,
        }
    )


def test_a_planted_effect_is_found_and_no_other(planted):
    table = cl.difficulty(planted).table
    assert table.filter(pl.col("p_holm") < 0.05).select("property", "group").rows() == [
        ("frequency", "high"),
        ("relation", "BE"),
        ("relation", "HAVE"),
    ]
    assert table.filter(property="frequency").select("values", "n").rows() == [("0–59", 60), ("240–299", 60)]


def test_groups_never_overlap(planted):
    assert cl.difficulty(planted, "frequency", thirds=True).table["values"].to_list() == ["0–99", "100–199", "200–299"]
    assert cl.difficulty(planted[:90], "frequency").table["n"].to_list() == [45, 45]
    with pytest.raises(cl.InputError, match="No property divides"):
        cl.difficulty(planted[:15])


def test_a_balanced_sample(planted):
    sample = cl.balanced_sample(planted, 10)
    assert sample.group_by("modifier_family_level", "head_senses_level").len()["len"].to_list() == [10] * 9
    assert set(sample.filter(head_senses_level=">2")["head_senses"]) == {3, 4}
    assert sample.equals(cl.balanced_sample(planted, 10)) and not sample.equals(cl.balanced_sample(planted, 10, seed=1))
    with pytest.raises(cl.InputError, match="One combination has only"):
        cl.balanced_sample(planted, 50)


def test_properties_in_english_and_german(german):
    asked = pl.DataFrame(
        {"modifier": ["olive", "night", "olive"], "head": ["oil", "owl", "oils"], "frequency": [1, 2, 3]}
    )
    found = cl.add_properties(asked, concreteness=pl.DataFrame({"word": ["Olive Oil", "owl"], "rating": [4.5, 5]}))
    assert found["hypernymy"].to_list() == [True, False, True] and found["frequency"].to_list() == [1, 2, 3]
    assert found["head_senses"].to_list() == [4, 1, 4] and found["head_family"][0] == found["head_family"][2] > 30
    assert found["concreteness"][0] == 4.5 and found["head_concreteness"][1] == 5
    row = cl.add_properties(pl.DataFrame({"modifier": ["Löwe"], "head": ["Zahn"]}), german).row(0, named=True)
    assert row["frequency"] == german.about("Löwenzahn")["frequency"]
    assert row["head_family"] == len(german.compounds.filter(head="Zahn")) and "head_senses" not in row


def test_every_listed_constituent_has_a_family():
    found = cl.add_properties(cl.load_compounds("en-wiki"), "en-wiki")
    assert found["modifier_family"].min() == found["head_family"].min() == 1 and not found["head_family"].has_nulls()


def test_the_properties_correlate(planted):
    found = cl.property_correlations(planted.with_columns(head_frequency=-pl.col("frequency")))
    assert (
        found.table.row(0) == ("head_frequency", "frequency", -1, 300)
        and b"-1.00" in found.chart().bundle().svg.encode()
    )


def test_a_word_that_is_no_listed_compound_keeps_its_frequency(english):
    found = cl.add_properties(
        pl.DataFrame({"modifier": ["ever"], "head": ["green"], "compound": ["evergreen"]}), english
    )
    assert found["frequency"].item() == english.about("evergreen")["frequency"]
