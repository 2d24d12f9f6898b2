"""The thirteen composers of Dima 2019, chapter 5, under her names.

The constants of the warm starts were chosen on the dev parts of en-wiki and de-wiki.
"""

import torch
from torch import Tensor, nn

from compoundlab.composition.composer import Composer, Examples, Words, WordTable
from compoundlab.composition.least_squares import Masks, Matrices, best_mix, dual_ridge, linear_map, word_changes
from compoundlab.errors import InputError

NOISE = 1e-4  # the standard deviation with which parameters start (§5.4)


def noise(*shape: int) -> nn.Parameter:
    weights = torch.empty(shape)
    # To draw numbers for a mere outline, torch would import its compiler, which takes a second.
    return nn.Parameter(weights if weights.is_meta else weights.normal_(0, NOISE))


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

    def warm_start(self, train: Examples, dev: Examples) -> None:
        self.λ.data, self.β.data = best_mix(train.u, train.v, train.observed)


class Dilation(Composer):
    """p = (u·u)v + (λ − 1)(u·v)u (Mitchell & Lapata 2010; Dima 2019, Table 5.4)."""

    thesis = {"learning_rate": 0.1}
    quick = {"learning_rate": 0.1}

    def build(self, d: int) -> None:
        self.λ = noise()

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return (u * u).sum(1, keepdim=True) * v + (self.λ - 1) * (u * v).sum(1, keepdim=True) * u

    def warm_start(self, train: Examples, dev: Examples) -> None:
        u, v = train.u, train.v
        a, b = best_mix((u * v).sum(1, keepdim=True) * u, (u * u).sum(1, keepdim=True) * v, train.observed)
        self.λ.data = 1 + a / b


class LexFunc(Composer):
    """p = Aᵤv, with a matrix for each modifier (Baroni & Zamparelli 2010; Dima 2019, Eq. 5.10)."""

    thesis = {"dropout": 0.5}
    lexicalised = ("modifier",)

    def build(self, d: int) -> None:
        self.A = WordTable(self.vocabulary, torch.eye(d), NOISE)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return times(self.drop(self.A(words.modifier)), v)

    def warm_start(self, train: Examples, dev: Examples) -> None:
        # The loss ignores length. Long targets let what is learned outweigh the identity.
        targets = 14 * train.v.norm(dim=1, keepdim=True) * train.observed
        part = Matrices(train.modifier, train.v)
        part.add_to(self.A.weight, dual_ridge(part.kernel, targets - train.v, ridge=6))


class FullAdd(Composer):
    """p = W₁u + W₂v (Guevara 2010; Zanzotto et al. 2010; Dima 2019, Table 5.4)."""

    def build(self, d: int) -> None:
        self.W1, self.W2 = noise(d, d), noise(d, d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return u @ self.drop(self.W1).T + v @ self.drop(self.W2).T

    def warm_start(self, train: Examples, dev: Examples) -> None:
        self.W1.data, self.W2.data = (W.contiguous() for W in linear_map(train, dev, bias=False)[0].chunk(2, 1))


class Matrix(Composer):
    """p = g(W[u; v] + b), where g is tanh (Socher et al. 2010; Dima 2019, Table 5.4)."""

    def build(self, d: int) -> None:
        self.W, self.b = noise(d, 2 * d), noise(d)
        self.g: nn.Module = nn.Tanh()

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return self.g(torch.cat([u, v], 1) @ self.drop(self.W).T + self.b)

    def warm_start(self, train: Examples, dev: Examples) -> None:
        # The entries of a unit vector are so small that tanh hardly bends them.
        self.W.data, self.b.data = linear_map(train, dev, bias=True)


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

    def warm_start(self, train: Examples, dev: Examples) -> None:
        super().warm_start(train, dev)
        part = Matrices(torch.cat([train.head, train.modifier]), torch.cat([train.u, train.v]))
        part.add_to(self.A.weight, word_changes(part, self.W, self.b, train, ridge=2))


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

    def warm_start(self, train: Examples, dev: Examples) -> None:
        """A word always meets its mask with the same vector, so the mask can turn that into any other."""
        W, b = linear_map(train, dev, bias=True)
        sides = ((self.modifier_mask, train.modifier, train.u), (self.head_mask, train.head, train.v))
        shares = [x @ half.T + b / 2 for (*_, x), half in zip(sides, W.chunk(2, 1), strict=True)]
        parts = [Masks(words, torch.ones_like(x)) for _, words, x in sides]
        residuals = train.observed - shares[0] - shares[1]
        alpha = dual_ridge(lambda alpha: parts[0].kernel(alpha) + parts[1].kernel(alpha), residuals, ridge=10)
        for (table, words, x), share, part in zip(sides, shares, parts, strict=True):
            # Scaled so that an unseen word, which is added as it is, keeps its proper weight.
            wanted = 4 * x.norm(dim=1, keepdim=True) * (share + part.kernel(alpha))
            table.weight[words] = wanted * x / (x.square() + 1e-4 * x.square().mean())


class WMask(AddMask):
    """p = tanh(W[u ⊙ u′; v ⊙ v″] + b) (Dima 2019 §5.4.4)."""

    thesis = {"learning_rate": 0.1, "dropout": 0.25}
    quick = {"learning_rate": 0.03}

    def build(self, d: int) -> None:
        super().build(d)
        self.W, self.b = noise(d, 2 * d), noise(d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return torch.tanh(torch.cat(self.masked(u, v, words), 1) @ self.W.T + self.b)

    def warm_start(self, train: Examples, dev: Examples) -> None:
        self.W.data, self.b.data = linear_map(train, dev, bias=True)
        rows = len(self.head_mask.weight)
        masks = torch.cat([self.modifier_mask.weight, self.head_mask.weight])
        part = Masks(torch.cat([train.modifier, rows + train.head]), torch.cat([train.u, train.v]))
        part.add_to(masks, word_changes(part, self.W, self.b, train, ridge=12))
        self.modifier_mask.weight.data, self.head_mask.weight.data = (half.clone() for half in masks.chunk(2))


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
