"""Notebook 01 in real JupyterLab, driven as a student would."""

import urllib.error
import urllib.request

import pytest
from driver import browse, enter, label, run_cell, serve

pytestmark = [pytest.mark.slow, pytest.mark.browser]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serve(folder) as address, browse(address) as (page, outside):
        run_cell(page, 0)
        label(page, "map", "melting pot (observed)").wait_for()
        label(page, "map", "UMAP map").wait_for()
        page.set_default_timeout(60_000)
        yield page, folder, address
        assert outside == []


def test_the_stored_pictures_of_cells_that_have_not_run_show(lab):
    page, *_ = lab
    cell = page.locator(".jp-CodeCell").nth(2)
    cell.scroll_into_view_if_needed()
    cell.locator(".jp-RenderedSVG img").wait_for()


def test_typing_a_compound_and_clicking_a_point(lab):
    import compoundlab as cl

    page, *_ = lab
    box = page.get_by_role("combobox", name="Type a compound").first
    box.fill("")
    box.press_sequentially("olive o")
    page.get_by_role("option", name="olive oil").wait_for()
    box.press("ArrowDown")
    box.press("Enter")
    page.get_by_text("olive oil: literal").first.wait_for()
    label(page, "map", "olive oil (observed)").wait_for()

    found = cl.explore("olive oil")
    clickable = set(found.table.filter("is_compound")["word"])
    points = page.locator("[data-panel=map] .mark-symbol.role-mark path")
    words = points.evaluate_all("all => all.map(own => own.__data__.datum.target)")
    at = next(at for at, word in enumerate(words) if word in clickable)
    target = words[at].replace("_", " ")
    points.nth(at).click()
    label(page, "map", f"{target} (observed)").wait_for()
    label(page, "map", "UMAP map").wait_for()
    label(page, "lists", target).wait_for()
    nearest = cl.explore(target).table.filter(source="observed")["word"][0].replace("_", " ")
    assert nearest in page.locator("[data-panel=lists]").text_content()
    assert box.input_value() == target


def test_rapid_changes_end_on_the_last_one(lab):
    page, *_ = lab
    for text in ("honeymoon", "no such thing here", "guinea pig", "red herring", "parsley cake"):
        enter(page, text)
    label(page, "map", "parsley cake (composed)").wait_for()
    label(page, "lists", "parsley + cake").wait_for()
    assert "Observed" not in page.locator("[data-panel=lists]").text_content()


def test_an_error_shows_as_text_and_the_picture_comes_back(lab):
    page, *_ = lab
    enter(page, "<b>meltng pot")
    page.get_by_role("alert").get_by_text("“<b>meltng” is not in the space").wait_for()
    page.get_by_role("button", name="gold mine").click()
    label(page, "map", "gold mine (observed)").wait_for()


def test_saving_a_comparison(lab):
    page, folder, _ = lab
    enter(page, "melting pot")
    page.get_by_label("Compare").select_option("addition")
    label(page, "map", "melting pot (addition)").wait_for()
    page.get_by_role("button", name="Save figure").click()
    page.get_by_text("Saved figures").wait_for()
    assert "Composed by addition" in (folder / "course/figures/melting-pot.svg").read_text(encoding="utf-8")


def test_the_server_wants_its_token(lab):
    *_, address = lab
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(address.split("/lab")[0] + "/api/contents")
