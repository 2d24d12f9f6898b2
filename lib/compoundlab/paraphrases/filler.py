"""Training the biLSTM on mined paraphrases, and asking it to fill a blank."""

import threading
from collections.abc import Sequence
from pathlib import Path

import polars as pl
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from compoundlab import charts
from compoundlab.cache import Part, result_step
from compoundlab.charts.result import Result, Rows
from compoundlab.datasets.catalogue import WIKI, load_space
from compoundlab.datasets.paraphrases import EMBEDDED, Paraphrases, load_paraphrases
from compoundlab.errors import InputError, check_whole
from compoundlab.networks import Reader, Schedule, descend, seeded
from compoundlab.paraphrases.words import EMPTY
from compoundlab.source import called
from compoundlab.spaces.coverage import word_rows
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import pieces, readable

SLOTS = ("head", "pattern", "modifier")
STATES = 128


class Filler(nn.Module):
    """The state of a biLSTM at the blank is what one LSTM makes of the words before it and another of those after."""

    def __init__(self, d: int, patterns: int, nouns: int) -> None:
        super().__init__()
        self.blanks = nn.Parameter(torch.randn(len(SLOTS), d))
        self.before, self.after = Reader(d, STATES), Reader(d, STATES)
        self.hidden = nn.Linear(2 * STATES, 2 * STATES)
        self.patterns, self.to_noun = nn.Linear(2 * STATES, patterns), nn.Linear(2 * STATES, d)
        self.noun_bias = nn.Parameter(torch.zeros(2, nouns))

    def forward(
        self, slot: str, head: Tensor, pattern: Tensor, lengths: Tensor, modifier: Tensor, nouns: Tensor
    ) -> Tensor:
        """Scores for the slot. ``pattern`` has the vectors of its words, padded. What stands in the slot isn't read."""
        blank = self.blanks[SLOTS.index(slot)].expand(len(head), 1, -1)
        if slot == "pattern":
            before, after = (
                self.before.read(torch.cat([head[:, None], blank], 1)),
                self.after.read(torch.cat([modifier[:, None], blank], 1)),
            )
        else:
            at = torch.arange(pattern.shape[1], device=pattern.device)
            if slot == "head":
                pattern = pattern.gather(1, (lengths[:, None] - 1 - at).clamp_min(0)[..., None].expand_as(pattern))
            words = torch.cat([(modifier if slot == "head" else head)[:, None], pattern, blank], 1)
            words = words.scatter(1, (lengths + 1)[:, None, None].expand_as(blank), blank)
            far, near = (self.after, self.before) if slot == "head" else (self.before, self.after)
            whole, edge = far.read(words, lengths + 2), near.read(blank[:1]).expand(len(head), -1)
            before, after = (edge, whole) if slot == "head" else (whole, edge)
        state = self.hidden(torch.cat([before, after], 1)).relu()
        if slot == "pattern":
            return self.patterns(state)
        return self.to_noun(state) @ nouns.T / len(nouns.T) ** 0.5 + self.noun_bias[int(slot == "head")]


MOST_PATTERNS, MOST_NOUNS = 2000, 4000  # that can be predicted
LONGEST = 6  # words of a pattern
_FITTING = threading.Lock()


class Paraphraser:
    """A network that fills a blank in *cake ___ apple*. It is trained when it is made, and kept on disk.

    Parameters
    ----------
    paraphrases : str or DataFrame
        To learn from, as for `load_paraphrases`. They need a column pattern.
    space : str, Path or Space
        A space, or its name or path.
    epochs : int
        Passes over them.
    seed : int
        Decides what is random, so that a run can be repeated.

    Examples
    --------
    >>> import compoundlab as cl
    >>> paraphraser = cl.Paraphraser(cl.load_paraphrases().head(1000), epochs=1)
    >>> len(paraphraser.fill("stone", "wall", k=3).table)
    3
    """

    def __init__(
        self,
        paraphrases: Paraphrases = EMBEDDED,
        space: str | Path | Space = WIKI["en"],
        epochs: int = 4,
        seed: int = 0,
    ) -> None:
        self.space, table = load_space(space), load_paraphrases(paraphrases)
        if "pattern" not in table or self.space.is_sparse:
            raise InputError("A paraphraser needs a dense space, and patterns such as mine_paraphrases finds.")
        if isinstance(paraphrases, str) and self.space.language != "en":
            raise InputError(f"The paraphrases of {paraphrases} are English, and the space {self.space.name} isn't.")
        table = table.filter(~pl.col("pattern").str.contains(EMPTY))
        self.table = table.select(*SLOTS, "weight", count="count" if "count" in table else pl.lit(1))
        patterns = table["pattern"].value_counts().sort("count", "pattern", descending=[True, False])["pattern"]
        words = self._pattern_rows(patterns.head(2 * MOST_PATTERNS).to_list())
        usable = ((words >= -1).all(1) & (words[:, 0] >= 0)).nonzero()[:MOST_PATTERNS, 0]
        self.patterns, self._words = patterns[usable.cpu().numpy()], words[usable]
        numbers = table["pattern"].replace_strict(self.patterns, range(len(usable)), default=-1, return_dtype=pl.Int64)
        rows = word_rows(self.space, table.select("head", "modifier"))
        examples = torch.column_stack([rows[:, 0], numbers.to_torch().to(rows), rows[:, 1]])
        weights = table["weight"].to_torch().float().to(rows.device)[kept := (examples >= 0).all(1)]
        if len(examples := examples[kept]) < 10:
            raise InputError(f"Fewer than ten of the paraphrases have all their words in {self.space.name}.")
        nouns, counts = examples[:, ::2].unique(return_counts=True)
        self._nouns = nouns[counts.argsort(descending=True, stable=True)[:MOST_NOUNS]]
        self._mean = self.space.vectors.mean(0)
        self._noun_vectors = self._vectors(self._nouns)
        with seeded(seed):
            self.network = Filler(self.space.dimensions, len(self.patterns), len(self._nouns)).to(rows.device)

        def train() -> Part:
            self._train(examples, weights / weights.mean(), Schedule(epochs, 768, 0.006), seed)
            return {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}

        arrays = (part.cpu().numpy() for part in (examples, weights, self._words))
        state = result_step("filler", self.space.fingerprint, rows.device.type, epochs, seed, *arrays).once(train)
        self.network.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
        facts = {"paraphraser": f"{len(self.table):,} paraphrases", "epochs": epochs, "seed": seed}
        self.source = called(Paraphraser.__init__, locals()).stating(self.space, table, models=facts)
        self.network.eval().requires_grad_(False)

    def __repr__(self) -> str:
        return f"<Paraphraser on {self.space.name}: {len(self.table):,} paraphrases, {len(self.patterns):,} patterns>"

    def fill(
        self, modifier: str | None = None, head: str | None = None, pattern: str | None = None, k: int = 10
    ) -> Result:
        """The ``k`` likeliest fillings of the one slot of *head pattern modifier* that is left out or blank."""
        check_whole("k", k, 1)
        typed = {"head": head, "pattern": pattern, "modifier": modifier}
        if not all(isinstance(text, str | None) for text in typed.values()):
            raise InputError("modifier, head and pattern are strings.")
        given = {slot: " ".join(pieces(text)) for slot, text in typed.items() if text and pieces(text)}
        if len(given) != 2:
            raise InputError("Fill in two of the three, and leave blank the one that is to be predicted.")
        (slot,), space = set(SLOTS) - set(given), self.space
        rows = torch.tensor(
            [[space.row(given[side]) if side in given else 0 for side in ("head", "modifier")]], device=space.device
        )
        words = [space.row(word) for word in given.get("pattern", self.patterns[0]).split()]
        if len(words) > LONGEST:
            raise InputError(f"A pattern has at most {LONGEST} words.")
        shares = self._scores(slot, rows, rows.new_tensor([words]))[0].softmax(0)
        if slot != "pattern":  # nothing is made of itself
            shares[self._nouns == rows[0, int(slot == "head")]] = 0
        best = shares.topk(min(k, len(shares)))
        found = (
            self.patterns[best.indices.cpu().numpy()]
            if slot == "pattern"
            else [space.words[row] for row in self._nouns[best.indices]]
        )
        spelled = {side: space.words[row] for side, row in zip(("head", "modifier"), rows[0].tolist(), strict=True)}
        fixed = {side: pl.lit(spelled.get(side, text.lower())) for side, text in given.items()}
        table = pl.DataFrame({slot: found, "probability": best.values.double().cpu().numpy()}).with_columns(**fixed)
        seen = self.table.filter(**fixed).group_by(SLOTS).agg(pl.sum("count"))
        table = table.join(seen, SLOTS, "left", maintain_order="left")
        table = table.select(*SLOTS, "probability", pl.col("count").fill_null(0))
        question = " ".join("___" if own == slot else readable(table[own][0]) for own in SLOTS)
        note = "The biLSTM's guesses. Only those that are marked as seen were among the paraphrases that it learned."
        return Result(table, question, note, _draw, called(Paraphraser.fill, locals()), slot=slot)

    def pattern_probabilities(self, rows: Tensor) -> Tensor:
        """Of each of `patterns`, for rows of modifier and head."""
        return torch.cat(
            [self._scores("pattern", part.flip(1), self._words[:1]).softmax(1) for part in rows.split(4096)]
        )

    def pattern_vectors(self, rows: Tensor) -> Tensor:
        """A compound as its likely patterns: the mean of their output weights, by the root of their probability."""
        weights = normalize(self.network.patterns.weight - self.network.patterns.weight.mean(0))
        return torch.cat([self.pattern_probabilities(part).sqrt() @ weights for part in rows.split(4096)])

    def _pattern_rows(self, patterns: Sequence[str]) -> Tensor:
        """Padded with -1. A word that the space lacks, or one too many, is -2."""
        found = [[self.space.vocabulary.find(word) for word in pattern.split()] for pattern in patterns]
        rows = [[-2] if None in own or len(own) > LONGEST else own for own in found]
        padded = [own + [-1] * (LONGEST - len(own)) for own in rows]
        return torch.tensor(padded, dtype=torch.long, device=self.space.device).view(-1, LONGEST)

    def _vectors(self, rows: Tensor) -> Tensor:
        return normalize(self.space.vectors[rows] - self._mean, dim=-1) * self.space.dimensions**0.5

    def _scores(self, slot: str, nouns: Tensor, words: Tensor) -> Tensor:
        """``nouns`` has rows of head and modifier."""
        lengths = (words >= 0).sum(1)
        head, modifier = self._vectors(nouns).unbind(1)
        pattern = self._vectors(words[:, : 0 if slot == "pattern" else int(lengths.max())])
        return self.network(slot, head, pattern, lengths, modifier, self._noun_vectors).float()

    def _train(self, examples: Tensor, weights: Tensor, schedule: Schedule, seed: int) -> None:
        places = examples.new_full((len(self.space),), -1)
        places[self._nouns] = torch.arange(len(self._nouns), device=places.device)
        answers = torch.column_stack([places[examples[:, 0]], examples[:, 1], places[examples[:, 2]]])

        def loss(batch: Tensor, generator: torch.Generator) -> Tensor:
            """A third of the batch has each slot blanked."""
            total = weights.new_zeros(())
            for at, rows in enumerate(batch.tensor_split(len(SLOTS))):
                if len(rows):
                    scores = self._scores(SLOTS[at], examples[rows, ::2], self._words[examples[rows, 1]])
                    total = total + weights[rows] @ cross_entropy(
                        scores, answers[rows, at], ignore_index=-1, reduction="none"
                    )
            return total / len(batch)

        descend(self.network, len(examples), loss, None, schedule, seed, "Training the paraphraser")


def _draw(found: Result) -> Rows:
    seen = pl.when(pl.col("count") > 0).then(pl.format("  (seen {}×)", "count")).otherwise(pl.lit(""))
    table = found.table.select(
        "probability", label=pl.concat_str(SLOTS, separator=" ").str.replace_all("_", " ") + seen
    )
    return [[charts.bars("fillings", table, "probability", ".3f", "Paraphrase", 460, None)]]


def paraphraser_for(space: Space) -> Paraphraser:
    """The one that is trained on the embedded paraphrases, shared by all who use this space."""
    with _FITTING:
        return space.kept(_shared)


def _shared(space: Space) -> Paraphraser:
    return Paraphraser(EMBEDDED, space)
