"""The finished parts of long work, kept on disk so that it resumes after an interrupt."""

import hashlib
import io
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save_file

from compoundlab.progress import tracked
from compoundlab.storage import atomic, prune
from compoundlab.workers import Workers, results

Part = dict[str, Any]  # arrays and tables
PREFIX = "step-"
KEPT_COUNTS = 2_000_000_000  # bytes of the counts for other settings


def digest(*settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]


@cache
def _code() -> str:
    return digest(*(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))


class Step:
    """A folder of parts. Its name changes with the settings and with this package's code, so it is never stale."""

    def __init__(self, work: Path, name: str, *settings: object) -> None:
        self.folder = work / f"{PREFIX}{name}-{digest(_code(), settings)}"

    def has(self, name: object) -> bool:
        return (self.folder / str(name)).exists()

    def save(self, name: object, part: Part) -> None:
        arrays = {}
        for key, value in part.items():
            if isinstance(value, pl.DataFrame):
                value.write_parquet(buffer := io.BytesIO(), compression="lz4", statistics=False)
                key, value = f"{key}.parquet", np.frombuffer(buffer.getbuffer(), np.uint8)
            arrays[key] = np.ascontiguousarray(value)
        with atomic(self.folder / str(name)) as temporary:
            save_file(arrays, temporary)

    def load(self, name: object) -> Part:
        return {
            key.removesuffix(".parquet"): pl.read_parquet(value.tobytes()) if key.endswith(".parquet") else value
            for key, value in load_file(self.folder / str(name)).items()
        }

    def once(self, make: Callable[[], Part]) -> Part:
        if self.has("whole"):
            return self.load("whole")
        self.save("whole", part := make())
        return part

    def each(self, task: str, total: int, job: Callable[[int], Callable[[], Part]], workers: Workers) -> Iterator[Part]:
        """Parts 0, 1, ... in order. For each that is missing, ``job`` says what a worker is to do."""
        missing = {number for number in range(total) if not self.has(number)}
        made = results(map(job, sorted(missing)), workers, threads=True)
        try:
            for number in tracked(range(total), task, total):
                if number in missing:
                    self.save(number, part := next(made))
                    yield part
                else:
                    yield self.load(number)
        finally:
            made.close()

    def drop_older_siblings(self) -> None:
        kind = self.folder.name.rsplit("-", 1)[0]
        prune((path for path in self.folder.parent.glob(f"{kind}-*") if path != self.folder), KEPT_COUNTS)


def summed(tables: Iterable[pl.DataFrame], *key: str) -> pl.DataFrame:
    """The shards' counts added up as they come, so that memory follows the distinct keys and not the text."""
    parts: list[pl.DataFrame] = []
    for table in tables:
        parts.append(table)
        if sum(map(len, parts[1:])) > len(parts[0]):
            parts = [pl.concat(parts).group_by(key).sum()]
    return pl.concat(parts).group_by(key).sum()


def clear(work: Path) -> None:
    """Delete all steps, and the folder if nothing else is in it."""
    for folder in work.glob(f"{PREFIX}*-{'[0-9a-f]' * 16}"):
        shutil.rmtree(folder)
    if work.is_dir() and not any(work.iterdir()):
        work.rmdir()
