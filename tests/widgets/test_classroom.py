"""What is saved is what is shown, and no answer looks surer than it is."""

import gc
import queue
import threading
import weakref
from types import SimpleNamespace

import comm
import numpy as np
import polars as pl
import pytest
from IPython.core.events import EventManager, available_events

import compoundlab as cl
from compoundlab.course import check
from compoundlab_widgets import AtlasMap, Explorer, Labeller, RateYourself, ToyPlane, kernel, sharing
from compoundlab_widgets.app.page import Page
from compoundlab_widgets.app.visitor import Line, Visitor
from compoundlab_widgets.status import Status

PAIRS = pl.DataFrame({"modifier": ["olive", "palm", "baby", "lamp"], "head": "oil"})


def test_a_visitor_leaves_nothing_behind(make_toy, monkeypatch):
    monkeypatch.setattr(comm, "create_comm", Line)
    monkeypatch.setattr(sharing, "is_on", True)
    made, toy, before = queue.SimpleQueue(), make_toy(seed=21), set(threading.enumerate())

    def make():
        page = Page(toy, {"compound": ["w1 w2"], "k": ["3"]})
        made.put((weakref.ref(page.explorer), page.explorer.result, page.address))
        return page

    visitors = [Visitor(make, lambda frames: None) for _ in range(2)]
    (explorer, first, address), (_, second, _) = made.get(timeout=120), made.get(timeout=120)
    assert first is second and address == "compound=w1+w2&space=toy&composer=kernel&k=3"
    assert not visitors[0].lines.keys() & visitors[1].lines.keys()
    for visitor in visitors:
        visitor.leave()
    for thread in set(threading.enumerate()) - before:
        if "_serve" in thread.name or "_run" in thread.name:
            thread.join(120)
    gc.collect()
    assert explorer() is None and not visitors[0].lines


def test_running_a_cell_again_stops_the_work_of_its_widgets_alone():
    parent, stopped = {"metadata": {"cellId": "a"}}, []
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: parent))
    shell.events = EventManager(shell, available_events)
    watcher, lines = kernel._Watcher(shell), {name: Status(lambda name=name: stopped.append(name)) for name in "ab"}
    for name, line in lines.items():
        parent["metadata"]["cellId"] = name
        watcher.add(line)
    shell.events.trigger("pre_run_cell", SimpleNamespace(cell_id="b"))
    assert stopped == ["b"]


def test_pinned_compounds_are_saved_side_by_side(toy, tmp_path):
    explorer = Explorer("w1 w2", toy, "addition", beside=["w3 w4"])
    assert cl.load_figure(explorer.save(tmp_path / "a.svg")).tables["table"]["compound"].to_list() == ["w3 w4", "w1 w2"]
    assert "beside=" in explorer.code()
    explorer.beside = ()
    assert "word" in explorer.table
    explorer.close()


def test_the_atlas_has_all_composed_points_in_its_frame(toy):
    atlas = AtlasMap(toy, composer="head", positions="composed")
    points = np.frombuffer(atlas._maps.pca, np.float32)
    assert 0 < points.min() < points.max() < 1
    atlas.close()


def test_ratings_are_followed_and_equal_ones_have_no_correlation():
    quiz = RateYourself(cl.predict_compositionality("de-everyday", cl.load_ratings("concrete-nn-printed"), "ADD"), 3)
    quiz.rate(dict.fromkeys(quiz.compounds, 2))
    assert quiz.result.agreement["you"] is None and "undefined" in quiz.result.lead[0]
    quiz._scales[quiz.compounds[0]].value = 5
    assert sorted(quiz.table["you"]) == [2, 2, 5]


def test_each_inventory_gets_a_file_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hybrid, own = Labeller(PAIRS, "me"), Labeller(PAIRS, "me", ["made of", "used for"])
    hybrid.annotation.decide("olive", "oil", "olive_oil", "RAW PRODUCT")
    own.annotation.decide("olive", "oil", "olive_oil", "made of")
    assert Labeller(PAIRS, "me", ["made of", "used for"]).annotation.path.name == "me-2.labels"
    assert (hybrid.table["relation"].item(), own.table["relation"].item()) == ("RAW PRODUCT", "made of")


def test_labels_beside_a_suggestion_stay_out_of_kappa(tmp_path):
    mine = cl.Annotation(tmp_path / "me.labels", "me", ["from", "for"])
    for modifier, suggested in zip(PAIRS["modifier"], (None, "for", None, "from"), strict=True):
        mine.decide(
            modifier,
            "oil",
            f"{modifier}_oil",
            suggested or ("for" if modifier == "baby" else "from"),
            suggested=suggested,
        )
    theirs = PAIRS.with_columns(relation=pl.Series(["from", "from", "for", "for"]))
    summary = cl.agreement(mine.path, theirs).summary
    assert (summary["kappa"], summary["n"], summary["suggested"]) == (1, 2, 2)
    assert cl.agreement(mine.path, theirs, suggested=True).summary["n"] == 4


def test_the_interpreter_says_what_it_does_not_know(monkeypatch):
    classifier = cl.fit_relations(cl.load_labels("en-model-labelled"), model="logistic")
    monkeypatch.setattr(type(classifier.inputs), "missing", lambda *_: [])  # as with an encoder
    for text, cause in {"xqzt blorf": "“xqzt” is not in", "cat, Cat": "two different words"}.items():
        with pytest.raises(cl.InputError, match=cause):
            classifier.interpret(text)
    assert "unsure" in classifier.interpret("democracy theorem").title


def test_exercises_follow_the_toys_angles(capsys):
    for answer in (66 - 90, 66 - 45):
        check("2.3", answer, ToyPlane(head=45))
    assert [line[:5] for line in capsys.readouterr().out.splitlines()] == ["Not y", "Right"]


def test_a_compound_that_is_asked_for_is_traced(tmp_path):
    for year in (1900, 1950):
        (tmp_path / f"{year}.txt").write_text("The cold war made the army buy olive oil for its cooks.\n" * 40)
    assert cl.trace(cl.Corpus(tmp_path), 2, ["cold war"], min_words=10).of("cold war")["frequency"].to_list() == [
        40,
        40,
    ]
