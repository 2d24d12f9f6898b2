"""Starting JupyterLab on the course."""

import os
import shutil
from pathlib import Path

from compoundlab.charts.rendering import vega_script
from compoundlab.spaces.umap_process import UmapProcess
from compoundlab.storage import atomic, shipped


def serve_lab(folder: Path, browser: bool, port: int | None) -> None:
    # A new install would otherwise do these two while the user waits for the first picture.
    UmapProcess().warm_up(then_stop=True)
    vega_script()
    notebooks, folder = sorted(shipped("notebooks").glob("*.ipynb")), folder.expanduser()
    for notebook in notebooks:
        if not (folder / notebook.name).exists():
            with atomic(folder / notebook.name) as temporary:
                shutil.copyfile(notebook, temporary)
    _trust(notebooks)
    options = ["--no-browser"] * (not browser) + [f"--port={port}"] * (port is not None)
    options.append(f"--LabApp.default_url=/lab/tree/{notebooks[0].name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance(options)


def _trust(notebooks: list[Path]) -> None:
    """JupyterLab shows stored SVG only if it is signed. A signature is of the content, so changed copies have none."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for notebook in notebooks:
        notary.sign(nbformat.read(notebook, as_version=4))
