"""Work on a widget's newest settings, in the background."""

import atexit
import threading
from collections.abc import Callable
from functools import partial

from compoundlab.errors import InputError
from compoundlab.progress import reporting_to
from compoundlab_widgets.background import Background
from compoundlab_widgets.status import Status


class _Outdated(Exception):
    pass


class Latest[T]:
    """Calls ``show`` with the result of the newest request, or with None if it failed. Older ones are abandoned."""

    def __init__(self, show: Callable[[T | None], None], interrupt: Callable[[], None] = lambda: None) -> None:
        self._interrupt = interrupt  # ends work that reports no progress
        self.status = Status(on_stop=self.stop, on_resume=lambda: self.request(self._last))
        self._show, self._changed = show, threading.Condition()
        self._wanted: Callable[[], T] | None = None
        self._found: T | None = None
        self._thread = Background(self._step)
        atexit.register(self.close)

    def request(self, work: Callable[[], T]) -> None:
        with self._changed:
            self._wanted = self._last = partial(work)  # a new object, by which the thread knows its request
            self.status.clear()
        self._thread.wake()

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
                self._finish(None, InputError("It was stopped."))
                self.status.offer_resume()
                self._interrupt()

    def close(self) -> None:
        self.stop()
        self._thread.join()  # Python aborts if it exits while a thread is inside torch
        atexit.unregister(self.close)

    def _step(self) -> bool:
        if (work := self._wanted) is None:
            return False

        def report(share: float | None, text: str) -> None:
            if self._wanted is not work:
                raise _Outdated
            self.status.work(text, share)

        try:
            with reporting_to(report):
                found = work()
            with self._changed:
                if self._wanted is work:
                    self._finish(found)
        except Exception as error:
            with self._changed:
                if self._wanted is work:
                    self._finish(None, error)
        self.status.rest()
        return True

    def _finish(self, found: T | None, error: Exception | None = None) -> None:
        if error is not None:
            self.status.fail(error)
        self._show(found)
        self._found, self._wanted = found, None
        self._changed.notify_all()
