import bz2
import gzip
import lzma
import pickle

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.spaces import vector_files

WORDS = ["1", "olive", "oil", "olive-oil", "null", "NA", "nan", '"', "a\xa0b", "#", "Öl"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
HEADER = f"{len(WORDS)} 4\n"


def text(words=WORDS, vectors=VECTORS, end="\n"):
    return "".join(f"{word} {' '.join(map(str, vector))}{end}" for word, vector in zip(words, vectors, strict=True))


def binary(end=b"\n"):
    return HEADER.encode() + b"".join(f"{w} ".encode() + v.tobytes() + end for w, v in zip(WORDS, VECTORS, strict=True))


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cl.load_space(tmp_path / name, **options)

    return load


def assert_same(space, words=WORDS, vectors=VECTORS):
    assert space.words == words
    torch.testing.assert_close(space.vectors, cl.Space(words, vectors).vectors)


@pytest.mark.parametrize("block", [70, vector_files.BLOCK])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("word2vec.txt", HEADER + text()),
        ("glove.txt", text()),
        ("no-last-line-end.txt", text().rstrip()),
        ("fasttext.vec", HEADER + text(end=" \n")),
        ("windows.txt", "\ufeff" + HEADER.replace("\n", "\r\n") + text(end=" \r\n") + "\r\n"),
        ("tabs.txt", text().replace(" ", "\t")),
        ("c.bin", binary()),
        ("gensim.bin", binary(b"")),
        ("a.txt.gz", gzip.compress(text().encode())),
        ("a.vec.bz2", bz2.compress((HEADER + text()).encode())),
        ("a.bin.xz", lzma.compress(binary())),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_every_form_gives_the_same_space(load, monkeypatch, block, name, content):
    monkeypatch.setattr(vector_files, "BLOCK", block)
    space = load(content, name)
    assert_same(space)
    assert space.kind == ("subword" if ".vec" in name else "whole-word")
    assert space.compounds.rows() == [("olive", "oil", "olive-oil")] and "Olive Oil" in space


keys = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff"), min_size=1, max_size=6
)


@given(
    words=st.lists(keys.filter(lambda key: key == key.strip(" ")), min_size=1, max_size=8, unique=True),
    end=st.sampled_from(["\n", " \n", "\r\n"]),
)
def test_any_key_is_kept_also_through_saving(tmp_path_factory, words, end):
    folder, words = tmp_path_factory.mktemp("keys"), [*words, ". . .x"]
    (folder / "v.txt").write_bytes((f"{len(words)} 4\n" + text(words, VECTORS[: len(words)], end)).encode())
    cl.load_space(folder / "v.txt").save(folder / "saved")
    assert_same(cl.load_space(folder / "saved"), words, VECTORS[: len(words)])


def test_repeats_and_vectors_without_direction_are_dropped_and_reported(load):
    with pytest.warns(UserWarning, match=r"1 repeats.*3 zero, NaN or infinite vectors \(b, c, d\)"):
        space = load("a 1 0\nb 0 0\nc nan 1\nd inf 1\na 0 1\ne 0 1\n")
    assert_same(space, ["a", "e"], np.eye(2))
    assert space.provenance["dropped"] == {"repeated": 1, "unusable": ["b", "c", "d"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.txt", "3 2\na 1 2\nb 3 4\n", "promises 3 words, and 2 follow"),
        ("v.txt", "1 2\na 1 2\nb 3 4\n", "promises 1 words, and 2 follow"),
        ("v.txt", "a 1 2\nb 3 4\nc 5\nd 6 7\n", "line 3 has 1 numbers"),
        ("v.txt", "a 1 2\nb 3 4\nc 0.125 5 6\n", "line 3 has more than 2"),
        ("v.txt", "2 2\na 1 2\nb 3,5 4\n", "line 3 doesn't end in 2 numbers"),
        ("v.txt", "2 2\na 1 2\nÖl 3 4\n".encode("latin-1"), "line 3 is not UTF-8"),
        ("v.txt", "a 1 2\n".encode("utf-16"), "not UTF-8"),
        ("v.txt", "a 1 2\rb 3 4\r", "carriage returns"),
        ("v.txt", "", "no vector file"),
        ("v.txt", "modifier,head\nolive,oil\n", "no vector file"),
        ("v.bin", binary()[:-9], "cut off or damaged in the vector of word 11"),
        ("v.txt.gz", gzip.compress(text().encode())[:-20], "may be cut off"),
        ("v.txt", "900000000000 300\n", "GB.*option limit"),
        ("v.model", pickle.dumps({"a": 1}), "is a pickle.*KeyedVectors"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_is_named_with_its_cause(load, name, content, cause):
    with pytest.raises(cl.InputError, match=f"{name}.*{cause}"):
        load(content, name)


def test_limit_reads_the_first_words_of_a_file_that_is_too_large(load):
    assert_same(load("900000000000 4\n" + text() + "cut of", limit=3), WORDS[:3], VECTORS[:3])
    assert_same(load(binary(), "v.bin", limit=3), WORDS[:3], VECTORS[:3])


@pytest.mark.gensim
@pytest.mark.parametrize("name", ["out.txt", "out.vec.gz", "out.bin"])
def test_an_export_is_read_by_gensim_and_comes_back(tmp_path, name):
    from gensim.models import KeyedVectors

    (path,) = cl.Space(WORDS, VECTORS).export(tmp_path / name)
    keyed = KeyedVectors.load_word2vec_format(path, binary=name.endswith("bin"))
    before = keyed.vectors.copy()
    assert_same(cl.load_space(keyed))
    assert_same(cl.load_space(path))
    assert (keyed.vectors == before).all()


def test_the_projectors_two_files(tmp_path):
    lexicon = pl.DataFrame({"word": ["a b"], "gloss": ["two\tparts"]})
    space = cl.Space(["a b", "c"], np.eye(2), lexicon=lexicon)
    vectors, metadata = space.export(tmp_path / "out.tsv")
    assert np.loadtxt(vectors, delimiter="\t").tolist() == [[1, 0], [0, 1]]
    assert metadata.read_text().splitlines() == ["word\tgloss", "a b\ttwo parts", "c\t"]
    with pytest.raises(cl.InputError, match="white space"):
        space.export(tmp_path / "out.bin")
    assert not (tmp_path / "out.bin").exists()


def test_a_table_is_found_however_the_space_spells_it(load):
    words = ["olive", "oil", "pot", "Olive_Oil", "oil-pot", "olivepot"]
    table = pl.DataFrame(
        {"modifier": ["olive", "oil", "olive", "pot"], "head": ["oil", "pot", "pot", "oil"], "rating": [1, 2, 3, 4]}
    )
    space = load(text(words, VECTORS[:6]), compounds=table)
    assert space.compounds["compound"].to_list() == [*words[3:], "pot_oil"] and space.compounds["rating"].sum() == 10
    found = cl.cover(space, table)
    assert found.spellings == {"olive_oil": 1, "olive-oil": 1, "oliveoil": 1}
    assert "3 of 4 compounds" in repr(found) and "pot_oil: no vector" in repr(found)


def test_german_vectors_get_the_splitters_compounds(load):
    space = load(text(["Huhn", "Käfig", "Hühnerkäfig"], VECTORS[:3]), language="de")
    assert cl.explore("Hühnerkäfige", space, "addition").compound.word == "Hühnerkäfig"


def test_options_leave_an_embedded_space_as_it_is(english):
    own = cl.load_space("en-wiki", compounds=pl.DataFrame({"modifier": ["Olive"], "head": ["oil"]}), kind="subword")
    assert own.compounds.rows() == [("olive", "oil", "olive_oil")] and own.vectors is english.vectors
    assert english.kind == "whole-word" and len(english.compounds) > 30_000
