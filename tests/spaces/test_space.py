import unicodedata

import numpy as np
import pytest
import torch

import compoundlab as cl
from compoundlab.spaces.lookup import compound_index


def space_of(*words):
    return cl.Space(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def test_neighbours_of_a_word_leave_it_out_and_those_of_a_vector_do_not():
    space = cl.Space(["a", "b", "c"], [[2, 0], [3, 4], [0, -1]])
    assert space.neighbours("a").rows() == [("b", pytest.approx(0.6)), ("c", 0)]
    assert space.neighbours([5, 0], k=1).rows() == [("a", 1)]


def test_rows_have_unit_length_and_the_input_is_untouched():
    given = torch.tensor([[3.0, 4.0]])
    assert cl.Space(["a"], given).vectors.tolist() == [pytest.approx([0.6, 0.8])]
    assert given.tolist() == [[3, 4]]


@pytest.mark.parametrize("typed", ["Olive Oil", "olive_oil", "olive-oil", " olive  oil ", "olive oils", "OLIVE\xa0OIL"])
def test_ways_of_typing_a_compound(typed):
    assert space_of("olive", "oil", "olive_oil").row(typed) == 2


def test_case_and_sharp_s_fall_back_only_when_the_exact_form_is_missing():
    space = space_of("Maße", "Masse", "essen", "Essen", "Straße", "Hütte")
    typed = ["Maße", "Masse", "essen", "Essen", "strasse", unicodedata.normalize("NFD", "Hütte")]
    assert [space.row(word) for word in typed] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("Maße", "Masse"),
        ("Buße", "Busse"),
        ("Maßen", "Massen"),
        ("Floße", "Flosse"),
        ("Körpermaße", "Körpermasse"),
        ("große_Maße", "große_Masse"),
    ],
)
def test_one_german_word_never_stands_in_for_another(word, other):
    assert other not in space_of(word) and word not in space_of(other)
    both = space_of(word, other)
    assert [both.row(typed) for typed in (word.lower(), other.lower(), other.upper())] == [0, 1, 1]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("STRASSE", "Straße"),
        ("Strassen", "Straßen"),
        ("Milchstrasse", "Milchstraße"),
        ("Fussball", "Fußball"),
        ("Fussballschloss", "Fußballschloss"),
        ("gross", "groß"),
        ("weiss", "weiß"),
        ("heisst", "heißt"),
        ("Fluß", "Fluss"),
        ("Schloß", "Schloss"),
        ("daß", "dass"),
    ],
)
def test_ss_and_sharp_s_spell_the_same_word(typed, word):
    assert typed in space_of(word)


def test_an_inflected_german_noun_finds_its_own_lemma(german):
    assert [compound_index(german).word(typed) for typed in ("Busse", "Maße", "Strasse")] == ["Bus", "Maß", "Straße"]


def test_a_plural_with_a_vector_of_its_own_is_not_replaced():
    assert space_of("arm", "arms").row("Arms") == 1


def test_an_unknown_word_gets_suggestions():
    with pytest.raises(cl.InputError, match="Did you mean olive oil"):
        space_of("olive_oil", "cake").neighbours("olvie oil")


@pytest.mark.parametrize("query", [[0, 0, 0, 0], [float("nan")] * 4, [1, 2], ["a", "b"]])
def test_vectors_without_neighbours_are_refused(query):
    with pytest.raises(cl.InputError):
        space_of("a", "b").neighbours(query)


@pytest.mark.parametrize(
    ("words", "vectors", "cause"),
    [
        (["a", "a"], [[1], [2]], "twice"),
        (["a", "b"], [[1], [0]], "'b' is zero"),
        (["a"], [[1], [2]], "vector each"),
    ],
)
def test_a_bad_space_is_refused(words, vectors, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.Space(words, vectors)


def test_centring_and_column_normalisation():
    space = cl.Space(["a", "b", "c"], [[1, 0], [1, 0], [0.6, 0.8]])
    assert space.centred().similarity("a", "c") == pytest.approx(-1)
    x, y = space.column_normalised()["c"].tolist()
    assert x / y == pytest.approx(0.6 / 2.36**0.5)
    assert len({space.fingerprint, space.centred().fingerprint, space.column_normalised().fingerprint}) == 3
