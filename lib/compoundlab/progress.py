"""Telling the user how far long work has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock

# Called with the share done (None if unknown) and a line of text. Raising in it stops the work.
Progress = Callable[[float | None, str], None]

_listener: ContextVar[Progress | bool] = ContextVar("listener", default=True)


@contextmanager
def progress_bar(progress: Progress | bool, task: str) -> Iterator[Progress]:
    """The given callback; for False, nothing; for True, a widget's status line, or a bar if the work takes a while."""
    if progress is True and callable(listener := _listener.get()):
        progress = lambda share, text: listener(share, f"{task}, {text}")  # noqa: E731
    if progress is not True:
        yield progress or (lambda share, text: None)
        return
    from tqdm.auto import tqdm

    with tqdm(desc=task, delay=2, leave=False, bar_format="{desc}{postfix} [{elapsed}]", miniters=0) as bar:

        def report(share: float | None, text: str) -> None:
            bar.set_postfix_str(text, refresh=False)
            bar.update()

        yield report


@contextmanager
def reporting_to(progress: Progress | bool) -> Iterator[None]:
    """Within the block, `tracked` reports to ``progress``, which can end the work by raising an error."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked[T](items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    with progress_bar(_listener.get() is not False, task) as report:
        for done, item in enumerate(items):
            count = f"{done + 1:,}" + (f" of {total:,}" if total else "")
            report(done / total if total else None, count)
            yield item


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """Wait for a lock in a way that is shown, and that can be stopped."""
    while not lock.acquire(timeout=0.5):
        if callable(listener := _listener.get()):
            listener(None, "Waiting for other work to end")
    try:
        yield
    finally:
        lock.release()
