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
    """For `build_space`: a word's vector says how strongly each context goes with it.

    Parameters
    ----------
    window : int
        Context words on each side.
    contexts : str
        "all", "nouns", "verbs", "adjectives", "content" or "dependencies".
    weighting : str, optional
        "raw", "ppmi" or "lmi". Default: ppmi.
    reduction : str
        "sparse" keeps a dimension for each context. "svd" and "pca" reduce the weighted rows, taken at length 1.
        "hellinger" is a PCA of √P(context | word), without a weighting (Dima 2019, Eq. 4.22).
    dimensions : int
        After the reduction.
    most_frequent : int, optional
        Keep only so many contexts.
    side : str
        "both", "before" or "after" the word.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Counts(window=2).weighting
    'ppmi'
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
