"""Choosing a space: the embedded ones, any that the user has handed in, and uploads."""

import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.datasets.catalogue import embedded_spaces, load_compounds, load_space
from compoundlab.source import source_of, with_source
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.space import Space
from compoundlab.words.tables import COLUMNS
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.upload import Upload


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
        self._note = w.HTML()
        self._language = labelled(w.Checkbox, "German", indent=False, tooltip="Find the compounds with the splitter")
        self._options = {
            "encoding": labelled(w.Text, "Encoding", "12em", placeholder="utf-8"),
            "sheet": labelled(w.Text, "Sheet", "12em"),
            "decimal": labelled(w.Dropdown, "Decimal mark", options={"as shown": "", "point": ".", "comma": ","}),
        }
        self._columns = {name: labelled(w.Text, f"Column of {name}", "17em", placeholder=name) for name in COLUMNS}
        stated = w.Accordion([row(*self._options.values(), *self._columns.values())], titles=["How to read the file"])
        uploads = [
            Upload("Vectors…", self._open_vectors, self._fail),
            self._language,
            Upload("Compounds…", self._open_table, self._fail),
            stated,
        ]
        own = w.ToggleButton(description="Your own", tooltip="Upload vectors or compounds", layout={"width": "auto"})
        super().__init__([self._menu, own], layout={"flex_flow": "row wrap"})
        traitlets.dlink((own, "value"), (self, "children"), lambda on: [self._menu, own, *[*uploads, self._note] * on])
        self.observe(self._show, "value")
        self._menu.observe(self._pick, "value")
        self.value = space

    def _show(self, change: Any) -> None:
        space, label = change.new, change.new.name
        while not load_space(self._sources.setdefault(label, space)).is_same(space):
            label += "′"  # another space of the same name
        self._showing = True  # new options reset the menu, which is not the user's choice
        self._menu.options, self._menu.value = list(self._sources), label
        self._showing = False

    def _open_vectors(self, path: Path) -> None:
        options = _stated({"encoding": self._options["encoding"]})
        self._take(lambda: load_space(path, language="de" if self._language.value else None, **options), path)

    def _open_table(self, path: Path) -> None:
        options: dict[str, Any] = _stated(self._options) | (
            {"columns": named} if (named := _stated(self._columns)) else {}
        )

        def load() -> Space:
            if not options:
                return load_space(self.value, compounds=path)
            table = load_compounds(path, language=self.value.language, **options)
            return load_space(self.value, compounds=with_source(table, source_of(table).renaming(str(path), path.name)))

        self._take(load, path)

    def _take(self, load: Callable[[], Space], path: Path) -> None:
        with warnings.catch_warnings(record=True) as passed_over:
            warnings.simplefilter("always", UserWarning)
            space = load()
        notes = [str(warning.message).replace(str(path), path.name) for warning in passed_over]
        space = space.changed(space.source.renaming(str(path), path.name))  # the upload's folder will be gone
        listed = (
            "It lists no compounds: upload a table." if space.compounds is None else repr(cover(space, space.compounds))
        )
        self._say(" ".join([f"{space.name} has {len(space):,} words.", *notes, listed]), "status")
        self.value = space

    def _fail(self, error: Exception) -> None:
        self._say(str(error), "alert")

    def _say(self, text: str, role: str) -> None:
        style = "line-height: 1.4; white-space: pre-wrap" + "; color: #cf222e" * (role == "alert")
        self._note.value = f'<div role="{role}" style="{style}">{escape(text)}</div>'

    def _pick(self, change: Any) -> None:
        if not self._showing:
            self.value = self._sources[change.new]


def _stated(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: text for name, field in fields.items() if (text := field.value.strip())}
