"""Spaces and compound tables by name or path."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import polars as pl
import torch

from compoundlab.cache import file_hash
from compoundlab.datasets.table_files import read_table
from compoundlab.device import get_device
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.source import Source, called, with_source
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.files import is_saved_space, read_parts
from compoundlab.spaces.pipelines import pipeline_folder, read_pipeline
from compoundlab.spaces.space import KINDS, Space, hash_of
from compoundlab.spaces.vocabulary import TAGS
from compoundlab.storage import altered, read_header, remember_read, shipped
from compoundlab.words.german.splitting import find_compounds
from compoundlab.words.spelling import Language
from compoundlab.words.tables import COLUMNS, MIN_OCCURRENCES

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


def is_as_embedded(space: Space) -> bool:
    """Whether it also has the embedded space's own compounds and counts."""
    if (name := embedded_name(space)) is None:
        return False
    pairs = ((getattr(own, part) for own in (space, load_space(name))) for part in ("compounds", "lexicon"))
    return all(theirs.equals(ours) if ours is not None else False for ours, theirs in pairs)


def embedded_for(language: str) -> Space | None:
    return load_space(EVERYDAY[language]) if language in EVERYDAY else None


def load_space(
    source: str | Path | Space | Any = DEFAULT_SPACE,
    *,
    compounds: str | Path | pl.DataFrame | None = None,
    language: str | None = None,
    kind: str | None = None,
    limit: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Space:
    """Open a space: words with their vectors.

    Parameters
    ----------
    source : str, Path or Space
        An embedded space ("en-everyday", "de-everyday", "en-wiki", "de-wiki"), a saved space, a file of vectors, a
        spaCy pipeline, or gensim's vectors.
    compounds : str, Path or DataFrame, optional
        The space's list of compounds, as a table or a file. Without it, other tools' vectors get the compounds that
        their spelling shows.
    language : str, optional
        A code such as "de", if the space doesn't say it. Default: English.
    kind : str, optional
        "whole-word", "subword" or "contextual".
    limit : int, optional
        Read only the first so many words.
    encoding : str, optional
        Of a file of vectors, such as "cp1252" or "utf-16". Default: UTF-8.
    decimal : str, optional
        The decimal mark in a file of vectors: "." or ",". Default: the point.

    Returns
    -------
    Space
        Each call gives a space of its own.

    Examples
    --------
    >>> import compoundlab as cl
    >>> "olive oil" in cl.load_space("en-wiki")
    True
    """
    if isinstance(source, Space) and all(given is None for given in (compounds, language, kind, limit)):
        return source
    call = called(load_space, locals())
    if limit is not None:
        check_whole("limit", limit, 1)
    if language is not None:
        Language(language)
    if kind is not None:
        check_choice("kind of space", kind, KINDS)
    if isinstance(compounds, str | Path) and not _names_space(compounds):
        _existing(compounds)  # before the vectors, which may take minutes
    space, is_new = _open(source, limit, encoding, decimal)
    if limit is not None and limit < len(space):
        if isinstance(source, str | Path) and not _is_named(source):  # a part must not be saved over the whole
            call = call.stating(inputs=(remember_read(source, "space"),))
        space = space.subset(torch.arange(limit))
    if kind not in (None, space.kind):
        space = space.changed(kind=kind)
    if language not in (None, space.provenance.get("language")):
        space = space.changed(provenance=space.provenance | {"language": language})
    if compounds is not None:
        table = compounds if isinstance(compounds, pl.DataFrame) else _listed(compounds, space.language)
        return space.changed(call.stating(table), compounds=cover(space, table).spelled_as_in(space))
    if is_new or (language and space.compounds is None):
        return space.changed(call, compounds=_evident_compounds(space))
    return space.changed(call)


def _listed(source: str | Path, language: str) -> pl.DataFrame:
    try:
        return load_compounds(source, language=language)
    except InputError as error:
        if type(error) is not InputError or _names_space(source):
            raise
        raise InputError(f"{error} A table's options go to load_compounds, whose result can be passed here.") from error


def load_compounds(
    source: str | Path | Space = DEFAULT_SPACE,
    min_occurrences: int = MIN_OCCURRENCES,
    *,
    language: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pl.DataFrame:
    """Get the compounds of a space, or read a table of compounds from a file.

    Parameters
    ----------
    source : str, Path or Space
        A space, or a CSV, TSV, Excel or Parquet file.
    min_occurrences : int
        Leave out a space's compounds that are rarer in its corpus. A file's are all kept.
    language : str, optional
        With "de", a file may give a compound as one word, which is then split.
    columns : dict, optional
        The file's names for any of modifier, head and compound, such as ``{"modifier": "c1", "head": "c2"}``.
        Without a header, their numbers from 1.
    sheet : str or int, optional
        A workbook's sheet, by its name or its number from 1.
    encoding : str, optional
        Of a text file, such as "cp1252" or "utf-16". Default: UTF-8.
    decimal : str, optional
        The file's decimal mark: "." or ",".

    Returns
    -------
    DataFrame
        Columns modifier, head and compound, and whatever else is known.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.load_compounds("en-wiki").filter(compound="honeymoon").row(0)[:2]
    ('honey', 'moon')
    """
    if not isinstance(source, Space) and not _names_space(source):
        path = _existing(source)
        call = called(load_compounds, locals()).stating(files={"name": path.name, "sha256": file_hash(path)})
        table = read_table(path, language, columns=columns, sheet=sheet, encoding=encoding, decimal=decimal)
        return with_source(table, call.stating(inputs=(remember_read(path),)))
    source = space = load_space(source)
    call = called(load_compounds, locals())
    if space.compounds is None:
        raise InputError(f"The space {space.name} has no compounds. Give it a list: load_space(..., compounds=).")
    if space.lexicon is None:
        return with_source(space.compounds, call)
    known = space.lexicon.drop(set(space.lexicon.columns) & set(space.compounds.columns))
    table = space.compounds.join(known, left_on="compound", right_on="word", how="left", maintain_order="left")
    return with_source(
        table.filter(pl.col("occurrences") >= min_occurrences) if "occurrences" in table else table, call
    )


def is_vector_file(source: str | Path) -> bool:
    return not _is_named(source) and not is_saved_space(_existing(source))


def _open(source: Any, limit: int | None, encoding: str | None, decimal: str | None) -> tuple[Space, bool]:
    """The space, and whether its compounds have yet to be found."""
    if isinstance(source, Space):
        return source, False
    if isinstance(source, str | Path):
        if source in embedded_spaces():
            return _unedited(_embedded, source), False
        if _is_pipeline(source):
            return _unedited(_pipeline, source), False
        if not is_vector_file(source):
            return read_space(source), False
    from compoundlab.spaces.vector_files import Collected, kind_by_name, read_vectors

    if isinstance(source, str | Path):
        name = re.sub(r"(\.(txt|vec|bin|tsv|csv|gz|bz2|xz))+$", "", Path(source).name, flags=re.IGNORECASE)
        found, kind = read_vectors(_existing(source), limit, encoding, decimal), kind_by_name(Path(source))
    elif hasattr(keyed := getattr(source, "wv", source), "index_to_key"):
        name, kind = "gensim", "subword" if getattr(keyed, "bucket", 0) > 0 else "whole-word"
        found = Collected("gensim's vectors", keyed.vector_size)
        found.add([str(key) for key in keyed.index_to_key[:limit]], keyed.vectors[:limit])
    else:
        raise InputError(f"A space comes from a name, a path or gensim's KeyedVectors, not a {type(source).__name__}.")
    space = Space(list(found.rows), found.matrix, name=name, kind=kind, provenance=found.report(), copy=False)
    return space.changed(Source().stating(inputs=tuple(map(remember_read, found.files)))), True


def _evident_compounds(space: Space) -> pl.DataFrame | None:
    """Outside German, the words in lower case that are two others joined by an underscore, a hyphen or a space.

    One that ends in a word class, as tea_noun does, is a tagged word.
    """
    if space.language == "de":
        found = find_compounds(space.words)
    else:
        words = pl.Series("compound", space.words)
        sides = space.vocabulary.language.in_order("modifier", "head")
        pattern = "[-_ ]".join(rf"(?<{side}>[^\W\d_\p{{Lu}}]{{2,}})" for side in sides)
        parts = pl.col("compound").str.extract_groups(f"^{pattern}$")
        found = words.filter(words.str.contains("[-_ ]")).to_frame().with_columns(parts=parts).unnest("parts")
        found = found.filter(~pl.col(sides[1]).is_in(TAGS))
        found = found.filter(pl.all_horizontal(pl.col("modifier", "head").is_in(words.implode()))).select(COLUMNS)
    return found if len(found) else None


def _existing(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"{source} is neither a file nor an embedded space ({', '.join(embedded_spaces())}).")
    return path


def _names_space(source: str | Path) -> bool:
    return str(source).endswith(".space") or _is_named(source)


def _is_named(source: str | Path) -> bool:
    return source in embedded_spaces() or _is_pipeline(source)


def _is_pipeline(source: str | Path) -> bool:
    return bool(_PIPELINE_NAME.fullmatch(str(source))) or pipeline_folder(Path(source)) is not None


def read_space(path: str | Path) -> Space:
    parts, header = read_parts(path)
    if "crc32" in header:  # which has been checked
        return _assembled(parts, header)
    try:
        if "vectors" in parts and not _fits_fingerprint(parts, header["fingerprint"]):
            raise altered(path)
        space = _assembled(parts, header)
        if space.is_sparse and space._hash() != header["fingerprint"]:
            raise altered(path)
    except (LookupError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise altered(path) from error
    return space


def _fits_fingerprint(parts: dict[str, Any], fingerprint: str) -> bool:
    """For a file without a checksum. A float32 space's hash may be from before scaling, so that only lengths tell."""
    vectors = parts["vectors"]
    if vectors.dtype == torch.float32 and ((vectors.norm(dim=1) - 1).abs() < 1e-5).all():
        return True
    return hash_of(parts["words"]["word"].to_list(), vectors) == fingerprint


def _assembled(parts: dict[str, Any], header: dict[str, Any]) -> Space:
    words = parts["words"]["word"].to_list()
    about = {name: header[name] for name in ("name", "kind", "provenance", "fingerprint")}
    about |= {"lexicon": parts["words"] if parts["words"].width > 1 else None, "compounds": parts.get("compounds")}
    if "contexts" not in parts:
        return Space(words, parts["vectors"], copy=False, **about)
    from compoundlab.spaces import sparse  # SciPy's sparse arrays are slow to import

    contexts = parts["contexts"]["context"].to_list()
    matrix = sparse.csr_array(tuple(parts[name].numpy() for name in sparse.STORED), (len(words), len(contexts)))
    return sparse.SparseSpace(words, matrix, contexts, copy=False, **about)


def _unedited(cached: Any, source: str | Path) -> Space:
    """All who load a space share its vectors. Once one of them has written to those, they are read again."""
    if cached(source, get_device()).is_edited:
        cached.cache_clear()
    return cached(source, get_device())


@cache
def _fingerprints() -> dict[str, str]:
    return {read_header(shipped("data") / f"{name}.space")["fingerprint"]: name for name in embedded_spaces()}


@cache
def _embedded(name: str, device: torch.device) -> Space:
    return _assembled(*read_parts(shipped("data") / f"{name}.space"))


@lru_cache(maxsize=2)
def _pipeline(source: str | Path, device: torch.device) -> Space:
    space = read_pipeline(source)
    return space.changed(compounds=_evident_compounds(space))
