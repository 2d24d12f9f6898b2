import pytest

import compoundlab as cl


def test_text_becomes_lemmas(tmp_path, spelled):
    text = "Die Hühner schlafen in 12 alten Hühnerkäfigen. Alte E-Mails stören die Fußball-Vereine.\r\nalte Häuser\n"
    (tmp_path / "a.txt").write_text("\ufeff" + text + "und alte Stroh-und-Lehm-Hütten", encoding="utf-8", newline="")
    corpus = cl.Corpus(tmp_path / "a.txt", language="de", min_count=1)
    assert spelled(corpus) == [
        "die Huhn schlafen in 0 alt Hühnerkäfig alt E-Mail stören die Fußballverein",
        "alt Haus",
        "und alt Stroh und Lehm Hütte",
    ]
    assert corpus.words.row(0) == ("alt", 4)
    assert corpus.concordance("Hühnerkäfige", width=1).row(0)[:3] == ("alten", "Hühnerkäfigen", ".")
    assert corpus.count(contexts="adjectives").contexts == ["alt"]


def test_a_german_space_finds_its_compounds_and_passes_over_names():
    line = "Das Huhn sitzt im Käfig. Die Hühnerkäfige stehen am Berg, sagt Käfigberg."
    space = cl.build_space(cl.Corpus.of([line] * 30, language="de"), cl.Counts(2, dimensions=8))
    assert cl.load_compounds(space).select("modifier", "head", "compound", "occurrences").rows() == [
        ("Huhn", "Käfig", "Hühnerkäfig", 30)
    ]
    assert cl.explore("Hühnerkäfigen", space, "addition").compound.word == "Hühnerkäfig"


def test_a_corpus_without_words_is_refused():
    with pytest.raises(cl.InputError, match="No word occurs"):
        cl.build_space(cl.Corpus.of(["..."], language="de"))


def test_common_irregular_words(spelled):
    corpus = cl.Corpus.of(["wir werden meist die größten eingesetzten haben, er konnte"], language="de")
    assert spelled(corpus) == ["wir werden meist die groß eingesetzt haben er können"]
