"""What every classifier is, and those without a hidden layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from compoundlab.errors import InputError, check_whole
from compoundlab.progress import tracked
from compoundlab.relations.inputs import Features, times
from compoundlab.spaces.space import Space


class Lesson(NamedTuple):
    train: Features
    labels: Tensor  # a column for each output, with -1 for no label
    classes: list[int]  # how many each output has
    dev: Features
    score: Callable[[Tensor], float] | None  # the F1 of the first output's probabilities for dev, if there is any
    space: Space
    seed: int


@dataclass(eq=False)
class Learner:
    """Its fields are its settings."""

    is_network: ClassVar[bool] = False

    def fit(self, lesson: Lesson) -> None:
        raise NotImplementedError

    def probabilities(self, features: Features, output: int = 0) -> Tensor:
        raise NotImplementedError


@dataclass(eq=False)
class Baseline(Learner):
    """The commonest relation of the first of ``sources`` that knows any (Dima 2019 §7.1.3). Ties fall at random.

    ``both`` is the product of the modifier's and the head's distributions. With no source, any relation is drawn.
    """

    sources: tuple[str, ...] = ()

    def fit(self, lesson: Lesson) -> None:
        labels = one_hot(lesson.labels[:, 0].cpu(), lesson.classes[0]).float()
        self._seed, self._overall, self._families = lesson.seed, labels.sum(0), {}
        for words in lesson.train.words.select(pl.all().str.to_lowercase()):
            rows = {word: at for at, word in enumerate(words.unique())}
            counts = labels.new_zeros(len(rows) + 1, labels.shape[1])  # the last row is for unseen words
            self._families[words.name] = (
                rows,
                counts.index_add_(0, torch.tensor([rows[word] for word in words]), labels),
            )

    def probabilities(self, features: Features, output: int = 0) -> Tensor:
        known = {
            side: counts[[rows.get(word, -1) for word in features.words[side].str.to_lowercase()]]
            for side, (rows, counts) in self._families.items()
        }
        known |= {"both": known["modifier"] * known["head"], "overall": self._overall.expand_as(known["head"])}
        counts = torch.ones_like(known["head"])
        for source in reversed(self.sources):
            counts = torch.where(known[source].any(1, keepdim=True), known[source], counts)
        noise = torch.rand(counts.shape, generator=torch.Generator().manual_seed(self._seed), dtype=torch.float64)
        return normalize(counts * (1 + 1e-9 * noise), p=1)


@dataclass(eq=False)
class Neighbours(Learner):
    """The ``k`` nearest training pairs vote, each with the inverse of its distance."""

    k: int = 12

    def fit(self, lesson: Lesson) -> None:
        check_whole("k", self.k, 1)
        self._near, self._votes = Nearest(lesson.train), one_hot(lesson.labels[:, 0], lesson.classes[0]).float()

    def probabilities(self, features: Features, output: int = 0) -> Tensor:
        cosines, rows = self._near(features, self.k)
        weights = (2 - 2 * cosines).clamp_min(1e-6).rsqrt()
        return normalize((weights[:, None] @ self._votes[rows])[:, 0], p=1)


class Nearest:
    """Search among the training pairs. Vectors and path features, where there are both, count alike."""

    def __init__(self, train: Features) -> None:
        self._train, self._lengths = train, train.dense.norm(dim=1).float().clamp_min(1e-9)

    def __call__(self, features: Features, k: int) -> tuple[Tensor, Tensor]:
        dense, bags, found = self._train.dense, self._train.bags, []
        step = max(2**24 // max(len(dense), bags.shape[1]), 1)
        for first in range(0, len(features), step):
            cosines = (normalize(features.dense[first : first + step]) @ dense.T).float() / self._lengths
            if bags.shape[1]:
                asked = torch.from_numpy(features.bags[first : first + step].toarray().T).contiguous()
                cosines = (cosines + times(bags, asked.to(dense.device)).T) / (1 + bool(dense.shape[1]))
            found.append(cosines.topk(min(k, len(dense))))
        return torch.cat([part.values for part in found]), torch.cat([part.indices for part in found])


@dataclass(eq=False)
class Logistic(Learner):
    """Minimises C · Σ loss + ½‖W‖² by L-BFGS. Without a ``C``, the best of 0.3, 3 and 30 on dev is taken."""

    C: float | None = None

    def loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        return cross_entropy(scores, labels)

    def fit(self, lesson: Lesson) -> None:
        if self.C is not None and not self.C > 0:
            raise InputError("C must be greater than 0.")
        train, labels, device = lesson.train, lesson.labels[:, 0], lesson.labels.device
        dense = self._dense(train)
        weights = torch.zeros(1 + dense.shape[1] + train.bags.shape[1], lesson.classes[0], device=device)
        self._weights: Tensor = weights
        choices, tried = [self.C or 3.0] if self.C or lesson.score is None else [0.3, 3.0, 30.0], []
        for C in tracked(choices, "Fitting", len(choices)):  # each starts from the one before
            self._weights = weights = weights.detach().clone().requires_grad_()
            optimiser = torch.optim.LBFGS([weights], max_iter=60, history_size=10, line_search_fn="strong_wolfe")

            def objective(weights: Tensor = weights, C: float = C) -> Tensor:
                weights.grad = None
                value = self.loss(self._scores(dense, train), labels) + weights[1:].square().sum() / (
                    2 * C * len(labels)
                )
                value.backward()
                return value

            optimiser.step(objective)
            tried.append((lesson.score(self.probabilities(lesson.dev)) if lesson.score else 0, C, weights))
        _, self.C, self._weights = max(tried, key=lambda found: found[0])

    @staticmethod
    def _dense(features: Features) -> Tensor:
        """Rows of about length 1, like the path features."""
        return features.dense.float() / max(features.dense.shape[1], 1) ** 0.5

    def _scores(self, dense: Tensor, features: Features) -> Tensor:
        bias, of_vectors, of_paths = self._weights.split([1, dense.shape[1], features.bags.shape[1]])
        # A short step in the bias moves every score, so it is scaled to keep the problem well conditioned.
        return 0.1 * bias + dense @ of_vectors + times(features.bags, of_paths)

    @torch.no_grad()
    def probabilities(self, features: Features, output: int = 0) -> Tensor:
        return self._scores(self._dense(features), features).softmax(1)


@dataclass(eq=False)
class Svm(Logistic):
    """One linear SVM for each relation against the rest, with the squared hinge loss."""

    def loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        return (1 - scores * (2 * one_hot(labels, scores.shape[1]) - 1)).relu().square().sum(1).mean()
