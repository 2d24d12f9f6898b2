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
    assert (found.space.name, found.compound.modifier, found.compound.head) == ("de-wiki", "Löwe", "Zahn")
    assert found.compound.word == "Löwenzahn" and found.reading.verdict == "looks non-compositional"


def test_a_coined_german_compound_is_split_and_composed():
    found = cl.explore("Hühnerkäfige")
    assert (found.compound.label, found.reading.verdict) == ("Hühnerkäfig", "composed only")


@pytest.mark.parametrize(
    ("typed", "current", "expected"),
    [
        ("melting pot", "de-wiki", "en-wiki"),
        ("parsley cake", "de-wiki", "en-wiki"),
        ("Apfelbaum", "en-wiki", "de-wiki"),
        ("hand ball", "en-wiki", "en-wiki"),
        ("oliv oil", "en-wiki", "en-wiki"),
        ("carpet", "en-wiki", "en-wiki"),
        ("Haus Huhn", "de-wiki", "de-wiki"),
        ("Gespenst", "de-wiki", "de-wiki"),
    ],
)
def test_the_space_follows_the_language(typed, current, expected):
    assert space_for(typed, cl.load_space(current)).name == expected


def test_a_space_that_was_asked_for_is_kept(toy):
    assert space_for("Löwenzahn", toy) is toy
    with pytest.raises(cl.InputError, match="not in the space en-wiki"):
        cl.explore("Löwenzahn", "en-wiki")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Gespenst", "doesn't seem to be a compound"),
        ("Löwenzhan", "Did you mean Löwenzahn"),
        ("Zwetschgenkäfig", "is read as"),
    ],
)
def test_german_errors_name_the_cause(typed, message):
    with pytest.raises(cl.InputError, match=message):
        cl.explore(typed)


def test_suggestions_cross_over(english):
    assert "Löwenzahn" in complete("Löwenz", english) and complete("olive o", english)[0] == "olive oil"
