"""Charts side by side, drawn in the browser without any request to the web."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets
import vl_convert


@cache
def _script() -> str:
    return vl_convert.javascript_bundle(Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))


class Panels(anywidget.AnyWidget):
    """``specs`` holds a Vega-Lite specification under each name. A click on a mark reports its ``target``.

    A selection named ``brush`` reports each field's range or values.
    """

    _css = """
        .cl-panels { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 4px 14px; }
        .cl-panels > div { max-width: 100%; }
        .cl-panels > [data-panel=heading], .cl-panels > [data-panel=scores],
        .cl-panels > [data-panel=trends], .cl-panels > [data-panel=contexts] { flex-basis: 100%; }
        .cl-panels svg { max-width: 100%; height: auto; border-radius: 4px; }
        #vg-tooltip-element { max-width: 320px; font-size: 13px; }
    """
    specs = traitlets.Dict().tag(sync=True)

    def __init__(
        self, on_click: Callable[[str], None] | None = None, on_brush: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        self._esm = _script()
        super().__init__()
        handlers: dict[str, Any] = {"target": on_click, "brush": on_brush}
        self.on_msg(lambda _, message, buffers: [handlers[kind] and handlers[kind](message[kind]) for kind in message])
