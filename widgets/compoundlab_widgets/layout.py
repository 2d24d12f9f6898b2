"""What the widgets' layouts share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as w

from compoundlab.charts.theme import Figure
from compoundlab.errors import InputError


def labelled(kind: type, description: str, width: str = "auto", **options: Any) -> Any:
    return kind(description=description, style={"description_width": "initial"}, layout={"width": width}, **options)


def row(*children: w.Widget) -> w.Box:
    return w.HBox(children, layout={"flex_flow": "row wrap", "grid_gap": "0 8px", "overflow": "visible"})


def button(description: str, action: Callable[[], object] | None, **options: Any) -> w.Button:
    made = w.Button(description=description, layout={"width": "auto"}, **options)
    if action is not None:
        made.on_click(lambda _: action())
    return made


def reveal(widget: Any, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


class WithPicture(w.VBox):
    """A widget whose output also holds its figure, which is what shows on the web and in a stored notebook."""

    def chart(self) -> Figure:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle = super()._repr_mimebundle_(**options)
        with suppress(InputError):  # the widget shows it
            bundle |= self.chart()._repr_mimebundle_()
        return bundle
