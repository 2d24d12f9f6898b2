"""The directions in which vectors spread most."""

from collections.abc import Callable

import torch
from torch import Tensor

from compoundlab.progress import tracked

MAX_EXACT = 2048  # dimensions
OVERSAMPLING, POWER_STEPS = 20, 3

Product = Callable[[Tensor], Tensor]


def main_directions(vectors: Tensor, k: int) -> Tensor:
    """The first ``k`` right singular vectors as columns, with the same sign on every machine."""
    if vectors.shape[1] > MAX_EXACT and 4 * k + OVERSAMPLING < min(vectors.shape):
        axes = random_directions(
            vectors.__matmul__, vectors.T.__matmul__, vectors.shape[1], k + OVERSAMPLING, vectors.device
        )
        return axes @ main_directions(vectors @ axes, k)
    if k <= len(vectors) < vectors.shape[1]:  # a few points, which in a sparse space have thousands of dimensions
        axes = torch.linalg.svd(vectors, full_matrices=False).Vh[:k].T
    else:
        axes = torch.linalg.eigh((vectors.T @ vectors).double()).eigenvectors.flip(1)[:, :k].float()
    return axes * axes.gather(0, axes.abs().argmax(0, keepdim=True)).sign()


def random_directions(times: Product, transposed: Product, dimensions: int, k: int, device: torch.device) -> Tensor:
    """``k`` axes whose span holds the main directions of a matrix that is known by its products (Halko et al. 2011)."""
    axes = torch.randn(dimensions, k, generator=torch.Generator().manual_seed(0)).to(device)
    for _ in tracked(range(POWER_STEPS + 1), "Reducing", POWER_STEPS + 1):
        axes = torch.linalg.qr(transposed(times(axes))).Q.contiguous()
    return axes


def pca(vectors: Tensor, k: int, others: Tensor | None = None) -> Tensor:
    """The centred ``vectors``, or ``others`` in their place, along the ``k`` directions in which they vary most."""
    mean = vectors.mean(0)
    found = ((vectors if others is None else others) - mean) @ main_directions(vectors - mean, k)
    return torch.nn.functional.pad(found, (0, k - found.shape[1]))
