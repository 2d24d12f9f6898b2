import hashlib
import os
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch

import compoundlab as cl

METHODS = [
    *(pytest.param(kind(10, 3, 4), marks=pytest.mark.gensim) for kind in (cl.SkipGram, cl.CBOW, cl.FastText)),
    cl.GloVe(4, epochs=200),
    cl.Counts(reduction="sparse"),
    cl.Counts(weighting="lmi", dimensions=2),
    cl.Counts(contexts="nouns", reduction="pca", dimensions=2),
    cl.Counts(reduction="hellinger", dimensions=2),
    cl.Blend([cl.Counts(dimensions=2), cl.Counts(1, dimensions=2)], dimensions=2),
]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_each_method_finds_the_topics_and_can_be_saved_and_explored(topics, tmp_path, method):
    space = cl.build_space(topics, method)
    assert space.compounds.rows() == [("olive", "oil", "olive_oil"), ("race", "car", "race_car")]
    assert set(space.neighbours("olive oil", 4)["word"]) == {"butter", "olive", "oil", "salt"}
    assert space.lexicon["occurrences"].sum() == 3000 * 8
    assert space.kind == ("subword" if method.name == "fasttext" else "whole-word")
    space.save(tmp_path / "a.space")
    again = cl.load_space(tmp_path / "a.space")
    assert torch.equal(again.vectors, space.vectors) and again.provenance["method"] == method.name
    assert cl.explore("olive oil", again, "addition").scores["cosine"].item() > 0.3


def test_frequencies_may_come_from_a_larger_corpus(topics):
    space = cl.build_space(topics, "counts", frequencies=pl.DataFrame({"word": ["salt"], "count": [10**6]}))
    assert space.about("salt")["frequency"] == 10**6 > space.about("salt")["occurrences"]


def test_cutting_the_vocabulary_spares_compounds_and_their_parts(topics):
    space = cl.build_space(topics, "counts", max_words=2, keep=["road"])
    assert set(space.words) == {"olive_oil", "olive", "oil", "race_car", "race", "car", "road"}


@pytest.mark.parametrize("method", ["skip-gram", "cbow", "fasttext", "blend"])
def test_without_gensim_it_says_what_to_do_before_reading(tmp_path, monkeypatch, method):
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    corpus = cl.Corpus.of(["one two three"], work=tmp_path)
    with pytest.raises(cl.InputError, match="environment.yml. The method counts works without it"):
        cl.build_space(corpus, method)
    assert not any(tmp_path.iterdir())


def test_the_default_method_is_the_same_with_and_without_gensim(topics):
    assert cl.build_space(topics).provenance["method"] == "counts"


@pytest.mark.gensim
def test_an_interrupted_build_resumes_after_its_last_epoch(topics, monkeypatch):
    from gensim.models import Word2Vec

    calls, train, method = [], Word2Vec.train, cl.SkipGram(11, 3, 4)

    def interrupted_once(self, **settings):
        calls.append(settings["start_alpha"])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return train(self, **settings)

    monkeypatch.setattr(Word2Vec, "train", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        cl.build_space(topics, method)
    space = cl.build_space(topics, method)
    assert len(calls) == 5 and calls[2] == calls[3]
    assert space.similarity("olive oil", "salt") > space.similarity("olive oil", "road")


@pytest.mark.parametrize("reduction", ["svd", "pca", "hellinger"])
def test_a_reduction_equals_the_exact_one(topics, reduction):
    counts = topics.count().weighted("raw" if reduction == "hellinger" else "ppmi").matrix.toarray()
    rows = np.sqrt(counts / counts.sum(1, keepdims=True)) if reduction == "hellinger" else counts
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    u, s, _ = np.linalg.svd(rows - rows.mean(0) * (reduction == "pca"))
    exact = cl.Space(topics.words["word"], (u * s)[:, :3]).vectors
    found = cl.build_space(topics, cl.Counts(reduction=reduction, dimensions=3)).vectors
    assert torch.allclose(found @ found.T, exact @ exact.T, atol=1e-3)


def test_a_sparse_space_searches_as_its_dense_copy_does(sotu):
    sparse = cl.build_space(sotu, cl.Counts(reduction="sparse", most_frequent=500))
    found = sparse.neighbours("navy"), sparse.cosines(torch.arange(5), torch.arange(5, 10))
    assert "vectors" not in vars(sparse) and sparse.dimensions == 500
    dense = cl.Space(sparse.words, sparse.vectors)
    assert found[0]["word"].equals(dense.neighbours("navy")["word"])
    assert torch.allclose(found[1], dense.cosines(torch.arange(5), torch.arange(5, 10)), atol=1e-6)
    assert sparse.strongest_contexts("navy", 1)["context"].item() == sparse.contexts[dense["navy"].argmax()]


def test_a_sparse_space_too_large_to_fill_in_says_what_to_do(topics, monkeypatch):
    space = cl.build_space(topics, cl.Counts(reduction="sparse"))
    monkeypatch.setattr("compoundlab.device.free_main_memory", lambda: 100)
    with pytest.raises(cl.InputError, match=r"space.reduced\(300\)"):
        cl.explore("olive oil", space, "addition")


def test_the_stored_sparse_space_opens():
    space = cl.load_space(Path(__file__).parents[1] / "fixtures/v2-sparse.space")
    assert space.contexts == ["purrs", "barks"] and space["cat"].tolist() == pytest.approx([0.6, 0.8])
    assert space.compounds.rows() == [("cat", "dog", "cat_dog")] and space.about("dog")["frequency"] == 2


def test_two_sentences_induce_a_vector(english):
    lines = [
        "We fried the onions and garlic in a moon pan, then added butter and simmered the sauce.",
        "Heat the moon pan on the stove before you cook the eggs.",
    ]
    space = cl.build_space(cl.Corpus.of(lines, compounds=["moon pan"]), cl.Induced(english))
    assert space.similarity("moon pan", "saucepan") > 0.3 > space.similarity("moon pan", "moon")
    assert space.about("moon pan")["occurrences"] == 2 and "olive_oil" not in space.words
    assert cl.explore("moon pan", space, "addition").reading.verdict == "no verdict"


def test_induced_constituents_are_comparable_with_their_compound(sotu):
    space = cl.build_space(sotu, "induced")
    assert space.similarity("tax cut", "tax") > 0.5 and space.similarity("tax cut", "navy") < 0.1


def test_a_base_in_another_language_is_refused(topics):
    with pytest.raises(cl.InputError, match="de-wiki is in de"):
        cl.build_space(topics, cl.Induced("de-wiki"))


@pytest.mark.gensim
def test_gensim_s_false_alarm_is_not_shown(monkeypatch, capsys):
    def train(*args, **options):
        print("Exception ignored in: 'gensim.models.word2vec_inner.our_dot_float'\nAnother message", file=sys.stderr)

    monkeypatch.setattr("gensim.models.Word2Vec.train", train)
    cl.build_space(cl.Corpus.of(["one two three"] * 20), cl.SkipGram(dimensions=4, epochs=1))
    printed = capsys.readouterr().err
    assert "Another message" in printed and "our_dot" not in printed


def test_a_corpus_is_known_by_its_text(tmp_path):
    file, spaces = tmp_path / "a.txt", []
    for animal in ("cat", "dog"):
        file.write_text(f"the red {animal} sat\n" * 9)
        os.utime(file, (0, 0))
        corpus = cl.Corpus(file, compounds=["red cat"], min_count=1)
        spaces.append(cl.build_space(corpus, cl.Counts(weighting="raw", reduction="sparse")))
    assert "dog" in corpus.words["word"] and "dog" not in spaces[0]
    assert spaces[1].provenance["corpus_sha256"] == hashlib.sha256(file.read_bytes()).hexdigest()


@pytest.mark.slow
def test_glove_learns_rare_words_from_the_empty_cells(sotu):
    spaces = (cl.build_space(sotu, cl.GloVe(50, window=5, epochs=3, empty_cells=own)) for own in (True, False))
    ours, papers = (cl.neighbour_quality(own, "en-wiki").summary.filter(band="all").row(0)[2] for own in spaces)
    assert ours > 2 * papers
