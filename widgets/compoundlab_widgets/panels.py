"""Charts side by side, drawn in the browser without any request to the web."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from compoundlab.charts.rendering import vega_script
from compoundlab_widgets.layout import styles


class Panels(anywidget.AnyWidget):
    """``specs`` is what `Result.specs` gives. A click on a mark reports its ``target``.

    A selection named ``brush`` reports each field's range or values.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = styles(__file__)
    _vega = traitlets.Unicode().tag(sync=True)  # apart from _esm, for which anywidget waits only two seconds
    specs = traitlets.Dict().tag(sync=True)

    def __init__(
        self, on_click: Callable[[str], None] | None = None, on_brush: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        super().__init__(_vega=vega_script())
        handlers: dict[str, Any] = {"target": on_click, "brush": on_brush}
        self.on_msg(lambda _, message, buffers: [handlers[kind] and handlers[kind](message[kind]) for kind in message])
