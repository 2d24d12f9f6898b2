"""The laboratory's widgets in real JupyterLab: what needs a pointer."""

import pytest
from driver import drag, label, run_cell, running

pytestmark = [pytest.mark.slow, pytest.mark.browser]

CELLS = [
    "from compoundlab_widgets import AtlasMap, Explorer, ToyPlane, Trainer\nToyPlane()",
    'Trainer(["addition", "multimatrix"], "de-wiki", recipe="thesis")',
    'atlas = AtlasMap("de-wiki")\natlas',
    'print("selected", len(atlas.selection), sorted(set(atlas.selection["head"]))[:2])',
    'Explorer(composer="addition")',
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with running(tmp_path_factory.mktemp("lab"), CELLS, 4000) as page:
        label(page, "heading", "p = u + v = (1.00, 1.00)").wait_for()
        yield page


def test_a_slider_moves_the_toy(page):
    page.get_by_label("Composer").first.select_option("w_addition")
    handle = page.locator(".widget-slider", has_text="λ").get_by_role("slider")
    handle.press("ArrowRight")
    label(page, "heading", "p = λu + βv = (1.05, 1.00)").wait_for()


def test_from_a_live_curve_to_a_compound_in_the_explorer(page):
    cell = run_cell(page, 1)
    cell.get_by_role("button", name="Train").click()
    label(page, "learning", "multimatrix · thesis").wait_for()
    cell.get_by_role("button", name="Stop").click()
    label(page, "scores", "multimatrix · thesis · stopped").wait_for()

    label(page, "scores", "addition").click()
    cell.get_by_text("scored compounds, worst first").wait_for()
    whole = cell.get_by_role("status").last.text_content()
    drag(page, cell.locator("[data-panel=boxes] svg"), (0.8, 0.25), (0.99, 0.4))
    cell.get_by_text(whole).wait_for(state="detached")
    first = cell.locator(".cl-list td button").first
    compound = first.text_content()
    first.click()
    label(page, "map", f"{compound} (observed)").wait_for()
    label(page, "lists", "Composed by addition").wait_for()


def test_the_atlass_selection_is_a_table_in_python(page):
    cell = run_cell(page, 2)
    cell.get_by_text("UMAP: keeps").wait_for()
    drag(page, cell.locator("[data-map=umap] canvas"), (0.3, 0.3), (0.7, 0.7), "Shift")
    count = cell.get_by_text("selected. Click").text_content().split()[0].replace(",", "")
    assert int(count) > 100
    run_cell(page, 3).get_by_text(f"selected {count} ").wait_for()

    cell.get_by_label("Find").select_option("head's family")
    box = cell.get_by_role("combobox", name="Search the atlas")
    box.fill("baum")
    box.press("Enter")
    cell.get_by_role("button", name="Apfelbaum", exact=True).wait_for()
    run_cell(page, 3).get_by_text("['Baum']").wait_for()


def test_typing_german_into_the_english_explorer(page):
    cell = run_cell(page, 4)
    box = cell.get_by_role("combobox", name="Type a compound")
    box.fill("Löwenzahn")
    box.press("Enter")
    cell.get_by_text("Löwenzahn (observed)").wait_for()
    assert cell.get_by_label("Space").input_value() == "de-everyday"


def test_uploading_vectors_larger_than_a_message_and_then_a_table(page, tmp_path):
    import compoundlab as cl

    (vectors,) = cl.load_space("en-wiki", limit=12_000).export(tmp_path / "mine.bin")
    assert vectors.stat().st_size > 10 * 2**20
    cell = run_cell(page, 4)
    cell.get_by_text("olive oil: ").wait_for()
    cell.get_by_role("button", name="Your own").click()
    cell.get_by_label("Vectors…").set_input_files(vectors)
    cell.get_by_text("mine has 12,000 words").wait_for()
    (tmp_path / "<b>.csv").write_text("modifier,head\nhigh,school\nhigh,<i>\n")
    cell.get_by_label("Compounds…").set_input_files(tmp_path / "<b>.csv")
    cell.get_by_text("high_<i>: no vector").wait_for()
    cell.get_by_label("Vectors…").set_input_files(tmp_path / "<b>.csv")
    assert cell.get_by_role("alert").first.text_content().startswith("<b>.csv is no vector file")
