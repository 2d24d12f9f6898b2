"""A space whose dimensions are contexts, most of which a word never has."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array
from torch import Tensor

from compoundlab.device import require_memory
from compoundlab.errors import InputError, check_whole
from compoundlab.source import called
from compoundlab.spaces.directions import OVERSAMPLING, main_directions, random_directions
from compoundlab.spaces.space import Space

STORED = ("values", "columns", "row_starts")


class SparseSpace(Space):
    """``matrix`` is a SciPy array with a column for each of ``contexts``. Its rows are scaled to length 1.

    Search, `take`, `reduced` and saving work on that. ``vectors``, which composers need, is made on first use.
    """

    is_sparse = True
    _edits = 0  # its vectors are only a copy

    def __init__(self, words: Sequence[str], matrix: csr_array, contexts: Sequence[str], **about: Any) -> None:
        self.contexts = list(contexts)
        super().__init__(words, matrix, **about)

    def _set_vectors(self, vectors: Any, copy: bool) -> None:
        matrix = csr_array(vectors, dtype=np.float32, copy=copy)
        if matrix.shape != (len(self.words), len(self.contexts)) or not matrix.nnz:
            raise InputError(f"{len(self.words)} words and {len(self.contexts)} contexts don't fit {matrix.shape}.")
        matrix.check_format()  # torch would trust a damaged file's indices
        self.matrix = matrix
        for first in range(0, len(self), 2000):
            block = matrix[first : first + 2000].astype(np.float64)
            lengths = np.sqrt(block.power(2).sum(1))
            self._refuse_lengths(torch.from_numpy(lengths), first)
            lengths[abs(lengths - 1) < 1e-6] = 1
            matrix.data[matrix.indptr[first] :][: block.nnz] /= np.repeat(lengths, np.diff(block.indptr))

    @property
    def dimensions(self) -> int:
        return len(self.contexts)

    @cached_property
    def vectors(self) -> Tensor:  # type: ignore[override]
        job, advice = f"Filling in the zeros of {self.name}", "Reduce it first, as by space.reduced(300)."
        require_memory(4 * 4 * len(self) * self.dimensions, self.device, job, advice)  # fits make copies
        return self.take(torch.arange(len(self)))

    def take(self, rows: Tensor) -> Tensor:
        return torch.from_numpy(self.matrix[rows.cpu().numpy()].toarray()).to(self.device)

    def cosines(self, first: Tensor, second: Tensor) -> Tensor:
        products = self.matrix[first.cpu().numpy()] * self.matrix[second.cpu().numpy()]
        return torch.from_numpy(products.sum(1)).to(self.device)

    def strongest_contexts(self, word: str, n: int = 10) -> pl.DataFrame:
        """The contexts that weigh most in a word's vector: context, weight."""
        check_whole("n", n, 1)
        row = self.matrix[[self.row(word)]]
        best = np.argsort(-row.data, kind="stable")[:n]
        return pl.DataFrame({"context": [self.contexts[at] for at in row.indices[best]], "weight": row.data[best]})

    def _hash(self) -> str:
        digest = hashlib.sha256(json.dumps([self.words, self.contexts]).encode())
        for array in (self.matrix.indptr.astype(np.int64), self.matrix.indices.astype(np.int32), self.matrix.data):
            digest.update(array.data)
        return digest.hexdigest()

    @cached_property
    def _tensor(self) -> Tensor:
        return sparse_tensor(self.matrix, self.device)

    def _search(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        found = [(self._tensor @ batch.T.contiguous()).T.topk(k) for batch in queries.split(128)]
        return torch.cat([best.values for best in found]), torch.cat([best.indices for best in found])

    def reduced(self, dimensions: int, *, centre: bool = False) -> Space:
        """Along the main directions, by a randomised SVD. With ``centre`` that is a PCA."""
        check_whole("dimensions", dimensions, 1, min(self.matrix.shape))
        width = min(dimensions + OVERSAMPLING, *self.matrix.shape)
        needed = 8 * self.matrix.nnz + 16 * width * sum(self.matrix.shape)
        require_memory(needed, self.device, f"Reducing {self.name}", "Take fewer dimensions or words.")
        source = called(SparseSpace.reduced, locals())
        rows, columns = self._tensor, sparse_tensor(self.matrix.T.tocsr(), self.device)
        mean = columns @ torch.full((len(self), 1), centre / len(self), device=self.device)

        def project(axes: Tensor) -> Tensor:
            return (rows @ axes).sub_(mean.T @ axes)

        # Centred rows sum to 0, so the transposed product needs no mean.
        vectors = project(random_directions(project, columns.__matmul__, self.dimensions, width, self.device))
        vectors = vectors @ main_directions(vectors, dimensions)
        # A word whose contexts lie outside all these directions would be left with rounding errors.
        kept = (vectors.norm(dim=1) > 1e-6).nonzero()[:, 0]
        whole = self if len(kept) == len(self) else self.subset(kept)
        return whole._derived(source, f"{dimensions} dimensions" + ", centred" * centre, vectors[kept])

    def _stored(self, rounded: Tensor | None) -> dict[str, Any]:
        arrays = map(torch.from_numpy, (self.matrix.data, self.matrix.indices, self.matrix.indptr))
        return dict(zip(STORED, arrays, strict=True)) | {"contexts": pl.DataFrame({"context": self.contexts})}

    def _with_rows(self, words: list[str], rows: Tensor, **about: Any) -> Space:
        return SparseSpace(
            words, self.matrix[rows.cpu().numpy()], self.contexts, copy=False, device=self.device, **about
        )


def sparse_tensor(matrix: csr_array, device: torch.device) -> Tensor:
    arrays = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse")  # that its support is in beta
        return torch.sparse_csr_tensor(*arrays, matrix.shape, device=device, check_invariants=False)  # type: ignore[call-arg,arg-type]
