"""Spaces by name or path: embedded ones, saved ones and spaCy pipelines."""

import re
from functools import cache, lru_cache
from pathlib import Path

import torch

from compoundlab.datasets.german.splitting import find_compounds
from compoundlab.device import get_device
from compoundlab.errors import InputError
from compoundlab.spaces.files import read_space
from compoundlab.spaces.pipelines import pipeline_folder, read_pipeline
from compoundlab.spaces.space import Space
from compoundlab.storage import shipped

DEFAULT_SPACE = "en-wiki"
_PIPELINE_NAME = re.compile("[a-z]{2,3}_(core|dep|ent)_[a-z]+_[a-z]{2,3}")


def embedded_spaces() -> list[str]:
    """The default first."""
    return sorted(
        (file.stem for file in shipped("data").glob("*.space")), key=lambda name: (name != DEFAULT_SPACE, name)
    )


def load_space(source: str | Path | Space = DEFAULT_SPACE) -> Space:
    """Open an embedded space or a spaCy pipeline by name, or a saved space or a pipeline by its path.

    What is opened by name is loaded only once. A German pipeline's compounds are found by the splitter.
    """
    if isinstance(source, Space):
        return source
    if source in embedded_spaces():
        return _embedded(source, get_device())
    if _is_pipeline(source):
        return _pipeline(source, get_device())
    if not Path(source).expanduser().exists():
        raise InputError(f"{source} is neither a file nor an embedded space ({', '.join(embedded_spaces())}).")
    return read_space(source)


def names_space(source: str | Path) -> bool:
    return source in embedded_spaces() or str(source).endswith(".space") or _is_pipeline(source)


def _is_pipeline(source: str | Path) -> bool:
    return bool(_PIPELINE_NAME.fullmatch(str(source))) or pipeline_folder(Path(source)) is not None


@cache
def _embedded(name: str, device: torch.device) -> Space:
    return read_space(shipped("data") / f"{name}.space")


@lru_cache(maxsize=2)
def _pipeline(source: str | Path, device: torch.device) -> Space:
    space = read_pipeline(source)
    if space.language == "de":
        space.compounds = find_compounds(space.words)
    return space
