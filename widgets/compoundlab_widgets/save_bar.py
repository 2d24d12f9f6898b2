"""The buttons that save a widget's figure and table, and show its Python."""

import itertools
import re
import tempfile
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import traitlets

from compoundlab.charts.bundle import bundle_beside
from compoundlab.charts.rendering import DPI
from compoundlab_widgets import sharing
from compoundlab_widgets.layout import button, labelled, reveal, row
from compoundlab_widgets.view import View

_FIGURES = {"SVG": "svg", "PDF": "pdf", "PNG": "png", "HTML": "html", "Bundle": "zip"}
_TABLES = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex"}


class _Download(anywidget.AnyWidget):
    _esm = """export default { render({ model }) {
        model.on("msg:custom", ({ download }, buffers) => {
            const href = URL.createObjectURL(new Blob(buffers));
            Object.assign(document.createElement("a"), { href, download }).click();
            setTimeout(() => URL.revokeObjectURL(href), 60000);
        });
    } }"""


class SaveBar(w.VBox):
    """Files go into ``figures/`` and never replace an earlier one. In the app, they go to the visitor's browser."""

    disabled = traitlets.Bool(False)

    def __init__(self, view: View) -> None:
        self._view, self._message, self._code = view, w.HTML(), w.HTML()
        figures, tables = (
            labelled(w.Dropdown, "Figure", options=_FIGURES),
            labelled(w.Dropdown, "Table", options=_TABLES),
        )
        dpi = labelled(w.Dropdown, "dpi", options=(96, 150, DPI, 600, 1200), value=DPI)
        column = labelled(w.Checkbox, "One column", indent=False, tooltip="Stack the panels, for a paper's column")
        self._python = w.ToggleButton(
            description="Python", tooltip="Lines that recreate this", layout={"width": "auto"}
        )
        buttons = (
            button("Save figure", lambda: self._save(view.save, figures.value, dpi=dpi.value, column=column.value)),
            button("Save table", lambda: self._save(view.save, tables.value)),
            button("Save all rows", lambda: self._save(lambda path: view._save_table(view.table, path), tables.value)),
        )
        self._whole, self._download = buttons[2], _Download() if sharing.is_on else w.Box()
        self._bundle: tuple[str, bytes] = "", b""
        self._offer = button("Download its bundle", lambda: self._send(*self._bundle))
        reveal(self._offer, False)
        controls = row(row(figures, dpi, column, buttons[0]), row(tables, *buttons[1:]), self._python, self._download)
        super().__init__([controls, row(self._message, self._offer), self._code])
        traitlets.dlink((figures, "value"), (dpi.layout, "display"), lambda form: None if form == "png" else "none")
        for control in buttons:
            traitlets.dlink((self, "disabled"), (control, "disabled"))
        for source in (self._python, view):
            source.observe(self._show_code)
        self._show_code()

    def _show_code(self, change: Any = None) -> None:
        reveal(self._whole, self._view._has_selection)
        reveal(self._code, self._python.value)
        if self._python.value:
            style = "line-height: 1.4; white-space: pre-wrap; user-select: all; max-height: 300px; overflow: auto"
            self._code.value = f'<pre style="{style}">{escape(self._view.code())}</pre>'

    def _save(self, save: Callable[..., Path], form: str, **options: Any) -> None:
        self._say("Saving…")
        reveal(self._offer, False)
        try:
            stem = re.sub(r"\W+", "-", self._view._title()).strip("-")[:80] or "figure"
            ending = "bundle.zip" if form == "zip" else form
            if sharing.is_on:
                with tempfile.TemporaryDirectory() as folder:
                    path = save(Path(folder, f"{stem}.{ending}"), **options)
                    self._send(path.name, path.read_bytes())
                    if (bundle := bundle_beside(path)).is_file():
                        self._bundle = bundle.name, bundle.read_bytes()
                        reveal(self._offer, True)
                self._say(f"Downloaded {path.name}")
                return
            stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            paths = (Path("figures", f"{stem}.{ending}") for stem in stems)
            path = save(next(path for path in paths if not path.exists()), **options)
            self._say(f"Saved {path}" + ", with its bundle" * (form in _FIGURES.values() and form != "zip"))
        except Exception as error:
            self._say(f"Not saved: {error}")
        except KeyboardInterrupt:
            self._say("Not saved: it was interrupted.")

    def _send(self, name: str, content: bytes) -> None:
        self._download.send({"download": name}, [content])

    def _say(self, text: str) -> None:
        self._message.value = f'<span role="status">{escape(text)}</span>'
