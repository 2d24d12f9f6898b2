"""Kernel ridge regression with its leave-one-out errors, in half the memory of the kernel matrix."""

from collections.abc import Callable

import torch
from torch import Tensor

BLOCK = 512


def memory_needed(n: int) -> int:
    return 4 * (n * (n + BLOCK) // 2 + 6 * n * BLOCK)


def solve_ridge(
    kernel: Callable[[slice, slice], Tensor], targets: Tensor, ridge: float, progress: Callable[[float], None]
) -> tuple[Tensor, Tensor]:
    """Solve (K + ridge I) α = targets, where ``kernel(rows, columns)`` gives a block of K.

    Also returns, for each row, the error of the model that is fitted without it: αᵢ / (K + ridge I)⁻¹ᵢᵢ
    (Rasmussen & Williams 2006, Eq. 5.12). Both come from X = L⁻¹, the inverse of the Cholesky factor. X is
    triangular and grows by a band of rows at a time, so K is never held whole.
    """
    n = len(targets)
    bands: list[Tensor] = []
    alpha, diagonal = torch.zeros_like(targets), targets.new_zeros(n)
    for start in range(0, n, BLOCK):
        end = min(start + BLOCK, n)
        progress((start / n) ** 3)
        rows = kernel(slice(start, end), slice(0, end))
        schur = rows[:, start:].clone()
        schur.diagonal().add_(ridge)
        band = rows.new_zeros(end - start, end)
        for earlier in bands:
            width = earlier.shape[1]
            factor = rows[:, :width] @ earlier.T  # a block of L
            schur.addmm_(factor, factor.T, alpha=-1)
            band[:, :width].addmm_(factor, earlier, alpha=-1)
        band[:, start:].fill_diagonal_(1)
        band = torch.linalg.solve_triangular(torch.linalg.cholesky(schur), band, upper=False)
        bands.append(band)
        alpha[:end].addmm_(band.T, band @ targets[:end])
        diagonal[:end] += band.square().sum(0)
    return alpha, alpha / diagonal[:, None]
