"""Saved spaces. The format is described in docs/formats.md."""

import io
from pathlib import Path

import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import check_choice
from compoundlab.spaces.space import Space, fingerprint
from compoundlab.storage import read_container, write_container

PRECISIONS = ("float32", "float16", "int8")


def is_saved_space(path: Path) -> bool:
    """By its name, or by the start of a safetensors file: eight bytes of length, then JSON."""
    with path.open("rb") as file:
        return path.suffix == ".space" or file.read(10)[5:] == b'\0\0\0{"'


def read_space(path: str | Path) -> Space:
    tensors, header = read_container(path, "space")
    tables = {name: pl.read_parquet(tensors[name].numpy().tobytes()) for name in tensors.keys() - {"vectors"}}
    words = tables["words"]
    space = Space(
        words["word"].to_list(),
        tensors["vectors"],
        name=header["name"],
        kind=header["kind"],
        lexicon=words if words.width > 1 else None,
        compounds=tables.get("compounds"),
        provenance=header["provenance"],
        copy=False,
    )
    space.fingerprint = header["fingerprint"]
    return space


def save_space(space: Space, path: str | Path, precision: str) -> None:
    check_choice("precision", precision, PRECISIONS)
    vectors = space.vectors
    if precision == "int8":  # each row uses the whole range; loading restores unit length
        vectors = (vectors * (127 / vectors.abs().amax(1, keepdim=True))).round()
    vectors = vectors.to(getattr(torch, precision))
    tensors = {"vectors": vectors, "words": _as_bytes(word_table(space))}
    if space.compounds is not None:
        tensors["compounds"] = _as_bytes(space.compounds)
    header = {
        "name": space.name,
        "kind": space.kind,
        "provenance": space.provenance,
        "fingerprint": space.fingerprint if precision == "float32" else fingerprint(space.words, vectors),
    }
    write_container(path, "space", tensors, header)


def word_table(space: Space) -> pl.DataFrame:
    """One row a word, in the space's order, with what the lexicon says of it."""
    words = pl.DataFrame({"word": space.words})
    if space.lexicon is None:
        return words
    return words.join(space.lexicon.unique("word", keep="first"), "word", "left", maintain_order="left")


def _as_bytes(table: pl.DataFrame) -> Tensor:
    buffer = io.BytesIO()
    table.write_parquet(buffer, compression="zstd", compression_level=15)
    return torch.frombuffer(bytearray(buffer.getvalue()), dtype=torch.uint8)
