"""Where files live, how they are replaced, and the container in which spaces and models are stored."""

from __future__ import annotations

import json
import os
import platform
import re
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compoundlab.errors import InputError
from compoundlab.source import all_facts, source_of

if TYPE_CHECKING:
    from torch import Tensor

# The newest version of each stored format. See docs/formats.md before raising one.
FORMAT_VERSIONS = {"space": 2, "model": 1, "timeline": 1, "labels": 1, "figure": 1, "checkpoint": 1}

MODELS = "models"  # within the folder that COMPOUNDLAB_MIRROR names

Paths = Iterable[str | Path]

_HOST = f"{zlib.crc32(platform.node().encode()):08x}"
_PART = re.compile(r"\.(?:(?P<host>[0-9a-f]{8})-(?P<process>\d{1,9})-)?[0-9a-f]{32}\.part")
_ABANDONED = 24 * 3600  # seconds without a write
# By `_key`: the files that this process has read, with the kind of each container, and those that it has written.
_read: dict[str, tuple[Path, str | None]] = {}
_written: dict[str, tuple[int, int]] = {}


def shipped(folder: str) -> Path:
    """``data`` or ``notebooks``: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def carried_model(name: str) -> Path | None:
    """Where `compoundlab fetch` has put a model, if that folder is in use."""
    mirror = os.environ.get("COMPOUNDLAB_MIRROR")
    return folder if mirror and (folder := Path(mirror, MODELS, name)).is_dir() else None


def remember_read(path: str | Path, kind: str | None = None) -> str:
    """Keep this process from replacing a user's file, even by a table that no longer knows where it came from.

    A container of this ``kind`` may replace it. The full path is returned, for a source to state among its ``inputs``.
    """
    path = Path(path).expanduser().resolve()
    _read[_key(path)] = path, kind
    return str(path)


def inputs_of(value: object) -> tuple[str, ...]:
    """The files that an object is known to be made from."""
    return tuple({path: None for kind, paths in all_facts(source_of(value)) if kind == "inputs" for path in paths})


def check_replaceable(path: str | Path, inputs: Paths = (), kind: str | None = None) -> None:
    """Refuse one of the call's ``inputs``, and any other file that was read, unless it is our own unchanged export."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not path.exists():
        return
    if any(_is_same(path, own) for own in inputs):
        raise InputError(f"Writing would replace {path}, which is one of the inputs. Give another name.")
    read, read_as = _read.get(_key(path), (None, None))
    is_ours = read_as == kind if read_as else _written.get(_key(path)) == _stamp(path)
    if read and _is_same(path, read) and not is_ours:
        raise InputError(
            f"Writing would replace {path}, which was read as an input. Give another name, or delete the file first."
        )


def _key(path: Path) -> str:
    return os.path.realpath(path).casefold()  # some file systems ignore case


def _stamp(path: Path) -> tuple[int, int]:
    return (status := path.stat()).st_size, status.st_mtime_ns


def _is_same(path: Path, other: str | Path) -> bool:
    return (other := Path(other).expanduser()).exists() and path.samefile(other)


@contextmanager
def atomic(path: str | Path, inputs: Paths = (), kind: str | None = None) -> Iterator[Path]:
    """A temporary path that replaces ``path`` once the block has finished without an error."""
    path = Path(path).expanduser()
    check_replaceable(path, inputs, kind)
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path.parent)
    temporary = path.with_name(f".{_HOST}-{os.getpid()}-{uuid.uuid4().hex}.part")
    try:
        yield temporary
        stamp = _stamp(temporary)
        temporary.replace(path)
        _written[_key(path)] = stamp
        _read.pop(_key(path), None)
    finally:
        temporary.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """The temporary files of killed processes. Of another machine's, only the age can tell."""
    import psutil

    with suppress(OSError):
        for part in filter(None, (_PART.fullmatch(file.name) for file in folder.iterdir())):
            has_ended = part["host"] == _HOST and not psutil.pid_exists(int(part["process"]))
            with suppress(OSError):
                if has_ended or time.time() - (folder / part[0]).stat().st_mtime > _ABANDONED:
                    (folder / part[0]).unlink()


def write_bytes(path: str | Path, content: bytes, inputs: Paths = ()) -> Path:
    with atomic(path, inputs) as temporary:
        temporary.write_bytes(content)
    return Path(path).expanduser()


def write_container(
    path: str | Path, kind: str, tensors: dict[str, Tensor], header: dict[str, Any], inputs: Paths = ()
) -> None:
    from safetensors import SafetensorError
    from safetensors.torch import save_file

    with atomic(path, inputs, kind) as temporary:
        tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        header = json.loads(json.dumps({"format": kind, "version": FORMAT_VERSIONS[kind], **header}))  # as it is read
        metadata = {"compoundlab": json.dumps(header | {"crc32": _checksum(tensors, header)})}
        temporary.touch()
        mode = temporary.stat().st_mode  # safetensors would leave the file readable by its owner alone
        try:
            save_file(tensors, temporary, metadata)
        except SafetensorError as error:
            raise OSError(f"{path} can't be written: {error}") from error
        temporary.chmod(mode)


def _checksum(tensors: dict[str, Tensor], header: dict[str, Any]) -> int:
    import torch

    layout = [[name, str(tensors[name].dtype), list(tensors[name].shape)] for name in sorted(tensors)]
    found = zlib.crc32(json.dumps([{key: own for key, own in header.items() if key != "crc32"}, layout]).encode())
    for name in sorted(tensors):
        if size := tensors[name].numel():
            found = zlib.crc32(tensors[name].as_strided((size,), (1,)).view(torch.uint8).numpy().data, found)
    return found


def altered(path: str | Path) -> InputError:
    return InputError(f"{path} is damaged, or was changed after it was saved. Take another copy, or make it again.")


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
        check_version(path, header, kind)
    except InputError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a saved compoundlab {kind}, or it is cut off.") from error
    if "crc32" in header and header["crc32"] != _checksum(tensors, header):  # early files have none
        raise altered(path)
    remember_read(path, kind)
    return tensors, header


def check_version(path: Path, header: dict[str, Any], kind: str) -> None:
    if header["format"] != kind:
        raise InputError(f"{path} holds a {header['format']}, not a {kind}.")
    if header["version"] > FORMAT_VERSIONS[kind]:
        raise InputError(f"{path} was saved by a newer compoundlab. Upgrade to open it.")
