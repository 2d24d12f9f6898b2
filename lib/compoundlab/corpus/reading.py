"""Streaming the text of a corpus."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import smart_open

from compoundlab.errors import InputError

BATCH_CHARACTERS = 4_000_000
_ENDING = re.compile(r"\.(txt|jsonl)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)


def corpus_files(path: str | Path) -> list[Path]:
    """The file itself, or the text files in and below a folder."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"The corpus {path} does not exist.")
    if path.is_file():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if _ENDING.search(file.name)
        and file.is_file()
        # Hidden folders hold copies, and a .work folder holds this very corpus with its compounds joined.
        and not any(part.startswith(".") or part.endswith(".work") for part in file.relative_to(path).parts)
    )
    if not files:
        raise InputError(f"The folder {path} has no text files (.txt or .jsonl, also as .gz, .bz2 or .xz).")
    return files


def line_batches(file: Path) -> Iterator[list[str]]:
    """The lines of a UTF-8 file, a few megabytes at a time. Of JSON Lines, the field ``text`` is read."""
    batch, size = [], 0
    for line in _lines(file):
        batch.append(line)
        size += len(line)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _lines(file: Path) -> Iterator[str]:
    try:
        with smart_open.open(file.resolve(), encoding="utf-8-sig") as stream:
            if ".jsonl" not in file.name.lower():
                yield from iter(lambda: stream.readline(BATCH_CHARACTERS), "")  # a corpus may be one line
                return
            for number, line in enumerate(stream, 1):
                try:
                    yield from json.loads(line)["text"].splitlines() if line.strip() else ()
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise InputError(f'{file}, line {number} is not a JSON object with a "text" string.') from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{file} can't be read: {error}") from error
