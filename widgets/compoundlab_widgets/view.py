"""What every widget offers: its figure, its table, and the lines of Python that recreate it."""

import inspect
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl

from compoundlab.charts import tables
from compoundlab.charts.figure import Figure
from compoundlab.errors import InputError
from compoundlab.script import script
from compoundlab.source import Source, called

Step = tuple[str, tuple[Any, ...], dict[str, Any]]  # a method of the widget, with plain arguments


class Code(str):
    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


class Scripted:
    _steps: tuple[Step, ...] = ()  # what was done to the widget that its arguments don't say

    def code(self) -> str:
        """The lines that make a widget with the present view."""
        arguments, kind = self._arguments(), type(self)
        bound = inspect.signature(kind.__init__).bind(self, **arguments)
        bound.apply_defaults()
        call = called(kind.__init__, bound.arguments, kind.__name__)
        return Code(script(call, [Source(f".{name}", (call, *given), named) for name, given, named in self._steps]))

    def _arguments(self) -> dict[str, Any]:
        raise NotImplementedError


class View(Scripted, w.VBox):
    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.add_class("cl-view")

    @property
    def table(self) -> pl.DataFrame:
        raise NotImplementedError

    def chart(self) -> Figure:
        raise NotImplementedError

    def save(self, path: str | Path, **options: Any) -> Path:
        """Export the figure; or with a name that ends in .csv, .md or .tex, the selection or else the table."""
        if Path(path).suffix.lower()[1:] in tables.FORMATS:
            return self._save_table(self.selection if self._has_selection else self.table, path, **options)
        return self.chart().export(path, **options)

    @property
    def _has_selection(self) -> bool:
        return self.has_trait("selection") and any(name != "look" for name, *_ in self._steps)

    def _save_table(self, table: pl.DataFrame, path: str | Path, **options: Any) -> Path:
        plain = {
            name: getattr(own, "name", own) for name, own in self._settings().items() if not hasattr(own, "height")
        }
        named = "; ".join(f"{name}: {own}" for name, own in plain.items() if isinstance(own, str | int | float))
        return tables.export_table(table, path, **{"settings": named, **options})

    def _settings(self) -> dict[str, Any]:
        """What a saved table names."""
        return self._arguments()

    def _title(self) -> str:
        """What a saved file is named after."""
        return type(self).__name__.lower()

    def _now(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def _changed(self, *names: str) -> dict[str, Any]:
        return {name: value for name, value in self._now(*names).items() if value != self.trait_defaults(name)}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A notebook that is stored for the web needs a picture. Waiting for it would hide the widget's progress."""
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": f"<{type(self).__name__}>"}
        if os.environ.get("COMPOUNDLAB_PICTURES"):
            with suppress(InputError):  # the widget shows it
                bundle |= self.chart()._repr_mimebundle_()
        return bundle
