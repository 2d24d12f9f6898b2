"""A text box whose suggestions come from the kernel."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets


class SearchBox(anywidget.AnyWidget):
    """``value`` changes when the user presses Enter or picks a suggestion, not while they type.

    Enter on the text that it has already calls ``on_repeat``.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    value = traitlets.Unicode().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, suggest: Callable[[str], list[str]], **traits: Any) -> None:
        super().__init__(**traits)
        self._suggest = suggest
        self.on_repeat: Callable[[], None] = lambda: None
        self.on_msg(lambda _, message, buffers: self._handle(message))

    def _handle(self, message: dict[str, Any]) -> None:
        if "text" in message:
            self.send({**message, "options": self._suggest(message["text"])})
        else:
            self.on_repeat()
