"""What is measured of a word in one period."""

import numpy as np
from scipy.sparse import csr_array

STRONGEST = 10
DRAWS = 10


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(1))
    return csr_array(matrix / np.where(lengths > 0, lengths, 1)[:, None])


def strongest(matrix: csr_array, row: int) -> np.ndarray:
    """The columns of a word's strongest contexts, without the word itself."""
    cells = slice(*matrix.indptr[row : row + 2])
    ordered = matrix.indices[cells][np.argsort(-matrix.data[cells], kind="stable")]
    return ordered[ordered != row][:STRONGEST]


def semantic_density(contexts: csr_array) -> float | None:
    """The mean cosine between any two of these unit vectors: a word's strongest contexts (Sagi et al. 2009)."""
    if (n := contexts.shape[0]) < STRONGEST:
        return None
    return float((np.square(contexts.sum(0)).sum() - contexts.power(2).sum()) / (n * (n - 1)))


def thinned_cosines(counts: csr_array, size: int, shares: np.ndarray, parts: csr_array, seed: int) -> np.ndarray:
    """A compound's PPMI cosines with its two unit ``parts`` and their sum, from only ``size`` of its contexts.

    A cosine grows with the number of contexts seen. Drawing equally many in each period keeps a compound that
    becomes frequent from seeming to become compositional. ``shares`` is each context's share of all counts.
    """
    drawn = np.random.default_rng(seed).multivariate_hypergeometric(counts.data.astype(int), size, DRAWS)
    ppmi = np.log2(np.maximum(drawn / size / shares[counts.indices], 1))
    ppmi /= np.maximum(np.linalg.norm(ppmi, axis=1, keepdims=True), 1e-12)
    cosines = (ppmi @ parts[:, counts.indices].toarray().T).mean(0)
    return np.append(cosines, cosines.sum() / np.linalg.norm(parts.sum(0)))
