import numpy as np
import polars as pl
import pytest

import compoundlab as cl
from compoundlab.charts.atlas import colouring
from compoundlab.exploration import atlas as module


@pytest.fixture(scope="module")
def atlas(toy):
    return cl.Atlas(toy)


@pytest.mark.parametrize("composer", ["kernel", "matrix"])
def test_scores_are_the_explorers(toy, composer):
    for row in cl.Atlas(toy, composer=composer).table[::100].to_dicts():
        scores = cl.explore(row["compound"], toy, composer).scores
        assert (row["rank"], row["cosine"]) == (scores["rank"][0], pytest.approx(scores["cosine"][0], abs=1e-5))


def test_scores_are_kept_for_the_next_atlas(toy, atlas, monkeypatch):
    monkeypatch.setattr(cl.HeldOut, "compose_rows", None)
    again = cl.Atlas(toy)
    assert again.table.equals(atlas.table) and again.positions("pca").equals(atlas.positions("pca"))


def test_layouts_are_seeded_and_cached(toy, atlas, monkeypatch, tmp_path):
    first = atlas.layout()
    assert first.faithfulness > 2 * atlas.layout("pca").faithfulness
    assert not atlas.layout(seed=1).table.equals(first.table)
    with monkeypatch.context() as patch:
        patch.setattr(module, "project", None)
        assert cl.Atlas(toy).layout().table.equals(first.table)
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path))
    again = cl.Atlas(toy)
    again.process = atlas.process
    assert again.layout().table.equals(first.table)


def test_a_well_composed_vector_lands_near_its_observed_one(atlas):
    table = atlas.positions()
    moved = np.hypot(table["x"] - table["composed_x"], table["y"] - table["composed_y"])
    assert moved.median() < 0.1 * table["x"].std()


def test_families_and_search(toy, atlas):
    assert atlas.family("W3", "head")["compound"].equals(toy.compounds.filter(head="w3")["compound"])
    assert len(atlas.family("w3")) == len(toy.compounds.filter((pl.col("head") == "w3") | (pl.col("modifier") == "w3")))
    word = toy.compounds["compound"][0]
    assert atlas.search(word.replace("_", " "))["compound"].to_list() == [word]
    assert atlas.search("w39 w1")["compound"].str.starts_with("w39_w1").all() and atlas.search("(").is_empty()


@pytest.mark.parametrize("settings", [{"n_neighbors": 1}, {"min_dist": 2}, {"seed": -1}, {"metric": "l1"}])
def test_bad_settings(atlas, settings):
    with pytest.raises(cl.InputError, match=next(iter(settings))):
        atlas.layout(**settings)


@pytest.mark.parametrize(
    ("values", "labels", "codes"),
    [
        ([1, 1, 1, 1, 1, 1, 1, 1000, None], ["1", "1000", "(none)"], [0] * 7 + [1, 2]),
        (["<b>", "a", "<b>", None], ["<b>", "a", "(other)"], [0, 1, 0, 2]),
        ([float("nan"), None], ["nan", "(other)"], [0, 1]),
    ],
)
def test_any_column_gives_colours(values, labels, codes):
    found = colouring(pl.DataFrame({"x": values}), "x", ("idiomatic", "partly literal", "literal"))
    assert (found.labels, found.codes.tolist(), len(found.colours)) == (labels, codes, len(labels))


def test_the_figure_names_the_selection(atlas, tmp_path):
    family = atlas.family("w3", "head")
    svg = atlas.chart("rank", "composed", family).export(tmp_path / "atlas.svg").read_text(encoding="utf-8")
    assert "composed positions" in svg and ">PCA<" in svg and ">keeps" in svg and " w3<" in svg and " w4<" not in svg


def test_a_german_table_of_pairs_with_a_column_named_like_ours(german):
    listed = cl.load_compounds(german)
    atlas = cl.Atlas(german, listed.select("modifier", "head", cosine=pl.lit("mine")), "addition")
    assert len(atlas.table) > 0.99 * len(listed) and set(atlas.table["given_cosine"]) == {"mine"}
    assert atlas.search("Apfelbäume")["compound"].to_list() == ["Apfelbaum"]
    assert "Löwenzahn" in atlas.family("Zähne", "head")["compound"]
