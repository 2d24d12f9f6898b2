"""Stopping the widgets' background work as a notebook's user expects: by an interrupt, or by running its cell again."""

import weakref
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython

from compoundlab_widgets.status import Status


class _Watcher:
    def __init__(self, shell: Any) -> None:
        self._kernel = shell.kernel
        self._cells = weakref.WeakKeyDictionary[Status, str | None]()  # where each was made
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        # ipykernel puts this handler in place between cells. Its own ignores the interrupt.
        self._kernel.saved_sigint_handler = self._stop_all

    def add(self, status: Status) -> None:
        self._cells[status] = self._kernel.get_parent().get("metadata", {}).get("cellId")

    def _before(self, running: Any) -> None:
        for status, cell in list(self._cells.items()):
            if cell is not None and cell == running.cell_id:
                status.stop()

    def _after(self, result: Any) -> None:
        if isinstance(getattr(result, "error_in_exec", None), KeyboardInterrupt):
            self._stop_all()

    def _stop_all(self, *signal: object) -> None:
        for status in list(self._cells):
            status.stop()


_watcher = cache(_Watcher)


def watch(status: Status) -> None:
    """Press this status line's Stop at those times."""
    if hasattr(shell := get_ipython(), "kernel"):
        _watcher(shell).add(status)
