"""The word vectors of a spaCy pipeline."""

import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from compoundlab.errors import InputError, Unavailable
from compoundlab.spaces.space import Space
from compoundlab.storage import carried_model


def pipeline_folder(source: str | Path) -> Path | None:
    """Where an installed or unpacked pipeline keeps its data. None of its code is imported."""
    roots = [Path(source).expanduser()]
    if isinstance(source, str) and source.isidentifier() and (spec := find_spec(source)):
        roots += map(Path, spec.submodule_search_locations or ())
    if isinstance(source, str) and source.isidentifier() and (carried := carried_model(source)):
        roots.append(carried)
    found = (file for root in roots for pattern in ("vocab/key2row", "*/vocab/key2row") for file in root.glob(pattern))
    return next((file.parents[1] for file in found), None)


def read_pipeline(source: str | Path) -> Space:
    folder = pipeline_folder(source)
    if folder is None:
        raise Unavailable(
            f"The spaCy pipeline {source} is not installed. Install it with: pip install spacy && "
            f"python -m spacy download {source}"
        )
    try:
        from spacy.strings import StringStore
        from srsly import read_msgpack
    except ImportError as error:
        raise Unavailable("Reading a spaCy pipeline needs spaCy: pip install spacy") from error
    try:
        meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
        strings = StringStore().from_disk(folder / "vocab/strings.json")
        keys = {row: key for key, row in reversed(read_msgpack(folder / "vocab/key2row").items())}
        vectors = np.load(folder / "vocab/vectors", mmap_mode="c", allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"The spaCy pipeline in {folder} is damaged: {error}") from error
    name = f"{meta['lang']}_{meta['name']}"
    # Where many words share a row, as in the md pipelines, it is the first one's.
    rows = [row for row in np.flatnonzero(vectors.any(1)).tolist() if row in keys] if keys else []
    if not rows:
        raise InputError(f"The spaCy pipeline {name} has no word vectors. Take one whose name ends in _lg.")
    is_subword = any("fasttext" in str(entry).lower() for entry in meta.get("sources") or ())
    return Space(
        [strings[keys[row]] for row in rows],
        vectors if len(rows) == len(vectors) else vectors[rows],
        name=name,
        kind="subword" if is_subword else "whole-word",
        provenance={
            "language": meta["lang"],
            "credits": f"Vectors: spaCy's {name} {meta['version']}"
            + f" ({meta.get('license')})." * bool(meta.get("license")),
        },
    )
