"""Starting JupyterLab on the course, and Voilà on the app."""

import ipaddress
import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from compoundlab.charts.rendering import with_vega
from compoundlab.errors import Unavailable
from compoundlab.spaces.umap_process import compile_in_background
from compoundlab.storage import atomic, shipped

# Voilà's page links icon fonts on the web. Nothing here uses them, and without a connection they would hold it up.
_HEADERS = {"Content-Security-Policy": "frame-ancestors 'self'; style-src 'self' 'unsafe-inline'"}
IDLE = 3600  # seconds after which a visitor's kernel is ended, once their page is closed


def serve_lab(folder: Path, browser: bool, port: int | None) -> None:
    _warm_up()
    notebooks, folder = sorted(shipped("notebooks").glob("*.ipynb")), folder.expanduser()
    for notebook in notebooks:
        if not (folder / notebook.name).exists():
            with atomic(folder / notebook.name) as temporary:
                shutil.copyfile(notebook, temporary)
    _trust(notebooks)
    options = _options(browser, port) + [f"--LabApp.default_url=/lab/tree/{notebooks[0].name}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance(options)


def serve_app(space: str, host: str, browser: bool, port: int | None) -> None:
    """Voilà runs no code but the page's. Beyond loopback it also wants the token that it prints."""
    if find_spec("voila") is None:
        raise Unavailable("The app needs Voilà: pip install voila")
    _warm_up()
    import nbformat
    from voila.app import Voila

    code = f"from compoundlab_widgets.app import App\nApp({space!r})"
    page = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata={"title": "compoundlab"})
    options = _options(browser, port) + [f"--Voila.ip={host}", f"--MappingKernelManager.cull_idle_timeout={IDLE}"]
    options.append(f"--Voila.tornado_settings={ {'headers': _HEADERS} }")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # with nothing else to serve
        nbformat.write(page, path := Path(folder, "compoundlab.ipynb"))
        Voila.launch_instance([str(path), *options, *["--token"] * (not _is_loopback(host))])


def _warm_up() -> None:
    """What a new install would otherwise do while the user waits for the first picture."""
    compile_in_background()
    widgets = find_spec("compoundlab_widgets")
    assert widgets and widgets.origin
    with_vega(Path(widgets.origin).with_name("panels.js"))


def _trust(notebooks: list[Path]) -> None:
    """JupyterLab shows stored SVG only if it is signed. A signature is of the content, so changed copies have none."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for notebook in notebooks:
        notary.sign(nbformat.read(notebook, as_version=4))


def _options(browser: bool, port: int | None) -> list[str]:
    return ["--no-browser"] * (not browser) + [f"--port={port}"] * (port is not None)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
