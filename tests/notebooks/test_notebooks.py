import runpy
from pathlib import Path

import pytest

refresh = runpy.run_path(str(Path(__file__).with_name("refresh.py")))
each_notebook = pytest.mark.parametrize("path", refresh["NOTEBOOKS"], ids=lambda path: path.stem)


@each_notebook
def test_it_runs_cleanly_and_draws_a_figure(path):
    outputs = [out for cell in refresh["executed"](path).cells for out in cell.get("outputs", [])]
    assert [out["text"] for out in outputs if out.get("name") == "stderr"] == []
    assert any("image/svg+xml" in out.get("data", {}) for out in outputs)


@each_notebook
def test_it_is_stored_small_with_figures_and_without_widget_state(path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 600_000 and "image/svg+xml" in text and "vnd.jupyter.widget" not in text
