import pickle
from pathlib import Path

import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab import storage

FIXTURES = Path(__file__).parents[1] / "fixtures"


@given(st.lists(st.text(max_size=8) | st.sampled_from(["null", "nan", '"', ". . .", "1"]), min_size=1, unique=True))
def test_any_words_survive_saving(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "any.space"
    space = cl.Space(words, torch.randn(len(words), 3, generator=torch.Generator().manual_seed(0)), kind="subword")
    space.save(path)
    again = cl.load_space(path)
    assert (again.words, again.kind, again.fingerprint) == (words, "subword", space.fingerprint)
    assert torch.equal(again.vectors, space.vectors)


@pytest.mark.parametrize(("precision", "error"), [("float16", 1e-3), ("int8", 1e-2)])
def test_rounded_vectors_are_close_but_another_space(toy, tmp_path, precision, error):
    toy.save(tmp_path / "toy.space", precision)
    again = cl.load_space(tmp_path / "toy.space")
    torch.testing.assert_close(again.vectors, toy.vectors, atol=error, rtol=0)
    assert again.compounds.equals(toy.compounds)
    assert again.fingerprint != toy.fingerprint


def test_a_failed_save_leaves_the_old_file(toy, tmp_path, monkeypatch):
    def fail(tensors, path, metadata):
        path.write_bytes(b"half")
        raise OSError("disk full")

    toy.save(tmp_path / "toy.space")
    monkeypatch.setattr("safetensors.torch.save_file", fail)
    with pytest.raises(OSError, match="disk full"):
        toy.centred().save(tmp_path / "toy.space")
    assert [file.name for file in tmp_path.iterdir()] == ["toy.space"]
    assert cl.load_space(tmp_path / "toy.space").fingerprint == toy.fingerprint


def test_other_files_are_refused(toy, tmp_path):
    toy.save(tmp_path / "whole")
    for content in (b"", pickle.dumps({"a": [1.0]}), (tmp_path / "whole").read_bytes()[:-50]):
        (tmp_path / "bad.space").write_bytes(content)
        with pytest.raises(cl.InputError, match="bad.space is not a saved compoundlab space"):
            cl.load_space(tmp_path / "bad.space")
    with pytest.raises(cl.InputError, match=r"embedded space \(.*en-wiki"):
        cl.load_space("en_wiki")


def test_a_newer_format_asks_for_an_upgrade(toy, tmp_path, monkeypatch):
    toy.save(tmp_path / "toy.space")
    monkeypatch.setitem(storage.FORMAT_VERSIONS, "space", 0)  # as an older release would see it
    with pytest.raises(cl.InputError, match="newer compoundlab"):
        cl.load_space(tmp_path / "toy.space")


def test_version_1_opens_whole():
    space = cl.load_space(FIXTURES / "v1.space")
    assert (space.name, space.kind, space.provenance) == ("fixture", "whole-word", {"corpus": "none"})
    assert space.words[:3] == ["a", "b", "c"]
    assert space["a"].tolist() == pytest.approx([0.6, 0.8, 0])
    assert space.about("a b") == {"word": "a_b", "frequency": 60, "occurrences": 30, "gloss": "gloss of a_b"}
    assert space.compounds.row(0) == ("a", "b", "a_b")
    assert space.compounds.schema == dict.fromkeys(["modifier", "head", "compound"], pl.String)
