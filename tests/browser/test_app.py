"""`compoundlab app` with several visitors at once, and an exported page."""

import http.client
import re
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from driver import browse, enter, label, serve

import compoundlab as cl

pytestmark = [pytest.mark.slow, pytest.mark.browser]
APP = [sys.executable, "-m", "compoundlab", "app"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("app"), [*APP, "--visitors", "3"]) as found:
        yield found


@pytest.fixture
def page(address):
    with browse(address, 1366, 768, is_lab=False) as (page, outside):
        errors = []
        page.on("pageerror", errors.append)
        label(page, "map", "melting pot (observed)").wait_for()
        page.set_default_timeout(60_000)
        yield page
        assert outside == errors == []


def visit(page, address):
    other = page.context.new_page()
    other.goto(address)
    return other


def status(address, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_it_wants_its_token_and_its_own_name(address):
    query = urlsplit(address).query
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
    assert status(address, f"/?{query}") == status(address, f"/?{query}", Host="localhost") == 200
    assert status(address, f"/socket?{query}", **upgrade) == 101
    for path, more in {"/": {}, "/page.js": {}, "/socket": upgrade}.items():
        assert status(address, path, **more) == status(address, f"{path}?token=0", **more) == 403
        assert status(address, f"{path}?{query}", Host="rebound.example", **more) == 403
    assert status(address, f"/socket?{query}", Origin="http://other.example", **upgrade) == 403


def test_visitors_share_nothing_of_their_own(page, address, tmp_path):
    (tmp_path / "secret.txt").write_text("tea 1 0 0\ncup 0 1 0\ntea_cup 1 1 0\nmug 0 1 1\n")
    second = visit(page, address)
    enter(second, "Handschuh")
    page.get_by_role("button", name="Your own", exact=True).click()
    page.get_by_label("Vectors…").set_input_files(tmp_path / "secret.txt")
    label(page, "lists", "mug").wait_for()
    label(second, "map", "Handschuh (observed)").wait_for()
    assert "secret" not in second.content() + page.url
    third = visit(page, f"{address}&space=secret")
    third.get_by_text("Unknown space 'secret'").wait_for()


def test_the_address_holds_the_view_as_text(page, address):
    enter(page, "Löwenzahn")
    page.get_by_label("Composer").select_option("addition")
    page.get_by_label("k", exact=True).fill("4")
    page.wait_for_url(re.compile("addition&k=4"))
    assert parse_qs(urlsplit(page.url).query)["space"] == ["de-everyday"]
    second = visit(page, page.url)
    label(second, "lists", "Composed by addition").wait_for()
    second.get_by_text(re.compile("overlap . of 4")).wait_for()
    second.goto(f"{address}&compound=<img src=x>&beside=<i>")
    second.get_by_role("alert").get_by_text("<img").wait_for()
    assert second.locator("main img, main i").count() == 0
    second.goto(f"{address}&space={__file__}")
    second.get_by_text("The link can't be followed").wait_for()


def test_compounds_side_by_side_come_with_their_bundle(page):
    page.get_by_role("button", name="Pin").click()
    enter(page, "Handschuh")
    label(page, "lists-1", "melting pot: idiomatic").wait_for()
    page.get_by_label("Figure", exact=True).select_option("PDF")
    for button in ("Save figure", "Download its bundle"):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
    assert cl.load_figure(download.value.path()).tables["table"]["compound"].to_list() == ["melting pot", "Handschuh"]
    page.get_by_role("button", name="melting pot ✕").click()
    label(page, "map", "Handschuh (observed)").wait_for()


def test_a_full_room_says_so_and_a_closed_page_frees_its_place(page, address):
    for _ in range(4):
        page.reload()
        label(page, "lists", "melting pot").wait_for()
    others = [visit(page, address) for _ in range(2)]
    for other in others:
        label(other, "lists", "melting pot").wait_for()
    late = visit(page, address)
    late.get_by_text("all 3 places are taken").wait_for()
    others[0].close()
    late.wait_for_timeout(500)
    late.reload()
    label(late, "lists", "melting pot").wait_for()


def test_with_a_host_and_a_space_it_serves_the_atlas_until_it_is_stopped(tmp_path):
    cl.load_space("de-wiki", compounds=cl.load_compounds("de-wiki", 200)).save(tmp_path / "mine.space")
    command = [*APP, "--host", "0.0.0.0", "--space", str(tmp_path / "mine.space")]
    with browse("about:blank", is_lab=False) as (page, _):
        with serve(tmp_path, command) as address:
            assert status(address, "/") == 403
            page.goto(address)
            page.get_by_role("button", name="Atlas").click()
            page.get_by_text("PCA: keeps").wait_for()
        page.get_by_text("The connection is lost").wait_for()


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


def test_an_exported_page_has_its_picture_without_scripts(tmp_path):
    path = cl.Plane().save(tmp_path / "page.html")
    with browse("about:blank", is_lab=False) as (page, _):
        page = page.context.browser.new_context(java_script_enabled=False).new_page()
        page.goto(path.as_uri())
        assert page.locator("#figure img").bounding_box()["height"] > 300
