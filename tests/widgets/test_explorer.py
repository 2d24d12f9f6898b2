import threading
from pathlib import Path

import pytest

import compoundlab as cl
from compoundlab.composition import held_out
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab_widgets import Explorer


def drawn(explorer, panel):
    explorer._runner.wait()
    return str((explorer._panels.specs | explorer._map.specs)[panel])


@pytest.fixture
def explorer():
    widget = Explorer("melting pot")
    yield widget
    widget.close()


@pytest.fixture
def slow_fit(monkeypatch):
    """Holds every fit, while it reports progress, until the second event is set."""
    started, release = threading.Event(), threading.Event()

    def fit(name, space, split, progress):
        started.set()
        while not release.wait(0.01):
            progress(0.5, "half way")
        return cl.fit(name, space, split, progress=progress)

    monkeypatch.setattr(held_out, "fit", fit)
    yield started, release
    release.set()


def test_traits_drive_the_tables_and_the_picture(explorer):
    explorer.compound, explorer.k, explorer.compare = "olive oil", 4, "addition"
    assert explorer.table.equals(cl.explore("olive oil", k=4, compare="addition").table)
    assert explorer.scores["composer"].to_list() == ["kernel", "addition"]
    assert explorer.map.method == "umap"
    assert "Composed by addition" in drawn(explorer, "lists")
    assert "olive oil (observed)" in drawn(explorer, "map")


def test_errors_show_inside_the_widget_as_text_and_go_away(explorer):
    explorer.compound = "<b>bold</b> oil"
    assert "is not in the space" in explorer.error
    assert "&lt;b&gt;" in explorer._runner.status._message.value and explorer._panels.specs == {}
    with pytest.raises(cl.InputError, match="is not in the space"):
        explorer.save("never.svg")
    explorer.compound = "olive oil"
    assert explorer.error is None and len(explorer.table) == 20


@pytest.mark.parametrize(("trait", "value"), [("k", 0), ("composer", "nope"), ("space", "nowhere")])
def test_a_bad_setting_from_python_raises_and_changes_nothing(explorer, trait, value):
    with pytest.raises(cl.InputError):
        setattr(explorer, trait, value)
    assert explorer.table.equals(cl.explore("melting pot").table)


def test_the_comparison_can_be_taken_away_again(explorer):
    menu = explorer.children[1].children[2]
    menu.value = "addition"
    assert explorer.compare == "addition"
    menu.value = "none"
    assert (explorer.compare, menu.label) == (None, "none")


def test_pasted_sentences_give_an_observed_side_until_another_compound_is_picked(explorer):
    explorer.compound = "moon pan"
    assert "observed" not in explorer.table["source"] and explorer._own.selected_index == 0
    explorer._own._text.value = "Fry the onions in a moon pan.\n\nHeat the moon pans on the stove."
    explorer._own._use()
    assert "Observed in your sentences" in drawn(explorer, "lists") and "Fry the onions" in explorer.code()
    explorer.compound = "olive oil"
    assert explorer.sentences == () and explorer.judgement["verdict"] == "literal"


def test_switching_spaces(explorer, toy):
    explorer.space = toy
    assert explorer.result.space is toy and explorer.result.compound.word in toy.compounds["compound"]
    explorer.compound = "Löwenzahn"
    assert "not in the space toy" in explorer.error
    explorer._examples.children[0].click()
    assert explorer.result.space is toy
    explorer.children[1].children[0]._menu.value = "en-wiki"
    assert explorer.space.is_same(cl.load_space("en-wiki"))


def test_a_slow_answer_does_not_overwrite_a_newer_one(make_toy, slow_fit):
    started, release = slow_fit
    space = make_toy(seed=11)
    explorer = Explorer("w1 w2", space, "fulladd")
    assert started.wait(60)
    explorer.compound = "w3 w4"
    release.set()
    assert explorer.result.compound.label == "w3 w4"
    assert explorer.map.table["word"][0] in ("w3 w4", "w3_w4")
    explorer.close()


def test_choosing_another_composer_abandons_a_fit(make_toy, slow_fit):
    explorer = Explorer("w1 w2", make_toy(seed=12), "matrix")
    assert slow_fit[0].wait(60)
    explorer.composer, explorer.compound = "addition", "w5 w6"
    slow_fit[1].set()
    assert explorer.scores["composer"].to_list() == ["addition"]
    explorer.close()


def test_a_fit_can_be_stopped_and_resumed(make_toy, slow_fit):
    started, release = slow_fit
    explorer = Explorer("w1 w2", make_toy(seed=13))
    assert started.wait(60)
    explorer._runner.status._working.children[0].click()
    assert explorer.error == "It was stopped."
    release.set()
    explorer._runner.status._resume.click()
    assert explorer.error is None and explorer.result.compound.label == "w1 w2"
    explorer.close()


def test_pca_stands_in_while_umap_compiles_and_if_it_fails(toy, monkeypatch):
    release = threading.Event()

    def broken(graph, options):
        release.wait(60)
        raise RuntimeError("UMAP failed: no compiler")

    never = property(lambda self: False, lambda self, value: None)  # though another test's warm-up may end now
    monkeypatch.setattr(type(UMAP_PROCESS), "is_warm", never, raising=False)
    monkeypatch.setattr(UMAP_PROCESS, "layout", broken)
    explorer = Explorer("w1 w2", toy)
    assert len(explorer.table) and "PCA map" in drawn(explorer, "map")
    release.set()
    assert explorer.map.method == "pca" and "UMAP failed: no compiler" in drawn(explorer, "map")
    explorer.close()


def test_the_button_saves_without_overwriting(explorer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    controls, message = explorer._save.children[0], explorer._save._message
    form, *_, button = controls.children[0].children
    assert explorer.map.method == "umap"
    for form.value in ("svg", "svg", "pdf"):  # noqa: B020
        button.click()
    assert "Saved" in message.value, message.value
    assert {file.name for file in Path("figures").iterdir() if file.suffix != ".zip"} == {
        "melting-pot.svg",
        "melting-pot-2.svg",
        "melting-pot.pdf",
    }
    assert len(list(Path("figures").glob("*.bundle.zip"))) == 3 and "melting-pot.pdf" in message.value
