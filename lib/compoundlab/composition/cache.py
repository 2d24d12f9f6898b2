"""Where fitted results are kept between runs."""

import hashlib
import inspect
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from torch import Tensor

from compoundlab import networks, storage
from compoundlab.errors import InputError
from compoundlab.spaces.space import Space
from compoundlab.storage import cache_folder, read_container, write_container

MAX_BYTES = 2_000_000_000


def fit_folder(kind: type, space: Space, parts: list[Tensor], settings: object = None) -> Path:
    """It changes with the space, the compounds, the settings and the code that fits, so it is never stale."""
    digest = hashlib.sha256(repr((space.fingerprint, _code(kind), settings, space.device.type)).encode())
    for rows in parts:
        digest.update(len(rows).to_bytes(8) + rows.cpu().contiguous().numpy().tobytes())
    return cache_folder() / "fits" / digest.hexdigest()[:24]


@cache
def _code(kind: type) -> str:
    try:
        files = [Path(inspect.getfile(kind)), Path(networks.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
        return kind.__qualname__ + hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    except OSError, TypeError:  # a composer defined in a notebook is not trusted across runs or definitions
        return uuid.uuid4().hex


def load(file: Path) -> tuple[dict[str, Tensor], dict[str, Any]] | None:
    """The tensors and the record, or None if they aren't cached or are damaged."""
    with suppress(InputError, OSError):
        return read_container(file, "checkpoint")
    return None


def store(file: Path, tensors: dict[str, Tensor], **record: Any) -> None:
    with suppress(OSError):  # a full or read-only disk costs only the cache
        write_container(file, "checkpoint", tensors, record)


def prune() -> None:
    """Delete the oldest fits beyond MAX_BYTES."""
    storage.prune((cache_folder() / "fits").glob("*"), MAX_BYTES)
