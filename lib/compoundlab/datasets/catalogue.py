"""Spaces and compound tables by name or path."""

import copy
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import polars as pl
import torch

from compoundlab.datasets.coverage import cover
from compoundlab.datasets.german.splitting import find_compounds
from compoundlab.datasets.table_files import read_table
from compoundlab.datasets.tables import COLUMNS, MIN_OCCURRENCES
from compoundlab.device import get_device
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.origins import recorded
from compoundlab.spaces.files import is_saved_space, read_space
from compoundlab.spaces.pipelines import pipeline_folder, read_pipeline
from compoundlab.spaces.space import KINDS, Space
from compoundlab.spelling import check_language
from compoundlab.storage import read_header, shipped

EVERYDAY = {"en": "en-everyday", "de": "de-everyday"}
WIKI = {"en": "en-wiki", "de": "de-wiki"}  # the paths, the paraphrases and the published scores are of these
DEFAULT_SPACE = EVERYDAY["en"]
_PIPELINE_NAME = re.compile("[a-z]{2,3}_(core|dep|ent)_[a-z]+_[a-z]{2,3}")


def embedded_spaces() -> list[str]:
    """The default first."""
    return [*EVERYDAY.values(), *WIKI.values()]


def embedded_name(space: Space) -> str | None:
    """The embedded space that has these vectors, whatever they are called now. Its derived tables hold for them."""
    return _fingerprints().get(space.fingerprint)


def embedded_for(language: str) -> Space | None:
    return load_space(EVERYDAY[language]) if language in EVERYDAY else None


@recorded
def load_space(
    source: str | Path | Space | Any = DEFAULT_SPACE,
    *,
    compounds: str | Path | pl.DataFrame | None = None,
    language: str | None = None,
    kind: str | None = None,
    limit: int | None = None,
) -> Space:
    """An embedded space or a spaCy pipeline by name; a saved space or a vector file by path; or gensim's vectors.

    ``compounds`` becomes the space's list. Without one, other tools' vectors get the compounds that their
    spelling shows, which in German the splitter finds. ``limit`` keeps only the first words.
    """
    if limit is not None:
        check_whole("limit", limit, 1)
    if language is not None:
        check_language(language)
    if kind is not None:
        check_choice("kind of space", kind, KINDS)
    if isinstance(compounds, str | Path) and not _names_space(compounds):
        _existing(compounds)  # before the vectors, which may take minutes
    space, is_new = _open(source, limit)
    if limit is not None and limit < len(space):
        space = space.subset(torch.arange(limit))
    if not is_new and compounds is None and language is None and kind is None:
        return space
    space = copy.copy(space)  # the vectors are shared
    space.kind, space.provenance = kind or space.kind, space.provenance | ({"language": language} if language else {})
    if compounds is not None:
        table = compounds if isinstance(compounds, pl.DataFrame) else load_compounds(compounds, language=space.language)
        space.compounds = cover(space, table).spelled_as_in(space)
    elif is_new or (language and space.compounds is None):
        space.compounds = _evident_compounds(space)
    return space


@recorded
def load_compounds(
    source: str | Path | Space = DEFAULT_SPACE, min_occurrences: int = MIN_OCCURRENCES, *, language: str | None = None
) -> pl.DataFrame:
    """The compounds of a space that occur at least ``min_occurrences`` times, or all those of a table file.

    With ``language="de"``, a file may give a compound as one word, which is then split.
    """
    if not isinstance(source, Space) and not _names_space(source):
        return read_table(_existing(source), language)
    space = load_space(source)
    if space.compounds is None:
        raise InputError(f"The space {space.name} has no compounds. Give it a list: load_space(..., compounds=).")
    if space.lexicon is None:
        return space.compounds
    known = space.lexicon.drop(set(space.lexicon.columns) & set(space.compounds.columns))
    table = space.compounds.join(known, left_on="compound", right_on="word", how="left", maintain_order="left")
    return table.filter(pl.col("occurrences") >= min_occurrences) if "occurrences" in table.columns else table


def _open(source: Any, limit: int | None) -> tuple[Space, bool]:
    """The space, and whether its compounds have yet to be found."""
    if isinstance(source, Space):
        return source, False
    if isinstance(source, str | Path):
        if source in embedded_spaces():
            return _embedded(source, get_device()), False
        if _is_pipeline(source):
            return _pipeline(source, get_device()), False
        if is_saved_space(_existing(source)):
            return read_space(source), False
    from compoundlab.spaces.vector_files import Collected, read_vectors

    if isinstance(source, str | Path):
        endings = [ending.lower() for ending in Path(source).suffixes]
        name = re.sub(r"(\.(txt|vec|bin|gz|bz2|xz))+$", "", Path(source).name, flags=re.IGNORECASE)
        found, is_subword = read_vectors(_existing(source), limit), ".vec" in endings
    elif hasattr(keyed := getattr(source, "wv", source), "index_to_key"):
        name, is_subword = "gensim", getattr(keyed, "bucket", 0) > 0
        found = Collected("gensim's vectors", keyed.vector_size)
        found.add([str(key) for key in keyed.index_to_key[:limit]], keyed.vectors[:limit])
    else:
        raise InputError(f"A space comes from a name, a path or gensim's KeyedVectors, not a {type(source).__name__}.")
    provenance, kind = found.report(), "subword" if is_subword else "whole-word"
    return Space(list(found.rows), found.matrix, name=name, kind=kind, provenance=provenance, copy=False), True


def _evident_compounds(space: Space) -> pl.DataFrame | None:
    """Outside German, the words in lower case that are two others joined by an underscore, a hyphen or a space."""
    if space.language == "de":
        found = find_compounds(space.words)
    else:
        words = pl.Series("compound", space.words)
        parts = pl.col("compound").str.extract_groups(
            r"^(?<modifier>[^\W\d_\p{Lu}]{2,})[-_ ](?<head>[^\W\d_\p{Lu}]{2,})$"
        )
        found = words.filter(words.str.contains("[-_ ]")).to_frame().with_columns(parts=parts).unnest("parts")
        found = found.filter(pl.all_horizontal(pl.col("modifier", "head").is_in(words.implode()))).select(COLUMNS)
    return found if len(found) else None


def _existing(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"{source} is neither a file nor an embedded space ({', '.join(embedded_spaces())}).")
    return path


def _names_space(source: str | Path) -> bool:
    return source in embedded_spaces() or str(source).endswith(".space") or _is_pipeline(source)


def _is_pipeline(source: str | Path) -> bool:
    return bool(_PIPELINE_NAME.fullmatch(str(source))) or pipeline_folder(Path(source)) is not None


@cache
def _fingerprints() -> dict[str, str]:
    return {read_header(shipped("data") / f"{name}.space")["fingerprint"]: name for name in embedded_spaces()}


@cache
def _embedded(name: str, device: torch.device) -> Space:
    return read_space(shipped("data") / f"{name}.space")


@lru_cache(maxsize=2)
def _pipeline(source: str | Path, device: torch.device) -> Space:
    space = read_pipeline(source)
    space.compounds = _evident_compounds(space)
    return space
