"""Streaming the files of a corpus in blocks, each of which becomes one shard."""

import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import polars as pl

from compoundlab.corpus import records
from compoundlab.corpus.markup import attributes, read_xml
from compoundlab.corpus.mistaken import START, check_format
from compoundlab.corpus.passages import BOM, Document, File, Passage, PassedOver, dated
from compoundlab.corpus.sources import TAGGED
from compoundlab.errors import InputError

_SENTENCE_END = re.compile(r"^\s*$|^</s>")
_FULL_STOP = re.compile(r"(^|\t)[.!?][\t ]")
_STRUCTURE = re.compile(r"\n<(/?)(?![sg][ />]|p>)([\w-]+)((?: [^\t\n]*)?)>")
_COMMENT = re.compile(r"\n# *(newdoc|[\w:-]+(?= *=))[^=\n]*=?([^\n]*)")
_PACKED = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz", b"PAR1": ".parquet"}
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, pl.exceptions.PolarsError)


def blocks(files: list[File], size: int, passed: PassedOver | None = None) -> Iterator[list[Passage]]:
    """Passages that add up to about ``size`` characters. What is left out is counted in ``passed``."""
    block, filled = [], 0
    for file in files:
        for passage in _passages(file, max(size // 8, 1), PassedOver() if passed is None else passed):
            block.append(passage)
            filled += len(passage.text)
            if filled >= size:
                yield block
                block, filled = [], 0
    if block:
        yield block


def _passages(file: File, size: int, passed: PassedOver) -> Iterator[Passage]:
    try:
        if file.format in ("text", "xml"):
            with file.open(errors="replace" if file.format == "xml" else "strict") as stream:
                start = stream.read(START).replace(BOM, "")
            check_format(start.replace("\0", "") if file.format == "xml" else start, file)
        if file.format in records.READERS:
            yield from records.read_records(file, size, passed)
        elif file.format == "xml":
            yield from read_xml(file, size, passed)
        else:
            with file.open() as stream:
                yield from _tagged(stream, file, size, passed) if file.format in TAGGED else _plain(stream, file, size)
    except UnicodeError as error:
        raise InputError(_undecodable(file)) from error
    except _DAMAGE as error:
        raise InputError(f"{file.path} can't be read: {error}") from error


def _undecodable(file: File) -> str:
    with file.open("rb") as stream:
        start = stream.read(300)
    if start.startswith(b"PK\x03\x04") or start[257:262] == b"ustar":
        return f"{file.path} is an archive or an office document. Unpack it first, or save it as text."
    if ending := next((ending for mark, ending in _PACKED.items() if start.startswith(mark)), None):
        return f"{file.path} is not text. Add {ending} to its name."
    line = 1
    with suppress(UnicodeError, *_DAMAGE), file.open(errors="replace") as stream:
        line = next((number for number, text in enumerate(stream, 1) if "\ufffd" in text or "\0" in text), 1)
    return (
        f"{file.path}, line {line} is not {file.encoding or 'UTF-8'} text. Give its encoding, such as "
        'encoding="cp1252" or encoding="utf-16".'
    )


def _plain(stream: IO[str], file: File, size: int) -> Iterator[Passage]:
    while text := stream.read(size):
        rest = [stream.readline(size)]
        if not rest[0].endswith("\n"):  # a corpus may be one line: stop between two words
            while len(rest) < 100 and (more := stream.read(1)).strip():
                rest.append(more)
        else:  # wrapped prose goes on in the next line
            while len(rest) < 200 and not rest[-1].rstrip().endswith((".", "!", "?")):
                rest.append(stream.readline(1000))
                if rest[-1] == "\n" or not rest[-1].endswith("\n"):
                    rest.append(stream.readline() if rest[-1] != "\n" else "")
                    break
        text = "".join([text, *rest])
        if "\0" in text[:START]:
            raise UnicodeError("text has no null characters")
        if file.format == "leipzig":
            text = re.sub(rf"(?m)^{BOM}?\d+ *\t", "", text)
        yield Passage(text, file.label, file.year, file)


def _tagged(stream: IO[str], file: File, size: int, passed: PassedOver) -> Iterator[Passage]:
    current, documents = Document(1, file.label, file.year), _Documents(file, passed)
    while text := stream.read(size):
        rest = [stream.readline()]
        is_unmarked = file.format == "vertical" and "</s>" not in text[-20_000:]
        while len(rest) < 10_000 and (more := stream.readline()):
            rest.append(more)
            if _SENTENCE_END.search(more) or (is_unmarked and _FULL_STOP.search(more)):
                break
        text = "".join([text, *rest]).replace(BOM, "")
        if "\0" in text[:START]:
            raise UnicodeError("text has no null characters")
        later = tuple(documents.within(text, current))
        yield Passage(text, current.source, current.year, file, current.line, later)
        current = (current, *later)[-1]._replace(line=current.line + text.count("\n"))
    if file.year_field in file.date_fields and not documents.has_date:
        raise InputError(f"{file.path} has no attribute or comment {file.year_field}, the year_field.")


class _Documents:
    """Titles and years in tagged text: <text year="1950"> in a vertical file, and # year = 1950 in CoNLL-U."""

    def __init__(self, file: File, passed: PassedOver) -> None:
        self._file, self._passed, self.has_date = file, passed, False
        self._dates = [name.lower() for name in file.date_fields]
        self._open: dict[str, tuple[str | None, int | None]] = {}  # title and year of each element, outermost first

    def within(self, text: str, current: Document) -> Iterator[Document]:
        line, at, text = current.line, 0, "\n" + text
        for found in (_STRUCTURE if self._file.format == "vertical" else _COMMENT).finditer(text):
            if self._file.format == "vertical":
                self._open.pop(found[2], None)
                if not found[1] and not found[3].endswith("/"):
                    self._open[found[2]] = self._facts(attributes(found[3]))
            elif (name := found[1].lower()) == "newdoc":
                self._open.clear()
            elif name == "title" or name in self._dates:
                self._open[name] = self._facts({name: found[2].strip()})
            else:
                continue
            line, at = line + text.count("\n", at, found.start()), found.start()
            inner = list(reversed(self._open.values()))
            source = next((title for title, _ in inner if title), self._file.label)
            year = next((year for _, year in inner if year), self._file.year)
            if (source, year) != current[1:]:
                yield (current := Document(line, source, year))

    def _facts(self, fields: dict[str, str]) -> tuple[str | None, int | None]:
        self.has_date |= any(name in fields for name in self._dates)
        return fields.get("title"), dated([fields.get(name) for name in self._dates], self._passed)
