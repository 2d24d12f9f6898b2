import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.spaces.coverage import locate

WORDS = "Melting Pot Melting_Pot melting pot melting_pot New York new york New_York".split()


def space_of(words, **options):
    return cl.Space(words, torch.randn(len(words), 4, generator=torch.manual_seed(0)), **options)


def found(space, modifier, head, compound=None):
    rows = locate(space, pl.DataFrame({"modifier": [modifier], "head": [head], "compound": [compound]}), singular=True)
    return [space.words[row] for row in rows[0]]


@pytest.mark.parametrize("typed", ["melting pot", "Melting pot", "Melting Pot", "MELTING POT", "Melting Pots"])
def test_a_spreadsheet_s_capitals_do_not_choose_the_vectors(typed):
    assert found(space_of(WORDS), *typed.split()) == ["melting", "pot", "melting_pot"]


def test_capitals_count_in_a_name_in_german_and_in_the_space_s_own_list():
    assert found(space_of(WORDS), "New", "York") == ["New", "York", "New_York"]
    closed = ["Apfel", "Baum", "Apfelbaum", "apfel", "baum", "apfelbaum"]
    assert found(space_of(closed), *closed[:3]) == closed[:3]
    own = pl.DataFrame({"modifier": ["Melting"], "head": ["Pot"], "compound": ["Melting_Pot"]})
    for space in (space_of(WORDS, provenance={"language": "de"}), space_of(WORDS, compounds=own)):
        assert found(space, "Melting", "Pot") == ["Melting", "Pot", "Melting_Pot"]


def test_the_head_of_a_plural_is_the_singular_that_the_compound_has():
    space = space_of(["contact", "lense", "lens", "lenses", "contact_lens"])
    assert found(space, "contact", "lenses") == ["contact", "lens", "contact_lens"]
