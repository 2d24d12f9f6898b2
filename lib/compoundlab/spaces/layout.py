"""Two-dimensional maps of many vectors, on which further vectors can be placed."""

from dataclasses import dataclass
from numbers import Integral

import torch
from torch import Tensor

from compoundlab.errors import InputError, check_whole
from compoundlab.spaces.directions import main_directions
from compoundlab.spaces.projection import MIN_UMAP_POINTS
from compoundlab.spaces.search import Index
from compoundlab.spaces.umap_process import UmapProcess

NEAR = 10  # neighbours that place a vector, and that faithfulness compares
MAX_NEIGHBOURS = 100


@dataclass(frozen=True)
class UmapSettings:
    n_neighbors: int = 15
    min_dist: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole("n_neighbors", self.n_neighbors, 2, MAX_NEIGHBOURS)
        if not 0 <= self.min_dist <= 1:
            raise InputError("min_dist lies between 0 and 1.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise InputError("seed is a whole number, and not negative.")


def principal_plane(vectors: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    """Both sets along the two directions in which the first varies most."""
    mean = vectors.mean(0)
    centred = vectors - mean
    axes = main_directions(centred, 2)
    return (centred @ axes).cpu(), ((others - mean) @ axes).cpu()


def umap_plane(vectors: Tensor, others: Tensor, settings: UmapSettings, process: UmapProcess) -> tuple[Tensor, Tensor]:
    """A map of ``vectors``, with each of ``others`` amid its nearest neighbours there.

    Fitted together, the two sets would lie apart wherever one is more alike in itself. UMAP's own ``transform``
    puts a point elsewhere in another batch.
    """
    if len(vectors) < MIN_UMAP_POINTS:
        raise InputError(f"UMAP needs at least {MIN_UMAP_POINTS} compounds.")
    index = Index(vectors)
    cosines, rows = index.search(vectors, min(settings.n_neighbors, len(vectors) - 1))
    graph = {"rows": rows, "distances": (1 - cosines).clamp_min(0), "start": principal_plane(vectors, vectors[:0])[0]}
    options = {"min_dist": float(settings.min_dist), "random_state": int(settings.seed), "n_epochs": 200}
    points = torch.tensor(process.layout({name: value.tolist() for name, value in graph.items()}, options))

    cosines, rows = (found.cpu() for found in index.search(others, min(NEAR, len(vectors))))
    near, weights = points[rows], (cosines / 0.05).softmax(1)[..., None]
    # The weighted geometric median, which unlike the mean doesn't land in the void between two groups.
    placed = (weights * near).sum(1)
    for _ in range(10):
        pull = weights / ((near - placed[:, None]).norm(dim=2, keepdim=True) + 0.05)
        placed = (pull * near).sum(1) / pull.sum(1)
    return points, placed


def faithfulness(vectors: Tensor, points: Tensor) -> float:
    """The share of a point's nearest neighbours that are also its nearest on the map, over some 300 points."""
    sample, k = slice(None, None, 1 + len(vectors) // 300), min(NEAR + 1, len(vectors))
    true = (vectors[sample] @ vectors.T).topk(k).indices[:, 1:].cpu()
    distances = torch.cdist(points[sample], points, compute_mode="donot_use_mm_for_euclid_dist")
    return float((true[:, :, None] == distances.topk(k, largest=False).indices[:, None, 1:]).any(2).double().mean())
