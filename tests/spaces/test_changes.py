"""Nothing that is remembered about a space outlives a change to it."""

import copy
from functools import cache

import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.datasets import catalogue
from compoundlab.spaces.space import hash_of


def test_vectors_that_are_written_to_are_another_space(make_toy):
    toy = make_toy()
    before, near = toy.fingerprint, toy.neighbours("w1")
    assert cl.leaderboard(["matrix"], toy).table["top5"][0] == 1
    toy.vectors[:] = torch.nn.functional.normalize(torch.randn(540, 16, generator=torch.Generator().manual_seed(0)))
    assert cl.leaderboard(["matrix"], toy).table["top5"][0] < 0.1
    assert toy.fingerprint != before and not toy.neighbours("w1").equals(near)


def test_writing_to_an_embedded_space_reaches_no_later_one(monkeypatch):
    monkeypatch.setattr(catalogue, "_embedded", cache(catalogue._embedded.__wrapped__))  # other tests keep theirs
    space = cl.load_space("de-wiki")
    first = space.vectors[0].clone()
    space.vectors[0] = space.vectors[1]
    assert torch.equal(cl.load_space("de-wiki").vectors[0], first)


@pytest.mark.parametrize("name", ["vectors", "words", "lexicon", "fingerprint", "kind"])
def test_a_space_is_frozen(make_toy, name):
    with pytest.raises(cl.InputError, match="can't be set"):
        setattr(toy := make_toy(), name, getattr(toy, name))


def test_new_compounds_are_used_at_once_and_by_that_space_alone(make_toy):
    toy = make_toy()
    other, (modifier, head, word) = copy.copy(toy), toy.compounds.row(0)
    assert cl.explore(word, toy).compound.pair == (modifier, head)
    toy.compounds = toy.compounds.with_columns(modifier="head", head="modifier")
    assert cl.explore(word, toy).compound.pair == (head, modifier)
    assert cl.explore(word, other).compound.pair == (modifier, head)


def test_each_load_gives_a_space_of_its_own():
    space = cl.load_space("en-wiki")
    space.compounds = space.compounds.head(5)
    assert len(cl.load_space("en-wiki").compounds) > 30_000


@pytest.mark.parametrize("change", ["name", "short list"])
def test_neither_a_name_nor_a_short_list_changes_a_verdict(change):
    space, texts = cl.load_space(), ["olive oil", "red herring", "coffee cup", "parsley cake"]
    if change == "name":
        (mine := copy.copy(space)).name = "mine"
    else:
        mine = cl.load_space(space, compounds=cl.load_compounds(space).sample(30, seed=0))
    assert cl.judge(texts, mine).equals(cl.judge(texts, space))
    assert cl.explore("olive oil", mine).scores.equals(cl.explore("olive oil", space).scores)


def test_a_short_list_alone_trains_no_composer(toy):
    small = cl.Space(toy.words, toy.vectors, compounds=toy.compounds.head(30))
    word = toy.compounds["compound"][0]
    assert cl.explore(word, small).composers == ["addition"]
    assert "learned from only 21" in cl.explore(word, small, "kernel").reading.cautions[-1]


def test_the_fingerprint_is_of_what_was_given():
    x, words = torch.randn(50, 300, generator=torch.Generator().manual_seed(0)), list(map(str, range(50)))
    spaces = [cl.Space(words, own) for own in (x, x.T.contiguous().T, x.numpy(), x.double())]
    assert {space.fingerprint for space in spaces} == {hash_of(words, x)}


@pytest.mark.parametrize("derive", [lambda space: space, lambda space: space.centred().reduced(8)])
def test_a_model_that_knows_its_space_by_the_scaled_vectors_still_opens(make_toy, toy_split, tmp_path, derive):
    toy = make_toy()
    former = cl.Space(toy.words, toy.vectors, compounds=toy.compounds)  # its fingerprint is that of version 0.5
    assert former.fingerprint != toy.fingerprint
    cl.fit("matrix", derive(former), toy_split).save(tmp_path / "model")
    assert cl.load_model(tmp_path / "model", derive(toy)).solver == "least squares"
    with pytest.raises(cl.InputError, match="differ"):
        cl.load_model(tmp_path / "model", derive(make_toy(1)))


def test_english_plurals_are_english_alone(german):
    assert "Oman" in german and "Omen" not in german
    assert "women" in cl.Space(["woman"], [[1.0]]) and "chats" not in cl.Space(
        ["chat"], [[1.0]], provenance={"language": "fr"}
    )


@pytest.mark.parametrize(("language", "head", "modifier"), [("fr", "timbre", "poste"), ("es", "hombre", "rana")])
def test_a_head_on_the_left(tmp_path, language, head, modifier):
    (vectors := tmp_path / "v.txt").write_text(f"{head} 1 0\n{modifier} 0 1\n{head}_{modifier} 9 1\n")
    (table := tmp_path / "t.csv").write_text(f"compound\n{head} {modifier}\n")
    space, pair = cl.load_space(vectors, language=language), pl.DataFrame({"modifier": [modifier], "head": [head]})
    for found in (space.compounds, cl.load_compounds(table, language=language), cl.judge(f"{head}-{modifier}", space)):
        assert found.select("modifier", "head").equals(pair)
    assert cl.predict_compositionality(space, pair, "ADD")["head_score"][0] > 0.9
    assert cl.explore(f"{modifier} {head}", space).compound.label == f"{modifier} {head}"
