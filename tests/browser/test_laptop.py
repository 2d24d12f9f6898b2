"""On a laptop's screen: a click shows its result, and what is saved is what is shown."""

import polars as pl
import pytest
from driver import drag, run_cell, running
from playwright.sync_api import expect

import compoundlab as cl

pytestmark = [pytest.mark.slow, pytest.mark.browser]

CELLS = {
    "setup": """import polars as pl, compoundlab as cl
from compoundlab_widgets import *
labels = cl.load_ratings("wordnet").gather_every(30)
predicted = cl.add_properties(cl.predict_compositionality("en-wiki", labels, "ADD"))
print("ready")""",
    "atlas": 'AtlasMap("de-wiki", cl.load_compounds("de-wiki", 200), "addition")',
    "results": 'Results(cl.leaderboard(["head", "addition"], "de-wiki"))',
    "predictions": 'Predictions(labels, "en-wiki", "addition")',
    "hardness": "Hardness(predicted)",
    "trainer": 'trainer = Trainer(["lstm", "matrix"], "de-wiki", recipe="thesis")\ntrainer.train()\ntrainer',
    "labeller": 'Labeller(pl.DataFrame({"modifier": ["Tee"], "head": ["Tasse"]}), "me")',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def show(folder):
    with running(folder, list(CELLS.values()), 768, 1366) as page:
        page.locator(".jp-OutputArea").get_by_text("ready").wait_for()
        page.set_default_timeout(90_000)
        expect.set_options(timeout=30_000)

        def run(name):
            cell = page.locator(".jp-CodeCell").nth(list(CELLS).index(name))
            cell.scroll_into_view_if_needed()
            return run_cell(page, list(CELLS).index(name))

        yield run


def saved(cell, folder, button, ending):
    cell.get_by_role("button", name=button).first.click()
    text = cell.get_by_text(f".{ending}").first.text_content()
    return folder / "course" / text.removeprefix("Saved ").split(",")[0]


def test_the_atlas_saves_its_zoom_and_selection(show, folder):
    cell = show("atlas")
    cell.get_by_text("UMAP: keeps").wait_for()
    for _ in range(2):
        cell.get_by_role("button", name="Zoom in").click()
    drag(cell.page, cell.locator("[data-map=pca] canvas"), (0.3, 0.3), (0.7, 0.6), "Shift")
    caption = cell.get_by_text("selected. Click one")
    expect(caption).to_be_in_viewport()
    count = int(caption.text_content().split()[0])
    assert len(pl.read_csv(saved(cell, folder, "Save table", "csv"))) == count > 0
    figure = cl.load_figure(saved(cell, folder, "Save figure", "svg"))
    shown = figure.spec["datasets"]
    assert len(shown["pca-selected"]) == count < len(shown["pca"]) + count < len(figure.tables["pca"])


def test_only_the_last_brush_stands_and_is_saved(show, folder):
    cell = show("results")
    for panel in ("curves", "boxes"):
        drag(cell.page, cell.locator(f"[data-panel={panel}] .mark-group path.background").first, (0.3, 0.1), (0.6, 0.9))
        cell.page.wait_for_timeout(1000)
    widths = cell.locator(".mark-rect.brush_brush path").evaluate_all("all => all.map(own => own.getBBox().width)")
    assert sum(width > 5 for width in widths) == 1
    table = pl.read_csv(saved(cell, folder, "Save table", "csv"))
    assert 1 < table["rank"].min() <= table["rank"].max() < 1000
    assert "Selected: rank" in saved(cell, folder, "Save figure", "svg").read_text(encoding="utf-8")
    cell.locator(".cl-list td button").first.click()
    expect(cell.get_by_text("The explorer's can differ")).to_be_in_viewport()


def test_a_clicked_point_is_marked_and_its_explorer_comes_into_view(show):
    cell = show("predictions")
    cell.locator("[data-panel=scatter][tabindex='0']").focus()
    for key in ("ArrowDown", "Enter"):
        cell.page.keyboard.press(key)
    expect(cell.locator("[data-panel=lists]")).to_be_in_viewport()
    assert cell.locator(".cl-chosen").count()


def test_a_saved_study_names_its_settings(show, folder):
    cell = show("hardness")
    cell.get_by_label("Rating of the").select_option("head")
    cell.get_by_text("ratings of the head").wait_for()
    assert "rating of the: head" in pl.read_csv(saved(cell, folder, "Save table", "csv"))["settings"][0]
    assert "ratings of the head" in saved(cell, folder, "Save figure", "svg").read_text(encoding="utf-8")


def test_the_kernels_interrupt_stops_the_trainer_which_says_what_is_left(show):
    cell = show("trainer")
    cell.get_by_text("Training lstm").wait_for()
    cell.page.wait_for_timeout(1000)
    cell.page.keyboard.press("Escape")
    cell.page.keyboard.type("ii")
    cell.get_by_text("Not trained: matrix").wait_for()


def test_the_labeller_ends_and_all_widgets_say_when_their_kernel_is_gone(show, folder):
    cell = show("labeller")
    page = cell.page
    cell.get_by_text("Tee + Tasse").wait_for()
    cell.get_by_role("combobox").click()
    page.keyboard.type("container*\nfur\n")
    cell.get_by_text("All are labelled").wait_for()
    page.keyboard.type("material\naus\n")
    cell.get_by_text("Saved in me.labels").wait_for()
    assert cl.load_labels(folder / "course/labels/me.labels").row(0)[3:5] == ("CONTAINER*", "für")

    cell.locator(".cm-content").click()
    page.keyboard.press("Escape")
    page.keyboard.type("00")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    says = "node => getComputedStyle(node, '::before').content.includes('kernel of this widget is gone')"
    page.wait_for_function(f"[...document.querySelectorAll('.cl-labeller, .cl-view:not(.cl-view *)')].every({says})")
