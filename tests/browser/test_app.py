"""`compoundlab app` with two visitors at once, and an exported page."""

import sys

import pytest
from driver import browse, enter, label, serve

import compoundlab as cl
from compoundlab.storage import read_container

pytestmark = [pytest.mark.slow, pytest.mark.browser]


def test_two_visitors_share_an_empty_cache_and_nothing_else(tmp_path, monkeypatch):
    pytest.importorskip("voila")
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path / "cache"))
    command = [sys.executable, "-m", "compoundlab", "app", "--space", "de-wiki"]
    with serve(tmp_path, command, r"http://127\.0\.0\.1:\d+/") as address, browse(address, is_lab=False) as found:
        first, outside = found
        second = first.context.new_page()
        second.set_default_timeout(240_000)
        second.goto(address)
        for page, compound in ((first, "Apfelbaum"), (second, "Handschuh")):
            enter(page, compound)
        label(first, "map", "Apfelbaum (observed)").wait_for()
        label(second, "map", "Handschuh (observed)").wait_for()

        first.get_by_role("button", name="Atlas").click()
        second.get_by_label("Figure", exact=True).select_option("Bundle")
        with second.expect_download() as download:
            second.get_by_role("button", name="Save figure").click()
        assert cl.load_figure(download.value.path()).title.startswith("Handschuh")
        first.get_by_text("PCA: keeps").wait_for()
        assert second.get_by_text("PCA: keeps").count() == 0
        first.get_by_role("button", name="Explorer").click()
        label(first, "map", "Apfelbaum (observed)").wait_for()
        assert outside == []
    (model,) = (tmp_path / "cache").rglob("model")
    assert read_container(model, "model")[1]["name"] == "kernel"


def test_an_exported_page_is_interactive_on_its_own_and_keeps_text_as_text(tmp_path):
    words = ["</script><b>", "it's", "$title", "=SUM(A1)", "</script><b>_it's"]
    space = cl.Space(words, [[1, 0, 0], [0, 1, 0], [1, 2, 3], [3, 1, 1], [1, 1, 1]], name="<i>mine")
    path = cl.explore("</script><b> it's", space, "addition").save(tmp_path / "page.html", "pca")
    with browse(path.as_uri(), is_lab=False) as (page, outside):
        page.set_default_timeout(20_000)
        page.locator("#figure").get_by_text("$title", exact=True).first.hover()
        page.locator("#vg-tooltip-element").get_by_text("$title").wait_for()
        page.get_by_label("Find").fill("sum")
        assert page.locator("text.found").first.text_content() == "=SUM(A1)"
        width = page.locator("#figure svg").bounding_box()["width"]
        page.get_by_label("Zoom").fill("2")
        assert page.locator("#figure svg").bounding_box()["width"] == pytest.approx(2 * width)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the bundle").click()
        assert cl.load_figure(download.value.path()).provenance["spaces"][0]["name"] == "<i>mine"
        assert outside == [] and page.locator("b, i").count() == 0
