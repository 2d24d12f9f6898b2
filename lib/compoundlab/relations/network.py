"""One network for SMLP, DMLP and their two-output forms (Dima 2019), for HypeNET and LexNET, and for our best."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from compoundlab.errors import InputError, check_whole
from compoundlab.networks import Reader, Schedule, descend, drop, seeded
from compoundlab.relations.inputs import MIN_PAIRS, Features, times
from compoundlab.relations.learners import Learner, Lesson
from compoundlab.relations.paths import nodes
from compoundlab.spaces.directions import main_directions
from compoundlab.spaces.space import Space

AUXILIARY = 0.1  # the share of the loss that further outputs have together
PATH_STATES = 60
_EDGE = (50, 4, 5, 1)  # dimensions of a word's lemma, class, relation and direction


class PathReader(nn.Module):
    """An LSTM over the words of a path. Lemmas start from the space's vectors. Rare ones share one."""

    def __init__(self, train: Features, space: Space) -> None:
        super().__init__()
        counts = [Counter[str]() for _ in _EDGE]
        for path, pairs in zip(train.paths, np.bincount(train.shares.indices).tolist(), strict=True):
            for node in nodes(path):
                for own, name in zip(counts, node, strict=True):
                    own[name] += pairs
        self.rows = [
            {name: at for at, name in enumerate((k for k, n in own.items() if n >= MIN_PAIRS), 1)} for own in counts
        ]
        self.tables = nn.ModuleList(
            nn.Embedding(len(own) + 1, size) for own, size in zip(self.rows, _EDGE, strict=True)
        )
        self.lstm = Reader(sum(_EDGE), PATH_STATES)
        found = {at: row for lemma, at in self.rows[0].items() if (row := space.vocabulary.rows.get(lemma)) is not None}
        if min(len(found), space.dimensions) > _EDGE[0]:
            vectors = space.take(torch.tensor(list(found.values()))).cpu()
            vectors = (vectors - vectors.mean(0)) @ main_directions(vectors - vectors.mean(0), _EDGE[0])
            self.get_parameter("tables.0.weight").data[list(found)] = vectors / vectors.std()

    def numbered(self, paths: list[str]) -> tuple[Tensor, Tensor]:
        """Each word of each path as four rows, and the paths' lengths."""
        words = [path.split(" ") for path in paths]
        distinct = {word: at for at, word in enumerate({word: None for path in words for word in path}, 1)}
        parts = [[own.get(name, 0) for own, name in zip(self.rows, nodes(word)[0], strict=True)] for word in distinct]
        longest = max(map(len, words), default=1)
        padded = np.array([[distinct[word] for word in path] + [0] * (longest - len(path)) for path in words], np.int64)
        device, at = next(self.parameters()).device, torch.from_numpy(padded).view(-1, longest)
        return torch.tensor([[0] * len(_EDGE), *parts])[at].to(device), (at > 0).sum(1).to(device)

    def forward(self, shares: csr_array, numbered: tuple[Tensor, Tensor]) -> Tensor:
        """The weighted mean of each pair's paths, or zeros."""
        words, lengths = numbered
        if not shares.nnz:
            return torch.zeros(shares.shape[0], PATH_STATES, device=words.device)
        used, columns = np.unique(shares.indices, return_inverse=True)
        rows = torch.from_numpy(used).to(words.device)
        edges = torch.cat([table(words[rows, :, part]) for part, table in enumerate(self.tables)], 2)
        shares = csr_array((shares.data, columns, shares.indptr), (shares.shape[0], len(used)))
        return times(shares, self.lstm.read(edges, lengths[rows]).float())


class _Layers(nn.Module):
    def __init__(self, lesson: Lesson, hidden: int) -> None:
        super().__init__()
        train = lesson.train
        self.reader = PathReader(train, lesson.space) if train.paths else None
        self.from_vectors = nn.Linear(train.dense.shape[1], hidden) if train.dense.shape[1] else None
        self.from_paths = nn.Linear(PATH_STATES, hidden)
        self.from_bags = nn.Parameter(torch.randn(train.bags.shape[1], hidden) * 0.1)
        self.outputs = nn.ModuleList(nn.Linear(hidden, classes) for classes in lesson.classes)


@dataclass(eq=False)
class Network(Learner):
    """A hidden layer of ReLUs, of the space's size times ``width``, and a softmax for each column of labels."""

    width: float = 1
    input_dropout: float = 0.2
    dropout: float = 0.3
    smoothing: float = 0.1  # of the labels
    epochs: int = 20
    batch_size: int = 256
    learning_rate: float = 0.006
    weight_decay: float = 0.4

    is_network: ClassVar[bool] = True

    def fit(self, lesson: Lesson) -> None:
        if not all(0 <= share < 1 for share in (self.input_dropout, self.dropout, self.smoothing)):
            raise InputError("dropout, input_dropout and smoothing are at least 0 and less than 1.")
        check_whole("The hidden layer's size", hidden := round(self.width * lesson.space.dimensions), 1, 20_000)
        schedule = Schedule(self.epochs, self.batch_size, self.learning_rate, self.weight_decay)
        with seeded(lesson.seed):
            self.layers = _Layers(lesson, hidden).to(lesson.labels.device)
        further = len(lesson.classes) - 1
        shares = [1 - AUXILIARY, *[AUXILIARY / further] * further] if further else [1]
        paths, dev_paths = self._numbered(lesson.train), self._numbered(lesson.dev)

        def loss(rows: Tensor, generator: torch.Generator) -> Tensor:
            hidden = self._hidden(lesson.train, paths, rows, generator)
            options = {"ignore_index": -1, "reduction": "sum", "label_smoothing": self.smoothing}
            losses = [
                share * cross_entropy(output(hidden).float(), labels, **options)  # type: ignore[arg-type]
                for share, output, labels in zip(shares, self.layers.outputs, lesson.labels[rows].T, strict=True)
            ]
            return torch.stack(losses).sum() / len(rows)

        score = lesson.score and (lambda: lesson.score(self._predict(lesson.dev, dev_paths, 0)))  # type: ignore[misc]
        self.history = descend(self.layers, len(lesson.train), loss, score, schedule, lesson.seed, "Fitting")

    def probabilities(self, features: Features, output: int = 0) -> Tensor:
        return self._predict(features, self._numbered(features), output)

    def _numbered(self, features: Features) -> tuple[Tensor, Tensor] | None:
        return None if self.layers.reader is None else self.layers.reader.numbered(features.paths)

    @torch.no_grad()
    def _predict(self, features: Features, paths: tuple[Tensor, Tensor] | None, output: int) -> Tensor:
        batches = torch.arange(len(features), device=features.dense.device).split(2048)
        return torch.cat(
            [self.layers.outputs[output](self._hidden(features, paths, rows)) for rows in batches]
        ).softmax(1)

    def _hidden(
        self,
        features: Features,
        paths: tuple[Tensor, Tensor] | None,
        rows: Tensor,
        generator: torch.Generator | None = None,
    ) -> Tensor:
        """There is dropout if there is a generator."""
        layers, parts = self.layers, []
        first, second = (self.input_dropout, self.dropout) if generator else (0, 0)
        if layers.from_vectors is not None:
            dense = features.dense[rows]
            dense = dense.bfloat16() if torch.is_autocast_enabled("cpu") else dense.float()
            parts.append(layers.from_vectors(drop(dense, first, generator)))
        if layers.reader is not None:
            parts.append(layers.from_paths(layers.reader(features.shares[rows.cpu().numpy()], paths)))
        if len(layers.from_bags) or not parts:
            parts.append(times(features.bags[rows.cpu().numpy()], layers.from_bags) + layers.from_paths.bias)
        return drop(sum(parts[1:], parts[0]).relu(), second, generator)
