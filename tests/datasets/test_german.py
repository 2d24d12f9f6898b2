import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.words.german.splitting import find_compounds


@pytest.mark.parametrize(
    ("word", "modifier", "head"),
    [
        ("Hundehütte", "Hund", "Hütte"),
        ("Hühnerkäfig", "Huhn", "Käfig"),
        ("Erdöl", "Erde", "Öl"),
        ("Löwenzahn", "Löwe", "Zahn"),
        ("Arbeitszimmer", "Arbeit", "Zimmer"),
        ("Hilfsmittel", "Hilfe", "Mittel"),
        ("Herzenswunsch", "Herz", "Wunsch"),
        ("Waschmaschine", "waschen", "Maschine"),
        ("Esstisch", "essen", "Tisch"),
        ("Rechenmaschine", "rechnen", "Maschine"),
        ("Hühnerei", "Huhn", "Ei"),
        ("Apfel\xadbaum", "Apfel", "Baum"),
        ("Hochhaus", "hoch", "Haus"),
        ("Tanzschuh", "Tanz", "Schuh"),
        ("Bücherregalen", "Buch", "Regal"),
        ("Gänseblümchenwiesen", "Gänseblümchen", "Wiese"),
        ("Fußball-Weltmeisterschaft", "Fußball", "Weltmeisterschaft"),
        ("CO₂-Emissionen", "CO₂", "Emission"),
    ],
)
def test_parts_come_out_as_lemmas(word, modifier, head):
    assert cl.split_compound(word) == (modifier, head)


@pytest.mark.parametrize(
    "word",
    "Gespenst Karton Wissenschaft Freundschaft Lehrerin Generation Legende Schmetterling "
    "Tischlerei Begriff Innovationen Verbraucher Rostocker freundlich".split(),
)
def test_simplex_and_derived_words_are_not_split(word):
    assert cl.split_compound(word) is None and cl.compound_tree(word) == word


@pytest.mark.parametrize("typed", ["hühnerkäfig", "HÜHNERKÄFIG", " Hühnerkäfig\n", "Hühner-Käfig", "hühner käfig"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_spelling_makes_no_difference(typed, form):
    assert cl.split_compound(unicodedata.normalize(form, typed)) == ("Huhn", "Käfig")


def test_ss_stands_in_for_sharp_s_only_where_the_word_is_missing():
    assert cl.split_compound("Strassenbahn") == ("Straße", "Bahn")
    assert [cl.split_compound(word)[1] for word in ("Körpermasse", "Körpermaße")] == ["Masse", "Maß"]


def test_nested_compounds_are_a_tree():
    assert cl.compound_tree("Hühnerkäfigtür") == (("Huhn", "Käfig"), "Tür")
    assert cl.compound_tree("Rindfleischetikettierungsüberwachungsaufgabenübertragungsgesetz")[1] == "Gesetz"
    assert cl.compound_tree("Waschmaschinenhandbuch") == (("waschen", "Maschine"), ("Hand", "Buch"))


def test_alternatives_are_ranked():
    assert cl.compound_splits("Staubecken").row(0)[0:3:2] == ("Stau", "Becken")
    assert {("Stau", "Becken"), ("Staub", "Ecke")} <= set(cl.compound_splits("Staubecken")["modifier", "head"].rows())
    assert cl.compound_splits("Hühnerkäfig").row(0)[:4] == ("Huhn", "¨+er", "Käfig", "noun")


@given(st.text(max_size=40) | st.text("aeinrstuäßlhg-", max_size=200))
def test_any_text_gets_an_answer_that_agrees_with_its_alternatives(text):
    parts, table = cl.split_compound(text), cl.compound_splits(text)
    assert table["probability"].sum() <= 1 + 1e-9 and table["probability"].is_sorted(descending=True)
    assert parts is None or parts == table.row(0)[0:3:2]
    assert isinstance(cl.compound_tree(text), str if parts is None else tuple)


@pytest.mark.parametrize("word", [None, ["Erdöl"], "Haus" * 60])
def test_what_is_no_word_is_refused(word):
    with pytest.raises(cl.InputError, match="one string"):
        cl.split_compound(word)


def test_a_vocabularys_compounds_are_lemmas_with_both_parts_present():
    words = "Huhn Käfig Hühnerkäfig Hühnerkäfige Erdöl Erde hoch Haus Hochhaus Deutschland deutsch Land".split()
    assert find_compounds(words).rows() == [
        ("Huhn", "Käfig", "Hühnerkäfig", "noun"),
        ("hoch", "Haus", "Hochhaus", "adjective"),
    ]


@pytest.mark.parametrize(("name", "n"), [("gecodb-dev", 967), ("wikidata-de", 3700)])
def test_both_parts_are_right_for_92_percent(mirror, name, n):
    rows = cl.load_gold(name).rows()
    assert len(rows) >= n
    assert sum(cl.split_compound(word) == (modifier, head) for modifier, head, word in rows) / len(rows) >= 0.92
