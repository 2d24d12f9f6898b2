from collections import Counter
from math import log2

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.corpus import counting, tokens

# She bakes an apple cake of fruit.
PARSE = [
    ("She", "PRON", 2, "nsubj"), ("bake", "VERB", 0, "root"), ("a", "DET", 5, "det"), ("apple", "NOUN", 5, "compound"),
    ("cake", "NOUN", 2, "obj"), ("of", "ADP", 7, "case"), ("fruit", "NOUN", 5, "nmod"), (".", "PUNCT", 2, "punct"),
]  # fmt: skip


def cells(found):
    entries = found.matrix.todok().items()
    return {(found.words[row], found.contexts[column]): value for (row, column), value in entries}


@pytest.fixture
def parsed(tmp_path):
    rows = (f"{n}\t{w}\t{w}\t{tag}\t_\t_\t{head}\t{link}\t_\t_\n" for n, (w, tag, head, link) in enumerate(PARSE, 1))
    (tmp_path / "a.conllu").write_text(("".join(rows) + "\n") * 3)
    return cl.Corpus(tmp_path / "a.conllu", compounds=["apple cake"], min_count=1)


@given(
    st.lists(st.lists(st.sampled_from("bcdefg"), max_size=9), max_size=12),
    st.integers(1, 10),
    st.sampled_from(counting.SIDES),
    st.sampled_from([None, 2]),
    st.booleans(),
)
def test_counts_equal_those_of_a_plain_loop(lines, window, side, most_frequent, harmonic):
    lines = [["b", "b"], *lines]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "SHARD", 240)
        corpus = cl.Corpus.of([", ".join(line) for line in lines], min_count=2, compounds=[], executor="here")
        found = corpus.counted(counting.Contexts(window, "all", most_frequent, side, harmonic))
    expected, words = Counter(), corpus.words["word"].to_list()
    for line in lines:
        for i, word in enumerate(line):
            for j, context in enumerate(line):
                is_near = 0 < {"both": abs(j - i), "after": j - i, "before": i - j}[side] <= window
                if is_near and word in words and context in words[:most_frequent]:
                    expected[word, context] += 1 / abs(i - j) if harmonic else 1
    assert cells(found) == pytest.approx(dict(expected))


def test_the_weightings_by_hand():
    counts = cl.Corpus.of(["cat purrs"] * 3 + ["dog barks"] * 3 + ["cat barks"], compounds=[]).count(side="after")
    ppmi = {("cat", "purrs"): log2(3 * 7 / (4 * 3)), ("dog", "barks"): log2(3 * 7 / (3 * 4))}  # cat barks is negative
    assert cells(counts.weighted("ppmi")) == pytest.approx(ppmi)
    assert cells(counts.weighted("lmi")) == pytest.approx({pair: 3 * value for pair, value in ppmi.items()})
    assert counts.table("Cat").to_dicts() == [{"": "cat", "purrs": 3, "barks": 1}]


def test_plain_english_has_word_classes():
    corpus = cl.Corpus.of(["The hungry blorbous children of London ate blorbs."], compounds=[])
    found = {name: corpus.count(contexts=name).contexts for name in ("nouns", "verbs", "adjectives")}
    assert found == {"nouns": ["blorbs", "children"], "verbs": ["ate"], "adjectives": ["blorbous", "hungry"]}


def test_a_compound_takes_its_place_in_the_tree(parsed):
    found = cells(parsed.count(contexts="dependencies"))
    own = {context: n for (word, context), n in found.items() if word == "apple_cake"}
    assert own == {"obj←bake": 3, "det→a": 3, "nmod→fruit": 3}


def test_paths(parsed):
    pairs = [("apple cake", "fruit"), ("fruit", "she"), ("of", "she"), ("fruit", "unknown")]
    with pytest.warns(UserWarning, match="lacks 1 of the words: unknown"):
        found = parsed.paths(pairs, max_edges=3)
    assert found.rows() == [
        ("apple_cake", "fruit", "X/noun/obj/• Y/noun/nmod/↓", 3),
        ("fruit", "she", "X/noun/nmod/↑ apple_cake/noun/obj/↑ bake/verb/root/• Y/other/nsubj/↓", 3),
    ]
    assert parsed.paths(pl.DataFrame({"x": ["fruit"], "y": ["fruit"]})).is_empty()


def test_a_tagger_gives_lemmas_and_links(tagger):
    corpus = cl.Corpus.of(["She baked two apple cakes."], compounds=["apple cake"], tagger=tagger, parse=True)
    assert ("apple_cake", "dobj←bake") in cells(corpus.count(contexts="dependencies"))


@pytest.mark.parametrize(
    ("language", "settings", "cause"),
    [
        ("en", {"contexts": "dependencies"}, "not parsed"),
        ("fi", {"contexts": "nouns"}, "no word classes"),
        ("en", {"window": 0}, "window is a whole number"),
        ("en", {"contexts": "noun"}, "The choices are"),
    ],
)
def test_what_a_corpus_cannot_give_is_explained(language, settings, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.Corpus.of(["some words"], language=language, compounds=[]).count(**settings)
