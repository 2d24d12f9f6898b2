"""Every widget in a narrow, dark window and by keyboard alone; then an interrupt and a restart."""

import json

import pytest
from driver import enter, label, run_cell, running

pytestmark = [pytest.mark.slow, pytest.mark.browser]

FIRST = """import compoundlab as cl
from compoundlab_widgets import *
labels = cl.load_ratings("wordnet").gather_every(30)
predicted = cl.add_properties(cl.predict_compositionality("en-wiki", labels, "ADD"))
examples = cl.load_labels("de-model-labelled")
mined = cl.load_paraphrases().head(900)
explorer = Explorer("Löwenzahn")
explorer"""
WIDGETS = {
    "ToyPlane": "ToyPlane()",
    "Trainer": 'trainer = Trainer(["addmask"], "de-wiki", dropout=0.25)\ntrainer.train()\ntrainer',
    "Results": 'Results(cl.leaderboard(["head", "addition"], "de-wiki"))',
    "AtlasMap": 'AtlasMap("de-wiki", cl.load_compounds("de-wiki", 200))',
    "SpaceBuilder": 'SpaceBuilder("sotu")',
    "RateYourself": "rater = RateYourself(predicted, 3)\nrater.rate(dict(zip(rater.compounds, (0, 3, 5))))\nrater",
    "Predictions": 'Predictions(labels, method="ADD")',
    "Hardness": "Hardness(predicted)",
    "TimeTravel": "TimeTravel()",
    "Confusions": 'Confusions("wordnet", "baseline-4")',
    "Interpreter": 'Interpreter(cl.fit_relations(examples, model="knn"))',
    "FillTheBlank": 'FillTheBlank("olive", "oil", paraphraser=cl.Paraphraser(mined, epochs=1))',
}
CELLS = [FIRST, *WIDGETS.values(), 'explorer.composer = "lstm"\nprint("waiting", flush=True)\nexplorer.scores']


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def page(folder):
    theme = folder / "jupyter/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
    theme.parent.mkdir(parents=True)
    theme.write_text(json.dumps({"theme": "JupyterLab Dark"}))
    with running(folder, CELLS, 20000, 760) as page:
        label(page, "map", "Löwenzahn (observed)").wait_for()
        yield page


def tab_to(page, name):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").strip() == name:
            return
    pytest.fail(f"Tab doesn't reach {name}")


@pytest.mark.parametrize("name", ["Explorer", *WIDGETS])
def test_it_fits_and_saves_by_keyboard(name, page, folder):
    cell = page.locator(".jp-CodeCell").first if name == "Explorer" else run_cell(page, list(WIDGETS).index(name) + 1)
    output = cell.locator(".jp-OutputArea-output").last
    output.locator(".cl-panels svg, canvas").first.wait_for()
    output.locator("button:enabled", has_text="Save figure").wait_for()
    too_wide = """node => [...node.querySelectorAll(".vega-embed, canvas, button, select, input")]
        .filter(own => !own.closest(".cl-list"))
        .filter(own => own.getBoundingClientRect().right > node.getBoundingClientRect().right + 1)
        .map(own => own.outerHTML.slice(0, 80))"""
    assert output.evaluate(too_wide) == []

    output.locator("button:visible, select:visible, input:visible").first.focus()
    tab_to(page, "Save figure")
    page.keyboard.press("Enter")
    saved = output.get_by_text("with its bundle").text_content().removeprefix("Saved ").split(",")[0]
    assert (folder / "course" / f"{saved}.bundle.zip").is_file()
    tab_to(page, "Python")
    page.keyboard.press("Enter")
    output.get_by_text("from compoundlab_widgets import").wait_for()


def test_a_row_of_a_chart_is_chosen_by_keyboard(page):
    cell = run_cell(page, list(WIDGETS).index("Hardness") + 1)
    cell.locator("[data-panel=scores][tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    cell.get_by_text("frequency: high. Click a compound").wait_for()


def test_after_an_interrupt_the_widget_goes_on(page):
    cell = run_cell(page, len(CELLS) - 1)
    cell.locator(".jp-OutputArea").get_by_text("waiting").wait_for()
    page.keyboard.press("Escape")
    page.keyboard.type("ii")
    cell.get_by_text("KeyboardInterrupt").first.wait_for()
    page.get_by_label("Composer").first.select_option("addition")
    enter(page, "Apfelbaum")
    label(page, "map", "Apfelbaum (observed)").wait_for()
    label(page, "lists", "Composed by addition").wait_for()


def test_after_a_restart_the_first_cell_brings_it_back(page):
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Escape")
    page.keyboard.type("00")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    page.wait_for_timeout(3000)
    run_cell(page, 0).get_by_text("Löwenzahn (observed)").wait_for()
    enter(page, "Handschuh")
    label(page, "map", "Handschuh (observed)").wait_for()
