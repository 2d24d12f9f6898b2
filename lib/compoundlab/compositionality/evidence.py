"""The kinds of evidence that a compound is used like its parts.

Each gives three numbers: for the modifier, for the head, and for the whole. NaN means that it has nothing to say.
"""

import re
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.compositionality.statistics import Floats
from compoundlab.datasets.catalogue import is_default
from compoundlab.datasets.coverage import locate
from compoundlab.datasets.derived import derived_for
from compoundlab.datasets.ratings import SIDES
from compoundlab.datasets.tables import COLUMNS, check_table
from compoundlab.pretrained import embed_texts
from compoundlab.spaces.files import word_table
from compoundlab.spaces.space import Space
from compoundlab.spaces.weighting import word_weights
from compoundlab.spelling import readable

SMOOTHING_NEIGHBOURS = 20  # a rare word's vector is steadier as the mean of its neighbourhood
POOL = 100_000  # the first words of a space, among which those are found
FROM_CORPUS = ("neighbours", "contexts", "words")
REFERENCE = 1000  # compounds against which a score is scaled

Evidence = dict[str, Floats]


def cosines_with_parts(u: Tensor, v: Tensor, p: Tensor) -> Floats:
    """The cosine of p with u, with v, and with the sum of the two at length 1."""
    u, v, p = normalize(u), normalize(v), normalize(p)
    return torch.stack([torch.linalg.vecdot(side, p) for side in (u, v, normalize(u + v))], 1).double().cpu().numpy()


class Witness:
    """Gathers the evidence in one space. For en-wiki it also has the embedded tables to draw on."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._is_default = is_default(space)
        self._mean = None if space.is_sparse or len(space) < 100 else space.vectors.mean(0)

    def gather(self, table: pl.DataFrame, encoder: str | None = None) -> tuple[Evidence, Floats]:
        """The evidence for each compound, and how often it was seen; infinitely often if that isn't known."""
        step = min(2000, 1 + 2**23 // self.space.dimensions)
        parts = [self._batch(batch, encoder) for batch in table.iter_slices(step)] or [self._batch(table, encoder)]
        evidence = {name: np.concatenate([found[name] for found, _ in parts]) for name in parts[0][0]}
        return evidence, np.concatenate([seen for _, seen in parts])

    @lru_cache(maxsize=2)  # noqa: B019 (only a few witnesses live at once)
    def reference(self, encoder: str | None) -> tuple[Evidence, Floats] | None:
        """The evidence for a fixed sample of the space's own compounds, if it lists enough."""
        if self.space.compounds is None or len(listed := check_table(self.space.compounds)) < 20:
            return None
        return self.gather(listed.select(COLUMNS).gather_every(1 + len(listed) // REFERENCE), encoder)

    def _batch(self, table: pl.DataFrame, encoder: str | None) -> tuple[Evidence, Floats]:
        rows = locate(self.space, table, singular=True)
        u, v, p = (self._take(side.clamp_min(0)).masked_fill(side[:, None] < 0, torch.nan) for side in rows.T)
        k = 0 if self.space.is_sparse else min(SMOOTHING_NEIGHBOURS, len(self.space) // 1000)
        if k and (found := rows[:, 2] >= 0).any():
            near = self._centred.search(p[found], k + 1)[1]
            near = torch.where(rows[found, 2:] < POOL, near, near.roll(1, 1))[:, 1:]  # without the compound itself
            p[found] += self._centred.vectors[near].sum(1)
        related = torch.linalg.vecdot(u, v).double().cpu().numpy()
        evidence = {"neighbours": cosines_with_parts(u, v, p), "relatedness": related[:, None].repeat(3, 1)}
        seen = np.where(rows[:, 2].cpu() >= 0, self._occurrences[rows[:, 2].cpu()], 0)
        glosses = pl.Series([None] * len(table), dtype=pl.String)
        if self._is_default:
            known = derived_for(table)
            for name in ("contexts", "words"):
                evidence[name] = known.select(f"{name}_{side}" for side in SIDES).to_numpy().astype(float)
            literal = known.select(pl.col("modifier_literal", "head_literal").cast(float)).to_numpy()
            evidence["heuristic"] = np.c_[literal, literal.mean(1)]
            seen, glosses = np.maximum(seen, known["occurrences"].fill_null(0).to_numpy()), known["gloss"]
            evidence |= self._from_glosses(glosses, u, v)
        if encoder is not None and len(table):
            evidence |= _from_encoder(table, glosses, encoder)
        return evidence, seen

    def _take(self, rows: Tensor) -> Tensor:
        return self.space.take(rows) if self._mean is None else normalize(self.space.take(rows) - self._mean)

    @cached_property
    def _centred(self) -> Space:
        words = self.space.words[:POOL]
        return Space(words, self._take(torch.arange(len(words))), copy=False)

    def _from_glosses(self, glosses: pl.Series, u: Tensor, v: Tensor) -> Evidence:
        """The constituents against the definition as a whole, and against its nearest word."""
        space, known = self._centred, self.space.vocabulary.rows
        lists = (re.findall("[a-z]+", (gloss or "").lower()) for gloss in glosses)
        pairs = [(at, known[word]) for at, words in enumerate(lists) for word in words if word in known]
        owner, rows = torch.tensor(pairs, dtype=torch.long, device=space.device).view(-1, 2).T
        weights, usual = self._weights
        whole = torch.zeros_like(u).index_add_(0, owner, weights[rows, None] * (space.vectors[rows] - usual))
        nearest = torch.full((len(u), 2), torch.nan, device=space.device)
        for side, parts in enumerate((u, v)):
            cosines = torch.linalg.vecdot(space.vectors[rows], parts[owner])
            nearest[:, side].scatter_reduce_(0, owner, cosines, "amax", include_self=False)
        best = nearest.double().cpu().numpy()
        whole = whole.masked_fill(~whole.any(1, keepdim=True), torch.nan)
        return {"gloss": cosines_with_parts(u, v, whole), "gloss_word": np.c_[best, best.mean(1)]}

    @cached_property
    def _occurrences(self) -> Floats:
        known = word_table(self.space)
        if "occurrences" not in known:
            return np.full(len(known), np.inf)
        return known["occurrences"].cast(float).fill_null(np.inf).to_numpy()

    @cached_property
    def _weights(self) -> tuple[Tensor, Tensor]:
        return word_weights(self._centred.vectors.new_tensor(self._occurrences), self._centred.vectors)


@lru_cache(maxsize=3)
def witness(space: Space) -> Witness:
    return Witness(space)


def _from_encoder(table: pl.DataFrame, glosses: pl.Series, encoder: str) -> Evidence:
    """What a sentence encoder makes of the compound and of its definition. Reversed, its words lose any idiom."""
    modifiers, heads, compounds = ([readable(word) for word in table[column]] for column in COLUMNS)
    reverse = [f"{head} {modifier}" for modifier, head in zip(modifiers, heads, strict=True)]
    texts = [*modifiers, *heads, *compounds, *reverse, *glosses.fill_null("")]
    u, v, whole, literal, gloss = embed_texts(encoder, texts).chunk(5)
    gloss = gloss.masked_fill(torch.tensor(glosses.is_null().to_list())[:, None], torch.nan)
    return {
        "encoded": cosines_with_parts(u, v, whole),
        "encoded_gloss": cosines_with_parts(u, v, gloss),
        "encoded_reverse": torch.linalg.vecdot(literal, gloss).double().numpy()[:, None].repeat(3, 1),
    }
