"""Two-dimensional maps of a few vectors, and how far they can be trusted."""

from dataclasses import dataclass

import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import check_choice
from compoundlab.spaces.umap_process import UMAP_PROCESS

METHODS = ("umap", "pca")
MIN_UMAP_POINTS = 8  # with fewer, UMAP has no neighbourhoods to work from, and PCA is used
# min_dist leaves room for labels. The default learning rate shakes a few dozen points too hard to stay faithful.
UMAP_OPTIONS = {"min_dist": 0.5, "n_epochs": 500, "learning_rate": 0.2, "random_state": 0}


@dataclass(frozen=True)
class Projection:
    table: pl.DataFrame  # the given columns, with x and y
    method: str
    faithfulness: float  # the share of each point's nearest neighbours that are also its nearest on the map
    neighbours: int  # how many were compared for that

    @property
    def settings(self) -> dict[str, object]:
        return {"method": self.method, **(UMAP_OPTIONS if self.method == "umap" else {})}


def project(vectors: Tensor, table: pl.DataFrame, method: str = "umap") -> Projection:
    """Place the vectors, which the rows of ``table`` describe. The layout is seeded."""
    check_choice("projection", method, METHODS)
    vectors = torch.nn.functional.normalize(vectors.cpu())
    distances = (1 - vectors @ vectors.T).clamp_min(0).fill_diagonal_(0)
    points = _principal_components(vectors)
    if len(vectors) < MIN_UMAP_POINTS:
        method = "pca"
    if method == "umap":
        # Neighbourhoods that reach nearly all of the points keep two groups from flying apart into two dots.
        reach = min(len(vectors) * 9 // 10, 100)
        near, rows = distances.clone().fill_diagonal_(-1).topk(reach, largest=False)
        request = {"rows": rows, "distances": near.clamp_min(0), "start": points}
        layout = UMAP_PROCESS.layout({name: value.tolist() for name, value in request.items()}, UMAP_OPTIONS)
        points = _principal_components(torch.tensor(layout))  # only turns the map, so that it lies lengthwise
    k = max(1, min(5, (len(vectors) - 1) // 3))
    x, y = points.double().T.numpy()
    return Projection(table.with_columns(x=x, y=y), method, faithfulness(distances, points, k), k)


def faithfulness(distances: Tensor, points: Tensor, k: int) -> float:
    true, mapped = (
        matrix.clone().fill_diagonal_(torch.inf).topk(k, largest=False).indices
        for matrix in (distances, torch.cdist(points, points))
    )
    return float((true[:, :, None] == mapped[:, None, :]).any(2).double().mean())


def _principal_components(vectors: Tensor) -> Tensor:
    """By the points' own SVD: there are fewer of them than dimensions, and a sparse space has thousands."""
    left, spread, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    points = torch.nn.functional.pad((left * spread)[:, :2], (0, max(0, 2 - len(spread))))
    return points * torch.where(points[0] > 0, -1, 1)  # the sign is arbitrary: put the first point lower left
