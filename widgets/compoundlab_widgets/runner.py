"""Slow work off the kernel's thread, so that widgets stay alive while it runs."""

import atexit
import threading
import weakref
from collections.abc import Callable
from contextvars import copy_context
from typing import Any, NamedTuple

from compoundlab.errors import InputError
from compoundlab.progress import reporting_to
from compoundlab_widgets.kernel import watch
from compoundlab_widgets.status import Status


class _Request(NamedTuple):
    work: Callable[[], Any]
    needs: object


class _Abandoned(BaseException):
    """No one wants this work any more. It is no Exception, so that nothing on the way out takes it for a failure."""


class Runner[T]:
    """Does one piece of work at a time, and the newest request wins. ``show`` gets its result, or None if it failed.

    ``interrupt`` ends work that reports no progress. The thread is a daemon, since Python would wait for the threads of
    a ThreadPoolExecutor before anything could tell them to stop.
    """

    def __init__(
        self,
        show: Callable[[T | None], None],
        interrupt: Callable[[], None] = lambda: None,
        status: Status | None = None,
    ) -> None:
        self.status = status or Status(on_stop=self.stop, on_resume=lambda: self.request(*self._last))
        self._show, self._interrupt, self._changed = show, interrupt, threading.Condition()
        self._wanted: _Request | None = None
        self._found: T | None = None
        self._thread: threading.Thread | None = None
        _RUNNERS.add(self)
        watch(self.status)

    def request(self, work: Callable[[], T], needs: object = None) -> None:
        """Earlier work is abandoned at its next report of progress, unless it ``needs`` the same, such as a model."""
        with self._changed:
            self._wanted = self._last = _Request(work, needs)
            self.status.clear()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, daemon=True, context=copy_context())
                self._thread.start()

    def wait(self) -> None:
        with self._changed:
            while self._wanted is not None:
                self._changed.wait(0.1)  # in short spells, so that an interrupt gets through everywhere

    @property
    def error(self) -> str | None:
        self.wait()
        return self.status.error

    @property
    def result(self) -> T:
        if (error := self.error) or self._found is None:
            raise InputError(error or "There is no result yet.")
        return self._found

    def stop(self) -> None:
        with self._changed:
            if self._wanted is not None:
                self._finish(self._wanted, None, InputError("It was stopped."))
                self.status.offer_resume()
                self._interrupt()

    def close(self) -> None:
        self.stop()
        while (thread := self._thread) is not None and thread is not threading.current_thread():
            self._interrupt()
            thread.join(0.1)

    def _run(self) -> None:
        while True:
            with self._changed:
                if (request := self._wanted) is None:
                    self._thread = None
                    return
            try:
                with reporting_to(lambda share, text, own=request: self._report(own, share, text)):  # type: ignore[misc]
                    found = request.work()
                self._finish(request, found)
            except _Abandoned:
                pass
            except BaseException as error:  # such as polars' PanicException
                self._finish(request, None, error)
            self.status.rest()

    def _report(self, request: _Request, share: float | None, text: str) -> None:
        wanted = self._wanted
        if wanted is not request and (wanted is None or wanted.needs is None or wanted.needs != request.needs):
            raise _Abandoned
        self.status.work(text, share)

    def _finish(self, request: _Request, found: T | None, error: BaseException | None = None) -> None:
        with self._changed:
            if self._wanted is not request:
                return
            try:
                self._show(found)
            except BaseException as failure:
                found, error = None, error or failure
            if error is not None:
                self.status.fail(error)
            self._found, self._wanted = found, None if self._wanted is request else self._wanted
            self._changed.notify_all()


_RUNNERS: weakref.WeakSet[Runner[Any]] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """Python aborts if it exits while a thread is inside torch."""
    for runner in list(_RUNNERS) * 2:  # one that ends may start another
        runner.close()
