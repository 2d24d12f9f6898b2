"""The thirteen composers of Dima 2019, chapter 5, under her names."""

import torch
from torch import Tensor, nn

from compoundlab.composition.composer import Composer, Words, WordTable
from compoundlab.errors import InputError

NOISE = 1e-4  # the standard deviation with which parameters start (§5.4)


def noise(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).normal_(0, NOISE))


def times(matrices: Tensor, vectors: Tensor) -> Tensor:
    """Each vector multiplied by its own matrix."""
    return (matrices @ vectors[..., None]).squeeze(-1)


class Head(Composer):
    """p = v (Mitchell & Lapata 2010; Dima 2019, Eq. 5.5)."""

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return v


class Modifier(Composer):
    """p = u (Mitchell & Lapata 2010; Dima 2019, Eq. 5.6)."""

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return u


class Addition(Composer):
    """p = u + v (Mitchell & Lapata 2010; Dima 2019, Eq. 5.7)."""

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return u + v


class Mul(Composer):
    """p = u ⊙ v (Mitchell & Lapata 2010; Dima 2019, Eq. 5.8)."""

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return u * v


class WAddition(Composer):
    """p = λu + βv (Mitchell & Lapata 2010; Dima 2019, Eq. 5.9)."""

    def build(self, d: int) -> None:
        self.λ, self.β = noise(), noise()

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return self.λ * u + self.β * v


class Dilation(Composer):
    """p = (u·u)v + (λ − 1)(u·v)u (Mitchell & Lapata 2010; Dima 2019, Table 5.4)."""

    thesis = {"learning_rate": 0.1}
    quick = {"learning_rate": 0.1}

    def build(self, d: int) -> None:
        self.λ = noise()

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return (u * u).sum(1, keepdim=True) * v + (self.λ - 1) * (u * v).sum(1, keepdim=True) * u


class LexFunc(Composer):
    """p = Aᵤv, with a matrix for each modifier (Baroni & Zamparelli 2010; Dima 2019, Eq. 5.10)."""

    thesis = {"dropout": 0.5}
    lexicalised = ("modifier",)

    def build(self, d: int) -> None:
        self.A = WordTable(self.vocabulary, torch.eye(d), NOISE)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return times(self.drop(self.A(words.modifier)), v)


class FullAdd(Composer):
    """p = W₁u + W₂v (Guevara 2010; Zanzotto et al. 2010; Dima 2019, Table 5.4)."""

    def build(self, d: int) -> None:
        self.W1, self.W2 = noise(d, d), noise(d, d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return u @ self.drop(self.W1).T + v @ self.drop(self.W2).T


class Matrix(Composer):
    """p = g(W[u; v] + b), where g is tanh (Socher et al. 2010; Dima 2019, Table 5.4)."""

    def build(self, d: int) -> None:
        self.W, self.b = noise(d, 2 * d), noise(d)
        self.g: nn.Module = nn.Tanh()

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return self.g(torch.cat([u, v], 1) @ self.drop(self.W).T + self.b)


class FullLex(Matrix):
    """p = g(W[Aᵥu; Aᵤv] + b), with a matrix for each word (Socher et al. 2012; Dima 2019, Eq. 5.14)."""

    thesis = {"dropout": 0.25}
    quick = {"learning_rate": 0.003}
    lexicalised = ("modifier", "head")

    def build(self, d: int) -> None:
        super().build(d)
        self.A = WordTable(self.vocabulary, torch.eye(d), NOISE)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        A_v, A_u = self.drop(self.A(words.head)), self.drop(self.A(words.modifier))
        return self.g(torch.cat([times(A_v, u), times(A_u, v)], 1) @ self.W.T + self.b)


class AddMask(Composer):
    """p = u ⊙ u′ + v ⊙ v″, with a modifier mask and a head mask for each word (Dima 2019 §5.4.4)."""

    thesis = {"learning_rate": 0.1, "dropout": 0.5}
    lexicalised = ("modifier", "head")

    def build(self, d: int) -> None:
        self.modifier_mask = WordTable(self.vocabulary, torch.ones(d))
        self.head_mask = WordTable(self.vocabulary, torch.ones(d))

    def masked(self, u: Tensor, v: Tensor, words: Words) -> tuple[Tensor, Tensor]:
        return self.drop(u * self.modifier_mask(words.modifier)), self.drop(v * self.head_mask(words.head))

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        u, v = self.masked(u, v, words)
        return u + v


class WMask(AddMask):
    """p = tanh(W[u ⊙ u′; v ⊙ v″] + b) (Dima 2019 §5.4.4)."""

    thesis = {"learning_rate": 0.1, "dropout": 0.25}
    quick = {"learning_rate": 0.03}

    def build(self, d: int) -> None:
        super().build(d)
        self.W, self.b = noise(d, 2 * d), noise(d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return torch.tanh(torch.cat(self.masked(u, v, words), 1) @ self.W.T + self.b)


class MultiMatrix(Composer):
    """p = W ReLU([W₁[u; v] + b₁; …; Wₖ[u; v] + bₖ]) + b (Dima 2019, Eq. 5.20)."""

    thesis = {"learning_rate": 0.1, "dropout": 0.75}
    quick = {"learning_rate": 0.01, "batch_size": 400, "mixed_precision": True}

    def build(self, d: int, k: int = 120) -> None:
        if k < 1:
            raise InputError("k must be at least 1.")
        self.W_k, self.b_k = noise(k * d, 2 * d), noise(k * d)
        self.W, self.b = noise(d, k * d), noise(d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        transformed = nn.functional.linear(torch.cat([u, v], 1), self.W_k, self.b_k)
        return nn.functional.linear(self.drop(transformed.relu()), self.W, self.b)
