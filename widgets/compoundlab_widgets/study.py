"""A widget whose traits decide a result, which is worked out in the background and drawn in panels."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.runner import Runner
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.view import View

Drawn = tuple[Any, dict[str, Any]]  # a result, and its specs


class Study(View):
    """`result`, `table`, `error`, `chart` and `save` wait for work that is still under way."""

    _owned: tuple[Any, ...] = ()  # what is closed with the widget

    def __init__(self, **handlers: Any) -> None:
        self._runner: Runner[Drawn] = Runner(self._show)
        self._panels, self._save = Panels(**handlers), SaveBar(self)
        self._owned = (self._runner,)
        super().__init__()

    @property
    def result(self) -> Any:
        return self._runner.result[0]

    @property
    def table(self) -> pl.DataFrame:
        return self.result.table

    @property
    def error(self) -> str | None:
        """The message that the widget shows in place of a result, if any."""
        return self._runner.error

    def chart(self) -> Figure:
        return self.result.chart()

    def close(self) -> None:
        for part in self._owned:
            part.close()
        super().close()

    def _start(self, controls: dict[str, Any], above: list[w.Widget], below: tuple[w.Widget, ...] = ()) -> None:
        """Link each control to the trait of its name, and follow those."""
        for name, control in controls.items():
            if control is not None:
                traitlets.link((self, name), (control, "value"))
            if isinstance(control, SearchBox):
                control.on_repeat = self._refresh
        self._owned += below
        self.children = [*above, self._panels, self._runner.status, self._save, *below]
        self.observe(self._refresh, list(controls))
        self._refresh()

    def _refresh(self, change: Any = None) -> None:
        self._steps = ()
        self._runner.request(self._work())

    def _work(self) -> Callable[[], Drawn]:
        """What is to be done for the traits as they are now."""
        raise NotImplementedError

    def _show(self, found: Drawn | None) -> None:
        self._save.disabled, self._panels.specs = found is None, {} if found is None else found[1]
