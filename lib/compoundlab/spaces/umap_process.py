"""UMAP in a process of its own.

umap-learn compiles for several seconds on first use and holds Python's lock while it does, which would freeze
every widget. The process reads one request a line and ends when its input closes, so it dies with its parent.
"""

import inspect
import json
import os
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from typing import Any


class UmapProcess:
    is_shared = False  # among the app's visitors, of whom none may end another's layout

    def __init__(self) -> None:
        self.is_warm = False  # True once a layout no longer waits for the compiler
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()

    def start(self) -> subprocess.Popen[str]:
        """Whoever will need a layout can call this early, so that umap-learn is imported meanwhile."""
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],  # -P: no module of ours or the user's shadows a library
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,  # an interrupt meant for a cell shouldn't undo the compiling
                env={**os.environ, "NUMBA_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"},
            )
            weakref.finalize(self, _end, self._process)
        return self._process

    def layout(self, graph: dict[str, Any], options: dict[str, Any]) -> list[list[float]]:
        """Coordinates for a neighbour graph (``rows``, ``distances``) and a ``start`` layout, with UMAP's options."""
        with self._lock:
            process = self.start()
            assert process.stdin and process.stdout
            try:
                print(json.dumps({**graph, "options": options}), file=process.stdin, flush=True)
                answer = json.loads(process.stdout.readline() or '{"error": "its process ended"}')
            except BaseException:
                self.stop()  # or the next request would get this one's answer
                raise
            if "error" in answer:
                raise RuntimeError(f"UMAP failed: {answer['error']}")
            self.is_warm = True
            return answer["points"]

    def warm_up(self, then_stop: bool = False) -> None:
        """Compile in the background. That fills numba's cache, which other processes gain from too."""
        ring = {"rows": [[(at + step) % 9 for step in range(4)] for at in range(9)], "distances": [[0, 1, 2, 3]] * 9}

        def lay_out() -> None:
            with suppress(RuntimeError, OSError):  # the first real request will report it
                self.layout(ring | {"start": [[at, at % 3] for at in range(9)]}, {"random_state": 0})
            if then_stop:
                self.stop()

        threading.Thread(target=lay_out, daemon=True).start()

    def interrupt(self) -> None:
        if not self.is_shared:
            self.stop()

    def stop(self) -> None:
        process, self._process, self.is_warm = self._process, None, False
        if process is not None:
            _end(process)


def _end(process: subprocess.Popen[str]) -> None:
    with suppress(OSError), process:  # which closes its pipes, and waits
        process.kill()


UMAP_PROCESS = UmapProcess()


def _import_umap() -> None:
    """Importing it compiles every function that declares its types, for 40 s. Without them, only what runs is."""
    import numba

    njit: Any = numba.njit
    numba.njit = lambda *given, **options: njit(*filter(inspect.isfunction, given), **options)
    import umap  # noqa: F401


def _layout(request: dict[str, Any]) -> list[list[float]]:
    import numpy as np
    from umap import UMAP

    rows = np.array(request["rows"], dtype=np.int32)
    start = np.array(request["start"], dtype=np.float32)
    reducer = UMAP(
        n_neighbors=rows.shape[1],
        precomputed_knn=(rows, np.array(request["distances"], dtype=np.float32)),
        init=start * (10 / np.abs(start).max()),
        compatibility_layout=True,  # our settings were chosen for this optimiser, and the default is to change
        **request["options"],
    )
    return reducer.fit_transform(start).tolist()


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    with suppress(Exception):  # the first request reports it
        _import_umap()
    for line in sys.stdin:
        try:
            reply: dict[str, Any] = {"points": _layout(json.loads(line))}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), file=answers, flush=True)
