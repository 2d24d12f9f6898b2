"""Running jobs on local processes, on a Dask cluster, or through any `concurrent.futures.Executor`."""

import os
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import Any

from compoundlab.errors import InputError
from compoundlab.memory import free_main_memory

Workers = Executor | str | Any  # an executor, a Dask client or its scheduler's address, or one of the names below
HERE, THREADS, PROCESSES = "here", "threads", "processes"
PATIENCE = 2.0  # seconds; less work than this is done before processes would have started
MEMORY_EACH = 1_500_000_000
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")


def check_workers(workers: Workers | None) -> None:
    is_name = isinstance(workers, str) and (workers in (HERE, PROCESSES) or ":" in workers)
    if not (workers is None or is_name or hasattr(workers, "submit")):
        raise InputError(
            f"executor is {HERE!r}, {PROCESSES!r}, a concurrent.futures.Executor, a Dask client, or the address of a "
            "Dask scheduler, such as tcp://localhost:8786."
        )


def results[T](jobs: Iterable[Callable[[], T]], workers: Workers | None = None, threads: bool = False) -> Generator[T]:
    """What each job returns, in their order. Only a few are made ahead, so there may be any number.

    By default the jobs run here for a moment, on ``threads`` if they suit those. What is left then goes to
    local processes.
    """
    waiting = iter(jobs)
    if workers is None:
        start, workers = time.perf_counter(), PROCESSES if local_processes() > 1 else HERE

        def early() -> Iterator[Callable[[], T]]:
            for job in waiting:
                yield job
                if time.perf_counter() - start > PATIENCE:
                    return

        yield from results(early(), THREADS if threads else HERE)
    if workers == HERE:
        yield from (job() for job in waiting)
    elif first := list(islice(waiting, 1)):
        yield from _spread(chain(first, waiting), workers)


def _spread[T](jobs: Iterator[Callable[[], T]], workers: Workers) -> Iterator[T]:
    futures: deque[Future[T]] = deque()
    with _executor(workers) as (submit, size):
        try:
            for job in jobs:
                futures.append(submit(job))
                if len(futures) > 2 * size:
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
        except BrokenExecutor as error:
            raise InputError(
                "A worker process died, perhaps for lack of memory. What was finished is kept: run it again, "
                f"if need be with executor={HERE!r}."
            ) from error
        finally:
            for future in futures:
                future.cancel()


def local_processes() -> int:
    import loky

    return max(1, min(loky.cpu_count(), free_main_memory() // MEMORY_EACH))


@contextmanager
def _executor(workers: Workers) -> Iterator[tuple[Callable[[Any], Future[Any]], int]]:
    """A way to submit a job, and how many run at once."""
    with ExitStack() as stack:
        if workers == PROCESSES:
            import loky  # unlike multiprocessing, it works in notebooks and in scripts without a main guard

            size = local_processes()
            pool = loky.ProcessPoolExecutor(size, env=dict.fromkeys(_THREAD_LIMITS, str(loky.cpu_count() // size)))
            stack.callback(pool.shutdown, kill_workers=True)
            yield pool.submit, size
        elif workers == THREADS:
            yield stack.enter_context(ThreadPoolExecutor(size := local_processes())).submit, size
        elif isinstance(workers, Executor):
            yield workers.submit, os.cpu_count() or 1
        else:
            client = stack.enter_context(_connect(workers)) if isinstance(workers, str) else workers
            executor = client.get_executor(pure=False)

            def submit(job: Callable[[], Any]) -> Future[Any]:
                # The data travels inside the task. Scattered data would be lost with the worker that holds it.
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    return executor.submit(_Opaque(job))

            yield submit, max(sum(client.nthreads().values()), 1)


class _Opaque:
    """A job that Dask neither searches for other tasks nor prints in full."""

    def __init__(self, job: Callable[[], Any]) -> None:
        self._job = job

    def __call__(self) -> Any:
        return self._job()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('A cluster needs Dask: pip install "dask[distributed]"') from error
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}.") from error
