"""Slow work off the kernel's thread, so that widgets stay alive while it runs."""

import threading
from collections.abc import Callable


class Background:
    """Calls ``step`` on a thread until it returns False. Any number of wake-ups share the one thread."""

    def __init__(self, step: Callable[[], bool]) -> None:
        self._step = step
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._woken = False

    def wake(self) -> None:
        with self._lock:
            self._woken = True
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def join(self, seconds: float | None = None) -> bool:
        """Whether the thread has ended."""
        if (thread := self._thread) is not None:
            thread.join(seconds)
        return thread is None or not thread.is_alive()

    def _run(self) -> None:
        while True:
            with self._lock:
                if not self._woken:
                    self._thread = None
                    return
                self._woken = False
            while self._step():
                pass
