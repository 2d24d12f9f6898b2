"""Count spaces (Dima 2019 §4.2 and §4.3.4; Schulte im Walde 2016, 2022)."""

from dataclasses import dataclass, fields

import numpy as np

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import WEIGHTINGS, Contexts
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.spaces.space import Space
from compoundlab.spaces.sparse import SparseSpace

REDUCTIONS = ("sparse", "svd", "pca", "hellinger")


@dataclass(frozen=True)
class Counts(Method):
    """A word's vector holds how strongly each context goes with it.

    SVD and PCA are taken of the weighted rows at length 1, so their cosines approximate the sparse ones.
    Hellinger PCA takes √P(context | word) in place of any weighting (Dima 2019, Eq. 4.22).
    """

    name = "counts"
    window: int = 5
    contexts: str = "all"
    weighting: str | None = None  # ppmi, unless the reduction is hellinger
    reduction: str = "svd"
    dimensions: int = 300
    most_frequent: int | None = None
    side: str = "both"

    def __post_init__(self) -> None:
        self.counted  # noqa: B018 (it checks its settings)
        check_choice("reduction", self.reduction, REDUCTIONS)
        check_whole("dimensions", self.dimensions, 1)
        if self.weighting is None:
            object.__setattr__(self, "weighting", "raw" if self.reduction == "hellinger" else "ppmi")
        check_choice("weighting", self.weighting, WEIGHTINGS)
        if self.reduction == "hellinger" and self.weighting != "raw":
            raise InputError("Hellinger PCA is taken of raw counts. Leave the weighting out.")

    @property
    def counted(self) -> Contexts:
        return Contexts(**{f.name: getattr(self, f.name) for f in fields(Contexts) if hasattr(self, f.name)})

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        found = corpus.counted(self.counted).weighted(str(self.weighting), copy=False)
        rows = rows[np.diff(found.matrix.indptr)[rows] > 0]
        if not len(rows):
            raise InputError(
                f"No word of {corpus.name} has a context that counts. Its lines are too short, or the contexts too few."
            )
        words, contexts, matrix = [found.words[row] for row in rows], found.contexts, found.matrix[rows]
        del found
        if self.reduction == "hellinger":
            np.sqrt(matrix.data, out=matrix.data)  # at length 1, these are the roots of the probabilities
        space = SparseSpace(words, matrix, contexts, name=corpus.name, copy=False)
        if self.reduction == "sparse":
            return space
        return space.reduced(min(self.dimensions, *matrix.shape), centre=self.reduction == "pca")
