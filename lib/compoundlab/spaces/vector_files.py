"""Reading other tools' vector files: word2vec as text or binary, GloVe, and fastText's .vec."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from tqdm.auto import tqdm

from compoundlab.device import require_memory
from compoundlab.errors import InputError, check_choice, check_encoding
from compoundlab.spaces.vector_lines import BadLine, Layout, layout_of, layouts

BLOCK = 2**21  # bytes that are parsed at once
MAX_DIMENSIONS = 20_000
Rows = tuple[list[str], NDArray[np.float32]]

_EXPORT = "Open it with the tool that wrote it, and pass the result: for gensim, cl.load_space(KeyedVectors.load(...))."
_OTHER_FORMATS = {
    b"\x80": f"is a pickle, which is never opened here because that can run code. {_EXPORT}",
    b"PK\x03\x04": "is a zip archive or a file saved by torch. Unpack the vector file, or pass the matrix to cl.Space.",
    b"\x93NUMPY": "is a NumPy array, which has no words. Pass both: cl.Space(words, numpy.load(...)).",
    (793712314).to_bytes(4, "little"): "is a whole fastText model. Take the .vec file that comes with it.",
}
_COMPRESSED: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_HEADER = re.compile(rb"\s*(\d{1,15})[ \t]+(\d{1,15})[ \t]*(\r?\n|\Z)")
_ENCODING = 'Pass its encoding, such as encoding="cp1252" or encoding="utf-16".'


class Collected:
    """The usable rows so far. The matrix grows in place, so that it is never held twice."""

    def __init__(self, source: object, dimensions: int) -> None:
        self.source, self.repeated = source, 0
        self.files: list[Path] = []  # that were read
        self.unusable: list[str] = []
        self.rows: dict[str, None] = {}
        self.matrix = np.empty((0, dimensions), np.float32)

    def add(self, words: list[str], vectors: NDArray[np.float32]) -> None:
        lengths = np.einsum("ij,ij->i", vectors, vectors)
        usable, start, new = np.isfinite(lengths) & (lengths > 0), len(self.rows), dict.fromkeys(words)
        if usable.all() and len(new) == len(words) and self.rows.keys().isdisjoint(new):
            self.rows |= new
        else:
            vectors = vectors[[self._takes(word, good) for word, good in zip(words, usable, strict=True)]]
        self.matrix.resize((len(self.rows), self.matrix.shape[1]), refcheck=False)
        self.matrix[start:] = vectors

    def _takes(self, word: str, is_usable: bool) -> bool:
        if word in self.rows:
            self.repeated += 1
            return False
        if is_usable:
            self.rows[word] = None
        else:
            self.unusable.append(word)
        return bool(is_usable)

    def report(self) -> dict[str, Any]:
        """Warn of what was dropped, and give the same for the space's provenance."""
        if not self.rows:
            raise InputError(f"{self.source} has no usable vectors.")
        if not (self.repeated or self.unusable):
            return {}
        examples = f" ({', '.join(self.unusable[:5])})" * bool(self.unusable)
        warnings.warn(
            f"{self.source}: dropped {self.repeated:,} repeats of a word, whose first vector is kept, and "
            f"{len(self.unusable):,} zero, NaN or infinite vectors{examples}.",
            stacklevel=2,
        )
        return {"dropped": {"repeated": self.repeated, "unusable": self.unusable}}


def kind_by_name(path: Path) -> str:
    """The file doesn't say, but .vec is fastText's ending."""
    return "subword" if ".vec" in map(str.lower, path.suffixes) else "whole-word"


def metadata_beside(path: Path) -> Path:
    """Where the words of a file for TensorBoard's Projector are."""
    return path.with_name(f"{path.stem}-metadata.tsv")


def read_vectors(
    path: Path, limit: int | None = None, encoding: str | None = None, decimal: str | None = None
) -> Collected:
    """The first ``limit`` rows, or all. The file may be compressed by gzip, bzip2 or xz, whatever its name."""
    if decimal is not None:
        check_choice("decimal mark", decimal, (".", ","))
    check_encoding(encoding)
    try:
        with path.open("rb") as file:
            magic = file.read(10)
        opener = next((own for start, own in _COMPRESSED.items() if re.match(start, magic)), open)
        with opener(path, "rb") as stream:
            return _read(stream, path, limit, encoding, decimal)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path} can't be read, and may be cut off: {error}") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text. {_ENCODING}") from error


class _Recoded:
    """A text in another encoding, read as UTF-8."""

    def __init__(self, stream: IO[bytes], encoding: str) -> None:
        stream.seek(0)
        self.text = io.TextIOWrapper(stream, encoding, newline="\n")

    def read(self, size: int) -> bytes:
        return self.text.read(size).encode()

    def readline(self, size: int) -> bytes:
        return self.text.readline(size).encode()


def _read(raw: IO[bytes], path: Path, limit: int | None, encoding: str | None, decimal: str | None) -> Collected:
    stream: IO[bytes] | _Recoded = raw
    start = raw.read(BLOCK).removeprefix(codecs.BOM_UTF8)
    for magic, advice in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise InputError(f"{path} {advice}")
    is_binary = _is_binary(start)
    if encoding and not is_binary:
        stream = _Recoded(raw, encoding)
        start = stream.read(BLOCK).removeprefix(codecs.BOM_UTF8)
    header = _HEADER.match(start)
    promised, dimensions = (int(header[1]), int(header[2])) if header else (None, 0)
    start, line = (start[header.end() :], header[0].count(b"\n") + 1) if header else (start, 1)
    files = [path]
    if is_binary:
        blocks = _binary(raw, start, dimensions, path, encoding or "utf-8")
    else:
        start += _rest_of_line(stream, path)
        layout, dimensions, has_words = _text_form(start, dimensions if header else None, path, line, decimal)
        blocks = _text(stream, start, layout, dimensions, has_words, path, line, limit)
        if not has_words:
            files.append(metadata_beside(path))
            blocks = _named(blocks, path, encoding)
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise InputError(f"{path} is no vector file: line 1 is neither a header nor a word followed by numbers.")

    def require_room(rows: int) -> None:
        advice = "The option limit reads only the first words, which are mostly the commonest."
        require_memory(rows * (4 * dimensions + 200), torch.device("cpu"), f"Reading {path}", advice)

    wanted = min(filter(None, (promised, limit)), default=0)
    require_room(wanted)
    found, count = Collected(path, dimensions), 0
    found.files = files
    with tqdm(desc=f"Reading {path.name}", total=wanted or None, unit=" words", delay=2, leave=False) as bar:
        for words, vectors in blocks:
            rows = slice(None if limit is None else limit - count)
            if promised is None:
                require_room(50 * len(words))
            found.add(words[rows], vectors[rows])
            count += len(words[rows])
            bar.update(len(words[rows]))
            if count == limit:
                return found
    if promised is not None and count != promised:
        cause = " Is the file cut off?" * (count < promised)
        raise InputError(f"{path}, line 1 promises {promised:,} words, and {count:,} follow.{cause}")
    return found


def _is_binary(start: bytes) -> bool:
    """After a header, the first line is not a row of text, and the first vector's place holds no text."""
    if not (header := _HEADER.match(start)):
        return False
    rest = start[header.end() :]
    first_vector, first_line = rest.partition(b" ")[2][: 4 * int(header[2])], rest.partition(b"\n")[0]
    numbers = max(layout.dimensions([first_line]) for mark in ".," for layout in layouts(mark))
    return numbers < len(first_vector) // 4 and bool(re.search(rb"[\x00-\x08\x0e-\x1f\x80-\xff]", first_vector))


def _text_form(
    start: bytes, promised: int | None, path: Path, line: int, decimal: str | None
) -> tuple[Layout, int, bool]:
    """The layout, the dimensions, and whether a line starts with its word."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in start[:2]:
        raise InputError(f"{path} is not UTF-8 text. {_ENCODING}")
    lines = list(islice(filter(bytes.strip, io.BytesIO(start)), 10))
    try:
        layout = layout_of(lines, decimal)
        if promised is not None:
            if len(lines) > 1 and b"\t" not in lines[0] and min(layout.counts(lines)) > promised > 0:
                raise BadLine(f"has more than {promised} numbers, which the header promises")
            return layout, promised, True
        if lines and layout.dimensions(lines) and layout.names_columns(lines[0]):
            raise BadLine("names the columns. Delete it")
        if lines and layout.dimensions(lines) and all(layout.starts_with_row_number(own) for own in lines):
            raise BadLine("has a row's number before its word. Delete that column")
    except BadLine as error:
        raise InputError(f"{path}, line {line} {error}.") from error
    if lines and all(map(layout.is_all_numbers, filter(bytes.strip, io.BytesIO(start)))):
        return layout, layout.dimensions(lines) + 1, False
    return layout, layout.dimensions(lines), True


def _named(blocks: Iterator[Rows], path: Path, encoding: str | None) -> Iterator[Rows]:
    """The vectors of a file without words, with those of its metadata file."""
    if not (metadata := metadata_beside(path)).is_file():
        raise InputError(
            f"{path} has numbers but no words. Put them into {metadata.name}, one a line. "
            "If the first column holds the words, add a first line with the numbers of words and of dimensions."
        )
    try:
        lines = metadata.read_text(encoding or "utf-8").removeprefix("\ufeff").rstrip("\n").split("\n")
    except UnicodeError as error:
        raise InputError(f"{metadata} is not {encoding or 'UTF-8'} text. {_ENCODING}") from error
    # The Projector's file has a header only where there is more than one column.
    words, count = [line.partition("\t")[0] for line in lines["\t" in lines[0] :]], 0
    for _, vectors in blocks:
        if (count := count + len(vectors)) <= len(words):
            yield words[count - len(vectors) : count], vectors
    if count != len(words):
        raise InputError(f"{path} has {count:,} vectors, and {metadata.name} has {len(words):,} words.")


def _rest_of_line(stream: IO[bytes] | _Recoded, path: Path) -> bytes:
    if not (rest := stream.readline(BLOCK)).endswith(b"\n") and stream.read(1):
        raise InputError(f"{path} is no vector file: a line of it is longer than {BLOCK // 10**6} MB.")
    return rest


def _text(
    stream: IO[bytes] | _Recoded,
    block: bytes,
    layout: Layout,
    dimensions: int,
    has_words: bool,
    path: Path,
    line: int,
    limit: int | None,
) -> Iterator[Rows]:
    schema = {"word": pl.String, **{str(at): pl.Float32 for at in range(dimensions)}, "trailing": pl.String}
    while block:
        rows = _regular(block, schema) if has_words and layout == Layout() else None
        rows = rows or _line_by_line(block, layout, dimensions, has_words, path, line, limit)
        yield rows
        limit = limit and limit - len(rows[0])
        line, block = line + block.count(b"\n"), stream.read(BLOCK) + _rest_of_line(stream, path)


def _regular(block: bytes, schema: dict[str, Any]) -> Rows | None:
    """None if any line is not simply a word and its numbers."""
    if block.startswith(codecs.BOM_UTF8) or b"\t" in block:  # the mark is part of a word here, and polars drops it
        return None
    if not block[: block.find(b"\n")].rstrip(b"\r").endswith(b" "):
        schema = dict(list(schema.items())[:-1])
    try:
        table = pl.read_csv(block, separator=" ", quote_char=None, has_header=False, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    if "trailing" in schema and table.drop_in_place("trailing").null_count() < len(table):
        return None
    if any(table.null_count().row(0)):
        return None
    return table.drop_in_place("word").to_list(), table.to_numpy()


def _line_by_line(
    block: bytes, layout: Layout, dimensions: int, has_words: bool, path: Path, first: int, limit: int | None
) -> Rows:
    words: list[str] = []
    vectors = []
    for number, line in enumerate(block.split(b"\n"), first):
        if len(words) == limit or not line.strip():
            continue
        try:
            word, vector = (
                layout.row(line, dimensions) if has_words else (b"", layout.vector(layout.fields(line), dimensions))
            )
            words.append(word.decode())
            vectors.append(vector)
        except UnicodeDecodeError as error:
            raise InputError(f"{path}, line {number} is not UTF-8 text. {_ENCODING}") from error
        except BadLine as error:
            raise InputError(f"{path}, line {number} {error}.") from error
    return words, np.array(vectors, np.float32).reshape(-1, dimensions)


def _binary(stream: IO[bytes], block: bytes, dimensions: int, path: Path, encoding: str) -> Iterator[Rows]:
    size, count = 4 * dimensions, 0
    record = re.compile(rb"\n*([^ ]*) .{%d}" % size, re.DOTALL).match
    while True:
        keys, ends = [], [0]
        while found := record(block, ends[-1]):
            keys.append(found[1])
            ends.append(found.end())
        if keys:
            try:
                words = b" ".join(keys).decode(encoding).split(" ")
            except UnicodeDecodeError as error:
                number = count + 1 + error.object.count(b" ", 0, error.start)
                raise InputError(f"{path}: word {number:,} is not {encoding.upper()} text. {_ENCODING}") from error
            if len(words) != len(keys):
                raise InputError(f"{path} is binary, and its words are not {encoding} text.")
            windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(block, np.uint8), size)
            yield words, windows[np.array(ends[1:]) - size].view("<f4")
        count, block, more = count + len(keys), block[ends[-1] :], stream.read(BLOCK)
        if block.strip() and (not more or len(block) > BLOCK):
            raise InputError(f"{path} is cut off or damaged in the vector of word {count + 1:,}.")
        if not more:
            return
        block += more
