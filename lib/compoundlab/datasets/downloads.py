"""A published file, which is downloaded on first use, checked and cached."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from compoundlab.cache import cache_folder, file_hash
from compoundlab.errors import Unavailable
from compoundlab.storage import atomic

PAUSES = (0.5, 1.0)  # seconds before each further try
TIMEOUT = 10.0  # seconds that a host may keep silent
MIN_PACE = 500  # bytes a second


class _Pace:
    """Takes the place of pooch's progress bar, to give up on a host that sends only a trickle."""

    def __init__(self) -> None:
        self.total, self.deadline = 0, time.monotonic() + 2 * TIMEOUT

    def update(self, size: int) -> None:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        self.deadline += size / MIN_PACE

    def reset(self) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Download:
    name: str  # in the cache, and in the folder that COMPOUNDLAB_MIRROR names
    url: str
    sha256: str

    @property
    def is_here(self) -> bool:
        return Path(os.environ.get("COMPOUNDLAB_MIRROR") or cache_folder() / "gold", self.name).is_file()

    def is_in(self, folder: Path) -> bool:
        return (folder / self.name).is_file() and file_hash(folder / self.name) == self.sha256

    def fetch(self, credit: str) -> Path:
        if mirror := os.environ.get("COMPOUNDLAB_MIRROR"):
            path = Path(mirror, self.name)
            if not self.is_in(Path(mirror)):
                raise Unavailable(
                    f"{path} is missing or changed. Replace it with {self.url}, or unset COMPOUNDLAB_MIRROR."
                )
            return path
        path = cache_folder() / "gold" / self.name
        pauses = list(PAUSES)
        while not self.is_in(cache_folder() / "gold"):
            try:
                self._download(path)
            except (OSError, ValueError) as error:
                cause, may_pass = _cause(error)
                if not (may_pass and pauses):
                    raise Unavailable(
                        f"The data of {credit} could not be downloaded ({cause}). Try again online, or save "
                        f"{self.url} as {path}."
                    ) from error
                time.sleep(pauses.pop(0))
        return path

    def _download(self, path: Path) -> None:
        import pooch

        with atomic(path) as temporary:
            download = pooch.HTTPDownloader(progressbar=_Pace(), chunk_size=256, timeout=TIMEOUT)
            download(self.url, str(temporary), None)
            if file_hash(temporary) != self.sha256:
                raise ValueError


def _cause(error: OSError | ValueError) -> tuple[str, bool]:
    """What went wrong, and whether another try may help."""
    if isinstance(error, ValueError):
        return "what arrived is not the expected file", True
    if (response := getattr(error, "response", None)) is not None:
        return f"the host answers {response.status_code}", response.status_code in (408, 429, 500, 502, 503, 504)
    if isinstance(error, TimeoutError) or "timed out" in str(error):
        return "the host is too slow or doesn't answer", True
    return (error.strerror, False) if error.strerror else ("no connection", True)


def published(commit: str, *files: tuple[str, str, str]) -> dict[str, Download]:
    """Files of one commit on GitHub, each as our name for it, its path there, and its hash."""
    return {
        name: Download(name, f"https://raw.githubusercontent.com/{commit}/{path}", sha256)
        for name, path, sha256 in files
    }
