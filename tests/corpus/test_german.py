import pytest

import compoundlab as cl
from compoundlab.corpus.building import build_space
from compoundlab.corpus.german import write_lemmas
from compoundlab.corpus.skipgram import SkipGram


def test_text_becomes_lemmas(tmp_path):
    text = "Die Hühner schlafen in 12 alten Hühnerkäfigen. Alte E-Mails stören die Fußball-Vereine.\r\nalte Häuser\n"
    (tmp_path / "a.txt").write_text("\ufeff" + text + "und alte Hütten", encoding="utf-8", newline="")
    counts = write_lemmas([tmp_path / "a.txt"], tmp_path / "out")
    assert (tmp_path / "out").read_text(encoding="utf-8").splitlines() == [
        "die Huhn schlafen in 0 alt Hühnerkäfig alt E-Mail stören die Fußballverein",
        "alt Haus",
        "und alt Hütte",
    ]
    assert counts.filter(word="alt")["occurrences"].item() == 4


def test_a_german_space_finds_its_compounds_and_passes_over_names(tmp_path):
    line = "Das Huhn sitzt im Käfig. Die Hühnerkäfige stehen am Berg, sagt Käfigberg.\n"
    (tmp_path / "a.txt").write_text(line * 30, encoding="utf-8")
    space = build_space(tmp_path / "a.txt", tmp_path / "work", language="de", training=SkipGram(8, 2, 1))
    assert cl.load_compounds(space).select("modifier", "head", "compound", "occurrences").rows() == [
        ("Huhn", "Käfig", "Hühnerkäfig", 30)
    ]
    assert cl.explore("Hühnerkäfigen", space, "addition").compound.word == "Hühnerkäfig"


def test_an_empty_corpus_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("...\n")
    with pytest.raises(cl.InputError, match="No word occurs"):
        build_space(tmp_path / "a.txt", tmp_path / "work", language="de")
