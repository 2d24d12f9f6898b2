"""Real JupyterLab in headless Chromium, with every request to another host refused and recorded."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

_FOLDERS = ("_CONFIG", "_DATA", "_RUNTIME", "LAB_WORKSPACES", "LAB_SETTINGS")
CHROMIUM = os.environ.get("COMPOUNDLAB_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@contextmanager
def serve(folder, command=None, printed=r"http://127\.0\.0\.1:\d+/\S*token=\w+"):
    """Start `compoundlab lab`, or another command, and yield the address that it prints, turned to notebook 01."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    private = {f"JUPYTER{name}_DIR": str(folder / "jupyter") for name in _FOLDERS}
    command = command or [sys.executable, "-m", "compoundlab", "lab", str(folder / "course")]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--no-browser", f"--port={port}"],
            env=os.environ | private,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while not (found := re.search(printed, log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield found.group().replace("00_start", "01_explorer")
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):  # JupyterLab hangs if a kernel is just restarting
            server.wait(10)
        server.kill()  # its kernels end with it
        server.wait()


@contextmanager
def browse(address, width=1440, height=1000, is_lab=True):
    """Yield the page, and the list that collects the requests it tried to make to other hosts."""
    from playwright.sync_api import sync_playwright

    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        page.set_default_timeout(180_000)
        page.context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), refuse)
        page.goto(address)
        if is_lab:
            page.get_by_text(re.compile(r"\| Idle")).wait_for()
        yield page, outside
        browser.close()


def write_notebook(folder, cells):
    """Put these code cells where `serve` opens the first notebook."""
    import nbformat

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (folder / "course").mkdir(exist_ok=True)
    nbformat.write(notebook, folder / "course/01_explorer.ipynb")


@contextmanager
def running(folder, cells, height, width=1440):
    """Yield the page of a notebook of these cells, whose first is running. Nothing may be fetched from outside."""
    write_notebook(folder, cells)
    with serve(folder) as address, browse(address, width, height) as (page, outside):
        run_cell(page, 0)
        yield page
        assert outside == []


def run_cell(page, number):
    cell = page.locator(".jp-CodeCell").nth(number)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def drag(page, element, start, end, key=None):
    """From one point of an element to another, each given as shares of its width and height."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    first, last = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end))
    if key:
        page.keyboard.down(key)
    page.mouse.move(*first)
    page.mouse.down()
    page.mouse.move(*last, steps=6)
    page.mouse.up()
    if key:
        page.keyboard.up(key)


def label(page, panel, text):
    """A piece of text in the lists or on the map."""
    return page.locator(f"[data-panel={panel}]").first.get_by_text(text, exact=True).first


def enter(page, text):
    box = page.get_by_role("combobox", name="Type a compound").first
    box.fill(text)
    box.press("Enter")
