"""A button that brings a file from the user's computer to the kernel."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from compoundlab.errors import InputError

MAX_BYTES = 4_000_000_000


class Upload(anywidget.AnyWidget):
    """The file travels in pieces, since Jupyter drops the connection at a message of over 10 MB.

    ``on_file`` gets it in a temporary folder, which is deleted when it returns.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, label: str, on_file: Callable[[Path], None], on_error: Callable[[Exception], None]) -> None:
        super().__init__(label=label)
        self._on_file, self._on_error = on_file, on_error
        self.on_msg(lambda _, piece, buffers: self.send({"go_on": self._receive(piece, buffers)}))

    def _receive(self, piece: dict[str, Any], buffers: list[memoryview]) -> bool:
        try:
            if piece["size"] > MAX_BYTES:
                raise InputError(
                    f"An upload has at most {MAX_BYTES // 10**9} GB. Pass the file's path to cl.load_space."
                )
            if not piece["start"]:
                self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # Windows keeps a mapped file
            path = Path(self._folder.name, Path(piece["name"]).name)
            with path.open("ab") as file:
                file.writelines(buffers)
            if path.stat().st_size < piece["size"]:
                return True
            with self._folder:
                self._on_file(path)
        except InputError as error:
            self._on_error(InputError(re.sub(r"\S*" + re.escape(piece["name"]), lambda _: piece["name"], str(error))))
        except Exception as error:
            self._on_error(error)
        return False
