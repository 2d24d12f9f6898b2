"""Saved spaces. The format is described in docs/formats.md."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space, fingerprint
from compoundlab.storage import read_container, write_container

if TYPE_CHECKING:
    from compoundlab.spaces.sparse import SparseSpace

PRECISIONS = ("float32", "float16", "int8")
_TABLES = {"words", "compounds", "contexts"}
_SPARSE = ("values", "columns", "row_starts")


def is_saved_space(path: Path) -> bool:
    """By its name, or by the start of a safetensors file: eight bytes of length, then JSON."""
    with path.open("rb") as file:
        return path.suffix == ".space" or file.read(10)[5:] == b'\0\0\0{"'


def read_space(path: str | Path) -> Space:
    tensors, header = read_container(path, "space")
    tables = {name: bytes_table(tensors[name]) for name in tensors.keys() & _TABLES}
    words = tables["words"]["word"].to_list()
    about = {name: header[name] for name in ("name", "kind", "provenance")}
    about |= {"lexicon": tables["words"] if tables["words"].width > 1 else None, "compounds": tables.get("compounds")}
    if "contexts" in tables:
        from scipy.sparse import csr_array

        from compoundlab.spaces.sparse import SparseSpace

        contexts = tables["contexts"]["context"].to_list()
        matrix = csr_array(tuple(tensors[name].numpy() for name in _SPARSE), (len(words), len(contexts)))
        space: Space = SparseSpace(words, matrix, contexts, copy=False, **about)
    else:
        space = Space(words, tensors["vectors"], copy=False, **about)
    space.fingerprint = header["fingerprint"]
    return space


def check_precision(precision: str, is_sparse: bool) -> None:
    check_choice("precision", precision, PRECISIONS)
    if is_sparse and precision != "float32":
        raise InputError("A sparse space is saved as float32 only.")


def save_space(space: Space, path: str | Path, precision: str) -> None:
    """A dense space is written as version 1, which every release opens."""
    check_precision(precision, space.is_sparse)
    header: dict[str, Any] = {"name": space.name, "kind": space.kind, "provenance": space.provenance}
    tensors = {"words": table_bytes(word_table(space))}
    if space.compounds is not None:
        tensors["compounds"] = table_bytes(space.compounds)
    if space.is_sparse:
        sparse = cast("SparseSpace", space)
        matrix = sparse.matrix
        tensors |= dict(zip(_SPARSE, map(torch.from_numpy, (matrix.data, matrix.indices, matrix.indptr)), strict=True))
        tensors["contexts"] = table_bytes(pl.DataFrame({"context": sparse.contexts}))
    else:
        vectors = in_eight_bits(space.vectors) if precision == "int8" else space.vectors
        tensors["vectors"], header["version"] = vectors.to(getattr(torch, precision)), 1
    header["fingerprint"] = (
        space.fingerprint if precision == "float32" else fingerprint(space.words, tensors["vectors"])
    )
    write_container(path, "space", tensors, header)


def word_table(space: Space) -> pl.DataFrame:
    """One row a word, in the space's order, with what the lexicon says of it."""
    words = pl.DataFrame({"word": space.words})
    if space.lexicon is None:
        return words
    return words.join(space.lexicon.unique("word", keep="first"), "word", "left", maintain_order="left")


def table_bytes(table: pl.DataFrame) -> Tensor:
    buffer = io.BytesIO()
    table.write_parquet(buffer, compression="zstd", compression_level=15 if len(table) <= 200_000 else 3)
    return torch.frombuffer(bytearray(buffer.getvalue()), dtype=torch.uint8)


def bytes_table(content: Tensor) -> pl.DataFrame:
    return pl.read_parquet(content.numpy().tobytes())


def in_eight_bits(vectors: Tensor) -> Tensor:
    """Each row uses the whole range. Its direction is kept, and its length is not."""
    return (vectors * (127 / vectors.abs().amax(1, keepdim=True))).round().to(torch.int8)
