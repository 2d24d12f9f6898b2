import gzip
import json
import random

import polars as pl
import pytest
from gensim.models import Word2Vec

import compoundlab as cl
from compoundlab.corpus.building import build_space
from compoundlab.corpus.skipgram import SkipGram

COMPOUNDS = pl.DataFrame({"modifier": ["Olive", "race", "rare"], "head": ["oil", "car", "bird"]})
SMALL = SkipGram(dimensions=10, window=3, epochs=4)


@pytest.fixture
def corpus(tmp_path):
    rng = random.Random(0)
    topics = [["olive oil", "butter", "olive", "oil", "salt"], ["race cars", "wheel", "race", "car", "road"]]
    lines = [", ".join(rng.choices(rng.choice(topics), k=8)) + "." for _ in range(3000)] + ["A rare bird."]
    (tmp_path / "text").mkdir()
    (tmp_path / "text/a.txt").write_text("\ufeff" + "\r\n".join(lines[:1000]), encoding="utf-8")
    (tmp_path / "text/b.txt.gz").write_bytes(gzip.compress("\n".join(lines[1000:2000]).encode()))
    (tmp_path / "text/c.jsonl").write_text(json.dumps({"title": "salt", "text": "\n".join(lines[2000:])}) + "\n\n")
    (tmp_path / "text/.ipynb_checkpoints").mkdir()
    (tmp_path / "text/.ipynb_checkpoints/a.txt").write_text("salt")
    return tmp_path / "text"


def test_a_space_from_a_folder(corpus, tmp_path):
    frequencies = pl.DataFrame({"word": ["salt"], "count": [10**6]})
    space = build_space(corpus, tmp_path / "work", compounds=COMPOUNDS, training=SMALL, frequencies=frequencies)
    assert space.compounds.rows() == [("olive", "oil", "olive_oil"), ("race", "car", "race_car")]
    assert set(space.neighbours("olive oil", 4)["word"]) == {"butter", "olive", "oil", "salt"}
    assert space.lexicon["occurrences"].sum() == 3000 * 8
    assert space.about("salt")["frequency"] == 10**6


def test_cutting_the_vocabulary_spares_compounds_and_their_parts(corpus, tmp_path):
    space = build_space(corpus, tmp_path / "work", compounds=COMPOUNDS, training=SMALL, max_words=2, keep=["road"])
    assert set(space.words) == {"olive_oil", "olive", "oil", "race_car", "race", "car", "road"}


def test_an_interrupted_build_resumes_after_its_last_epoch(corpus, tmp_path, monkeypatch):
    calls, train = [], Word2Vec.train

    def interrupted_once(self, **settings):
        calls.append(settings["start_alpha"])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return train(self, **settings)

    monkeypatch.setattr(Word2Vec, "train", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        build_space(corpus, tmp_path / "work", compounds=COMPOUNDS, training=SMALL)
    space = build_space(corpus, tmp_path / "work", compounds=COMPOUNDS, training=SMALL)
    assert len(calls) == 5 and calls[2] == calls[3]
    assert space.similarity("olive oil", "salt") > space.similarity("olive oil", "road")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "fine\nKäse".encode("latin-1"), "a.txt.*not UTF-8"),
        ("a.txt.gz", gzip.compress(b"words " * 999)[:30], "a.txt.gz can't be read"),
        ("a.jsonl", b'{"text": "fine"}\n{"body": "x"}', 'a.jsonl, line 2 .* "text"'),
        ("a.txt", b"", "No word occurs 5 times"),
        ("a.doc", b"text", "no text files"),
    ],
)
def test_a_bad_corpus_names_its_cause(tmp_path, name, content, cause):
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / name).write_bytes(content)
    with pytest.raises(cl.InputError, match=cause):
        build_space(tmp_path / "text", tmp_path / "work", compounds=COMPOUNDS, training=SMALL)
