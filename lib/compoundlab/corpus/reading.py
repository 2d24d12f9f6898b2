"""Streaming the text of a corpus."""

import lzma
from collections.abc import Iterator
from pathlib import Path

import smart_open

from compoundlab.errors import InputError

BATCH_CHARACTERS = 4_000_000
_COMPRESSED = (".gz", ".bz2", ".xz")


def corpus_files(path: str | Path) -> list[Path]:
    """The file itself, or the text files in and below a folder."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"The corpus {path} does not exist.")
    if path.is_file():
        return [path]
    endings = (".txt", *(".txt" + suffix for suffix in _COMPRESSED))
    files = sorted(f for f in path.rglob("[!.]*") if f.name.lower().endswith(endings) and f.is_file())
    if not files:
        raise InputError(f"The folder {path} has no text files ({', '.join(endings)}).")
    return files


def line_batches(file: Path) -> Iterator[list[str]]:
    """The lines of a UTF-8 file, a few megabytes at a time."""
    try:
        with smart_open.open(file.resolve(), encoding="utf-8-sig") as stream:
            while lines := stream.readlines(BATCH_CHARACTERS):
                yield lines
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except (EOFError, OSError, lzma.LZMAError) as error:
        raise InputError(f"{file} can't be read: {error}") from error
