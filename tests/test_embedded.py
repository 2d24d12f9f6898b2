"""What data/README.md promises of the embedded data."""

import runpy

import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.storage import shipped


def test_the_vectors_are_those_that_users_models_were_fitted_on(english):
    # Saved models name this fingerprint. Other vectors must ship under another name.
    assert english.fingerprint == "38e68befec361d582d0b501434e536e4e02d1107f36cf95abe1477a36989b7f6"


def test_size_and_contents(english):
    assert (shipped("data") / "en-wiki.space").stat().st_size < 18_000_000
    compounds = cl.load_compounds("en-wiki")
    assert len(compounds) >= 12_000 and compounds["occurrences"].min() == 20
    assert compounds.filter(compound="honeymoon").select("modifier", "head").row(0) == ("honey", "moon")
    assert english.kind == "whole-word"
    assert english.lexicon.filter(pl.col("frequency") < pl.col("occurrences")).is_empty()
    assert not {"new_york", "henry_viii", "olive_oils"} & set(english.words)
    assert {"vitamin_a", "down_quark", "grape_leaf"} <= set(english.words)


def test_it_covers_the_rated_compounds(english, mirror, wordnet):
    pairs = runpy.run_path(str(shipped("data") / "candidates.py"))["gold_pairs"](wordnet)
    assert sum(f"{modifier}_{head}" in english for modifier, head in pairs.rows()) > 12_000
    rated = (mirror / "reddy/ratings.txt").read_text(encoding="utf-8").splitlines()[1:]
    typed = [" ".join(word[:-2] for word in line.split()[:2]) for line in rated]
    assert sum(compound in english for compound in typed) >= 75


def test_the_german_space(german):
    assert german.fingerprint == "2c5983cc84a692e037c8106755f0b08bd3e100f4a9519ef53b8bfc3c3872bad3"
    assert (german.kind, german.language) == ("whole-word", "de")
    compounds = cl.load_compounds("de-wiki")
    assert len(compounds) >= 6000 and compounds["occurrences"].min() == 20
    assert set(compounds["modifier"]) | set(compounds["head"]) <= set(german.words)
    assert not {"Hühner", "Apfelbäume"} & set(german.words)
    assert not {"Innovation", "Deutschland", "Hamburg"} & set(compounds["compound"])


@pytest.mark.parametrize(
    ("name", "compounds", "fingerprint"),
    [("en-everyday", 30_000, "69a25ce9efbbee6d"), ("de-everyday", 15_000, "5df961fc730fe095")],
)
def test_the_default_spaces(name, compounds, fingerprint):
    space = cl.load_space(name)
    assert space.fingerprint.startswith(fingerprint) and (space.kind, space.language) == ("whole-word", name[:2])
    assert len(cl.load_compounds(space)) >= compounds and cl.load_compounds(space, 0)["occurrences"].min() == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en-everyday", "de-everyday"])
def test_the_shipped_fit_is_what_fitting_gives(name):
    shipped_fit = cl.HeldOut("kernel", name)
    model, split = cl.fit("kernel", name, shipped_fit.split), shipped_fit.split
    rows = cl.cover(model.space, pl.concat([split.train[::50], split.test[::20]])).rows
    assert torch.cosine_similarity(shipped_fit.compose_rows(rows), model.held_out_rows(rows)).min() > 0.995
    assert torch.equal(shipped_fit.dictionary[0], model.dictionary)


def test_the_data_keeps_to_its_limit():
    assert sum(file.stat().st_size for file in shipped("data").glob("*.*")) < 85_000_000
