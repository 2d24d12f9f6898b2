import threading

import numpy as np
import polars as pl
import pytest

import compoundlab as cl
from compoundlab import laboratory as lab
from compoundlab_widgets import AtlasMap, Explorer, Results, ToyPlane, Trainer


@pytest.fixture
def keep():
    """Closes the widgets that it is given."""
    widgets = []
    yield lambda widget: widgets.append(widget) or widget
    for widget in widgets:
        widget.close()


def test_the_explorer_follows_the_language(keep):
    explorer = keep(Explorer("melting pot", composer="addition"))
    explorer.compound = "Milchstraße"
    assert (explorer.space.name, explorer.result.compound.word) == ("de-everyday", "Milchstraße")
    explorer.space = "en-wiki"
    assert explorer.compound == "olive oil" and explorer.error is None
    explorer.compound = "Gespenst"
    assert explorer.compound == "Gespenst" and explorer.result.reading.verdict == "no compound"
    explorer.compound = "gold mine"
    assert explorer.space.name == "en-wiki"


def test_the_toy_plane_follows_its_sliders():
    widget = ToyPlane("w_addition", modifier=0, head=90)
    widget.a = 0.5
    assert widget._panels.specs["heading"]["title"] == "p = λu + βv = (0.50, 1.00)"
    assert "no direction" in ToyPlane("mul").chart().bundle().svg


def test_from_a_score_to_a_compound(keep, toy):
    board = cl.leaderboard(["addition", "kernel"], toy)
    results, seen = keep(Results(board)), []
    results.observe(lambda change: seen.append(len(change.new)), "selection")
    results.select(name=["addition"], rank=(5.5, 1000))
    bad = board.runs[1].report.scores.filter(pl.col("rank") > 5)
    assert seen == [len(bad)] and results.selection["rank"].to_list() == sorted(bad["rank"], reverse=True)
    results.explore(results.selection["compound"][0])
    assert results.explorer.scores.select("composer", "rank").row(0) == ("addition", bad["rank"].max())


def test_the_list_sorts_and_pages_in_the_kernel(keep, toy):
    results = keep(Results(lab.failures(toy)))
    listing = results._list
    for message in ({"sort": "cosine"}, {"sort": "cosine"}, {"more": 400}, {"open": 150}):
        listing._handle(message)
    assert (len(listing._view.page["rows"]), listing._view.page["more"]) == (200, 300)
    assert results.explorer.result.compound.word == results.table["compound"][-151]


def test_runs_add_up_for_each_split(keep, toy):
    trainer = keep(Trainer(["addition", "wmask"], toy))
    trainer.train()
    assert sorted(trainer.leaderboard.names) == ["addition", "wmask"]
    trainer.dropout = 0.4
    trainer.train()
    assert sorted(trainer.leaderboard.names) == ["addition", "wmask", "wmask · dropout 0.4"]
    assert {row["name"] for row in trainer._panels.specs["learning"]["datasets"]["learning"]} == {
        "wmask",
        "wmask · dropout 0.4",
    }
    trainer.by, trainer.composers = "head", ["kernel"]
    trainer.train()
    assert trainer.leaderboard.names == trainer.results.result.names == ["kernel"]
    trainer.by, trainer.dropout = "random", None
    trainer.train()
    assert len(trainer.leaderboard.names) == 4
    assert [menu.value for menu in trainer.children[1].children[4:6]] == ["default", "default"]


def test_stopping_keeps_what_was_learned(keep, make_toy):
    trainer, drawn = keep(Trainer(["multimatrix", "kernel"], make_toy(seed=7), recipe="thesis")), threading.Event()
    trainer._panels.observe(lambda change: change.new and (trainer.stop(), drawn.set()), "specs")
    trainer.train()
    assert drawn.wait(60) and trainer.leaderboard.names == ["multimatrix · thesis · stopped"]


def test_the_trainer_shows_its_errors(keep, toy):
    trainer = keep(Trainer([], toy))
    trainer.train()
    with pytest.raises(cl.InputError, match="at least one"):
        _ = trainer.leaderboard


def test_the_atlas_selects_colours_and_moves(keep, toy):
    widget = keep(AtlasMap(toy, colour="head"))
    widget.family("w3", "head")
    assert set(widget.selection["head"]) == {"w3"}
    assert widget.atlas.table[np.frombuffer(widget._maps.selected, np.int32)].equals(widget.selection)
    assert len(widget.table) == 500 and widget._maps.captions["umap"].startswith("UMAP: keeps")
    before = widget._maps.umap, widget._maps.pca, widget._maps.codes
    widget.positions, widget.colour = "composed", "rank"
    assert all(
        old != new for old, new in zip(before, (widget._maps.umap, widget._maps.pca, widget._maps.codes), strict=True)
    )
    widget._box.value = "<b>"
    assert "&lt;b&gt;" in widget._status._message.value
    with pytest.raises(cl.InputError, match="n_neighbors"):
        widget.n_neighbors = 1
