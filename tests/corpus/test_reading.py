import gzip
import json
import lzma
import textwrap

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.corpus import tokens

LINES = ["Cooks like olive oils.", "Olive oil is good"]
TOKENS = [
    [
        ("Cooks", "cook", "NNS"),
        ("like", "like", "VBP"),
        ("olive", "olive", "NN"),
        ("oils", "oil", "NNS"),
        (".", ".", "."),
    ],
    [("Olive", "olive", "NN"), ("oil", "oil", "NN"), ("is", "be", "VBZ"), ("good", "good", "JJ")],
]


def conllu():
    rows = (
        "# text = x\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n"
        + "".join(f"{n}\t{w}\t{lemma}\t_\t{tag}\t_\t_\t_\t_\t_\n" for n, (w, lemma, tag) in enumerate(sentence, 1))
        for sentence in TOKENS
    )
    return "\n".join(rows)


def vertical(row, before="", after="\n"):
    return "".join(before + "".join(row.format(*token) + "\n" for token in sentence) + after for sentence in TOKENS)


def corpus_of(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return cl.Corpus(folder, **{"compounds": ["olive oil"], "min_count": 1, **options})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff" + "\r\n\r\n".join(LINES)),
        ("a.TXT", "\r".join(LINES)),
        ("a.txt.gz", gzip.compress("\n".join(LINES).encode())),
        ("a.jsonl", "\n\n".join(json.dumps({"text": text}) for text in (LINES[0] + "\ud83d", None, LINES[1]))),
        ("a.jsonl.xz", lzma.compress(json.dumps({"title": "salt", "text": "\r\n".join(LINES)}).encode())),
    ],
)
def test_plain_files_give_the_same_text(tmp_path, spelled, name, content):
    assert spelled(corpus_of(tmp_path, name, content)) == ["cooks like olive_oil", "olive_oil is good"]


@pytest.mark.parametrize("shard", [20, 10**6])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", conllu()),
        ("a.conllu.gz", gzip.compress(conllu().replace("\n", "\r\n").encode())),
        ("a.vert", vertical("{0}\t{2}\t{1}")),
        ("a.vrt", '<text id="1">\n' + vertical("{0}\t{1}\t{2}\tx", "<s>\n", "</s>\n") + "</text>"),
        ("coha.vrt", vertical("7\t10\t{0}\t{1}\t{2}", after="")),
        ("sketch.vert", vertical("{0}\t{2}\t{1}-n")),
    ],
)
def test_tagged_files_give_lemmas_and_classes(tmp_path, spelled, monkeypatch, name, content, shard):
    monkeypatch.setattr(tokens, "SHARD", shard)
    corpus = corpus_of(tmp_path, name, content)
    assert spelled(corpus) == ["cook like olive_oil", "olive_oil be good"]
    assert corpus.count(contexts="nouns").contexts == ["olive_oil", "cook"]
    assert corpus.count(contexts="verbs").contexts == ["be", "like"]


def test_an_unknown_tag_set_still_gives_lemmas(tmp_path, spelled):
    assert spelled(corpus_of(tmp_path, "a.vert", vertical("{0}\t{1}\tk1gM")))[0] == "cook like olive_oil"


def test_parquet_is_read_and_other_files_in_the_folder_are_not(tmp_path):
    pl.DataFrame({"text": LINES, "year": [1900, 1950], "title": ["A", None]}).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame({"author": ["olive oil"]}).write_parquet(tmp_path / "about.parquet")
    (tmp_path / ".ipynb_checkpoints").mkdir()
    (tmp_path / ".ipynb_checkpoints/a.txt").write_text("olive oil")
    assert cl.Corpus(tmp_path).concordance("Olive-Oil").rows() == [
        ("Cooks like", "olive oils", ".", "A", 1900),
        ("", "Olive oil", "is good", "a", 1950),
    ]


def test_a_pattern_or_a_format_chooses_the_files(tmp_path, spelled):
    for name, content in {"a.txt": "plain", "a.conllu": conllu(), "b.tagged": vertical("{0}\t{2}\t{1}")}.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(cl.InputError, match=r"both tagged files \(a.conllu\) and plain ones \(a.txt\)"):
        cl.Corpus(tmp_path)
    options = {"min_count": 1, "compounds": []}
    assert spelled(cl.Corpus(tmp_path / "*.txt", **options)) == ["plain"]
    assert spelled(cl.Corpus(tmp_path / "b.tagged", format="vertical", **options))[1] == "olive oil be good"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "fine\nKäse".encode("latin-1"), "a.txt.*not UTF-8"),
        ("a.txt", "fine".encode("utf-16-le"), "a.txt.*not UTF-8"),
        ("a.txt.gz", gzip.compress(b"words " * 999)[:30], "a.txt.gz can't be read"),
        ("a.jsonl", '{"text": "fine"}\n{"body": "x"}', 'a.jsonl, line 2 .* "text"'),
        ("a.parquet", "no table", "a.parquet can't be read"),
        ("a.txt", "", "is empty"),
        ("a.conllu", "# nothing\n", "is empty"),
        ("a.txt", '{"text": "fine"}', "seems to be JSON"),
        ("a.txt", "olive/nn oil/nn burns/vbz " * 3, "word/tag"),
        ("a.doc", "text", "no text files"),
        ("a.txt", vertical("{0}\t{2}\t{1}"), "one token a line"),
        ("a.conllu", conllu().replace("like\tlike", "like like"), "a.conllu, line 4 is not a CoNLL-U token"),
        ("a.conllu", conllu().replace("\n3\t", "\n7\t"), "line 5 doesn't follow"),
        ("a.conllu", conllu().replace("JJ\t_\t_", "JJ\t_\t9"), "line 14 names a head"),
        ("a.vert", "a\tDT\ta\nword\n", "a.vert, line 2 has no tag"),
    ],
)
def test_a_bad_corpus_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(cl.InputError, match=cause):
        corpus_of(tmp_path, name, content).count()


def test_wrapped_prose_is_read_by_paragraphs(tmp_path, spelled):
    paragraphs = ["They all like olive oil. It is good, and it burns well. " * 12] * 2
    wrapped = corpus_of(tmp_path, "a.txt", "\n\n".join(textwrap.fill(text, 75) for text in paragraphs))
    assert spelled(wrapped) == spelled(cl.Corpus.of(paragraphs, compounds=["olive oil"]))


def test_links_keep_their_own_names(tmp_path):
    for name in ("corpus", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "blob").write_text('{"text": "New York"}')
    (tmp_path / "elsewhere/1999.jsonl").symlink_to(tmp_path / "blob")
    (tmp_path / "corpus/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "corpus")
    (tmp_path / "corpus/README.txt").write_text("New York")
    assert cl.Corpus(tmp_path / "corpus").concordance("new york").rows() == [("", "New York", "", "1999", 1999)]


def test_a_changed_file_is_read_again(tmp_path, spelled):
    assert spelled(corpus_of(tmp_path, "a.txt", "first")) == ["first"]
    assert spelled(corpus_of(tmp_path, "a.txt", "second")) == ["second"]


@given(st.lists(st.text("abé'-.1 \t<", max_size=12), min_size=1, max_size=8), st.integers(200, 400))
def test_no_character_is_lost_wherever_the_shards_end(lines, shard):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "SHARD", shard)
        found = cl.Corpus.of(["a", *lines] * 10).tokens
    text = "".join("".join(found.types["form"][shard.ids]) for shard in found.shards("Reading"))
    assert text.split() == " ".join(["a", *lines] * 10).split()
