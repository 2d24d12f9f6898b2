"""Run the notebooks and store their outputs without widget state: make notebooks [ARGS="10 11"]"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from compoundlab.storage import atomic

START, *NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def _is_passing(output):
    """Widgets and progress bars, which mean nothing once the kernel is gone. A widget's picture stays."""
    data = output.get("data", {})
    if data.pop(WIDGET, None):
        return not any(kind.startswith("image/") for kind in data)
    return output.get("name") == "stderr" and output["text"].startswith("\r")


def solutions(notebook):
    """The code of each folded solution, followed by its exercise's check."""
    pairs = zip(notebook.cells, notebook.cells[1:], strict=False)
    found = ((re.match(r"<details>.*?```python\n(.*?)```", fold.source, re.DOTALL), own) for own, fold in pairs)
    return [code[1] + exercise.source.splitlines()[-1] for code, exercise in found if code]


def executed(path, pictures=True, vary=lambda notebook, folder: None):
    """The notebook with its outputs, and what the check of each solution printed."""
    notebook = nbformat.read(path, as_version=4)
    own = len(notebook.cells)
    notebook.cells += map(nbformat.v4.new_code_cell, solutions(notebook))
    with tempfile.TemporaryDirectory() as folder:
        vary(notebook, Path(folder))
        options = {"store_widget_state": False, "record_timing": False, "timeout": 900}
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options)
        env = os.environ | {"COMPOUNDLAB_PICTURES": "1" * pictures}
        if "**Downloads:** none" in notebook.cells[0].source:  # the explorer would quote ratings that are at hand
            env["COMPOUNDLAB_MIRROR"] = folder
        client.execute(env=env)
    notebook.metadata.pop("language_info", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if not _is_passing(out)]
    notebook.cells, solved = notebook.cells[:own], notebook.cells[own:]
    return notebook, ["".join(out.get("text", "") for out in cell.outputs).strip() for cell in solved]


if __name__ == "__main__":
    for path in (path for path in NOTEBOOKS if path.name.startswith(tuple(sys.argv[1:]) or "")):
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:  # as for a new user
            notebook, verdicts = executed(path)
        for cell in notebook.cells:
            # The gold sets are not ours to pass on, and an exercise starts blank.
            if "gold-excerpt" in cell.metadata.get("tags", []) or cell.source.startswith("answer = ..."):
                cell.outputs = []
        print(f"{path.name}: {time.perf_counter() - start:.0f} s. Solutions: {' '.join(verdicts)}", flush=True)
        with atomic(path) as temporary:
            nbformat.write(notebook, temporary)
