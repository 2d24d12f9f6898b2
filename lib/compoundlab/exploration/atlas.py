"""All compounds of a space on one map."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

import compoundlab
from compoundlab.composition import cache
from compoundlab.composition.held_out import held_out
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import DEFAULT_COMPOSER, composer_class
from compoundlab.compositionality import evidence, verdict
from compoundlab.compositionality.prediction import predict_compositionality
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_compounds, load_space
from compoundlab.datasets.coverage import cover
from compoundlab.datasets.tables import COLUMNS, with_results
from compoundlab.errors import InputError, check_choice
from compoundlab.exploration.compounds import FOR_LISTS, compound_index
from compoundlab.origins import recorded
from compoundlab.progress import Progress
from compoundlab.spaces import layout
from compoundlab.spaces.layout import UmapSettings
from compoundlab.spaces.projection import METHODS
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UmapProcess
from compoundlab.spelling import readable, token
from compoundlab.storage import shipped

MAX_POINTS = 300_000
POSITIONS = ("observed", "composed")
FAMILIES = ("modifier", "head", "either")


class Layout(NamedTuple):
    observed: Tensor  # x and y for each row of the atlas's table
    composed: Tensor
    faithfulness: float  # of the observed positions


class Atlas:
    """The compounds of a space, or those of a table, with held-out scores and positions by UMAP and by PCA."""

    @recorded
    def __init__(
        self,
        space: str | Path | Space = DEFAULT_SPACE,
        compounds: pl.DataFrame | None = None,
        composer: str = DEFAULT_COMPOSER,
        progress: Progress | bool = True,
    ) -> None:
        self.space, self.composer = load_space(space), composer
        compounds = load_compounds(self.space) if compounds is None else compounds
        if len(compounds) > MAX_POINTS:
            raise InputError(f"An atlas holds {MAX_POINTS:,} compounds, and this table has {len(compounds):,}.")
        found = cover(self.space, compounds)
        if len(found.rows) < 3:
            raise InputError(f"Fewer than three of the compounds have their vectors in {self.space.name}.")
        self._rows, self._observed = found.rows, self.space.vectors[found.rows[:, 2]]
        composed, ranks, scores = self._scored(found.table, progress)
        self._composed = normalize(composed.nan_to_num())
        table = with_results(
            found.table.drop(FOR_LISTS, strict=False),
            score=pl.Series(scores.numpy(), nan_to_null=True),
            verdict=verdict.verdicts(np.where(evidence.witness(self.space).knows_the_usual, scores.numpy(), np.nan)),
            rank=ranks.cpu().numpy(),
            cosine=cosines(composed, self._observed).double().cpu().numpy(),
        )
        first = ["compound", "modifier", "head", "score", "verdict", "rank", "cosine"]
        self.table, self.skipped = table.select(*first, pl.exclude(first)), found.skipped
        self.process = UmapProcess()  # of its own, so that no explorer waits for it
        self._layouts: dict[UmapSettings | None, Layout] = {}

    def __repr__(self) -> str:
        return f"<Atlas of {len(self.table):,} compounds in {self.space.name}, {len(self.skipped):,} skipped>"

    def layout(self, method: str = "umap", **settings: Any) -> Layout:
        """``settings`` are UMAP's n_neighbors, min_dist and seed. A UMAP layout is made once and kept on disk."""
        check_choice("projection", method, METHODS)
        for name in settings:
            check_choice("setting of UMAP", name, list(vars(UmapSettings())))
        key = UmapSettings(**settings) if method == "umap" else None
        if key not in self._layouts:
            points = layout.principal_plane(self._observed, self._composed) if key is None else self._umap(key)
            self._layouts[key] = Layout(*points, layout.faithfulness(self._observed, points[0]))
        return self._layouts[key]

    def _folder(self, *made_of: object) -> Path:
        model = held_out(self.composer, self.space).folder.name
        return cache.fit_folder(composer_class(self.composer), self.space, [self._rows], (model, *made_of))

    def _scored(self, table: pl.DataFrame, progress: Progress | bool) -> tuple[Tensor, Tensor, Tensor]:
        """The held-out vectors, their ranks, and the scores of `judge`, which are kept on disk."""
        makers = (shipped("data") / "verdict-weights.parquet", Path(evidence.__file__), Path(verdict.__file__))
        file = self._folder(*(maker.read_bytes() for maker in makers)) / "scores"
        if stored := cache.load(file):
            return stored[0]["composed"].to(self._observed), stored[0]["ranks"], stored[0]["scores"]
        model = held_out(self.composer, self.space)
        composed = model.compose_rows(self._rows, progress)
        ranks = model.rank(composed, self._rows[:, 2])
        scores = predict_compositionality(self.space, table[list(COLUMNS)])["compound_score"].to_torch()
        cache.prune()
        cache.store(file, {"composed": composed, "ranks": ranks, "scores": scores})
        return composed, ranks, scores

    def _umap(self, settings: UmapSettings) -> tuple[Tensor, Tensor]:
        file = self._folder(settings, version("umap-learn"), Path(layout.__file__).read_bytes()) / "layout"
        if stored := cache.load(file):
            return stored[0]["observed"], stored[0]["composed"]
        points = layout.umap_plane(self._observed, self._composed, settings, self.process)
        cache.store(file, dict(zip(POSITIONS, points, strict=True)))
        return points

    def positions(self, method: str = "umap", **settings: Any) -> pl.DataFrame:
        """The table with x and y of the observed vectors, and composed_x and composed_y."""
        found = self.layout(method, **settings)
        columns = torch.cat([found.observed, found.composed], 1).double().T.numpy()
        return with_results(self.table, **dict(zip(("x", "y", "composed_x", "composed_y"), columns, strict=True)))

    @recorded
    def family(self, word: str, position: str = "either") -> pl.DataFrame:
        """The compounds that have ``word`` as their ``"modifier"``, their ``"head"``, or ``"either"``."""
        check_choice("position", position, FAMILIES)
        sides = {"modifier": [0], "head": [1], "either": [0, 1]}[position]
        return self.table.filter((self._rows[:, sides] == compound_index(self.space).row(word)).any(1).cpu().numpy())

    @recorded
    def search(self, text: str) -> pl.DataFrame:
        """The compound that ``text`` names, or else all that contain it."""
        with suppress(InputError):
            return self.table[self.places([text])]
        typed = token(text).casefold()
        return self.table.filter(self._spellings.str.contains(typed, literal=True) & bool(typed))

    def complete(self, text: str, position: str = "compounds", n: int = 8) -> list[str]:
        """The compounds that start with ``text``, or the constituents in a position, the largest family first."""
        columns = {"compounds": ["compound"], "either": ["modifier", "head"]}.get(position, [position])
        words = pl.concat([self.table[name].alias("word") for name in columns])
        typed = token(text).lower()
        found = words.filter(words.str.to_lowercase().str.starts_with(typed) & bool(typed)).value_counts()
        return [readable(word) for word in found.sort("count", "word", descending=[True, False])["word"].head(n)]

    def places(self, compounds: pl.DataFrame | Sequence[str]) -> NDArray[np.int32]:
        """Where the compounds of a table or list stand in the atlas's table, however they are typed."""
        if isinstance(compounds, pl.DataFrame):
            compounds = compounds["compound"].to_list()
        compounds = [compounds] if isinstance(compounds, str) else list(compounds)
        found = [self._places.get(compound_index(self.space).row(word)) for word in compounds]
        if None in found:
            raise InputError(f"“{compounds[found.index(None)]}” is not on the map.")
        return np.unique(np.array(found, np.int32))

    @cached_property
    def _places(self) -> dict[int, int]:
        return {row: at for at, row in enumerate(self._rows[:, 2].tolist())}

    @cached_property
    def _spellings(self) -> pl.Series:
        return pl.Series([token(word).casefold() for word in self.table["compound"]])

    def chart(
        self,
        colour: str = "verdict",
        positions: str = "observed",
        select: pl.DataFrame | Sequence[str] = (),
        **settings: Any,
    ) -> Any:
        """UMAP and PCA side by side. The compounds of the table or list ``select`` stand out and are named."""
        return compoundlab.atlas_chart(self, colour, positions, select, **settings)
