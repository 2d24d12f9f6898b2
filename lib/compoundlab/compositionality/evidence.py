"""The kinds of evidence that a compound is used like its parts.

Each kind is a few numbers for each compound, in standard deviations from the usual compound. NaN means that the kind
has nothing to say.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.composition.held_out import held_out, usable_composer
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import DEFAULT_COMPOSER
from compoundlab.datasets.catalogue import EVERYDAY, embedded_name, load_compounds
from compoundlab.pretrained import embed_texts
from compoundlab.source import Source
from compoundlab.spaces.coverage import listed_rows, locate
from compoundlab.spaces.space import Space
from compoundlab.stats import Floats
from compoundlab.words.derived import derived, derived_for
from compoundlab.words.spelling import readable
from compoundlab.words.tables import COLUMNS, check_table

NEIGHBOURS = 20  # a rare word's vector is steadier as the mean of its neighbourhood
POOL = 100_000  # the first words of a space, among which those are found
REFERENCE = 400  # compounds that show what is usual in a space
MIN_REFERENCE = 20
MOST_UNUSUAL = 4  # standard deviations
USUAL_COSINE = 0.3, 0.15  # mean and standard deviation, for a space that lists too few compounds
FROM_CORPUS = ("neighbours", "composition", "contexts")
FROM_DICTIONARY = ("definitions", "unlisted")
# The columns of the embedded tables.
TABLED = {"contexts": "^(contexts|words)_.*$", "definitions": "^(defines|akin|names)_.*$"}


class Evidence(NamedTuple):
    kinds: dict[str, Floats]
    seen: Floats  # how often each compound occurs; infinitely often if that isn't known


class Observed(NamedTuple):
    """A compound's vector from a user's own sentences."""

    vector: Tensor
    uses: int


def cosines_with_parts(u: Tensor, v: Tensor, p: Tensor) -> Floats:
    """The cosine of p with u, with v, and with the sum of the two at length 1."""
    u, v, p = normalize(u), normalize(v), normalize(p)
    return torch.stack([torch.linalg.vecdot(side, p) for side in (u, v, normalize(u + v))], 1).double().cpu().numpy()


class Witness:
    """Gathers the evidence in one space. For an embedded one it also has tables of contexts and definitions."""

    def __init__(self, space: Space) -> None:
        self.space, self.embedded = space, embedded_name(space)
        self.composes = usable_composer(space) == DEFAULT_COMPOSER
        mean = None if space.is_sparse or len(space) < 100 else space.vectors.mean(0)
        self._mean = None if mean is None or mean.norm() < 0.1 else mean  # it may be centred already

    def gather(self, table: pl.DataFrame, encoder: str | None = None, observed: Observed | None = None) -> Evidence:
        step = min(2000, 1 + 2**23 // self.space.dimensions)
        parts = [self._batch(batch, encoder, observed) for batch in list(table.iter_slices(step)) or [table]]
        kinds = {name: np.concatenate([part.kinds[name] for part in parts]) for name in parts[0].kinds}
        usual, seen = self._usual(encoder), np.concatenate([part.seen for part in parts])
        if not usual:  # counts, unlike cosines, mean nothing by themselves
            del kinds["familiarity"]
        kinds = {name: _standard(values, usual.get(name)) for name, values in kinds.items()}
        if self.embedded is None:
            return Evidence(kinds, seen)
        kinds["definitions"] = _tabled("definitions", table, EVERYDAY[self.space.language])
        is_undefined = np.isnan(kinds["definitions"]).any(1, keepdims=True)
        kinds["unlisted"] = np.where(is_undefined & np.isfinite(kinds["relatedness"]), 1, np.nan)
        if observed is None and self.embedded != "de-wiki":  # which has no such table
            kinds["contexts"] = _tabled("contexts", table, self.embedded)
            seen = np.maximum(seen, derived_for(table, of=self.embedded)["occurrences"].fill_null(0).to_numpy())
        return Evidence(kinds, seen)

    @property
    def source(self) -> Source:
        return Source().stating(self.space, held_out(DEFAULT_COMPOSER, self.space) if self.composes else None)

    @property
    def knows_the_usual(self) -> bool:
        return bool(self._usual(None))

    def _usual(self, encoder: str | None) -> dict[str, Floats]:
        return self.space.teacher.kept(_usual, encoder)

    def usual(self, encoder: str | None) -> dict[str, Floats]:
        """The evidence for a fixed sample of the space's own compounds, if it lists enough."""
        tables = () if self.space.compounds is None else (load_compounds(self.space), self.space.compounds)
        if (listed := next((table for table in tables if len(table) >= MIN_REFERENCE), None)) is None:
            return {}
        return self._batch(
            check_table(listed).select(COLUMNS).gather_every(1 + len(listed) // REFERENCE), encoder
        ).kinds

    def _batch(self, table: pl.DataFrame, encoder: str | None, observed: Observed | None = None) -> Evidence:
        space, rows = self.space, locate(self.space, table, singular=True)
        u, v, p = (space.take(side.clamp_min(0)).masked_fill(side[:, None] < 0, torch.nan) for side in rows.T)
        seen = np.where(rows[:, 2].cpu() >= 0, self._occurrences[rows[:, 2].cpu()], 0)
        if observed is not None:
            p[:], seen[:] = observed
        kinds, whole = {}, (rows[:, :2] >= 0).all(1) & p[:, 0].isfinite()
        if self.composes:
            composed = torch.full_like(p, torch.nan)
            composed[whole] = held_out(DEFAULT_COMPOSER, space).compose_rows(rows[whole])
            kinds["composition"] = cosines(composed, p).masked_fill(~whole, torch.nan).double().cpu().numpy()[:, None]
        u, v, p = map(self._centre, (u, v, p))
        around, family = p.clone(), torch.zeros_like(p[:, :2])
        if (k := 0 if space.is_sparse else min(NEIGHBOURS, len(space) // 1000)) and whole.any():
            near = self._pool.search(p[whole], k + 1)[1]
            others = (near == rows[whole, 2:]).int().argsort(stable=True)[:, :k]  # without the compound itself
            around[whole] += self._pool.vectors[near := near.gather(1, others)].sum(1)
            # The share of the neighbours that are the modifier or contain it, and the same for the head.
            family[whole] = (self._parts[near][..., None] == rows[whole, None, None, :2]).any(2).float().mean(1).sqrt()
        kinds["neighbours"] = np.c_[cosines_with_parts(u, v, p), cosines_with_parts(u, v, around), family.cpu()]
        counts = np.log1p(self._occurrences[rows[:, :2].cpu()])
        kinds["familiarity"] = np.where(np.isfinite(counts) & (rows[:, :2] >= 0).cpu().numpy(), counts, np.nan)
        kinds["relatedness"] = torch.linalg.vecdot(u, v).double().cpu().numpy()[:, None]
        if encoder is not None and len(table):
            kinds["encoder"] = _from_encoder(table, encoder)
        return Evidence(kinds, seen)

    def _centre(self, vectors: Tensor) -> Tensor:
        return vectors if self._mean is None else normalize(vectors - self._mean)

    @cached_property
    def _pool(self) -> Space:
        if self._mean is None:
            return self.space
        return Space(
            self.space.words[:POOL], self._centre(self.space.vectors[:POOL]), copy=False, device=self.space.device
        )

    @cached_property
    def _parts(self) -> Tensor:
        """The rows of each word's modifier and head; its own, if it is no compound."""
        parts = torch.arange(len(self.space), device=self.space.device)[:, None].repeat(1, 2)
        rows = listed_rows(self.space.teacher)
        parts[rows[:, 2]] = rows[:, :2]
        return parts

    @cached_property
    def _occurrences(self) -> Floats:
        known = self.space.word_table()
        if "occurrences" not in known:
            return np.full(len(known), np.inf)
        return known["occurrences"].cast(float).fill_null(np.inf).to_numpy()


def witness(space: Space) -> Witness:
    return space.kept(Witness)


def _usual(space: Space, encoder: str | None) -> dict[str, Floats]:
    return witness(space).usual(encoder)


def _standard(values: Floats, usual: Floats | None) -> Floats:
    if usual is None or not len(usual := usual[np.isfinite(usual).all(1)]):
        return (values - USUAL_COSINE[0]) / USUAL_COSINE[1]
    return ((values - usual.mean(0)) / np.maximum(usual.std(0), 1e-3)).clip(-MOST_UNUSUAL, MOST_UNUSUAL)


def _tabled(kind: str, table: pl.DataFrame, space: str) -> Floats:
    return _standard(derived_for(table, of=space).select(TABLED[kind]).to_numpy(), _usual_in_table(kind, space))


@lru_cache
def _usual_in_table(kind: str, space: str) -> Floats:
    return derived("compounds", space).filter(pl.col("occurrences") >= 20).select(TABLED[kind]).to_numpy()[::10]


def _from_encoder(table: pl.DataFrame, encoder: str) -> Floats:
    """What a sentence encoder makes of the compound. In reverse order, its words lose any idiom."""
    modifiers, heads, compounds = ([readable(word) for word in table[column]] for column in COLUMNS)
    reverse = [f"{head} {modifier}" for modifier, head in zip(modifiers, heads, strict=True)]
    u, v, whole, literal = embed_texts(encoder, [*modifiers, *heads, *compounds, *reverse]).chunk(4)
    return np.c_[cosines_with_parts(u, v, whole), torch.linalg.vecdot(literal, whole).double().numpy()]
