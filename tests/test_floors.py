"""A floor under each score that the README gives. Those of ρ and the splitters stand beside their other tests."""

import pytest

import compoundlab as cl

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "floor"), [("en-wiki", 0.84), ("de-wiki", 0.71)])
def test_the_default_composer(name, floor):
    assert cl.leaderboard([cl.DEFAULT_COMPOSER], name).table["top5"][0] >= floor
