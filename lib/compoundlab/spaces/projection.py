"""Two-dimensional maps of vectors, and how far they can be trusted."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.spaces.directions import pca
from compoundlab.spaces.search import Index
from compoundlab.spaces.umap_process import UMAP_PROCESS, UmapProcess

METHODS = ("umap", "pca")
MIN_UMAP_POINTS = 8  # with fewer, UMAP has no neighbourhoods to work from, and PCA is used
MAX_NEIGHBOURS = 100
NEAR = 10  # neighbours that place a vector on a large map, and that its faithfulness compares
# For a few dozen points. min_dist leaves room for labels, and the default learning rate shakes them too hard.
FEW_POINTS = {"min_dist": 0.5, "n_epochs": 500, "learning_rate": 0.2, "random_state": 0}


@dataclass(frozen=True)
class UmapSettings:
    """For a map of thousands of points."""

    n_neighbors: int = 15
    min_dist: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole("n_neighbors", self.n_neighbors, 2, MAX_NEIGHBOURS)
        if not 0 <= self.min_dist <= 1:
            raise InputError("min_dist lies between 0 and 1.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise InputError("seed is a whole number, and not negative.")


@dataclass(frozen=True)
class Projection:
    table: pl.DataFrame  # the given columns, with x and y
    method: str
    faithfulness: float  # the share of each point's nearest neighbours that are also its nearest on the map
    neighbours: int  # how many were compared for that
    settings: dict[str, Any]

    @property
    def caption(self) -> str:
        nearest = f"{self.neighbours} nearest neighbours" if self.neighbours > 1 else "nearest neighbour"
        return f"keeps {self.faithfulness:.0%} of each point's {nearest}"


def project(
    vectors: Tensor,
    table: pl.DataFrame,
    method: str = "umap",
    settings: UmapSettings | None = None,
    process: UmapProcess = UMAP_PROCESS,
) -> Projection:
    """Place the vectors, which the rows of ``table`` describe. Without ``settings``, UMAP's suit a few dozen."""
    check_choice("projection", method, METHODS)
    vectors, n = torch.nn.functional.normalize(vectors), len(vectors)
    points, options = pca(vectors, 2).cpu(), dict[str, Any]()
    if method == "umap" and n >= MIN_UMAP_POINTS:
        # Neighbourhoods that reach nearly all of a few points keep two groups from flying apart into two dots.
        reach, options = min(n * 9 // 10, MAX_NEIGHBOURS), FEW_POINTS
        if settings is not None:
            reach = min(settings.n_neighbors, n - 1)
            options = {"min_dist": float(settings.min_dist), "random_state": int(settings.seed), "n_epochs": 200}
        rows, distances = neighbour_graph(vectors, reach)
        graph = {"rows": rows.tolist(), "distances": distances.tolist(), "start": points.tolist()}
        points, options = torch.tensor(process.layout(graph, options)), {"n_neighbors": reach, **options}
    if settings is None:  # turn the map so that it lies lengthwise, with the first point at the lower left
        points = pca(points, 2)
        points *= torch.where(points[0] > 0, -1, 1)
    k, method = max(1, min(NEAR if settings else 5, (n - 1) // 3)), "umap" if options else "pca"
    x, y = points.double().T.numpy()
    found = table.with_columns(x=x, y=y)
    return Projection(found, method, faithfulness(vectors, points, k), k, {"method": method, **options})


def neighbour_graph(vectors: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """The rows and distances of each vector's ``k`` nearest, with itself first.

    Its own distance is exactly 0, since UMAP would take a rounding error for the distance of the nearest neighbour.
    """
    cosines, rows = Index(vectors).search(vectors, k)
    own = torch.arange(len(rows), device=rows.device)[:, None]
    others = (rows == own).int().argsort(stable=True)[:, : k - 1]
    distances = (1 - cosines.gather(1, others)).clamp_min(0)
    return torch.cat([own, rows.gather(1, others)], 1), torch.nn.functional.pad(distances, (1, 0))


def place(others: Tensor, vectors: Tensor, found: Projection) -> Tensor:
    """Where further vectors lie on the map of ``vectors``. By UMAP, each is put amid its nearest neighbours there.

    Fitted together, the two sets would lie apart wherever one is more alike in itself. UMAP's own ``transform``
    puts a point elsewhere in another batch.
    """
    if found.method == "pca":
        return pca(vectors, 2, others).cpu()
    cosines, rows = (part.cpu() for part in Index(vectors).search(others, min(NEAR, len(vectors))))
    near, weights = found.table["x", "y"].to_torch().float()[rows], (cosines / 0.05).softmax(1)[..., None]
    # The weighted geometric median, which unlike the mean doesn't land in the void between two groups.
    placed = (weights * near).sum(1)
    for _ in range(10):
        pull = weights / ((near - placed[:, None]).norm(dim=2, keepdim=True) + 0.05)
        placed = (pull * near).sum(1) / pull.sum(1)
    return placed


def faithfulness(vectors: Tensor, points: Tensor, k: int) -> float:
    """The share of a point's ``k`` nearest neighbours that are also its nearest on the map, over some 300 points."""
    sample = torch.arange(0, len(vectors), 1 + len(vectors) // 300)
    apart = torch.cdist(points[sample], points, compute_mode="donot_use_mm_for_euclid_dist")
    true, mapped = (
        near.scatter(1, sample[:, None], -torch.inf).topk(min(k, len(points))).indices
        for near in ((vectors[sample] @ vectors.T).cpu(), -apart)
    )
    return float((true[:, :, None] == mapped[:, None, :]).any(2).double().mean())
