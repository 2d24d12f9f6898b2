import os
import runpy
from importlib.util import find_spec
from pathlib import Path

import pytest

refresh = runpy.run_path(str(Path(__file__).with_name("refresh.py")))
each_notebook = pytest.mark.parametrize("path", refresh["NOTEBOOKS"], ids=lambda path: path.stem)


@each_notebook
def test_it_runs_cleanly_and_draws_a_figure(path, monkeypatch):
    """A cell may say that it lacks a download, but only on a machine that lacks it."""
    has_downloads = "COMPOUNDLAB_MIRROR" in os.environ and all(map(find_spec, ("de_core_news_lg", "transformers")))
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(Path(os.environ.get("COMPOUNDLAB_MIRROR", "none")).resolve()))
    outputs = [out for cell in refresh["executed"](path).cells for out in cell.get("outputs", [])]
    assert {out["ename"] for out in outputs if out.output_type == "error"} <= (
        set() if has_downloads else {"InputError", "Unavailable"}
    )
    assert [out["text"] for out in outputs if out.get("name") == "stderr"] == []
    assert any(kind.startswith("image/") for out in outputs for kind in out.get("data", {}))


@each_notebook
def test_it_is_stored_small_with_figures_and_without_widget_state(path):
    text = path.read_text(encoding="utf-8")
    assert len(text) < 1_500_000 and '"image/' in text and "vnd.jupyter.widget" not in text
    assert '"output_type": "error"' not in text
