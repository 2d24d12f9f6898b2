import copy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.composition.composer import Words
from compoundlab.composition.training import Adagrad, cosine_loss

FIXTURES = Path(__file__).parents[1] / "fixtures"
STRONG = ["fulladd", "matrix", "fulllex", "wmask", "multimatrix", "kernel"]


def distance(model, space, compounds):
    return cl.evaluate(model, space, compounds).summary["cosine_distance"]


@pytest.mark.parametrize("name", STRONG)
def test_learning_beats_addition(toy, toy_split, name):
    learned, added = (distance(cl.fit(n, toy, toy_split), toy, toy_split.test) for n in (name, "addition"))
    assert learned < 0.6 * added


def test_weighted_addition_finds_that_the_head_matters_more(toy, toy_split):
    composer = cl.fit("w_addition", toy, toy_split).composer
    assert composer.β > 2 * composer.λ > 0


def test_the_thesis_recipe_stops_early_and_keeps_the_best_state(toy, toy_split):
    model = cl.fit("wmask", toy, toy_split, recipe="thesis")
    losses = [epoch["dev_loss"] for epoch in model.history]
    assert losses.index(min(losses)) == len(losses) - 6
    assert distance(model, toy, toy_split.dev) == pytest.approx(min(losses), abs=1e-5)
    assert {"learning_rate": 0.1, "dropout": 0.25, "batch_size": 100}.items() <= model.recipe.items()


def test_a_fit_follows_its_seed_and_leaves_the_global_generator_alone(toy, toy_split):
    before = torch.get_rng_state()
    first, again, other = (cl.fit("wmask", toy, toy_split, seed=s, max_epochs=2).compose("w1", "w2") for s in (1, 1, 2))
    assert torch.equal(first, again) and not torch.equal(first, other)
    assert torch.equal(before, torch.get_rng_state())


def test_sparse_updates_equal_torchs_adagrad(toy):
    ours = cl.COMPOSERS["fulllex"](16, 5)
    theirs = copy.deepcopy(ours)
    words = Words(torch.tensor([0, 0, 5, 2]), torch.tensor([1, 0, 2, 5]))
    optimisers = [Adagrad(ours, 0.01), torch.optim.Adagrad(theirs.parameters(), 0.01)]
    for composer, optimiser in zip((ours, theirs), optimisers, strict=True):
        for _ in range(3):
            composer.zero_grad()
            cosine_loss(composer(toy.vectors[:4], toy.vectors[4:8], words), toy.vectors[8:12]).backward()
            with torch.sparse.check_sparse_tensor_invariants():
                optimiser.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
    assert torch.equal(ours.A(torch.tensor([5]))[0], torch.eye(16))


def test_dropout_has_its_rate_and_keeps_the_mean():
    composer = cl.COMPOSERS["matrix"](2)
    composer.dropout, composer.generator = 0.75, torch.Generator().manual_seed(0)
    dropped = composer.drop(torch.ones(333, 301))
    assert set(dropped.unique().tolist()) == {0, 4}
    assert dropped.mean() == pytest.approx(1, abs=0.02)


def test_what_will_not_fit_is_refused_before_it_is_allocated(make_toy):
    wide = make_toy(n=20, dimensions=8)
    wide = cl.Space(wide.words, wide.vectors.repeat(1, 20_000), compounds=wide.compounds)
    with pytest.raises(MemoryError, match="Fitting fulllex needs .* GB"):
        cl.fit("fulllex", wide, cl.make_split(wide.compounds))


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("additon", {}, "Unknown composer"),
        ("matrix", {"k": 3}, "Unknown setting of matrix"),
        ("matrix", {"dropout": 1}, "dropout"),
        ("multimatrix", {"k": 0}, "k must"),
        ("kernel", {"ridge": 0}, "ridge must"),
    ],
)
def test_bad_settings(toy, toy_split, name, settings, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.fit(name, toy, toy_split, **settings)


def test_a_composer_of_ones_own_is_trained(toy, toy_split, monkeypatch):
    class Own(cl.Composer):
        def __init__(self, dimensions, vocabulary):
            super().__init__(dimensions, vocabulary)
            self.layer = torch.nn.Linear(2 * dimensions, dimensions)

        def forward(self, u, v, words):
            return self.layer(torch.cat([u, v], 1))

    monkeypatch.setitem(cl.COMPOSERS, "own", Own)
    assert distance(cl.fit("own", toy, toy_split, learning_rate=0.1), toy, toy_split.test) < 0.1


def test_compounds_without_vectors_are_listed(toy, toy_split):
    extra = pl.DataFrame({"modifier": ["w1"], "head": ["unheard"], "compound": ["w1_unheard"]})
    assert cl.fit("kernel", toy, replace(toy_split, train=pl.concat([toy_split.train, extra]))).skipped == [
        "w1_unheard"
    ]


@pytest.mark.parametrize("name", cl.COMPOSERS)
def test_a_saved_model_composes_the_same(toy, toy_split, tmp_path, name):
    model = cl.fit(name, toy, toy_split, **({"k": 3} if name == "multimatrix" else {}))
    model.save(tmp_path / "model")
    again = cl.load_model(tmp_path / "model", toy)
    pairs = toy.compounds["modifier"], toy.compounds["head"]
    assert torch.equal(again.compose(*pairs), model.compose(*pairs))
    assert again.compose("w1", "w2").shape == (16,) and again.compose([], []).shape == (0, 16)
    assert again.history == model.history
    assert cl.evaluate(again, toy, toy_split.test).table.equals(cl.evaluate(model, toy, toy_split.test).table)


def test_a_model_knows_its_space(toy, toy_split, make_toy, tmp_path):
    model = cl.fit("addition", toy, toy_split)
    model.save(tmp_path / "model")
    with pytest.raises(cl.InputError, match="belongs to the space toy"):
        cl.load_model(tmp_path / "model")
    with pytest.raises(cl.InputError, match="vectors differ"):
        cl.load_model(tmp_path / "model", make_toy(seed=1))
    with pytest.raises(cl.InputError, match="vectors differ"):
        cl.evaluate(model, make_toy(seed=1), toy_split.test)


def test_a_model_finds_an_embedded_space_by_itself(english, tmp_path):
    cl.fit("head", english, cl.make_split(cl.load_compounds("en-wiki"))).save(tmp_path / "model")
    assert torch.equal(cl.load_model(tmp_path / "model").compose("parsley", "cake"), english["cake"])


@pytest.mark.parametrize(
    ("name", "expected"), [("kernel", [0.43798, 0.72087, 0.36922]), ("wmask", [0.46015, 0.52259, 0.42544])]
)
def test_version_1_opens_whole(name, expected):
    model = cl.load_model(FIXTURES / f"v1-{name}.model", FIXTURES / "v1.space")
    assert model.compose("a", "b").tolist() == pytest.approx(expected, abs=1e-4)
    assert len(model.trained_on) == 4


@pytest.mark.parametrize("name", ["lexfunc", "multimatrix", "w_addition"])
def test_an_interrupted_fit_goes_on_to_the_same_model(toy, toy_split, name, monkeypatch):
    epochs, options = [], {"recipe": "thesis", "max_epochs": 5, "dropout": 0.3}

    def interrupt_once(history):
        epochs.append(history[-1]["epoch"])
        if len(epochs) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("compoundlab.composition.checkpoint.EVERY", 0)
    monkeypatch.setattr("compoundlab.composition.checkpoint.time", SimpleNamespace(monotonic=lambda: 0))
    whole = cl.fit(name, toy, toy_split, **options)
    with pytest.raises(KeyboardInterrupt):
        cl.fit(name, toy, toy_split, on_epoch=interrupt_once, **options)
    resumed = cl.fit(name, toy, toy_split, on_epoch=interrupt_once, **options)
    assert epochs == [1, 2, 3, 3, 4, 5]
    assert [own["dev_loss"] for own in resumed.history] == [own["dev_loss"] for own in whole.history]
    torch.testing.assert_close(resumed.composer.state_dict(), whole.composer.state_dict(), atol=0, rtol=0)
