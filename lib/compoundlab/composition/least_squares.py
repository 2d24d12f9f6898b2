"""Least-squares solutions for the composers that are linear, or nearly so, in their parameters."""

from collections.abc import Callable

import torch
from torch import Tensor

from compoundlab.composition.composer import Examples
from compoundlab.composition.ranks import cosines

RIDGES = (0.1, 1, 4, 10, 20, 40, 80, 200)
STEPS = 25  # of the conjugate gradient method; the ridge makes these systems well conditioned


def best_mix(x: Tensor, y: Tensor, observed: Tensor) -> tuple[Tensor, Tensor]:
    """The weights a and b, with b > 0, for which ax + by has the highest mean cosine with the observed vectors."""
    xx, xy, yy, xo, yo = ((p * q).sum(1) for p, q in ((x, x), (x, y), (y, y), (x, observed), (y, observed)))
    best, reach = x.new_zeros(()), 1.5
    for _ in range(4):  # only the ratio matters, so it is a search for one angle
        angles = best + reach * torch.linspace(-1, 1, 21, device=x.device)
        a, b = angles.sin()[:, None], angles.cos()[:, None]
        cosines = (a * xo + b * yo) * (a * a * xx + 2 * a * b * xy + b * b * yy).clamp_min(1e-12).rsqrt()
        best, reach = angles[cosines.mean(1).argmax()].clamp(-1.5, 1.5), reach / 10
    return best.sin(), best.cos()


def linear_map(train: Examples, dev: Examples, bias: bool) -> tuple[Tensor, Tensor]:
    """W and b such that W[u; v] + b is near the observed vectors. The ridge pulls towards addition; dev sets it."""
    x, unseen = (torch.cat([part.u, part.v], 1) for part in (train, dev))
    length = train.v.norm(dim=1).mean()
    prior = 0.15 / length * torch.eye(train.v.shape[1], device=x.device).repeat(1, 2)
    rest = train.observed - x @ prior.T
    centre, offset = (bias * t.mean(0) for t in (x, rest))
    x = x - centre
    spread, axes = torch.linalg.eigh(x.T @ x)
    along = (rest - offset).T @ x @ axes
    changes = [along / (spread.clamp_min(0) + ridge * length**2) for ridge in RIDGES]
    start, turned = unseen @ prior.T + offset, (unseen - centre) @ axes
    best = max(changes, key=lambda change: float(cosines(start + turned @ change.T, dev.observed).mean())) @ axes.T
    return prior + best, offset - best @ centre


def dual_ridge(kernel: Callable[[Tensor], Tensor], residuals: Tensor, ridge: float) -> Tensor:
    """Solve (K + λI) α = residuals by conjugate gradients, where ``kernel(α)`` gives Kα.

    λ is ``ridge`` times the mean of K's diagonal, so that one value serves spaces of any size.
    """
    probe = torch.randn(residuals.shape, generator=torch.Generator().manual_seed(0)).to(residuals)
    ridge *= float((probe * kernel(probe)).mean())
    alpha, rest = torch.zeros_like(residuals), residuals.clone()
    direction, size = rest.clone(), rest.square().sum()
    enough = 1e-3 * size
    for _ in range(STEPS):
        if size <= enough:
            break
        image = kernel(direction).add_(direction, alpha=ridge)
        step = size / (direction * image).sum()
        alpha.addcmul_(direction, step)
        rest.addcmul_(image, -step)
        before, size = size, rest.square().sum()
        direction.mul_(size / before).add_(rest)
    return alpha


class Masks:
    """The linear part of a composer in which each word multiplies its input by a vector of its own."""

    def __init__(self, words: Tensor, inputs: Tensor) -> None:
        self.inputs = inputs
        self.words, self._at = words.unique(return_inverse=True)

    def _changes(self, alpha: Tensor) -> Tensor:
        return alpha.new_zeros(len(self.words), alpha.shape[1]).index_add_(0, self._at, alpha * self.inputs)

    def kernel(self, alpha: Tensor) -> Tensor:
        return self._changes(alpha)[self._at].mul_(self.inputs)

    def add_to(self, table: Tensor, alpha: Tensor) -> None:
        table[self.words] += self._changes(alpha)


class Matrices:
    """The same for a matrix of its own. A word's change is Σ αᵢ xᵢᵀ over its examples, formed only at the end."""

    def __init__(self, words: Tensor, inputs: Tensor) -> None:
        order = words.argsort(stable=True)
        distinct, sizes = words[order].unique_consecutive(return_counts=True)
        starts = sizes.cumsum(0) - sizes
        # Words with as many examples as each other are multiplied in one batch.
        self._batches = []
        for size in sizes.unique().tolist():
            rows = order[starts[sizes == size, None] + torch.arange(size, device=words.device)]
            self._batches.append((distinct[sizes == size], rows, inputs[rows]))

    def kernel(self, alpha: Tensor) -> Tensor:
        image = torch.empty_like(alpha)
        for _, rows, x in self._batches:
            image[rows] = x @ x.mT @ alpha[rows] if x.shape[1] < x.shape[2] else x @ (x.mT @ alpha[rows])
        return image

    def add_to(self, table: Tensor, alpha: Tensor) -> None:
        for batch in self._batches:
            for words, rows, x in zip(*(part.split(64) for part in batch), strict=True):
                table.index_add_(0, words, (alpha[rows].mT @ x).flatten(1))


def word_changes(part: Masks | Matrices, W: Tensor, b: Tensor, train: Examples, ridge: float) -> Tensor:
    """The α with which the words' own parameters explain what W[u; v] + b leaves. ``part`` holds all u, then all v."""
    residuals = train.observed - torch.cat([train.u, train.v], 1) @ W.T - b

    def back(alpha: Tensor) -> Tensor:
        return torch.cat((alpha @ W).chunk(2, 1))

    return back(dual_ridge(lambda alpha: torch.cat(part.kernel(back(alpha)).chunk(2), 1) @ W.T, residuals, ridge))
