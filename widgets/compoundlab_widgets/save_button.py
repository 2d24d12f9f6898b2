"""A button that saves a figure beside the notebook."""

import itertools
import re
from collections.abc import Callable
from html import escape
from pathlib import Path

import ipywidgets as w
import traitlets

from compoundlab.charts.theme import FORMATS, Figure


class SaveButton(w.HBox):
    """``draw`` gives a name and a figure. The file goes into ``figures/`` and never replaces an earlier one."""

    disabled = traitlets.Bool(False)

    def __init__(self, draw: Callable[[], tuple[str, Figure]]) -> None:
        self._draw = draw
        self._format = w.Dropdown(
            options={form.upper(): form for form in FORMATS}, tooltip="File format", layout={"width": "70px"}
        )
        self._message = w.HTML()
        button = w.Button(description="Save figure", layout={"width": "auto"})
        super().__init__([button, self._format, self._message])
        button.on_click(lambda _: self._save())
        traitlets.dlink((self, "disabled"), (button, "disabled"))

    def _save(self) -> None:
        try:
            name, figure = self._draw()
            stem = re.sub(r"\W+", "-", name).strip("-")[:80] or "figure"
            stems = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            paths = (Path("figures", f"{stem}.{self._format.value}") for stem in stems)
            message = f"Saved {figure.export(next(path for path in paths if not path.exists()))}"
        except Exception as error:
            message = f"Not saved: {error}"
        self._message.value = f'<span role="status">{escape(message)}</span>'
