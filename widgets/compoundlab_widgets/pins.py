"""The compounds that the explorer keeps beside the present one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab_widgets.layout import button


class Pins(w.HBox):
    value = traitlets.Tuple()

    def __init__(self, on_pin: Callable[[], None]) -> None:
        self._pin = button(
            "Pin to compare", on_pin, tooltip="Keep this compound. The next one is then shown beside it."
        )
        super().__init__([self._pin], layout={"flex_flow": "row wrap"})
        self.observe(self._show, "value")

    def _show(self, change: Any) -> None:
        pins = (button(f"{text} ✕", partial(self._drop, text), tooltip="Take it away") for text in self.value)
        self.children = [self._pin, *pins]

    def _drop(self, text: str) -> None:
        self.value = tuple(own for own in self.value if own != text)
