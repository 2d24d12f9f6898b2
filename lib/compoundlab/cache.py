"""Finished work, kept on disk under a hash of what it was made from. Anything in the cache can be deleted."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import polars as pl
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from compoundlab.progress import tracked
from compoundlab.storage import atomic
from compoundlab.workers import Workers, results

Part = dict[str, Any]  # NumPy arrays, polars tables, and whatever JSON holds
PREFIX = "step-"
MAX_BYTES = 2_000_000_000  # of the other steps of one kind
_DAMAGE = (OSError, ValueError, SafetensorError, pl.exceptions.PolarsError)


def cache_folder() -> Path:
    return Path(os.environ.get("COMPOUNDLAB_CACHE") or platformdirs.user_cache_dir("compoundlab"))


def digest(*things: object) -> str:
    """A hash of settings, bytes and arrays."""
    found = hashlib.sha256()
    for thing in things:
        if isinstance(thing, np.ndarray):
            thing = repr(thing.shape).encode() + thing.tobytes()
        found.update(hashlib.sha256(thing if isinstance(thing, bytes) else repr(thing).encode()).digest())
    return found.hexdigest()[:16]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _code() -> str:
    return digest(*(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


class Step:
    """A folder of parts within ``work``. Its name changes with what it is ``made_of`` and with the library's code."""

    def __init__(self, work: Path, kind: str, *made_of: object) -> None:
        self.folder = work / f"{PREFIX}{kind}-{digest(_code(), *made_of)}"

    def has(self, name: object) -> bool:
        with suppress(*_DAMAGE), safe_open(self.folder / str(name), "numpy"):
            return True
        return False

    def save(self, name: object, part: Part) -> None:
        arrays = {}
        for key, value in part.items():
            if isinstance(value, pl.DataFrame):
                value.write_parquet(buffer := io.BytesIO(), compression="lz4", statistics=False)
                key, value = f"{key}:table", np.frombuffer(buffer.getbuffer(), np.uint8)
            elif not isinstance(value, np.ndarray):
                key, value = f"{key}:json", np.frombuffer(json.dumps(value).encode(), np.uint8)
            arrays[key] = np.ascontiguousarray(value)
        with atomic(self.folder / str(name)) as temporary:
            save_file(arrays, temporary)

    def load(self, name: object) -> Part:
        readers: dict[str, Any] = {"table": pl.read_parquet, "json": json.loads}
        stored = ((*key.partition(":"), value) for key, value in load_file(self.folder / str(name)).items())
        return {key: readers[form](value.tobytes()) if form else value for key, _, form, value in stored}

    def get(self, name: object) -> Part | None:
        """None if the part is missing or damaged."""
        with suppress(*_DAMAGE):
            return self.load(name)
        return None

    def offer(self, name: object, part: Part) -> None:
        """Save a part that is merely nice to have. A full or read-only disk is no error."""
        with suppress(OSError, SafetensorError):
            self.save(name, part)

    def once(self, make: Callable[[], Part], name: str = "whole", parts: int = 0) -> Part:
        """Made again if it is missing, or if one of the numbered ``parts`` is, which ``make`` saves on its way."""
        if (part := self.get(name)) is None or not all(map(self.has, range(parts))):
            self.offer(name, part := make())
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

    def make_room(self) -> None:
        """Delete the oldest other steps of this kind."""
        make_room(self.folder, self.folder.name.rsplit("-", 1)[0] + "-*", MAX_BYTES)


def result_step(kind: str, *made_of: object) -> Step:
    """A step in the user's cache, for anything but a corpus."""
    return Step(cache_folder() / "results", kind, *made_of)


def make_room(folder: Path, siblings: str, limit: int) -> None:
    """Mark a folder as used, and delete the oldest of its ``siblings`` beyond ``limit`` bytes."""
    with suppress(OSError):
        os.utime(folder)
    others: Iterable[Path] = (other for other in folder.parent.glob(siblings) if other != folder)
    with suppress(OSError):  # another process may be at it too
        total = 0
        for other in sorted(others, key=lambda path: -path.stat().st_mtime):
            if (total := total + sum(file.stat().st_size for file in other.rglob("*"))) > limit:
                shutil.rmtree(other)


def clear(work: Path) -> None:
    """Delete all steps, and the folder if nothing else is in it."""
    for folder in work.glob(f"{PREFIX}*-{'[0-9a-f]' * 16}"):
        shutil.rmtree(folder)
    if work.is_dir() and not any(work.iterdir()):
        work.rmdir()
