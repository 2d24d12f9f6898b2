import copy

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.compositionality.verdict import folds_of, verdicts
from compoundlab.storage import shipped

COLUMNS = ["compound", "modifier", "head", "score", "low", "high", "verdict", "basis"]


def test_one_row_for_each_text_in_order_whatever_it_is():
    found = cl.judge(["Couch Potatoes", "Apfelsaft", "xqzt blorf", "", "carpet", "apple juice", "apple juice", None])
    assert found.columns == COLUMNS
    assert found["verdict"].to_list() == ["idiomatic", "literal", None, None, None, "literal", "literal", None]
    assert found.row(0)[:3] == ("couch potato", "couch", "potato") and found.row(1)[1:3] == ("Apfel", "Saft")
    assert "“xqzt” is not in the space" in found["basis"][2] and "doesn't seem to be a compound" in found["basis"][4]
    scored = found.drop_nulls("score")
    assert len(scored) == 4 and scored["score"].is_between(scored["low"], scored["high"]).all()
    assert cl.judge([]).columns == COLUMNS and cl.judge("apple juice").equals(found[5])


@pytest.mark.parametrize("typed", ["guinea pig", "coffee cup", "smartphone", "parsley cake", "Kindergarten"])
def test_the_explorer_the_table_and_the_prediction_agree(typed):
    row, found = cl.judge([typed]).row(0, named=True), cl.explore(typed, composer="addition")
    assert found.judgement == pytest.approx(row) and found.title.endswith(f": {row['verdict']}")
    pair = pl.DataFrame([row]).select("modifier", "head", "compound")
    assert cl.predict_compositionality(found.space, pair)["compound_score"][0] == pytest.approx(row["score"])
    assert cl.judge(pair)["score"][0] == pytest.approx(row["score"])


def test_the_atlas_shows_the_same_verdicts():
    table = cl.Atlas(compounds=cl.load_compounds().sample(60, seed=0)).table
    judged = cl.judge(table["compound"])
    assert table["verdict"].equals(judged["verdict"]) and (table["score"] - judged["score"]).abs().max() < 1e-4


@given(st.floats(0, 5), st.floats(0, 5))
def test_a_higher_score_is_never_more_idiomatic(first, second):
    order = ["idiomatic", "partly literal", "literal"]
    low, high, none = verdicts(np.array([*sorted((first, second)), np.nan]))
    assert order.index(low) <= order.index(high) and none is None


def test_every_spelling_of_a_compound_has_one_fold():
    rows = [("Cat's", "eyes"), ("cat", "eye"), ("CAT", "Eye")]
    assert len(set(folds_of(pl.DataFrame(rows, ["modifier", "head"], orient="row")))) == 1


@pytest.mark.parametrize(
    ("typed", "bracketed"),
    [
        ("chatbots", "chat + bot"),
        ("soupcloud", "soup + cloud"),
        ("olive oil bottle", "olive oil + bottle"),
        ("plastic water bottle", "plastic + water bottle"),
        ("parsley cake tin", "parsley + cake tin"),
        ("parsley moon recipe", "(parsley + moon) + recipe"),
        ("Hühnerkäfigtüren", "(Huhn + Käfig) + Tür"),
    ],
)
def test_new_and_long_compounds_are_split_and_composed(typed, bracketed):
    found = cl.explore(typed)
    assert found.compound.bracketed(found.space.language) == bracketed and found.judgement["score"] is not None
    assert len(found.table.filter(source="kernel")) == 10 and found.chart("pca").to_dict(validate=True)


@pytest.mark.parametrize("typed", ["carpet", "Banana", "mandate", "happiness", "Gespenst"])
def test_a_word_that_is_no_compound_shows_its_neighbours_and_says_so(typed):
    found = cl.explore(typed)
    assert found.reading.verdict == "no compound" and found.table["source"].to_list() == ["observed"] * 10
    assert found.chart("pca").to_dict(validate=True)


def test_a_compound_whose_part_has_no_vector_shows_its_observed_side():
    space = cl.Space(["a", "b", "a_x"], [[1, 0], [0, 1], [1, 1]])
    found = cl.explore("a x", space, "addition")
    assert set(found.table["source"]) == {"observed"} and "“x” has no vector" in found.reading.cautions[0]
    assert found.judgement["score"] is None and found.chart("pca").to_dict(validate=True)


def test_sentences_give_an_observed_side_without_the_spelling():
    lines = ["We fried onions and garlic in the {}, then simmered the sauce.", "Heat two {}s on the stove.", "No use."]
    first, second = (
        cl.explore(text, sentences=[line.format(text) for line in lines]) for text in ("moon pan", "tax owl")
    )
    assert first.vectors["observed"].equal(second.vectors["observed"])
    assert first.space.similarity(first.vectors["observed"], "skillet") > 0.4 and first.scores["rank"][0] >= 1
    assert first.judgement["basis"].startswith("From 2 uses") and "less sure" in first.reading.cautions[0]
    assert first.chart("pca").to_dict(validate=True)
    assert cl.explore("Hühnerturm", sentences="Die Hühnertürme stehen auf dem Hof.").own_uses == 1
    with pytest.raises(cl.InputError, match="None of the sentences has “moon pan”"):
        cl.explore("moon pan", sentences=lines)


def test_an_own_space_is_judged_by_what_it_has(toy):
    seen, coined = cl.judge([toy.compounds["compound"][0], "w1 w1 w1 w1"], toy).to_dicts()
    assert seen["verdict"] and "held-out composition" in seen["basis"] and "dictionary" not in seen["basis"]
    assert coined["score"] is not None and coined["verdict"] is None


def test_the_evidence_goes_by_the_vectors_and_not_by_the_name(english):
    renamed = copy.copy(english)
    renamed.name = "mine"
    assert cl.judge("melting pot", renamed).equals(cl.judge("melting pot", english))


@pytest.mark.parametrize(("language", "right"), [("en", 0.8), ("de", 0.65)])
def test_everyday_compounds(language, right):
    table = pl.read_csv(shipped("data") / "everyday-model-labelled.tsv", separator="\t").filter(language=language)
    found = cl.judge(table["compound"])["verdict"].fill_null("partly literal")
    assert (found == table["label"]).mean() >= right
    assert ((found != table["label"]) & (found != "partly literal")).mean() <= 0.05


def test_the_intervals_hold_nine_ratings_in_ten(mirror):
    ratings = cl.load_ratings("the-280")
    found = cl.judge(ratings)
    assert 0.85 <= ratings["compound_rating"].is_between(found["low"], found["high"]).mean() <= 0.95
