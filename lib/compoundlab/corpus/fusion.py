"""Text and picture vectors side by side, with the filters of Köper & Schulte im Walde 2017."""

from collections import defaultdict
from pathlib import Path

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.corpus.pictures import Pictures
from compoundlab.datasets.catalogue import load_space
from compoundlab.errors import InputError, check_choice
from compoundlab.source import called
from compoundlab.spaces.space import Space

FILTERS = ("dispersion", "clustering", "norm")
MAX_CLUSTERED = 2000  # pictures of one word


def fuse(
    space: str | Path | Space,
    pictures: Pictures,
    filter: str | None = None,
    *,
    norms: pl.DataFrame | None = None,
    threshold: float | None = None,
) -> Space:
    """Lengthen each word's vector by the mean of its pictures, or by zeros if it has none.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    pictures : Pictures
        From `encode_pictures`.
    filter : str, optional
        "dispersion" drops a word's pictures if they differ too much. "clustering" keeps the larger of two clusters.
        "norm" drops them if the word's rating is too low.
    norms : DataFrame, optional
        For the filter "norm": words, and ratings such as their concreteness.
    threshold : float, optional
        Of the filter. Default: the median.

    Returns
    -------
    Space
        Its lexicon gains the number of pictures used, and their dispersion.

    Examples
    --------
    >>> import compoundlab as cl
    >>> space = cl.fuse("en-wiki", cl.encode_pictures("my-pictures"))  # doctest: +SKIP
    """
    space = load_space(space)
    source = called(fuse, locals())
    if not isinstance(pictures, Pictures):
        raise InputError("pictures is what encode_pictures returns.")
    if filter is not None:
        check_choice("filter", filter, FILTERS)
    if (filter == "norm") != (norms is not None):
        raise InputError("The filter norm, and no other, takes norms: a table of words and their ratings.")
    places = defaultdict(list)
    for at, (word, file) in enumerate(pictures.table.select("word", "file").iter_rows()):
        if (row := space.vocabulary.find(word)) is not None:
            places[row].append((file, at))
    if not places:
        raise InputError(f"No picture's word is in {space.name}. The first is “{pictures.table['word'][0]}”.")
    # What all pictures share, such as their style, would otherwise make all depicted words alike.
    centred = normalize(pictures.vectors - pictures.vectors.mean(0)).to(space.device)
    groups = {row: centred[list(dict(found).values())] for row, found in places.items()}
    spread = {row: dispersion(group) for row, group in groups.items() if len(group) > 1}

    if filter == "clustering":
        groups = {row: larger_cluster(group) for row, group in groups.items()}
    elif filter == "dispersion":
        bound = _or_median(threshold, spread)
        groups = {row: group for row, group in groups.items() if spread.get(row, bound) <= bound}
    elif norms is not None:
        rated = {row: rating for row, rating in _ratings(space, norms).items() if row in groups}
        bound = _or_median(threshold, rated)
        groups = {row: groups[row] for row, rating in rated.items() if rating >= bound}

    visual = centred.new_zeros(len(space), centred.shape[1])
    for row, group in groups.items():
        visual[row] = normalize(group.mean(0), dim=0)
    rows = range(len(space))
    lexicon = space.word_table().drop("length", strict=False)
    return Space(
        space.words,
        torch.cat([space.vectors, visual], 1),
        name=f"{space.name} (pictures{f', {filter}' * bool(filter)})",
        kind=space.kind,
        lexicon=lexicon.with_columns(
            pictures=pl.Series([len(groups.get(row, ())) for row in rows]),
            dispersion=pl.Series([spread.get(row) for row in rows], dtype=pl.Float64),
        ),
        compounds=space.compounds,
        provenance={**space.provenance, "unnormalised": False, "pictures": pictures.model, "filter": filter},
        copy=False,
        device=space.device,
    ).changed(source)


def dispersion(vectors: Tensor) -> float:
    """The mean cosine distance between any two of these unit vectors.

    >>> dispersion(torch.eye(3))
    1.0
    """
    n = len(vectors)
    return 1 - float(vectors.sum(0).square().sum() - vectors.square().sum()) / (n * (n - 1))


def larger_cluster(vectors: Tensor) -> Tensor:
    """Of two clusters by average linkage. Where neither is larger, all vectors stay."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 3:
        return vectors
    vectors = vectors[:MAX_CLUSTERED]
    is_first = torch.from_numpy(fcluster(linkage(vectors.cpu().numpy(), "average"), 2, "maxclust") == 1)
    lead = 2 * int(is_first.sum()) - len(vectors)
    return vectors[is_first == (lead > 0)] if lead else vectors


def _ratings(space: Space, norms: pl.DataFrame) -> dict[int | None, float]:
    if not isinstance(norms, pl.DataFrame) or norms.width != 2 or not norms.dtypes[1].is_numeric():
        raise InputError("norms is a table of two columns: words, and their ratings as numbers.")
    rows = reversed(norms.drop_nulls().rows())
    return {space.vocabulary.find(str(word), singular=False): rating for word, rating in rows}


def _or_median(threshold: float | None, values: dict) -> float:
    return float(pl.Series(list(values.values()) or [0.0]).median()) if threshold is None else threshold  # type: ignore[arg-type]
