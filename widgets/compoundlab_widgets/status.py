"""A line inside a widget for progress and errors, which would otherwise vanish into the log."""

from collections.abc import Callable
from html import escape

import ipywidgets as w

from compoundlab.errors import InputError
from compoundlab_widgets.layout import button, reveal, row


class Status(w.VBox):
    def __init__(self, on_stop: Callable[[], None] | None = None, on_resume: Callable[[], None] | None = None) -> None:
        self.error: str | None = None
        self.stop = on_stop or (lambda: None)
        self._message, self._text = w.HTML(), w.HTML()
        self._bar = w.FloatProgress(max=1, layout={"width": "160px"})
        self._resume = button("Resume", on_resume)
        self._working = row(*[button("Stop", on_stop)] * (on_stop is not None), self._bar, self._text)
        super().__init__([self._working, self._message, self._resume])
        self.rest()
        self.clear()

    def work(self, text: str, share: float | None) -> None:
        self._text.value, self._bar.value = escape(text), round(share or 0, 2)
        reveal(self._bar, share is not None)
        reveal(self._working, True)

    def rest(self) -> None:
        reveal(self._working, False)

    def fail(self, error: BaseException) -> None:
        self.error = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        style = "border-left: 3px solid #cf222e; margin: 6px 0; padding: 2px 8px; line-height: 1.4; font-size: 14px"
        self._message.value = f'<div role="alert" style="{style}">{escape(self.error)}</div>'

    def tell(self, text: str) -> None:
        self._message.value = f'<div role="status">{escape(text)}</div>'

    def offer_resume(self) -> None:
        reveal(self._resume, True)

    def clear(self) -> None:
        self.error, self._message.value = None, ""
        reveal(self._resume, False)
