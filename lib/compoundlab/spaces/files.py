"""The stored form of a space, which docs/formats.md describes."""

import io
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import InputError, check_choice
from compoundlab.storage import Paths, altered, read_container, write_container

PRECISIONS = ("float32", "float16", "int8")
_TABLES = ("words", "compounds", "contexts")


def is_saved_space(path: Path) -> bool:
    """By its name, or by the start of a safetensors file: eight bytes of length, then JSON."""
    with path.open("rb") as file:
        return path.suffix == ".space" or file.read(10)[5:] == b'\0\0\0{"'


def read_parts(path: str | Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The tables and tensors, and the header."""
    tensors, header = read_container(path, "space")
    try:
        return {name: bytes_table(part) if name in _TABLES else part for name, part in tensors.items()}, header
    except InputError as error:
        raise altered(path) from error


def write_space(path: str | Path, parts: dict[str, Any], header: dict[str, Any], inputs: Paths = ()) -> None:
    """A dense space is written as version 1, which every release opens."""
    tensors = {name: table_bytes(part) if name in _TABLES else part for name, part in parts.items() if part is not None}
    write_container(path, "space", tensors, header | ({"version": 1} if "vectors" in parts else {}), inputs)


def check_space_path(path: str | Path) -> None:
    """Any other ending would promise another format."""
    if Path(path).suffix.lower() not in (".space", ".safetensors", ""):
        raise InputError(
            f"A saved space's name ends in .space, and {Path(path).name!r} doesn't. "
            "For other tools, space.export writes .txt, .vec, .bin and .tsv."
        )


def check_precision(precision: str, is_sparse: bool) -> None:
    check_choice("precision", precision, PRECISIONS)
    if is_sparse and precision != "float32":
        raise InputError("A sparse space is saved as float32 only.")


def rounded(vectors: Tensor, precision: str) -> Tensor:
    """In 8 bits each row uses the whole range. Its direction is kept, and its length is not."""
    if precision == "int8":
        vectors = (vectors * (127 / vectors.abs().amax(1, keepdim=True))).round()
    return vectors.to(getattr(torch, precision))


def table_bytes(table: pl.DataFrame) -> Tensor:
    buffer = io.BytesIO()
    table.write_parquet(buffer, compression="zstd", compression_level=15 if len(table) <= 200_000 else 3)
    return torch.frombuffer(bytearray(buffer.getvalue()), dtype=torch.uint8)


def bytes_table(content: Tensor) -> pl.DataFrame:
    try:
        return pl.read_parquet(content.numpy().tobytes())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise altered("The file") from error
