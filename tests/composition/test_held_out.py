import pytest
import torch

import compoundlab as cl
from compoundlab.composition import held_out


@pytest.fixture(autouse=True)
def fits(monkeypatch, tmp_path):
    """The splits that are fitted on, with an empty cache."""
    splits = []

    def fit(name, space, split, **settings):
        splits.append(split)
        return cl.fit(name, space, split, **settings)

    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(held_out, "fit", fit)
    return splits


def test_every_compound_is_composed_by_a_model_that_never_saw_it(toy, fits):
    folds = cl.HeldOut("fulladd", toy)
    composed = {compound: folds.compose(modifier, head) for modifier, head, compound in toy.compounds.rows()}
    assert len(fits) == 5 and not folds.fit_next()
    assert sorted(compound for split in fits for compound in split.test["compound"]) == sorted(composed)
    for split in fits:
        assert set(split.test["compound"]).isdisjoint([*split.train["compound"], *split.dev["compound"]])
        expected = cl.fit("fulladd", toy, split).compose(split.test["modifier"], split.test["head"])
        assert torch.equal(torch.stack([composed[word] for word in split.test["compound"]]), expected)


@pytest.mark.parametrize("name", ["kernel", "matrix"])
def test_fits_are_cached_on_disk_and_a_damaged_cache_is_refitted(toy, toy_split, fits, tmp_path, name):
    pair = toy_split.train.row(0)[:2]
    first = cl.HeldOut(name, toy).compose(*pair)
    assert torch.equal(cl.HeldOut(name, toy).compose(*pair), first) and len(fits) == 1
    for file in tmp_path.glob("results/*/*"):
        file.write_bytes(file.read_bytes()[:100])
    assert torch.equal(cl.HeldOut(name, toy).compose(*pair), first) and len(fits) == 2


def test_another_space_of_the_same_name_has_its_own_cache(make_toy, fits):
    for seed in (1, 2):
        cl.HeldOut("kernel", make_toy(seed)).compose("w1", "w2")
    assert len(fits) == 2


def test_an_unusable_cache_folder_costs_only_the_cache(toy, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path / "file"))
    assert cl.HeldOut("kernel", toy).compose("w1", "w2").shape == (16,)
