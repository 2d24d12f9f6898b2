"""The two composers of Shwartz 2019 that read their words one after the other."""

from collections.abc import Sequence

import polars as pl
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from compoundlab.composition.composer import Composer, PhraseEncoder, Words
from compoundlab.datasets.paraphrases import EMBEDDED, Paraphrases, load_paraphrases
from compoundlab.datasets.splits import Split
from compoundlab.errors import InputError
from compoundlab.networks import Reader, Schedule, descend
from compoundlab.spaces.space import Space

MOST = 8  # paraphrases of one compound
LONGEST = 8  # words of a paraphrase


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

    def build(self, d: int, paraphrases: Paraphrases = EMBEDDED, margin: float = 0.6, epochs: int = 3) -> None:
        self.paraphrases, self.margin, self.schedule = paraphrases, margin, Schedule(epochs, 256, 0.003)
        self.lstm, self.W = Reader(d, 128), nn.Parameter(torch.zeros(d, 128))

    def encode(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        state = self.lstm.read(vectors * self.dimensions**0.5, lengths)
        return vectors.sum(1) / lengths[:, None] + state @ self.W.T / self.dimensions**0.5

    def learn(self, space: Space, split: Split, seed: int) -> list[dict[str, float]]:
        if isinstance(self.paraphrases, str) and self.paraphrases == EMBEDDED and space.language != "en":
            raise InputError("The paraphrase encoder learns from English paraphrases, unless you give it others.")
        table = load_paraphrases(self.paraphrases).group_by("modifier", "head", maintain_order=True).head(MOST)
        train, dev = (_examples(space, table, part) for part in (split.train, split.dev))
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


def _examples(space: Space, paraphrases: pl.DataFrame, compounds: pl.DataFrame) -> Tensor:
    """Shuffled rows of modifier, head and the words of a paraphrase, padded with -1."""

    def rows(words: Sequence[str]) -> dict[str, int | None]:
        return {word: space.vocabulary.find(word) for word in set(words)}

    def pairs(table: pl.DataFrame) -> list[tuple[int | None, int | None]]:
        known = rows([*table["modifier"], *table["head"]])
        return [(known[modifier], known[head]) for modifier, head in table.select("modifier", "head").iter_rows()]

    wanted, phrases = set(pairs(compounds)), paraphrases["paraphrase"].str.split(" ")
    known = rows(phrases.explode().to_list())
    found = [
        [*pair, *(known[word] for word in words), *[-1] * (LONGEST - len(words))]
        for pair, words in zip(pairs(paraphrases), phrases.to_list(), strict=True)
        if pair in wanted and len(words) <= LONGEST
    ]
    kept = torch.tensor([row for row in found if None not in row], dtype=torch.long).view(-1, 2 + LONGEST)
    return kept[torch.randperm(len(kept), generator=torch.Generator().manual_seed(0))].to(space.device)
