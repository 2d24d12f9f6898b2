"""Streaming the files of a corpus in blocks, each of which becomes one shard."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import polars as pl
import smart_open

from compoundlab.corpus.sources import TAGGED, File
from compoundlab.errors import InputError

_SENTENCE_END = re.compile(r"^\s*$|^</s>")
_FULL_STOP = re.compile(r"(^|\t)[.!?]\t")
_COLUMNS = re.compile(r"^\S+\t\S+\t\S+(\t.*)?$", re.MULTILINE)
_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)(?=[01]\d[0-3]\d(?!\d)|\D|$)")


class Passage(NamedTuple):
    """A document, or whole lines or sentences of a long one."""

    text: str
    source: str  # a title, or the file's name
    year: int | None
    file: File
    line: int = 1  # where it starts in a tagged file


def blocks(files: list[File], size: int) -> Iterator[list[Passage]]:
    """Passages that add up to about ``size`` characters."""
    block, filled = [], 0
    for file in files:
        for passage in _passages(file, max(size // 8, 1)):
            block.append(passage)
            filled += len(passage.text)
            if filled >= size:
                yield block
                block, filled = [], 0
    if block:
        yield block


def _passages(file: File, size: int) -> Iterator[Passage]:
    try:
        if file.format == "parquet":
            for number, record in enumerate(_rows(file), 1):
                yield from _document(record, file, f"row {number}", size)
            return
        with smart_open.open(file.path, encoding="utf-8-sig") as stream:
            yield from _records(stream, file, size) if file.format == "jsonl" else _pieces(stream, file, size)
    except UnicodeDecodeError as error:
        advice = "Unpack it first." if {".zip", ".tar"} & set(file.path.suffixes) else "Save it as UTF-8."
        raise InputError(f"{file.path} is not UTF-8 text. {advice}") from error
    except (EOFError, OSError, lzma.LZMAError, zlib.error, pl.exceptions.PolarsError) as error:
        raise InputError(f"{file.path} can't be read: {error}") from error


def _pieces(stream: IO[str], file: File, size: int) -> Iterator[Passage]:
    line, wrapped = 1, False
    while text := stream.read(size):
        rest = [stream.readline(size)]
        if file.format in TAGGED:
            rest[0] += "" if rest[0].endswith("\n") else stream.readline()
            while len(rest) < 10_000 and (more := stream.readline()):
                rest.append(more)
                is_unmarked = file.format == "vertical" and "</s>" not in text[-20_000:]
                if _SENTENCE_END.search(more) or (is_unmarked and _FULL_STOP.search(more)):
                    break
        elif not rest[0].endswith("\n"):  # a corpus may be one line: stop between two words
            while len(rest) < 100 and (more := stream.read(1)).strip():
                rest.append(more)
        text += "".join(rest)
        if line == 1 and file.format == "text":
            _check_plain(text[:5000], file)
            wrapped = is_wrapped(text)
        yield Passage(unwrapped(text) if wrapped else text, file.label, _year(file.label), file, line)
        line += text.count("\n")


def is_wrapped(text: str) -> bool:
    """Whether this is prose that was broken at a fixed width, as Project Gutenberg's is."""
    lines = [line.strip() for line in text[:30_000].split("\n") if line.strip()]
    if len(lines) < 10 or not 50 <= (width := sorted(map(len, lines))[len(lines) * 19 // 20]) <= 120:
        return False
    broken = sum(len(line) > 0.75 * width and line[-1] not in ".!?" for line in lines)
    return broken > len(lines) / 2 and sum(". " in line for line in lines) > len(lines) / 10


def unwrapped(text: str) -> str:
    """An empty line ends a paragraph, and no other line break counts."""
    return "\n".join(paragraph.replace("\n", " ") for paragraph in re.split(r"\n\s*\n", text))


def _check_plain(start: str, file: File) -> None:
    if "\0" in start:
        raise UnicodeDecodeError("utf-8", b"", 0, 0, "text has no null characters")
    if start.lstrip().startswith(('{"', '[{"')):
        raise InputError(f"{file.path} seems to be JSON. If it has a record a line, give its format: jsonl.")
    if len(re.findall(r"\S/[A-Za-z]{2,4}\s", start)) > max(len(start.split()) / 2, 5):
        raise InputError(f"{file.path} seems to have words as word/tag. Write it as a vertical file, a token a line.")
    if len(_COLUMNS.findall(start)) > max(start.count("\n") / 2, 2):
        raise InputError(f"{file.path} seems to have one token a line. Give its format: vertical or conllu.")


def _records(stream: IO[str], file: File, size: int) -> Iterator[Passage]:
    for number, line in enumerate(stream, 1):
        try:
            record = json.loads(line) if line.strip() else {"text": None}
        except ValueError, RecursionError:
            record = None
        yield from _document(record, file, f"line {number}", size)


def _rows(file: File) -> Iterator[dict[str, Any]]:
    table = pl.scan_parquet(file.path, glob=False)
    columns = table.collect_schema().names()
    if "text" not in columns:
        raise InputError(f"{file.path} has no column text. Its columns are: {', '.join(columns)}.")
    wanted = [name for name in ("text", "title", "year", "date") if name in columns]
    for batch in table.select(wanted).collect_batches(chunk_size=2000):
        yield from batch.iter_rows(named=True)


def _document(record: Any, file: File, place: str, size: int) -> Iterator[Passage]:
    if not isinstance(record, dict) or not isinstance(text := record.get("text", 0), str | None):
        kind = "JSON object" if file.format == "jsonl" else "record"
        raise InputError(f'{file.path}, {place} is not a {kind} with a "text" string.')
    title, year = str(record.get("title") or file.label), _year(record.get("year"), record.get("date"), file.label)
    # Half of an emoji, as in a text that was cut off, is valid JSON but can't be encoded.
    text, title = (part.encode(errors="replace").decode() for part in ("\n".join((text or "").splitlines()), title))
    text, start = unwrapped(text) if is_wrapped(text) else text, 0
    while start < len(text):
        ends = (text.find(mark, start + size, start + 2 * size) for mark in "\n ")
        end = next((at for at in ends if at >= 0), start + 2 * size)
        yield Passage(text[start:end], title, year, file)
        start = end


def _year(*places: Any) -> int | None:
    """The first year that one of these holds.

    >>> _year(None, "12/31/1999"), _year("1790-Washington-1"), _year(19870102), _year("part-00012")
    (1999, 1790, 1987, None)
    """
    return next((int(found[0]) for place in places if place and (found := _YEAR.search(str(place)))), None)
