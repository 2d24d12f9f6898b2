import threading

import polars as pl
import pytest

import compoundlab as cl
from compoundlab_widgets import Explorer, SpaceBuilder
from compoundlab_widgets.runner import Runner


def test_the_neighbours_follow_the_settings(sotu):
    builder = SpaceBuilder(sotu, "navy")
    assert builder.table["space"].unique(maintain_order=True).to_list() == [
        "±5 all, raw, sparse",
        "±5 all, ppmi, sparse",
    ]
    builder.pin()
    builder.window, builder.contexts, builder.weighting = 2, "nouns", "lmi"
    expected = cl.build_space(sotu, cl.Counts(2, "nouns", "lmi", "sparse")).neighbours("navy")
    assert builder.table.tail(10)["word"].equals(expected["word"]) and builder.pinned.window == 5
    assert "Strongest contexts" in builder.chart().bundle().svg


def test_mistakes_are_shown_and_can_be_undone(topics):
    builder = SpaceBuilder(topics)
    builder.contexts = "dependencies"
    assert "not parsed" in builder.error
    builder.contexts, builder.word = "all", "<b>buter"
    assert "is not in the space" in builder.error
    builder.word, builder.reduction, builder.window = "butter", "hellinger", 50
    assert builder.error is None and builder.space.provenance["window"] == 50


def test_a_slow_answer_never_overwrites_a_newer_one():
    shown, started, go = [], threading.Event(), threading.Event()
    latest = Runner(shown.append)
    latest.request(lambda: (started.set(), go.wait(), "old")[-1])
    started.wait()
    latest.request(lambda: "new")
    go.set()
    assert latest.result == "new" and shown == ["new"]


def test_the_explorer_quotes_an_attached_corpus(toy):
    word = toy.compounds["compound"][0].replace("_", " ")
    explorer = Explorer(word, toy, "addition")
    assert explorer.concordance is None
    explorer.corpus = cl.Corpus.of([f"<i>a</i> {word} & more"], language="xx")
    assert explorer.concordance["match"].to_list() == [word]
    assert "&lt;i&gt;a" in explorer._concordance._lines.value
    with pytest.raises(cl.InputError, match="does not exist"):
        explorer.corpus = "nowhere"
    explorer.close()


def test_no_error_ends_a_runner():
    def panic():
        raise pl.exceptions.PanicException("in Rust")

    runner = Runner(lambda found: 1 / found if found is not None else None)
    for work, error in ((panic, "PanicException: in Rust"), (lambda: 0, "ZeroDivisionError: division by zero")):
        runner.request(work)
        assert runner.error == error
    runner.request(lambda: 2)
    assert runner.result == 2
