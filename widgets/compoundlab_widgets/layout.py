"""What the widgets' layouts share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as w


def labelled(kind: type, description: str, width: str = "auto", **options: Any) -> Any:
    layout = {"width": width, "max_width": "98%"}  # which leaves room for its margin in a narrow window
    if "Slider" in kind.__name__:  # there its track moves below its label
        layout |= {"flex_flow": "row wrap", "height": "auto"}
    return kind(description=description, style={"description_width": "initial"}, layout=layout, **options)


def row(*children: w.Widget) -> w.Box:
    return w.HBox(
        children, layout={"flex_flow": "row wrap", "grid_gap": "0 8px", "overflow": "visible", "max_width": "100%"}
    )


def button(description: str, action: Callable[[], object] | None, **options: Any) -> w.Button:
    made = w.Button(description=description, layout={"width": "auto"}, **options)
    if action is not None:
        made.on_click(lambda _: action())
    return made


def styles(module: str) -> str:
    """The style sheet beside a widget's module, and the one that all share."""
    sheets = Path(module).with_suffix(".css"), Path(__file__).with_name("shared.css")
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def reveal(widget: Any, shown: bool) -> None:
    widget.layout.display = None if shown else "none"
