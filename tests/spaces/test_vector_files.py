import bz2
import gzip
import lzma
import pickle
import re

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given, settings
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
        ("commas.csv", text().replace(" ", ",")),
        ("lists.txt", text().replace(" ", ", ")),
        ("semicolons.csv", text(end=";\r\n").replace(" ", ";")),
        ("gzip-by-content.txt", gzip.compress(text().encode())),
        ("plain-by-content.txt.gz", text()),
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
        ("v.txt", "2 2\na 1 2\nÖl 3 4\n".encode("latin-1"), "line 3 is not UTF-8.*encoding="),
        ("v.txt", "a 1 2\n".encode("utf-16"), "not UTF-8.*encoding="),
        ("v.txt", "a 1 2\n".encode("utf-16-be"), "not UTF-8.*encoding="),
        ("v.tsv", "0.1\t0.2\t0.3\n0.4\t0.5\t0.7\n", "no words.*v-metadata.tsv"),
        ("v.txt", "1.0e-01 2.0e-01\n-4.0e-01 5.0e-01\n", "no words"),
        ("v.csv", "1,0,0\n0,1,0\n", "no words"),
        ("v.txt", "2 2\ntea 0.1 0.2 0.3\ncup 0.4 0.5 0.7\n", "line 2 has more than 2 numbers"),
        ("v.txt", "2 2\ntea 0.1 0.2\ncup 1.4 0.5 0.7\n", "line 3 has more than 2 numbers"),
        ("v.txt", "2 2\ntea 1 2\ncup 4 5 7\n", "line 3 has more than 2 numbers"),
        ("v.txt", "1 2\ntea\t0.1 0.2 0.3\n", "line 2 has more than 2 numbers"),
        ("v.csv", "tea,1,2\npot,1,2\ncup,4,5,7\n", "line 3 has more than 2 numbers"),
        ("v.txt", "tea 0.1,0.2\ncup 0.4,0.5\n", "line 1"),
        ("v.csv", ",0,1\ntea,0.1,0.2\ncup,0.4,0.5\n", "line 1 names the columns"),
        ("v.csv", "word,1,2\ntea,0.1,0.2\ncup,0.4,0.5\n", "line 1 names the columns"),
        ("v.txt", "tea 0,1 0,2\ncup 0,3 0,1\n", 'decimal commas.*decimal=","'),
        ("v.txt", "tea 0,1\ncup 0,3\n", 'decimal commas.*decimal=","'),
        ("v.txt", "2 2\na 0,1 2\nÖl 0,3 0,1\n", 'decimal commas.*decimal=","'),
        ("v.csv", "tea;0,1;0,2\ncup;0,3;0,1\n", 'decimal commas.*decimal=","'),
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


@pytest.mark.parametrize("block", [150, vector_files.BLOCK])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252", "utf-8"])
@pytest.mark.parametrize("header", ["", HEADER])
def test_an_encoding_and_a_decimal_mark_can_be_given(load, monkeypatch, block, encoding, header):
    monkeypatch.setattr(vector_files, "BLOCK", block)
    assert_same(load(gzip.compress((header + text()).encode(encoding)), encoding=encoding))
    for divider in " \t;":
        content = header + text(end="\r\n").replace(".", ",").replace(" ", divider)
        assert_same(load(content.encode(encoding), encoding=encoding, decimal=","))


def test_a_binary_file_has_an_encoding_for_its_words_alone(load):
    content = b"1 4\n\xd6l " + VECTORS[0].tobytes()
    assert_same(load(content, encoding="cp1252"), ["Öl"], VECTORS[:1])
    with pytest.raises(cl.InputError, match="word 1 is not UTF-8.*encoding="):
        load(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "utf-9"}, "Unknown encoding"),
        ({"encoding": "zip"}, "Unknown encoding"),
        ({"encoding": "ascii"}, "not ascii text"),
        ({"decimal": ";"}, "Unknown decimal mark"),
        ({"decimal": ","}, "decimal points"),
    ],
)
def test_a_wrong_option_is_named(load, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        load(text(), **options)


def test_words_may_end_in_a_number_or_be_quoted(load):
    words = ["a", "b", "Apollo 11", "web 2.0"]
    assert_same(load(text(words, VECTORS[:4])), words, VECTORS[:4])
    assert load("a\t1\t2\nb\t1\t2\nApollo 11\t3\t4\n").words[2] == "Apollo 11"
    assert load('"a",1,2\n"b, ""c""",3,4\n').words == ["a", 'b, "c"']
    assert load("2 2\n7 1 2\n8 3 4\n").words == ["7", "8"]


def test_a_link_into_a_cache_is_read(tmp_path):
    (tmp_path / "0f3a").write_bytes(gzip.compress(text().encode()))
    (tmp_path / "v.txt.gz").symlink_to(tmp_path / "0f3a")
    assert_same(cl.load_space(tmp_path / "v.txt.gz"))


@pytest.mark.parametrize("key", ["tea_NOUN", "/c/en/tea", "tea|NOUN", "tea-n", "tea/NN", "tea.n.01", "en:tea"])
def test_a_key_that_holds_the_word_is_named(load, key):
    with pytest.raises(cl.InputError, match=f"Did you mean {re.escape(key)}\\?"):
        load(text([key, "teas", "tea_cup"], VECTORS[:3])).neighbours("tea")


def test_a_tagged_word_is_no_compound(load):
    words = ["tea", "noun", "adj", "cup", "tea_noun", "tea-adj", "tea_cup"]
    assert load(text(words, VECTORS[:7])).compounds["compound"].to_list() == ["tea_cup"]


@given(
    words=st.lists(
        keys.filter(lambda key: " " not in key) | st.sampled_from(["1", "0.5", "word", '"a"', "a,1", "\ufeffa"]),
        min_size=1,
        max_size=8,
        unique=True,
    ),
    dimensions=st.integers(1, 7),
    name=st.sampled_from(["v.txt", "v.bin", "v.tsv", "v.txt.gz", "v.bin.xz"]),
    seed=st.integers(0, 10**6),
    has_lexicon=st.booleans(),
)
@settings(max_examples=150)
def test_an_export_reads_back_the_same(tmp_path_factory, words, dimensions, name, seed, has_lexicon):
    vectors = np.random.default_rng(seed).normal(size=(len(words), dimensions))
    space = cl.Space(words, vectors, lexicon=pl.DataFrame({"word": words, "frequency": 1}) if has_lexicon else None)
    again = cl.load_space(space.export(tmp_path_factory.getbasetemp() / name)[0])
    assert again.words == words and torch.equal(again.vectors, space.vectors)


@pytest.mark.parametrize(("kind", "name"), [("whole-word", "v.vec"), ("subword", "v.bin"), ("contextual", "v.txt")])
def test_an_export_warns_if_it_would_come_back_as_another_kind(tmp_path, kind, name):
    with pytest.warns(UserWarning, match=f'kind="{kind}"'):
        cl.Space(WORDS, VECTORS, kind=kind).export(tmp_path / name)


@pytest.mark.parametrize("words", ["a\n", "a\nb\nc\n"])
def test_the_projectors_files_must_agree(load, tmp_path, words):
    (tmp_path / "v-metadata.tsv").write_text(words)
    with pytest.raises(cl.InputError, match="has 2 vectors, and v-metadata.tsv has [13] words"):
        load("0.1\t0.2\n0.3\t0.4\n", "v.tsv")


def test_limit_reads_the_first_words_of_a_file_that_is_too_large(load):
    assert_same(load("900000000000 4\n" + text() + "cut of", limit=3), WORDS[:3], VECTORS[:3])
    assert_same(load(binary(), "v.bin", limit=3), WORDS[:3], VECTORS[:3])


@pytest.mark.gensim
@pytest.mark.parametrize("name", ["out.txt", "out.vec.gz", "out.bin"])
def test_an_export_is_read_by_gensim_and_comes_back(tmp_path, name):
    from gensim.models import KeyedVectors

    (path,) = cl.Space(WORDS, VECTORS, kind="subword" if "vec" in name else "whole-word").export(tmp_path / name)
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
    assert own.compounds.rows() == [("olive", "oil", "olive_oil")]
    assert own.vectors is cl.load_space("en-wiki").vectors
    assert english.kind == "whole-word" and len(english.compounds) > 30_000
