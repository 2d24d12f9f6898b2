"""GloVe (Pennington et al. 2014; Dima 2019 §4.3.5), trained from the counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from compoundlab.cache import Step
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import Contexts
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method, resumed
from compoundlab.device import get_device, require_memory
from compoundlab.errors import check_whole
from compoundlab.spaces.space import Space

ALPHA = 0.75
EMPTY = 0.01  # the count that an empty cell is to stay below
BATCH = 2048
CHUNK = 2**24  # cells that are drawn from at once
ALWAYS_DRAWN = 0.2  # the weight from which a cell is in every epoch


@dataclass(frozen=True)
class GloVe(Method):
    """For `build_space`: vectors whose products are fitted to the logarithms of the counts.

    It minimises ½ Σ f(Xᵢⱼ) (uᵢ·vⱼ + aᵢ + bⱼ − log Xᵢⱼ)², with f(x) = min(x / x_max, 1)^¾. A word's vector is u + v.
    Most counts weigh next to nothing, so an epoch draws only some of those, and gives them more weight.

    The paper leaves out pairs that never met. A rare word met most others once, and so would learn only how far away
    they stood. So a sample of empty cells is kept low too, as in Swivel (Shazeer et al. 2016).

    Parameters
    ----------
    dimensions : int
        The length of a vector.
    window : int
        Context words on each side.
    epochs : int
        Passes over the counts.
    x_max : float
        The count from which a pair has its full weight.
    learning_rate : float
        Adagrad's.
    seed : int
        Decides what is random, so that a run can be repeated.
    empty_cells : bool
        Also learn from pairs that never met, and centre the vectors. False gives the paper's GloVe.

    Examples
    --------
    >>> import compoundlab as cl
    >>> corpus = cl.Corpus.of(["cats drink milk", "dogs drink water"])
    >>> cl.build_space(corpus, cl.GloVe(dimensions=4, epochs=1)).dimensions
    4
    """

    name = "glove"
    dimensions: int = 100
    window: int = 10
    epochs: int = 15
    x_max: float = 10  # the paper's 100 suits billions of words
    learning_rate: float = 1.0
    seed: int = 0
    empty_cells: bool = True

    def __post_init__(self) -> None:
        for name in ("dimensions", "window", "epochs"):
            check_whole(name, getattr(self, name), 1, 10_000)

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        counts = corpus.counted(Contexts(self.window, harmonic=True)).matrix
        size, device, width = counts.shape[0], get_device(), self.dimensions + 2
        require_memory(16 * size * width + 12 * counts.nnz, device, "GloVe", "Take a smaller window, or fewer words.")
        # Words first, then contexts. A word is (u, a, 1) and a context (v, 1, b), so one product holds the biases.
        table = (torch.rand(2 * size, width, generator=torch.Generator().manual_seed(self.seed)) - 0.5) / width
        table[:size, -1] = table[size:, -2] = 1
        weights = {"table": table.to(device), "squares": torch.full((2 * size,), 1.0, device=device)}
        for epoch in resumed(Step(corpus.work, "training", corpus.joined.key, self.settings), weights, self.epochs):
            rng = np.random.default_rng([self.seed, epoch])
            cells = np.concatenate([self._drawn(counts.data, first, rng) for first in range(0, counts.nnz or 1, CHUNK)])
            words = np.searchsorted(counts.indptr, cells.astype(counts.indptr.dtype), "right") - 1
            columns = [words, counts.indices[cells], counts.data[cells]]
            if self.empty_cells:
                columns = list(map(np.concatenate, zip(columns, self._empty(counts, columns, rng), strict=True)))
            columns[1] = columns[1] + size
            order = rng.permutation(len(columns[0]))
            batches = (torch.from_numpy(column[order]).to(device).split(BATCH) for column in columns)
            for i, j, x in zip(*batches, strict=True):
                self._step(weights["table"], weights["squares"], i, j.long(), x)
        vectors = weights["table"].view(2, size, width).sum(0)[rows, : self.dimensions]
        vectors -= vectors.mean(0) * self.empty_cells
        has_contexts = torch.from_numpy(np.diff(counts.indptr)[rows] > 0).to(device)
        return self.space(corpus.words["word"][rows].to_list(), vectors * has_contexts[:, None])

    def _drawn(self, counts: np.ndarray, first: int, rng: np.random.Generator) -> Ints:
        weight = (counts[first : first + CHUNK] / np.float32(self.x_max)) ** np.float32(ALPHA)
        return first + np.flatnonzero(rng.random(len(weight), np.float32) * ALWAYS_DRAWN < weight)

    @staticmethod
    def _empty(counts: Any, drawn: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
        """The drawn words, each with another's context, where the two never met."""
        words, contexts = drawn[0], rng.permutation(drawn[1])
        is_empty = np.asarray(counts[words, contexts]).ravel() == 0 if len(words) else slice(0)
        return [words[is_empty], contexts[is_empty], np.zeros_like(drawn[2][is_empty])]

    def _step(self, table: Tensor, squares: Tensor, i: Tensor, j: Tensor, x: Tensor) -> None:
        """AdaGrad, with one rate for each vector."""
        u, v = table.index_select(0, i), table.index_select(0, j)
        weight = (x / self.x_max).pow_(ALPHA).clamp_(ALWAYS_DRAWN, 1)
        error = torch.linalg.vecdot(u, v).sub_(x.where(x > 0, EMPTY).log())
        error = error.where(x > 0, error.relu()).mul_(weight)
        for rows, other, constant in ((i, v, -1), (j, u, -2)):
            other[:, constant] = 0
            squares.index_add_(0, rows, (error * other.norm(dim=1)).square_())
            rates = squares.index_select(0, rows).rsqrt_().mul_(error).mul_(-self.learning_rate)
            table.index_add_(0, rows, other.mul_(rates[:, None]))
