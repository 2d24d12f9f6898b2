"""What every composer is, and what it learns from."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from compoundlab.networks import drop
from compoundlab.progress import Progress

if TYPE_CHECKING:
    from compoundlab.datasets.splits import Split
    from compoundlab.spaces.space import Space


class Stop(Exception):
    """Raise it in your ``progress`` or ``on_epoch`` function, and training ends with its best state so far.

    Examples
    --------
    >>> import compoundlab as cl
    >>> def enough(history):
    ...     raise cl.Stop
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> len(cl.fit("addmask", "de-wiki", split, solver="descent", on_epoch=enough).history)
    1
    """


class Words(NamedTuple):
    """Where modifiers and heads stand in a composer's own vocabulary. Unseen words stand one past its end."""

    modifier: Tensor
    head: Tensor


@dataclass(frozen=True)
class Examples:
    """Compounds as tensors, one a row."""

    u: Tensor  # modifier vectors
    v: Tensor  # head vectors
    modifier: Tensor
    head: Tensor
    observed: Tensor

    @property
    def words(self) -> Words:
        return Words(self.modifier, self.head)

    def __len__(self) -> int:
        return len(self.u)

    def __getitem__(self, rows: Tensor | slice) -> Examples:
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))


class Composer(nn.Module):
    """A formula that makes a compound's vector p from the modifier's u and the head's v.

    For one of your own, make its parameters in `build`, write its formula in `forward`, and add it to `COMPOSERS`.

    Parameters
    ----------
    dimensions : int
        The length of a vector.
    vocabulary : int
        How many words get parameters of their own.
    **options
        Go to `build`.

    Examples
    --------
    >>> import torch
    >>> import compoundlab as cl
    >>> class Mean(cl.Composer):
    ...     def forward(self, u, v, words):
    ...         return (u + v) / 2
    >>> Mean(2)(torch.tensor([1.0, 0]), torch.tensor([0.0, 1]), None)
    tensor([0.5000, 0.5000])
    """

    # The composer's line in the thesis's recipe (Dima 2019 §5.4).
    thesis: ClassVar[dict[str, float]] = {}
    # What differs from the quick recipe's common settings, chosen on the dev part of en-wiki.
    quick: ClassVar[dict[str, float]] = {}
    # The positions whose words have parameters of their own.
    lexicalised: ClassVar[tuple[str, ...]] = ()
    batch_size: ClassVar[int] = 256  # rows that `predict` composes at once

    def __init__(self, dimensions: int, vocabulary: int = 0, **options: Any) -> None:
        super().__init__()
        self.dimensions, self.vocabulary = dimensions, vocabulary
        self.dropout = 0.0
        self.generator: torch.Generator | None = None  # of dropout
        self.build(dimensions, **options)

    @classmethod
    def outline(cls, dimensions: int, vocabulary: int = 0, **options: Any) -> Composer:
        """The composer with the shapes of its parameters but no memory behind them."""
        with torch.device("meta"):
            return cls(dimensions, vocabulary, **options)

    @classmethod
    def learns(cls) -> bool:
        """False for a fixed formula such as addition."""
        try:
            return cls.outline(2, 1).parameter_count() > 0
        except Exception:  # its fit will show the error
            return True

    def build(self, d: int) -> None:
        """Make the parameters for vectors of ``d`` dimensions. Keyword arguments are the composer's options."""

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        raise NotImplementedError

    def warm_start(self, train: Examples, dev: Examples) -> None:
        """Set the parameters by least squares. The quick recipe uses it in place of training, where a class has one."""

    @torch.no_grad()
    def predict(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        """`forward` without dropout, a few rows at a time so that memory stays bounded."""
        self.eval()
        columns = (column.split(self.batch_size) for column in (u, v, *words))
        return torch.cat([self(a, b, Words(*ids)) for a, b, *ids in zip(*columns, strict=True)])

    def word_tables(self) -> list[WordTable]:
        return [module for module in self.modules() if isinstance(module, WordTable)]

    def parameter_count(self) -> int:
        """Trainable numbers, counted as in Dima 2019, Tables 5.7 to 5.10."""
        fixed = sum(table.embedding_dim for table in self.word_tables())
        return sum(parameter.numel() for parameter in self.parameters()) - fixed

    def drop(self, x: Tensor) -> Tensor:
        return drop(x, self.dropout, self.generator) if self.training else x


class ClosedForm(Composer):
    """A composer that is solved for, not trained, and knows what it would say had it not seen an example."""

    left_out: Tensor  # for each training compound, the vector composed by a model fitted without it

    @classmethod
    def learns(cls) -> bool:
        return True

    def solve(self, train: Examples, progress: Progress) -> None:
        raise NotImplementedError


class PhraseEncoder(Composer):
    """A composer that takes any number of words, and learns from something other than observed vectors."""

    def encode(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """A vector for each phrase, whose word vectors are padded with zeros."""
        raise NotImplementedError

    def learn(self, space: Space, split: Split, seed: int) -> list[dict[str, float]]:
        raise NotImplementedError

    def encode_rows(self, space: Space, rows: Tensor) -> Tensor:
        """`encode` for rows of a space, padded with -1."""
        return self.encode(space.inputs[rows] * (rows >= 0)[..., None], (rows >= 0).sum(1))

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return self.encode(torch.stack([u, v], 1), torch.full_like(words.head, 2)) if len(u) else u


class WordTable(nn.Embedding):
    """Parameters of each word, updated sparsely. A last, fixed row holds ``default`` for unseen words."""

    def __init__(self, vocabulary: int, default: Tensor, noise: float = 0.0) -> None:
        weight = default.flatten().repeat(vocabulary + 1, 1)
        super().__init__(vocabulary + 1, default.numel(), padding_idx=vocabulary, sparse=True, _weight=weight)
        self.shape, self.noise = default.shape, noise

    @torch.no_grad()
    def perturb(self, generator: torch.Generator) -> None:
        """Add the noise from which gradient descent starts."""
        for rows in self.weight[:-1].split(256) if self.noise else ():
            rows += torch.empty_like(rows).normal_(0, self.noise, generator=generator)

    def forward(self, words: Tensor) -> Tensor:
        return super().forward(words).view(-1, *self.shape)
