import json
import pickle
import random
from pathlib import Path

import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

import compoundlab as cl
from compoundlab import storage
from compoundlab.datasets.catalogue import embedded_name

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


@pytest.mark.parametrize("name", ["a.txt", "a.VEC", "a.bin.gz", "a.npy"])
def test_saving_under_another_formats_name_points_to_export(toy, tmp_path, name):
    with pytest.raises(cl.InputError, match="ends in .space.*export"):
        toy.save(tmp_path / name)
    assert not any(tmp_path.iterdir())


@pytest.fixture(scope="module")
def stored(tmp_path_factory, toy, toy_split):
    """The bytes of each kind of stored file, and a reader that gives all that it holds."""

    def space(path):
        found = cl.load_space(path)
        return repr(found), found.fingerprint, found.provenance, found.word_table().rows(), found.vectors.tolist()

    def model(path):
        found = cl.load_model(path, toy)
        return repr(found), found.recipe, found.trained_on.tolist(), found.compose("w1", "w2").tolist()

    def timeline(path):
        found = cl.load_timeline(path)
        return found.about, found.table.rows(), found.points.rows(), found.vectors.tolist()

    folder, small = tmp_path_factory.mktemp("stored"), cl.load_space(FIXTURES / "v1.space").centred()
    small.save(folder / "float32")
    small.save(folder / "int8", "int8")
    cl.load_space(FIXTURES / "v2-sparse.space").save(folder / "sparse")
    cl.fit("addition", toy, toy_split).save(folder / "model")
    cl.load_timeline(FIXTURES / "v1.timeline").save(folder / "timeline")
    readers = {"float32": space, "int8": space, "sparse": space, "model": model, "timeline": timeline}
    return {name: ((folder / name).read_bytes(), read, read(folder / name)) for name, read in readers.items()}


@pytest.mark.parametrize("kind", ["float32", "int8", "sparse", "model", "timeline"])
def test_a_damaged_file_gives_an_error_and_never_other_data(stored, tmp_path, kind):
    (content, read, whole), rng, refused = stored[kind], random.Random(0), 0
    header = 8 + int.from_bytes(content[:8], "little")
    for trial in range(200):
        damaged = bytearray(content)
        damaged[rng.randrange(header if trial % 2 else len(content))] ^= 1 << rng.randrange(8)
        (path := tmp_path / f"{trial}.space").write_bytes(damaged)
        try:
            assert read(path) == whole
        except cl.InputError:
            refused += 1
    assert refused > 180


@pytest.mark.parametrize(("name", "entry"), [("v1.space", "vectors"), ("v2-sparse.space", "values")])
def test_a_changed_vector_shows_in_a_file_without_a_checksum(tmp_path, name, entry):
    tensors, header = storage.read_container(FIXTURES / name, "space")
    tensors[entry] = tensors[entry].clone()
    tensors[entry].view(-1)[0] += 0.25
    save_file(tensors, tmp_path / name, {"compoundlab": json.dumps(header)})
    with pytest.raises(cl.InputError, match="changed after it was saved"):
        cl.load_space(tmp_path / name)


def test_a_file_without_a_checksum_opens_though_its_hash_is_from_before_scaling(toy, tmp_path):
    toy.save(tmp_path / "new.space")
    tensors, header = storage.read_container(tmp_path / "new.space", "space")
    del header["crc32"]
    save_file(tensors, tmp_path / "early.space", {"compoundlab": json.dumps(header)})
    assert cl.load_space(tmp_path / "early.space").fingerprint == toy.fingerprint


@pytest.mark.parametrize("name", ["en-everyday", "de-everyday", "en-wiki", "de-wiki"])
def test_an_embedded_space_is_checked_when_it_is_opened_by_path(tmp_path, name):
    path = storage.shipped("data") / f"{name}.space"
    assert embedded_name(cl.load_space(path)) == name
    content = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(content[:8], "little")
    content[start + json.loads(content[8:start])["vectors"]["data_offsets"][0]] ^= 1
    (tmp_path / "copy.space").write_bytes(content)
    with pytest.raises(cl.InputError, match="changed after it was saved"):
        cl.load_space(tmp_path / "copy.space")


def test_version_1_opens_whole():
    space = cl.load_space(FIXTURES / "v1.space")
    assert (space.name, space.kind, space.provenance) == ("fixture", "whole-word", {"corpus": "none"})
    assert space.words[:3] == ["a", "b", "c"]
    assert space["a"].tolist() == pytest.approx([0.6, 0.8, 0])
    assert space.about("a b") == {"word": "a_b", "frequency": 60, "occurrences": 30, "gloss": "gloss of a_b"}
    assert space.compounds.row(0) == ("a", "b", "a_b")
    assert space.compounds.schema == dict.fromkeys(["modifier", "head", "compound"], pl.String)
