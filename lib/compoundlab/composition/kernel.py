"""The default composer: kernel ridge regression on what addition leaves unexplained."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.composition.composer import ClosedForm, Examples, Words
from compoundlab.device import require_memory
from compoundlab.errors import InputError
from compoundlab.progress import Progress
from compoundlab.spaces.directions import main_directions


class Kernel(ClosedForm):
    """p = μ + a(u′ + v′) + Σᵢ αᵢ k(u′, v′; u′ᵢ, v′ᵢ), where μ is the mean constituent and u′ = u − μ.

    A compound borrows what was left unexplained in training compounds with a similar modifier *and* a similar
    head. With r(x, y; γ) = exp(γ(cos(x, y) − 1)), the kernel is

        k = r(u) r(v) + 0.05 (r(u) + r(v)) + 0.45 r(u + v) + 0.1

    The term on u + v lets *program music* learn from *music program*. The constants were chosen on dev compounds of
    en-wiki. Saved models depend on them, so other constants belong in a composer of another name.

    Past ``max_exact`` training compounds, they are divided into groups of similar modifiers and, a second time,
    into groups of similar heads. Each group is solved exactly, and a compound gets the mean of its two groups'
    answers. Time and memory then grow linearly, and leaving one out stays exact.
    """

    batch_size = 2**15
    mean: Tensor
    pairs: Tensor  # u and v of the training compounds
    trees: Tensor  # one for each way of dividing them
    leaves: Tensor  # for each tree, the group of each training compound
    alpha: Tensor  # for each tree, a row a training compound

    def build(self, d: int, ridge: float = 1.3, max_exact: int = 20_000) -> None:
        if not ridge > 0 or max_exact < 2:
            raise InputError("ridge must be greater than 0, and max_exact at least 2.")
        self.ridge, self.max_exact = ridge, max_exact
        self._groups: dict[tuple[int, int], tuple[Tensor, Tensor]] = {}
        for name in ("mean", "pairs", "trees", "leaves", "alpha", "left_out"):
            self.register_buffer(name, torch.empty(0))

    def parameter_count(self) -> int:
        return self.alpha.numel()

    def prior(self, u: Tensor, v: Tensor) -> Tensor:
        return self.mean + 0.13 * (u + v - 2 * self.mean)

    def directions(self, u: Tensor, v: Tensor) -> Tensor:
        u, v = normalize(u - self.mean), normalize(v - self.mean)
        return torch.stack([u, v, normalize(u + v)])

    @staticmethod
    def k(these: Tensor, those: Tensor) -> Tensor:
        """The kernel between two sets of `directions`."""
        ru, rv, r_sum = (
            torch.addmm(these.new_tensor(-γ), x, y.T, alpha=γ).exp_()
            for x, y, γ in zip(these, those, (3.3, 3.3, 2.6), strict=True)
        )
        return r_sum.mul_(0.45).addcmul_(ru, rv).add_(ru.add_(rv), alpha=0.05).add_(0.1)

    def keys(self, u: Tensor, v: Tensor) -> list[Tensor]:
        """What each tree divides by. A little of the other word lets it cut a family that is too large."""
        return [u + 0.1 * v, v + 0.1 * u]

    def solve(self, train: Examples, progress: Progress) -> None:
        u, v, n = train.u, train.v, len(train)
        depth = 0 if n <= self.max_exact else math.ceil(math.log2(n / (self.max_exact // 2)))
        needed = memory_needed(math.ceil(n / 2**depth)) + 10 * u.nbytes
        require_memory(needed, u.device, "Fitting kernel", "Pass a smaller max_exact.")
        self._groups = {}
        self.mean, self.pairs = (u + v).mean(0) / 2, torch.stack([u, v])
        keys = self.keys(u, v)[: 2 if depth else 1]
        self.trees = torch.stack([grow_tree(key, depth) for key in keys])
        self.leaves = torch.stack([find_leaves(tree, key) for tree, key in zip(self.trees, keys, strict=True)])
        self.alpha, self.left_out = u.new_zeros(len(keys), *u.shape), train.observed.clone()

        groups = [(tree, leaf) for tree in range(len(keys)) for leaf in self.leaves[tree].unique()]
        for done, (tree, leaf) in enumerate(groups):
            members = self.leaves[tree] == leaf
            x = self.directions(u[members], v[members])

            def report(share: float, done: int = done) -> None:
                progress((done + share) / len(groups), f"{(done + share) / len(groups):.0%}")

            residuals = train.observed[members] - self.prior(u[members], v[members])
            self.alpha[tree, members], errors = solve_ridge(
                lambda rows, columns, x=x: self.k(x[:, rows], x[:, columns]),  # type: ignore[misc]
                residuals,
                self.ridge,
                report,
            )
            self.left_out[members] -= errors / len(keys)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        p, x = self.prior(u, v), self.directions(u, v)
        for tree, key in enumerate(self.keys(u, v)[: len(self.trees)]):
            found = find_leaves(self.trees[tree], key)
            for leaf in found.unique().tolist():
                those, weights = self._group(tree, leaf)
                for rows in (found == leaf).nonzero()[:, 0].split(BLOCK):
                    p[rows] += self.k(x[:, rows], those) @ weights / len(self.trees)
        return p

    def _group(self, tree: int, leaf: int) -> tuple[Tensor, Tensor]:
        """The directions and α of a group's compounds. Gathering them takes longer than composing one pair."""
        if (tree, leaf) not in self._groups:
            members = self.leaves[tree] == leaf
            self._groups[tree, leaf] = self.directions(*self.pairs[:, members]), self.alpha[tree, members]
        return self._groups[tree, leaf]


def grow_tree(vectors: Tensor, depth: int) -> Tensor:
    """One row a node, level by level: a direction, then the threshold along it."""
    tree = vectors.new_zeros(2**depth - 1, vectors.shape[1] + 1)
    for level in range(depth):
        first = 2**level - 1
        leaves = find_leaves(tree[:first], vectors)
        for leaf in leaves.unique().tolist():
            members = vectors[leaves == leaf]
            direction = main_directions(members - members.mean(0), 1)[:, 0]
            # Between two members, so that rounding can't move either across.
            tree[first + leaf] = torch.cat([direction, _middle((members @ direction).sort().values)])
    return tree


def find_leaves(tree: Tensor, vectors: Tensor) -> Tensor:
    """The group of each vector, counted from 0."""
    node = torch.zeros(len(vectors), dtype=torch.long, device=vectors.device)
    for _ in range(len(tree).bit_length()):
        cuts = tree[node]
        node = 2 * node + 1 + ((vectors * cuts[:, :-1]).sum(1) > cuts[:, -1])
    return node - len(tree)


def _middle(ordered: Tensor) -> Tensor:
    half = len(ordered) // 2
    return ordered[max(half - 1, 0) : half + 1].mean(0, keepdim=True)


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
