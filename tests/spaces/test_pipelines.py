import numpy as np
import pytest

import compoundlab as cl

WORDS = ["Huhn", "Käfig", "Hühnerkäfig", "Hühnerkäfige", "leer"]


@pytest.fixture
def folder(tmp_path):
    spacy = pytest.importorskip("spacy", reason="spaCy is not installed")
    pipeline = spacy.blank("de")
    pipeline.meta |= {"name": "tiny", "sources": [{"name": "fastText vectors"}]}
    for word, vector in zip(WORDS, np.eye(5, 4, dtype=np.float32), strict=True):
        pipeline.vocab.set_vector(word, vector)
    pipeline.to_disk(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_a_pipeline_is_a_subword_space_with_the_splitters_compounds(folder):
    space = cl.load_space(folder)
    assert (space.name, space.kind, space.words) == ("de_tiny", "subword", WORDS[:4])
    assert space["Käfig"].tolist() == [0, 1, 0, 0]
    assert cl.load_compounds(folder).rows() == [("Huhn", "Käfig", "Hühnerkäfig", "noun")]


def test_a_damaged_pipeline_is_named(folder):
    (folder / "vocab/vectors").write_bytes(b"cut off")
    with pytest.raises(cl.InputError, match="is damaged"):
        cl.load_space(folder)


def test_a_missing_pipeline_gives_the_install_command():
    with pytest.raises(cl.InputError, match="spacy download xx_core_news_lg"):
        cl.load_space("xx_core_news_lg")


@pytest.mark.slow
def test_the_german_pipeline(fasttext):
    assert (len(fasttext), fasttext.dimensions, fasttext.kind) == (500_000, 300, "subword")
    assert cl.load_compounds(fasttext).filter(compound="Eselsbrücke").row(0)[:2] == ("Esel", "Brücke")
