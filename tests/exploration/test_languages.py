import unicodedata

import pytest

import compoundlab as cl
from compoundlab.exploration.languages import complete, space_for


@pytest.mark.parametrize(
    "typed",
    [
        "Löwenzahn",
        "löwenzahn",
        unicodedata.normalize("NFD", "Löwenzahn"),
        "Löwenzahns",
        "Löwe Zahn",
        "Löwen-Zahn",
        "Löwen Zähne",
    ],
)
def test_a_german_compound_just_works(typed):
    found = cl.explore(typed)
    assert (found.space.name, found.compound.modifier, found.compound.head) == ("de-everyday", "Löwe", "Zahn")
    assert found.compound.word == "Löwenzahn" and found.reading.verdict == "idiomatic"


def test_a_coined_german_compound_is_split_and_composed():
    found = cl.explore("Hühnerkäfige")
    assert (found.compound.label, found.compound.word, found.reading.verdict) == ("Hühnerkäfig", None, "literal")


ENGLISH = (
    "melting pot",
    "parsley cake",
    "hand ball",
    "red hering",
    "carpet",
    "gold mine",
    "Gold Mine",
    "gold ring",
    "gift",
)
GERMAN = "Apfelbaum", "apfelbaum", "Haus Huhn", "Gespenst", "Goldmine", "Kindergarten"


@pytest.mark.parametrize("current", ["en-everyday", "de-everyday", "en-wiki", "de-wiki"])
def test_the_space_follows_the_language_whatever_came_before(current):
    found = {typed: space_for(typed, cl.load_space(current)).name for typed in (*ENGLISH, *GERMAN)}
    assert found == dict.fromkeys(ENGLISH, f"en{current[2:]}") | dict.fromkeys(GERMAN, f"de{current[2:]}")


def test_a_space_that_was_asked_for_is_kept(toy):
    assert space_for("Löwenzahn", toy) is toy
    with pytest.raises(cl.InputError, match="not in the space en-wiki"):
        cl.explore("Löwenzahn", "en-wiki")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Löwenzhan", "Did you mean Löwenzahn"),
        ("Xylokäfig Tür", "not in the space de-everyday"),
    ],
)
def test_german_errors_name_the_cause(typed, message):
    with pytest.raises(cl.InputError, match=message):
        cl.explore(typed)


def test_suggestions_cross_over(english):
    assert "Löwenzahn" in complete("Löwenz", english) and complete("olive o", english)[0] == "olive oil"
