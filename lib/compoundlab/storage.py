"""Where files live, and the container in which spaces and models are stored."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compoundlab.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

# The newest version of each stored format. See docs/formats.md before raising one.
FORMAT_VERSIONS = {"space": 2, "model": 1, "timeline": 1, "labels": 1, "figure": 1, "checkpoint": 1}


def shipped(folder: str) -> Path:
    """``data`` or ``notebooks``: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A temporary path that replaces ``path`` once the block has finished without an error."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_bytes(path: str | Path, content: bytes) -> Path:
    with atomic(path) as temporary:
        temporary.write_bytes(content)
    return Path(path).expanduser()


def write_container(path: str | Path, kind: str, tensors: dict[str, Tensor], header: dict[str, Any]) -> None:
    from safetensors import SafetensorError
    from safetensors.torch import save_file

    metadata = {"compoundlab": json.dumps({"format": kind, "version": FORMAT_VERSIONS[kind], **header})}
    with atomic(path) as temporary:
        temporary.touch()
        mode = temporary.stat().st_mode  # safetensors would leave the file readable by its owner alone
        try:
            save_file({name: t.detach().cpu().contiguous() for name, t in tensors.items()}, temporary, metadata)
        except SafetensorError as error:
            raise OSError(f"{path} can't be written: {error}") from error
        temporary.chmod(mode)


def read_header(path: Path) -> dict[str, Any]:
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        return json.loads((file.metadata() or {})["compoundlab"])


def read_container(path: str | Path, kind: str) -> tuple[dict[str, Tensor], dict[str, Any]]:
    from safetensors import SafetensorError, safe_open

    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        header = read_header(path)
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a saved compoundlab {kind}, or it is cut off.") from error
    check_version(path, header, kind)
    return tensors, header


def check_version(path: Path, header: dict[str, Any], kind: str) -> None:
    if header["format"] != kind:
        raise InputError(f"{path} holds a {header['format']}, not a {kind}.")
    if header["version"] > FORMAT_VERSIONS[kind]:
        raise InputError(f"{path} was saved by a newer compoundlab. Upgrade to open it.")
