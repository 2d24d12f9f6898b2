"""The GPU must give what the CPU gives. Without one, a pretended GPU checks where the tensors are placed."""

import polars as pl
import pytest
import torch
from pretended_gpu import second_device

import compoundlab as cl


@pytest.fixture(autouse=True)
def gpu():
    with second_device():
        yield
    cl.set_device(None)


@pytest.fixture
def on_gpu(make_toy):
    cl.set_device("cuda")
    try:
        space = make_toy()
    finally:
        cl.set_device(None)
    assert space.vectors.is_cuda
    return space


def test_neighbours(toy, on_gpu):
    for cpu, gpu in zip(toy.search(toy.vectors, 5), on_gpu.search(toy.vectors, 5), strict=True):
        torch.testing.assert_close(gpu.cpu(), cpu, atol=1e-5, rtol=0)


@pytest.mark.parametrize("name", cl.COMPOSERS)
def test_a_model_composes_and_ranks_alike(toy, on_gpu, toy_split, tmp_path, name):
    model = cl.fit(name, on_gpu, toy_split)
    model.save(tmp_path / "model")
    gpu = cl.evaluate(model, on_gpu, toy_split.test).table
    cpu = cl.evaluate(cl.load_model(tmp_path / "model", toy), toy, toy_split.test).table
    assert (gpu["cosine"] - cpu["cosine"]).abs().max() < 1e-4
    assert (gpu["rank"] - cpu["rank"]).abs().max() <= 1


@pytest.mark.slow
@pytest.mark.parametrize("name", cl.COMPOSERS)
def test_fitting_reaches_the_same_loss(toy, on_gpu, toy_split, name):
    cpu, gpu = (cl.evaluate(cl.fit(name, s, toy_split), s, toy_split.test).summary for s in (toy, on_gpu))
    assert gpu["cosine_distance"] == pytest.approx(cpu["cosine_distance"], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lexfunc", "fulllex", "wmask", "multimatrix"])
def test_the_thesiss_recipe_reaches_the_same_loss(toy, on_gpu, toy_split, name):
    cpu, gpu = (cl.fit(name, s, toy_split, recipe="thesis", max_epochs=20).history[-1] for s in (toy, on_gpu))
    assert gpu["dev_loss"] == pytest.approx(cpu["dev_loss"], abs=0.03)


@pytest.mark.slow
def test_the_laboratory_and_the_atlas(toy, on_gpu):
    from compoundlab import laboratory as lab

    for study in (lab.normalisation, lab.training_order, lab.unseen_constituents):
        cpu, gpu = (study(space).table.sort("name")["cosine_distance"] for space in (toy, on_gpu))
        assert (cpu - gpu).abs().max() < 0.01
    cpu, gpu = (cl.Atlas(space).positions("pca") for space in (toy, on_gpu))
    assert (cpu["composed_x"] - gpu["composed_x"]).abs().max() < 1e-3


@pytest.mark.parametrize("name", ["kernel", "fulladd"])
def test_exploring(toy, on_gpu, toy_split, name):
    cpu, gpu = (cl.explore(toy_split.train["compound"][0], space, name) for space in (toy, on_gpu))
    assert gpu.scores["cosine"][0] == pytest.approx(cpu.scores["cosine"][0], abs=0.02)
    assert gpu.map("pca").table["x"].is_finite().all()


@pytest.mark.parametrize("method", [cl.Counts(reduction="sparse"), cl.Counts(dimensions=3), cl.GloVe(4, epochs=3)])
def test_a_space_is_built_alike(topics, tmp_path, method):
    spaces = []
    for device in ("cuda", None):
        cl.set_device(device)
        corpus = cl.Corpus(topics.files[0].path, compounds=topics.attested, work=tmp_path / str(device))
        spaces.append(cl.build_space(corpus, method))
    assert spaces[0].vectors.is_cuda
    gpu, cpu = (space.search(space.vectors, 5)[0].cpu() for space in spaces)
    torch.testing.assert_close(gpu, cpu, atol=1e-3, rtol=0)


def test_compositionality_is_predicted_alike(toy, on_gpu):
    cpu, gpu = (cl.predict_compositionality(space, toy.compounds)["compound_score"] for space in (toy, on_gpu))
    assert (cpu - gpu).abs().max() < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in cl.RELATION_MODELS if name not in ("best", "hearst")])
def test_relations_are_learned_alike(toy, on_gpu, labelled, toy_paths, name):
    fitted = [cl.fit_relations(labelled.train, labelled.dev, name, space=s, paths=toy_paths) for s in (toy, on_gpu)]
    cpu, gpu = (classifier.evaluate(labelled.test).summary["f1"] for classifier in fitted)
    assert gpu == pytest.approx(cpu, abs=0.12)
    assert fitted[1].features.dense.is_cuda and len(fitted[1].interpret("w1 w2").table) == 3


@pytest.mark.slow
def test_paraphrases_are_learned_alike(on_gpu, toy_split, toy_paraphrases):
    paraphraser = cl.Paraphraser(toy_paraphrases, on_gpu)
    assert paraphraser.fill("w5", "w8").table["pattern"][0] == "w0"
    assert int(paraphraser.fill("w5", pattern="w1 w2").table["head"][0][1:]) % 2 == 1
    for method in ("none", "analogy"):
        assert (
            len(cl.fit_ranker(paraphraser, toy_paraphrases.head(20), method).paraphrase(toy_split.test.head(2), k=1))
            == 2
        )
    model = cl.fit("paraphrase", on_gpu, toy_split, paraphrases=toy_paraphrases)
    assert model.encode("w1 w2 w3").is_cuda and model.history[-1]["train_loss"] < model.history[0]["train_loss"]


def test_a_prompt_is_encoded_alike(tiny_encoder):
    prompt, pairs = cl.Prompt(tiny_encoder, "the {x} {mask} {y}"), [("w1", "w2"), ("w3", "w4 w5")]
    cpu = prompt.vectors(pairs)
    cl.set_device("cuda")
    try:
        gpu = prompt.vectors(pairs)
    finally:
        cl.set_device(None)
    assert gpu.is_cuda and (gpu.cpu() - cpu).abs().max() < 0.1


def test_sentences_are_judged_and_layers_probed_alike(tiny_judge, tiny_filler):
    table = pl.DataFrame({"compound": "gold mine", "sentence": ["A gold mine of silver.", "In the Gold Mine."]})
    found = []
    for device in ("cpu", "cuda"):
        cl.set_device(device)
        probe = cl.probe_layers("concrete-nn-printed", tiny_filler, None)
        found.append([*cl.judge_sentences(table)["literal"], *probe.compounds(1, "alone : parts")["cosine"]])
    assert found[1] == pytest.approx(found[0], abs=0.05)


def test_what_is_derived_stays_on_its_spaces_device(toy, on_gpu):
    for space, other in ((toy, "cuda"), (on_gpu, "cpu")):
        cl.set_device(other)
        for derived in (space.centred(), space.reduced(4), space.subset(torch.arange(9))):
            assert derived.vectors.is_cuda == space.vectors.is_cuda
        shifted = cl.Space(space.words, space.vectors + 0.3, compounds=space.compounds, device=space.device)
        assert cl.predict_compositionality(shifted, toy.compounds)["compound_score"].count() == 500
    assert toy.fingerprint == on_gpu.fingerprint


def test_a_gpu_without_kernels_is_passed_over(monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.delenv("COMPOUNDLAB_DEVICE")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    with pytest.warns(UserWarning, match="no kernel image"):
        assert cl.get_device().type == "cpu"
