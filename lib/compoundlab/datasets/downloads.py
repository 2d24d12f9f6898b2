"""A published file, which is downloaded on first use, checked and cached."""

import os
from dataclasses import dataclass
from pathlib import Path

from compoundlab.cache import cache_folder
from compoundlab.errors import Unavailable


@dataclass(frozen=True)
class Download:
    name: str  # in the cache, and in the folder that COMPOUNDLAB_MIRROR names
    url: str
    sha256: str

    @property
    def is_here(self) -> bool:
        return Path(os.environ.get("COMPOUNDLAB_MIRROR") or cache_folder() / "gold", self.name).is_file()

    def fetch(self, credit: str) -> Path:
        import pooch

        if mirror := os.environ.get("COMPOUNDLAB_MIRROR"):
            path = Path(mirror, self.name)
            if not path.is_file() or pooch.file_hash(str(path)) != self.sha256:
                raise Unavailable(
                    f"{path} is missing or changed. Replace it with {self.url}, or unset COMPOUNDLAB_MIRROR."
                )
            return path
        path = cache_folder() / "gold" / self.name
        pooch.get_logger().setLevel("WARNING")
        try:
            return Path(pooch.retrieve(self.url, self.sha256, path.name, path.parent))
        except (OSError, ValueError) as error:
            cause = "what arrived is not the expected file" if isinstance(error, ValueError) else "no connection"
            raise Unavailable(
                f"The data of {credit} could not be downloaded ({cause}). Try again online, or save {self.url} "
                f"as {path}."
            ) from error


def published(commit: str, *files: tuple[str, str, str]) -> dict[str, Download]:
    """Files of one commit on GitHub, each as our name for it, its path there, and its hash."""
    return {
        name: Download(name, f"https://raw.githubusercontent.com/{commit}/{path}", sha256)
        for name, path, sha256 in files
    }
