"""Reading other tools' vector files: word2vec as text or binary, GloVe, and fastText's .vec."""

import codecs
import lzma
import re
import statistics
import warnings
import zlib
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
import smart_open
import torch
from numpy.typing import NDArray
from tqdm.auto import tqdm

from compoundlab.device import require_memory
from compoundlab.errors import InputError

BLOCK = 2**21  # bytes that are parsed at once
MAX_DIMENSIONS = 20_000
Rows = tuple[list[str], NDArray[np.float32]]

_EXPORT = "Open it with the tool that wrote it, and pass the result: for gensim, cl.load_space(KeyedVectors.load(...))."
_OTHER_FORMATS = {
    b"\x80": f"is a pickle, which is never opened here because that can run code. {_EXPORT}",
    b"PK\x03\x04": "is a zip archive or a file saved by torch. Unpack the vector file, or pass the matrix to cl.Space.",
    b"\x93NUMPY": "is a NumPy array, which has no words. Pass both: cl.Space(words, numpy.load(...)).",
    (793712314).to_bytes(4, "little"): "is a whole fastText model. Take the .vec file that comes with it.",
    codecs.BOM_UTF16_LE: "is not UTF-8 text. Save it as UTF-8.",
}
_NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)


class Collected:
    """The usable rows so far. The matrix grows in place, so that it is never held twice."""

    def __init__(self, source: object, dimensions: int) -> None:
        self.source, self.repeated = source, 0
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


def read_vectors(path: Path, limit: int | None = None) -> Collected:
    """The first ``limit`` rows, or all. The file may be compressed as .gz, .bz2 or .xz."""
    try:
        with smart_open.open(path.resolve(), "rb") as stream:
            return _read(stream, path, limit)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path} can't be read, and may be cut off: {error}") from error


def _read(stream: IO[bytes], path: Path, limit: int | None) -> Collected:
    start = stream.read(BLOCK).removeprefix(codecs.BOM_UTF8)
    for magic, advice in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise InputError(f"{path} {advice}")
    header = re.match(rb"\s*(\d{1,15})[ \t]+(\d{1,15})[ \t]*(\r?\n|\Z)", start)
    promised, dimensions = (int(header[1]), int(header[2])) if header else (None, _dimensions(start))
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise InputError(f"{path} is no vector file: line 1 is neither a header nor a word followed by numbers.")
    start, line = (start[header.end() :], header[0].count(b"\n") + 1) if header else (start, 1)

    def require_room(rows: int) -> None:
        advice = "The option limit reads only the first words, which are mostly the commonest."
        require_memory(rows * (4 * dimensions + 200), torch.device("cpu"), f"Reading {path}", advice)

    wanted = min(filter(None, (promised, limit)), default=0)
    require_room(wanted)
    is_binary = header and _holds_bytes(start.partition(b" ")[2][: 4 * dimensions], start)
    blocks = (
        _binary(stream, start, dimensions, path) if is_binary else _text(stream, start, dimensions, path, line, limit)
    )
    found, count = Collected(path, dimensions), 0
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


def _holds_bytes(first_vector: bytes, start: bytes) -> bool:
    """Whether the file is binary: its first line is not a row of text, and its first vector's place holds no text."""
    if _dimensions(start.partition(b"\n")[0]) >= len(first_vector) // 4:
        return False
    return bool(re.search(rb"[\x00-\x08\x0e-\x1f\x80-\xff]", first_vector))


def _dimensions(start: bytes) -> int:
    """Without a header: how many numbers most of the first lines end in."""
    lines = islice(filter(None, (line.split() for line in start.split(b"\n", 50)[:50])), 20)
    counts = [len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:])))) for fields in lines]
    return statistics.mode(counts) if counts else 0


def _text(stream: IO[bytes], block: bytes, dimensions: int, path: Path, line: int, limit: int | None) -> Iterator[Rows]:
    schema = {"word": pl.String, **{str(at): pl.Float32 for at in range(dimensions)}, "trailing": pl.String}
    while block := block + stream.readline(BLOCK):
        if not block.endswith(b"\n") and stream.read(1):
            raise InputError(f"{path} is no vector file: a line of it is longer than {BLOCK // 10**6} MB.")
        rows = _regular(block, schema) or _line_by_line(block, dimensions, path, line, limit)
        yield rows
        limit = limit and limit - len(rows[0])
        line, block = line + block.count(b"\n"), stream.read(BLOCK)


def _regular(block: bytes, schema: dict[str, Any]) -> Rows | None:
    """None if any line is not simply a word and its numbers."""
    if block.startswith(codecs.BOM_UTF8):  # part of a word here, which polars would drop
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


def _line_by_line(block: bytes, dimensions: int, path: Path, first: int, limit: int | None) -> Rows:
    words: list[str] = []
    vectors = []
    for number, line in enumerate(block.split(b"\n"), first):
        if len(words) == limit or not line.strip():
            continue
        # The numbers are counted from the right, since a word may hold spaces.
        word, *fields = line.rstrip().rsplit(None, dimensions)
        try:
            if len(fields) < dimensions:
                raise ValueError(f"has {len(fields)} numbers after its word, not {dimensions}")
            if b"\r" in word:
                raise ValueError("has bare carriage returns. Save the file with Unix or Windows line ends")
            if re.search(rb"\s-?\d\.\d{3,}(e-?\d+)?$", word):
                raise ValueError(f"has more than {dimensions} numbers")
            vectors.append(np.array(fields, np.float32))
            words.append(word.decode())
        except UnicodeDecodeError as error:
            raise InputError(f"{path}, line {number} is not UTF-8 text. Save the file as UTF-8.") from error
        except ValueError as error:
            cause = str(error) if str(error).startswith("has ") else f"doesn't end in {dimensions} numbers"
            raise InputError(f"{path}, line {number} {cause}.") from error
    return words, np.array(vectors, np.float32).reshape(-1, dimensions)


def _binary(stream: IO[bytes], block: bytes, dimensions: int, path: Path) -> Iterator[Rows]:
    size, count = 4 * dimensions, 0
    record = re.compile(rb"\n*([^ ]*) .{%d}" % size, re.DOTALL).match
    while True:
        keys, ends = [], [0]
        while found := record(block, ends[-1]):
            keys.append(found[1])
            ends.append(found.end())
        if keys:
            try:
                words = b" ".join(keys).decode().split(" ")
            except UnicodeDecodeError as error:
                number = count + 1 + error.object.count(b" ", 0, error.start)
                raise InputError(f"{path}: word {number:,} is not UTF-8 text.") from error
            windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(block, np.uint8), size)
            yield words, windows[np.array(ends[1:]) - size].view("<f4")
        count, block, more = count + len(keys), block[ends[-1] :], stream.read(BLOCK)
        if block.strip() and (not more or len(block) > BLOCK):
            raise InputError(f"{path} is cut off or damaged in the vector of word {count + 1:,}.")
        if not more:
            return
        block += more
