import polars as pl
import pytest

from compoundlab.words.english import split_closed_compounds


@pytest.fixture(scope="module")
def closed(wordnet):
    return split_closed_compounds(wordnet)


def test_opaque_compounds_are_split_and_lookalikes_are_not(closed):
    assert closed["honeymoon"] == ("honey", "moon")
    assert closed["battleship"] == ("battle", "ship")
    assert not closed.keys() & {"carpet", "season", "friendship", "tearing", "office", "legend"}


def test_splits_agree_with_ladec(closed, wordnet, mirror):
    gold = pl.read_csv(mirror / "ladec/LADECv1-2019.csv", infer_schema=False, encoding="utf8-lossy")
    rows = gold.filter(correctParse="yes").select("stim", "c1", "c2").rows()
    listed = {word: tuple(parts) for word, *parts in rows if word in wordnet.nouns}
    split = [word for word in listed if word in closed]
    assert len(split) / len(listed) > 0.78
    assert sum(closed[word] == listed[word] for word in split) / len(split) > 0.99


def test_wordnet_gives_compounds_without_names_and_glosses_without_examples(wordnet):
    assert {"olive_oil", "dutch_courage", "cat's_cradle"} <= set(wordnet.two_word_nouns())
    assert not {"new_york", "henry_viii"} & set(wordnet.two_word_nouns())
    assert wordnet.gloss("olive_oil") == "oil from olives"
    assert '"' not in wordnet.gloss("cake", senses=3)
    assert "oil" in wordnet.ancestors("olive_oil")
