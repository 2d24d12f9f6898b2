import os
import re
import runpy
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest

from compoundlab.course.exercises import EXERCISES

refresh = runpy.run_path(str(Path(__file__).with_name("refresh.py")))
NOTEBOOKS = refresh["NOTEBOOKS"]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
WITH_ENCODERS = {10: 2, 14: 1, 15: 5, 16: 5}  # the number of such cells in each notebook
HAS_DOWNLOADS = "COMPOUNDLAB_MIRROR" in os.environ and all(map(find_spec, ("de_core_news_lg", "transformers")))


def run(path, pictures=True):
    """The outputs, once it is known that they hold no warning and that every solution is right."""
    notebook, verdicts = refresh["executed"](path, pictures)
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    assert [out["text"] for out in outputs if out.get("name") == "stderr"] == []
    assert set(verdicts) == {"Right."}
    return outputs


def skipped(outputs):
    return sum("This cell is skipped" in out.get("text", "") for out in outputs)


@pytest.mark.slow
@each_notebook
def test_it_runs_cleanly_and_draws_a_figure(path, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", os.environ.get("COMPOUNDLAB_MIRROR", str(tmp_path)))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # the test below has the encoders, which take minutes
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    outputs = run(path)
    assert any(kind.startswith("image/") for out in outputs for kind in out.get("data", {}))
    assert not HAS_DOWNLOADS or skipped(outputs) == WITH_ENCODERS.get(int(path.name[:2]), 0)


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.skipif(not HAS_DOWNLOADS, reason="it needs the gold sets and transformers")
@pytest.mark.parametrize("number", WITH_ENCODERS)
def test_with_the_encoders_it_skips_nothing(number):
    assert not skipped(run(NOTEBOOKS[number - 1]))


@pytest.mark.slow
@pytest.mark.skipif(not HAS_DOWNLOADS, reason="the test above has run them without their downloads")
@pytest.mark.parametrize(("number", "cells"), [(7, 0), (8, 3), (10, 11)])
def test_offline_it_skips_what_it_must_and_says_so(number, cells, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert skipped(run(NOTEBOOKS[number - 1], pictures=False)) == cells


@each_notebook
def test_it_is_stored_small_with_figures_and_without_widget_state(path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 1_500_000 and '"image/' in text and "vnd.jupyter.widget" not in text
    assert '"output_type": "error"' not in text and "This cell is skipped" not in text
    assert "From Reddy" not in text  # the gold sets are not ours to pass on


@each_notebook
def test_it_has_the_parts_of_a_lesson_and_its_row_on_the_start_page(path):
    notebook, number = nbformat.read(path, 4), int(path.name[:2])
    top, end = notebook.cells[0].source, notebook.cells[-1].source
    assert "**You will learn**" in top and "## What we learned" in end and "## References" in end
    checked = [re.search(r'check\("(.*?)"', code)[1] for code in refresh["solutions"](notebook)]
    assert 2 <= len(checked) <= 3 and checked == [name for name in EXERCISES if name.startswith(f"{number}.")]

    minutes, downloads = re.search(r"about (\d+) minutes\..*\*\*Downloads:\*\* (.*)\.", top).groups()
    start = nbformat.read(refresh["START"], 4).cells[0].source
    assert re.search(rf"\({path.name}\) \| {minutes} \|[^|]*\| {re.escape(downloads)} \|", start)
    needs_one = any(re.search("if_available\\(|or_automatic", cell.source) for cell in notebook.cells)
    assert needs_one == (downloads != "none")
