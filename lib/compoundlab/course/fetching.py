"""Gathering all that the course downloads in one folder, which COMPOUNDLAB_MIRROR can then name."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from compoundlab.datasets.gold import GOLD_SETS, GoldSet
from compoundlab.errors import Unavailable
from compoundlab.pretrained import INSTALL, model_source
from compoundlab.relations.prompts import encoders
from compoundlab.sentences.evidence import ENGLISH, MULTILINGUAL
from compoundlab.spaces.pipelines import pipeline_folder
from compoundlab.storage import MODELS, atomic

PIPELINE = "de_core_news_lg"


def fetch_all(folder: Path, models: bool) -> Iterator[tuple[str, str | None]]:
    """Each thing's name when it is done, and what went wrong, if anything. What is there already is kept."""
    jobs: dict[str, Callable[[], None]] = {
        name: partial(_gold, own, folder) for name, own in GOLD_SETS.items() if own.files
    }
    if models:
        names = [own.model for own in encoders("en", compounds=True)] + [ENGLISH.model, MULTILINGUAL.model]
        jobs |= {name: partial(_encoder, name, folder) for name in names}
        jobs[PIPELINE] = partial(_pipeline, folder)
    for name, job in jobs.items():
        try:
            job()
            yield name, None
        except (Unavailable, OSError) as error:
            yield name, str(error)


def _gold(found: GoldSet, folder: Path) -> None:
    for file in found.files:
        if not file.is_in(folder):
            _copy(file.fetch(found.credit), folder / file.name)


def _encoder(name: str, folder: Path) -> None:
    try:
        from huggingface_hub import snapshot_download
    except ImportError as error:
        raise Unavailable(f"It needs further packages: {INSTALL}") from error
    if (source := model_source(name)) == name:
        source = snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.model", "model.safetensors"])
    _copy_all(Path(source), ["*"], folder / MODELS / name)


def _pipeline(folder: Path) -> None:
    if (source := pipeline_folder(PIPELINE)) is None:
        raise Unavailable(f"Install it first: pip install spacy && python -m spacy download {PIPELINE}")
    _copy_all(source, ["meta.json", "vocab/*"], folder / MODELS / PIPELINE)


def _copy_all(source: Path, patterns: list[str], target: Path) -> None:
    for file in (file for pattern in patterns for file in source.glob(pattern) if file.is_file()):
        copy = target / file.relative_to(source)
        if not copy.exists() or copy.stat().st_size != file.stat().st_size:
            _copy(file, copy)


def _copy(source: Path, target: Path) -> None:
    with atomic(target) as temporary:
        shutil.copyfile(source, temporary)
