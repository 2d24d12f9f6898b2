"""Run the notebooks and store their outputs without widget state: make notebooks [ARGS="10 11"]"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from compoundlab.storage import atomic

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def _is_passing(output):
    """Widgets and progress bars, which mean nothing once the kernel is gone. A widget's picture stays."""
    data = output.get("data", {})
    if data.pop(WIDGET, None):
        return not any(kind.startswith("image/") for kind in data)
    return output.get("name") == "stderr" and output["text"].startswith("\r")


def executed(path):
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        options = {"store_widget_state": False, "record_timing": False, "timeout": 900}
        NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options).execute()
    notebook.metadata.pop("language_info", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if not _is_passing(out)]
    return notebook


if __name__ == "__main__":
    for path in (path for path in NOTEBOOKS if path.name.startswith(tuple(sys.argv[1:]) or "")):
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:  # as for a new user
            notebook = executed(path)
        for cell in notebook.cells:
            if "gold-excerpt" in cell.metadata.get("tags", []):  # the gold sets are not ours to pass on
                cell.outputs = []
        print(f"{path.name}: {time.perf_counter() - start:.0f} s")
        with atomic(path) as temporary:
            nbformat.write(notebook, temporary)
