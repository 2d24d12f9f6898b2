"""The two composers of Shwartz 2019 that read their words one after the other."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from compoundlab.composition.composer import Composer, PhraseEncoder, Words
from compoundlab.errors import InputError
from compoundlab.networks import Reader, Schedule, descend

if TYPE_CHECKING:
    from compoundlab.datasets.paraphrases import Paraphrases
    from compoundlab.datasets.splits import Split
    from compoundlab.spaces.space import Space


class Lstm(Composer):
    """p = LSTM(u, v), its state after reading the head (Shwartz 2019)."""

    quick = {"learning_rate": 0.02, "batch_size": 200, "tolerance": 1e-3, "mixed_precision": True}

    def build(self, d: int) -> None:
        self.lstm = Reader(d, d)

    def forward(self, u: Tensor, v: Tensor, words: Words) -> Tensor:
        return self.lstm.read(self.drop(torch.stack([u, v], 1)) * self.dimensions**0.25)


class Paraphrase(PhraseEncoder):
    """p = mean(w₁ … wₙ) + W LSTM(w₁ … wₙ), for a phrase of any length (after Shwartz 2019).

    It never sees an observed compound vector. Its loss is max(0, margin − cos(p, q) + cos(p, q′)), where q is a
    paraphrase of the compound and q′ the nearest paraphrase of another compound in the batch. Shwartz's encoder is
    the LSTM alone. The mean keeps ours among the words of the space, where its neighbours can be looked up.
    """

    def build(self, d: int, paraphrases: Paraphrases = "en-wiki", margin: float = 0.6, epochs: int = 3) -> None:
        self.paraphrases, self.margin, self.schedule = paraphrases, margin, Schedule(epochs, 256, 0.003)
        self.lstm, self.W = Reader(d, 128), nn.Parameter(torch.zeros(d, 128))

    def encode(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        state = self.lstm.read(vectors * self.dimensions**0.5, lengths)
        return vectors.sum(1) / lengths[:, None] + state @ self.W.T / self.dimensions**0.5

    def learn(self, space: Space, split: Split, seed: int) -> list[dict[str, float]]:
        from compoundlab.datasets.paraphrases import load_paraphrases, paraphrase_rows  # composers import no polars

        if isinstance(self.paraphrases, str) and space.language != "en":
            raise InputError("The paraphrase encoder learns from English paraphrases, unless you give it others.")
        table = load_paraphrases(self.paraphrases)
        train, dev = (paraphrase_rows(space, table, part) for part in (split.train, split.dev))
        if len(train) < 2:
            raise InputError(f"No training compound has paraphrases whose words are in {space.name}.")
        # All words share a direction, and without it a cosine tells more.
        centre = space.vectors.mean(0)

        def loss(rows: Tensor) -> Tensor:
            own, other = (normalize(self.encode_rows(space, part) - centre) for part in (rows[:, :2], rows[:, 2:]))
            cosines = (own @ other.T).float()
            rival = cosines.masked_fill((rows[:, None, :2] == rows[:, :2]).all(2), -1).amax(1)
            return (self.margin - cosines.diagonal() + rival).relu().mean()

        def dev_score() -> float:
            return -float(torch.stack([loss(rows) for rows in dev.split(self.schedule.batch_size)]).mean())

        scorer = dev_score if len(dev) else None
        history = descend(
            self, len(train), lambda rows, _: loss(train[rows]), scorer, self.schedule, seed, "Fitting paraphrase"
        )
        return [{"dev_loss": -record.pop("dev_score"), **record} for record in history]
