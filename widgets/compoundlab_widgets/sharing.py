"""What the app's visitors share, so that a class needs no more work than one of them. In a notebook nothing is."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from compoundlab.progress import holding
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UmapProcess

is_on = False
MAX_KEPT = 500  # results for each space


def begin() -> None:
    global is_on
    is_on = UmapProcess.is_shared = True


def shared[T](space: Space, key: Hashable, make: Callable[[], T]) -> T:
    """The first to ask makes it, and the others wait. It is kept with the space, so an upload's stays private."""
    if not is_on:
        return make()
    with _FINDING:
        lock, found = space.kept(_places)(key)
    with holding(lock):
        if not found:
            found.append(make())
        return found[0]


_FINDING = threading.Lock()


def _places(space: Space) -> Callable[[Hashable], tuple[threading.Lock, list[Any]]]:
    return lru_cache(MAX_KEPT)(lambda key: (threading.Lock(), []))
