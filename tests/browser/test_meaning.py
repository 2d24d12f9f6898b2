"""The widgets of notebooks 10 to 14 in real JupyterLab."""

import pytest
from driver import label, run_cell, running

import compoundlab as cl

pytestmark = [pytest.mark.slow, pytest.mark.browser]

CELLS = [
    """import compoundlab as cl
from compoundlab_widgets import Confusions, FillTheBlank, Interpreter, Labeller
examples = cl.load_labels("de-model-labelled")
Labeller(examples, "<b>me")""",
    'Interpreter(cl.fit_relations(examples, model="knn"), "Marmorbrücke")',
    'Confusions("wordnet", "baseline-4")',
    'FillTheBlank("olive", "oil", paraphraser=cl.Paraphraser(cl.load_paraphrases().filter(head="oil"), epochs=1))',
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def page(folder):
    with running(folder, CELLS, 3000) as page:
        page.get_by_text("0 of 169 labelled").wait_for()
        yield page


def test_labelling_by_keyboard_saves_and_resumes(page, folder):
    page.locator(".cl-labeller input").click()
    page.keyboard.type("\nproduct\nmit\n=")
    page.keyboard.press("Alt+2")
    page.keyboard.type("made of\naus\n=")
    for key in ("PageUp", "Delete"):
        page.keyboard.press(key)
    page.get_by_text("3 of 169 labelled. Saved").wait_for()
    saved = cl.load_labels(next(folder.rglob("b-me.labels"))).select("compound", "relation", "preposition", "marks")
    assert saved.rows() == [
        ("Apfelbaum", "PRODUCT", "mit", []),
        ("Birnbaum", "PRODUCT", "mit", []),
        ("Feigenbaum", "MATERIAL", "aus", ["lex_H"]),
    ]
    run_cell(page, 0).get_by_role("heading", name="Laubbaum = Laub + Baum").wait_for()


def test_a_typed_compound_is_interpreted(page):
    cell = run_cell(page, 1)
    label(page, "relations", "MATERIAL").wait_for()
    box = cell.get_by_role("combobox", name="Type a compound")
    box.fill("Kalbfleisch")
    box.press("Enter")
    cell.get_by_text("Kalb + Fleisch: RAW PRODUCT").wait_for()


def test_a_cell_of_the_matrix_lists_its_pairs(page):
    cell = run_cell(page, 2)
    cell.locator("[data-panel=confusion] .mark-text.role-mark text").last.click()
    cell.get_by_role("columnheader", name="pair").wait_for()


def test_the_blank_is_filled(page):
    cell = run_cell(page, 3)
    cell.get_by_text("oil ___ olive").wait_for()
    cell.get_by_role("textbox", name="Modifier").fill("")
    cell.get_by_role("textbox", name="Pattern").fill("from")
    page.keyboard.press("Enter")
    cell.get_by_text("oil from ___").wait_for()
