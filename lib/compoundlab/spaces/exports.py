"""Writing a space for other tools."""

import re
import warnings
from pathlib import Path

import polars as pl
import smart_open
from torch import Tensor

from compoundlab.errors import InputError
from compoundlab.spaces.vector_files import kind_by_name, metadata_beside
from compoundlab.storage import Paths, atomic, check_replaceable

_ENDING = re.compile(r"\.(?:(txt|vec|bin)(\.gz|\.bz2|\.xz)?|(tsv))$", re.IGNORECASE)
_ROWS_AT_ONCE = 20_000


def check_export_path(path: str | Path, inputs: Paths = ()) -> tuple[str, str]:
    """The format and the compression that a file name asks for."""
    found = _ENDING.search(Path(path).name)
    if not found:
        raise InputError(f"An export's name ends in .txt, .vec, .bin or .tsv, and {Path(path).name!r} doesn't.")
    check_replaceable(path, inputs)
    if found[3]:
        check_replaceable(metadata_beside(Path(path)), inputs)
    return (found[1] or found[3]).lower(), (found[2] or "").lower()


def export_vectors(about: pl.DataFrame, matrix: Tensor, path: str | Path, kind: str, inputs: Paths) -> list[Path]:
    """``about`` has a row for each vector, which starts with its word."""
    all_words = about["word"].to_list()
    form, compression = check_export_path(path, inputs)
    path = Path(path).expanduser()
    # Other tools end a word at the first of these.
    separator = re.compile(r"[\t\r\n]" if form == "tsv" else r"[ \t\r\n\v\f]")
    if bad := next((word for word in all_words if not word or separator.search(word)), None):
        raise InputError(f"The word {bad!r} has white space that this format can't hold. space.save keeps any word.")
    if kind != kind_by_name(path):
        warnings.warn(
            f"This space is {kind}, but by its ending {path.name} will be read as {kind_by_name(path)}. "
            f'Load it with kind="{kind}".',
            stacklevel=3,
        )
    with (
        atomic(path) as temporary,
        smart_open.open(temporary.resolve(), "wb", compression=compression or "disable") as out,
    ):
        if form != "tsv":
            out.write(f"{len(matrix)} {matrix.shape[1]}\n".encode())
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            words = all_words[start : start + _ROWS_AT_ONCE]
            vectors = matrix[start : start + _ROWS_AT_ONCE].cpu().numpy()
            if form == "bin":
                out.write(
                    b"".join(
                        f"{w} ".encode() + v.astype("<f4").tobytes() + b"\n"
                        for w, v in zip(words, vectors, strict=True)
                    )
                )
                continue
            table = pl.from_numpy(vectors, orient="row")
            if form != "tsv":
                table.insert_column(0, pl.Series("word", words))
            out.write(
                table.write_csv(
                    include_header=False, separator="\t" if form == "tsv" else " ", quote_style="never"
                ).encode()
            )
        if form == "tsv":
            return [path, _write_metadata(about, metadata_beside(path))]
    return [path]


def _write_metadata(about: pl.DataFrame, path: Path) -> Path:
    """TensorBoard's Projector wants a header row only where there is more than one column."""
    table = about.with_columns(pl.col(pl.String).str.replace_all(r"[\t\r\n]+", " "))
    with atomic(path) as temporary:
        has_mark = table.width == 1 and table.item(0, 0).startswith("\ufeff")  # which a reader would drop
        table.write_csv(
            temporary, separator="\t", include_header=table.width > 1, include_bom=has_mark, quote_style="never"
        )
    return path
