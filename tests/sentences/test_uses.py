import pytest
from hypothesis import given
from hypothesis import strategies as st

from compoundlab.sentences.finding import find
from compoundlab.words.uses import uses_in


@pytest.mark.parametrize(
    ("compound", "language", "sentence", "written"),
    [
        ("gold mine", "en", "Two gold-mines closed.", "gold-mines"),
        ("gold mines", "en", "A GOLD\u00a0MINE!", "GOLD\u00a0MINE"),
        ("goldmine", "en", "The gold mine's owner left.", "gold mine"),
        ("gold_mine", "en", "What a goldmine.", "goldmine"),
        ("cold foot", "en", "He got cold feet.", "cold feet"),
        ("jet lag", "en", "She was jet-lagged.", "jet-lagged"),
        ("gold mine", "en", "The gold miner slept.", None),
        ("art house", "en", "A smart house.", None),
        ("c++ code", "en", "Some C++ code.", "C++ code"),
        ("Apfelbaum", "de", "Unter den Apfelba\u0308umen.", "Apfelbäumen"),
        ("Eselsbrücke", None, "Das sind gute Eselsbrücken.", "Eselsbrücken"),
        ("pão duro", "pt", "São uns pães-duros.", "pães-duros"),
        ("pomme de terre", "fr", "Des pommes de terre.", "pommes de terre"),
        (" ", "en", "Nothing.", None),
    ],
)
def test_a_use_is_found_in_any_form(compound, language, sentence, written):
    found = find(compound, sentence, language)
    assert (found and found.use.written) == written


@pytest.mark.parametrize(
    ("sentence", "is_name"),
    [
        ("We ate at the Gold Mine.", True),
        ("Gold Mine is a film.", True),
        ("Gold mines are deep.", False),
        ("They Found Another Gold Mine Near Town", False),
        ("We met at Goldmine last night.", True),
        ("Goldmines are deep.", False),
    ],
)
def test_capitals_make_a_name_unless_something_else_explains_them(sentence, is_name):
    assert find("gold mine", sentence, "en").is_name == is_name


@given(st.text(max_size=200), st.text(max_size=200), st.integers(1, 20))
def test_a_cut_keeps_the_compound_and_few_words(before, after, words):
    cut = uses_in(f"{before} gold-mines {after}", ["gold", "mine"], "en")[0].cut(words)
    assert cut.written == "gold-mines" and len(cut.text.split()) <= 2 * words + 1
    assert cut.replaced("pit").written == "pit"
