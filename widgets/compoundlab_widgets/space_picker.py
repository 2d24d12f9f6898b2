"""Choosing a space: the embedded ones, and any that the user has handed in."""

from pathlib import Path
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.datasets.catalogue import embedded_spaces, load_space
from compoundlab.spaces.space import Space


class SpaceTrait(traitlets.TraitType[Space, str | Path | Space]):
    """Holds a `Space`, and accepts whatever `load_space` does."""

    def validate(self, owner: Any, value: str | Path | Space) -> Space:
        return load_space(value)


class SpacePicker(w.HBox):
    value = SpaceTrait()

    def __init__(self, space: Space) -> None:
        self._sources: dict[str, str | Space] = {name: name for name in embedded_spaces()}
        self._menu = w.Dropdown(description="Space", style={"description_width": "initial"}, layout={"width": "auto"})
        self._showing = False
        super().__init__([self._menu])
        self.observe(self._show, "value")
        self._menu.observe(self._pick, "value")
        self.value = space

    def _show(self, change: Any) -> None:
        space, label = change.new, change.new.name
        while load_space(self._sources.setdefault(label, space)) is not space:
            label += "′"  # another space of the same name
        self._showing = True  # new options reset the menu, which is not the user's choice
        self._menu.options, self._menu.value = list(self._sources), label
        self._showing = False

    def _pick(self, change: Any) -> None:
        if not self._showing:
            self.value = self._sources[change.new]
