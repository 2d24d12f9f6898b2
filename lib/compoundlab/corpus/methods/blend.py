"""Several methods in one space: what a word is about, and what could stand in its place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.counts import Counts
from compoundlab.corpus.methods.method import Method
from compoundlab.corpus.methods.word2vec import SkipGram
from compoundlab.errors import InputError, check_whole
from compoundlab.spaces.directions import main_directions
from compoundlab.spaces.space import KINDS, Space

RIDGE = 1.0


@dataclass(frozen=True)
class Blend(Method):
    """For `build_space`: the vectors of several methods, set side by side and reduced by an SVD.

    The defaults are those of en-everyday, and need gensim.

    Parameters
    ----------
    methods : list of Method
        The space has the words of the first. Where another lacks a word, its part is estimated.
    weights : list of float, optional
        One for each method. Default: 1 for the first, and 0.7 for the others.
    dimensions : int
        After the reduction.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Blend([cl.Counts(window=2), cl.Counts(window=10)]).weights
    (1, 0.7)
    """

    name = "blend"
    methods: Sequence[Method] = (
        SkipGram(dimensions=200, epochs=6, sample=2e-5, add_contexts=True),
        Counts(window=2, dimensions=200, most_frequent=15_000),
    )
    weights: Sequence[float] | None = None  # by default 1 for the first, and 0.7 for each other
    dimensions: int = 192

    def __post_init__(self) -> None:
        check_whole("dimensions", self.dimensions, 1)
        if not isinstance(self.methods, Sequence) or {isinstance(own, Method) for own in self.methods} != {True}:
            raise InputError("methods is a list such as [cl.Counts(), cl.Masked()].")
        weights = tuple(self.weights or (1, *[0.7] * (len(self.methods) - 1)))
        if len(weights) != len(self.methods) or not all(weight > 0 for weight in weights):
            raise InputError("weights has a number above 0 for each method.")
        object.__setattr__(self, "weights", weights)

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | {"methods": [method.settings for method in self.methods]}

    def require(self) -> None:
        for method in self.methods:
            method.require()

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        spaces = [method.build(corpus, rows) for method in self.methods]
        blended = self.space(spaces[0].words, blend(spaces, self.weights or (), self.dimensions))
        # If one leaks spelling, all of it does.
        return blended.changed(kind=max((space.kind for space in spaces), key=KINDS.index))


def blend(spaces: Sequence[Space], weights: Sequence[float], dimensions: int) -> Tensor:
    first, parts = spaces[0], list[Tensor]()
    for space, weight in zip(spaces, weights, strict=True):
        rows = torch.tensor([space.vocabulary.rows.get(word, -1) for word in first.words], device=first.device)
        has = rows >= 0
        part = normalize(space.vectors[rows] - space.vectors[rows[has]].mean(0))
        if not has.all():
            x = torch.cat(parts, 1)
            ridge = RIDGE * torch.eye(x.shape[1], device=first.device)
            part[~has] = normalize(x[~has] @ torch.linalg.solve(x[has].T @ x[has] + ridge, x[has].T @ part[has]))
        parts.append(weight * part)
    together = torch.cat(parts, 1)
    return together @ main_directions(together, min(dimensions, *together.shape))
