"""These use tiny models with random weights, so they need no download."""

import select
import socket

import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab import pretrained
from compoundlab.corpus import pictures
from compoundlab.corpus.fusion import larger_cluster
from compoundlab.corpus.methods import contextual
from compoundlab.corpus.pictures import Pictures

transformers = pytest.importorskip("transformers")
Image = pytest.importorskip("PIL.Image")
SIZE = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    pieces = "[PAD] [UNK] [CLS] [SEP] [MASK] olive oil ##s good is".split()
    transformers.BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **SIZE)).save_pretrained(folder)
    return folder


def test_a_contextual_vector_is_the_mean_of_its_pieces_and_occurrences(bert, monkeypatch):
    monkeypatch.setattr(pretrained, "has_fast_bfloat16", lambda device: False)
    corpus = cl.Corpus.of(["Olive oils is", "good olive oil"], compounds=["olive oil"])
    space = cl.build_space(corpus, cl.Contextual(bert, layers=[1, 2]))
    model, tokenizer = pretrained.load_pretrained(str(bert), "AutoTokenizer")
    first, second = (
        torch.stack(model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[1:]).mean(0)[
            0
        ]
        for text in ("olive oils is", "good olive oil")
    )
    expected = torch.stack([(first[1:4].mean(0) + second[2:4].mean(0)) / 2, second[1], first[4]])
    assert space.words == ["olive_oil", "good", "is"] and space.kind == "contextual"
    assert torch.allclose(space.vectors, torch.nn.functional.normalize(expected - expected.mean(0)), atol=1e-4)

    monkeypatch.setattr(contextual, "encode_spans", None)  # the second time, nothing is encoded
    assert torch.equal(cl.build_space(corpus, cl.Contextual(bert, layers=[1, 2])).vectors, space.vectors)


def test_a_wrong_layer_or_model_is_explained(bert, topics, tmp_path):
    with pytest.raises(cl.InputError, match="layers 0 to 2, and no layer 7"):
        cl.build_space(topics, cl.Contextual(bert, 7))
    with pytest.raises(cl.InputError, match="can't be loaded"):
        cl.build_space(topics, cl.Contextual(tmp_path))


def test_pictures_are_labelled_by_folder_or_name(tmp_path):
    model, folder = tmp_path / "model", tmp_path / "pictures"
    transformers.ViTModel(transformers.ViTConfig(image_size=32, **SIZE)).save_pretrained(model)
    transformers.ViTImageProcessor(size={"height": 32, "width": 32}).save_pretrained(model)
    (folder / "olive oil").mkdir(parents=True)
    Image.new("RGB", (40, 40), "red").save(folder / "cake_2.png")
    Image.new("RGB", (90, 90), "red").save(folder / "cake (3).bmp")
    Image.new("RGBA", (9, 9)).save(folder / "olive oil/1.png")
    (folder / "snow.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>')
    found = cl.encode_pictures(folder, model=model)
    assert found.table["word"].to_list() == ["cake", "cake", "olive oil", "snow"]
    assert torch.equal(found.vectors[0], found.vectors[1]) and torch.equal(found.vectors[2], found.vectors[3])
    assert not torch.equal(found.vectors[1], found.vectors[2])
    (folder / "cut.jpg").write_bytes(b"\xff\xd8")
    with pytest.raises(cl.InputError, match="cut.jpg can't be read"):
        cl.encode_pictures(folder, model=model)


@pytest.mark.parametrize(
    ("options", "used"),
    [
        ({}, [2, 3, 1, 0]),
        ({"filter": "dispersion"}, [2, 0, 1, 0]),
        ({"filter": "clustering"}, [2, 2, 1, 0]),
        ({"filter": "norm", "norms": pl.DataFrame({"word": ["Cat", "idea"], "concreteness": [5, 1]})}, [2, 0, 0, 0]),
    ],
)
def test_fusion_and_its_filters(options, used):
    space = cl.Space(["cat", "idea", "dog", "and"], torch.eye(4))
    table = pl.DataFrame({"word": ["cat", "cats", "idea", "idea", "idea", "dog"], "file": list("abcdef")})
    vectors = torch.tensor([[1, 0], [1, 0.1], [-1, 1], [-1, 1.1], [-1, -2], [1, -0.2]])
    fused = cl.fuse(space, Pictures(table, vectors, "toy"), **options)
    assert fused.lexicon["pictures"].to_list() == used
    assert fused.similarity("cat", "dog") == pytest.approx(0.5 * used[2], abs=0.03)


def test_the_outlier_is_not_in_the_larger_cluster():
    assert larger_cluster(torch.tensor([[0.0, 1], [1, 0], [0.9, 0.1]]))[:, 0].tolist() == pytest.approx([1, 0.9])


def test_a_picture_fetches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = f'<image href="http://127.0.0.1:{server.getsockname()[1]}/x.png" width="5" height="5"/>'
        (tmp_path / "cake.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5">{link}</svg>')
        with pytest.warns(UserWarning, match="without what it links to"):
            pictures._opened(tmp_path / "cake.svg")
        assert not select.select([server], [], [], 0)[0]
