"""All compounds of a space on one map."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab import charts
from compoundlab.cache import Part, file_hash, result_step
from compoundlab.charts.result import Result
from compoundlab.composition.held_out import held_out, usable_composer
from compoundlab.composition.ranks import cosines
from compoundlab.compositionality import evidence, verdict
from compoundlab.compositionality.prediction import predict_compositionality
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_compounds, load_space
from compoundlab.errors import InputError, check_choice
from compoundlab.progress import Progress, holding
from compoundlab.source import called, with_source
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.lookup import FOR_LISTS, compound_index
from compoundlab.spaces.projection import METHODS, MIN_UMAP_POINTS, Projection, UmapSettings, place, project
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UmapProcess
from compoundlab.storage import shipped
from compoundlab.words.spelling import readable, token
from compoundlab.words.tables import COLUMNS, with_results

MAX_POINTS = 300_000
POSITIONS = {"observed": ("x", "y"), "composed": ("composed_x", "composed_y")}
FAMILIES = ("modifier", "head", "either")


class Atlas:
    """Many compounds on one map, each with its verdict and with how well it is composed.

    `table` has the scores, `positions` the coordinates, and `chart` the figure.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    compounds : DataFrame, optional
        Columns modifier and head. Default: the space's own.
    composer : str, optional
        Default: kernel, or addition in a space with too few compounds to learn from.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.

    Examples
    --------
    >>> import compoundlab as cl
    >>> atlas = cl.Atlas("de-everyday", cl.load_compounds("de-everyday").head(200))
    >>> atlas.positions("pca").select("x", "y").shape
    (200, 2)
    """

    def __init__(
        self,
        space: str | Path | Space = DEFAULT_SPACE,
        compounds: pl.DataFrame | None = None,
        composer: str | None = None,
        progress: Progress | bool = True,
    ) -> None:
        self.space = space = load_space(space)
        self.composer = composer or usable_composer(space)
        self.source = called(Atlas.__init__, locals()).stating(held_out(self.composer, space), evidence.witness(space))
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
        self._layouts: dict[tuple[str, UmapSettings], Projection] = {}
        self._laying_out = threading.Lock()

    def __repr__(self) -> str:
        return f"<Atlas of {len(self.table):,} compounds in {self.space.name}, {len(self.skipped):,} skipped>"

    def layout(self, method: str = "umap", **settings: Any) -> Projection:
        """``settings`` are UMAP's n_neighbors, min_dist and seed. A UMAP layout is made once and kept on disk."""
        check_choice("projection", method, METHODS)
        umap = UmapSettings(**self._checked(settings))
        if method == "umap" and len(self.table) < MIN_UMAP_POINTS:
            raise InputError(f"UMAP needs at least {MIN_UMAP_POINTS} compounds.")

        def lay_out() -> Part:
            found = project(self._observed, self.table.select("compound"), method, umap, self.process)
            x, y = place(self._composed, self._observed, found).double().T.numpy()
            return vars(found) | {"table": found.table.drop("compound").with_columns(composed_x=x, composed_y=y)}

        if (key := (method, umap if method == "umap" else UmapSettings())) not in self._layouts:
            with holding(self._laying_out):
                if key not in self._layouts:
                    self._layouts[key] = Projection(**self._kept(lay_out, key, version("umap-learn")))
        return self._layouts[key]

    def _checked(self, settings: dict[str, Any]) -> dict[str, Any]:
        for name in settings:
            check_choice("setting of UMAP", name, list(vars(UmapSettings())))
        return settings

    def _kept(self, make: Callable[[], Part], *made_of: object) -> Part:
        if (fitted := held_out(self.composer, self.space).step) is None:
            return make()
        step = result_step("atlas", fitted.folder.name, self._rows.cpu().numpy(), *made_of)
        step.make_room()
        return step.once(make)

    def _scored(self, table: pl.DataFrame, progress: Progress | bool) -> tuple[Tensor, Tensor, Tensor]:
        """The held-out vectors, their ranks, and the scores of `judge`."""

        def score() -> Part:
            model = held_out(self.composer, self.space)
            composed = model.compose_rows(self._rows, progress)
            ranks, predicted = (
                model.rank(composed, self._rows[:, 2]),
                predict_compositionality(self.space, table[list(COLUMNS)]),
            )
            return {
                "composed": composed.cpu().numpy(),
                "ranks": ranks.cpu().numpy(),
                "scores": predicted["compound_score"].to_numpy(),
            }

        # The scores also depend on the weights, on how the table spells its words, and on the space's counts.
        about = self.space.word_table().select(pl.col("^occurrences$")).to_numpy(), table[list(COLUMNS)].write_csv()
        part = self._kept(score, file_hash(shipped("data") / "verdict-weights.parquet"), *about)
        composed, ranks, scores = (torch.tensor(part[name]) for name in ("composed", "ranks", "scores"))
        return composed.to(self.space.device), ranks, scores

    def positions(self, method: str = "umap", **settings: Any) -> pl.DataFrame:
        """The table with x and y of the observed vectors, and composed_x and composed_y."""
        return with_results(self.table, **self.layout(method, **settings).table.to_dict())

    def family(self, word: str, position: str = "either") -> pl.DataFrame:
        """The compounds that have ``word`` as their ``"modifier"``, their ``"head"``, or ``"either"``."""
        check_choice("position", position, FAMILIES)
        sides = {"modifier": [0], "head": [1], "either": [0, 1]}[position]
        has_it = (self._rows[:, sides] == compound_index(self.space).row(word)).any(1).cpu().numpy()
        return with_source(self.table.filter(has_it), called(Atlas.family, locals()))

    def search(self, text: str) -> pl.DataFrame:
        """The compound that ``text`` names, or else all that contain it."""
        source = called(Atlas.search, locals())
        with suppress(InputError):
            return with_source(self.table[self.places([text])], source)
        typed = token(text).casefold()
        return with_source(self.table.filter(self._spellings.str.contains(typed, literal=True) & bool(typed)), source)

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

    @staticmethod
    def frame(layout: Projection, x: float = 0.5, y: float = 0.5, zoom: float = 1) -> tuple[NDArray[Any], float]:
        """The lower left corner and the side of the square that is shown. x and y, from 0 to 1, are its centre."""
        from compoundlab.charts.atlas import square_around

        if not zoom > 0:
            raise InputError("A zoom is above 0.")
        corner, side = square_around(np.vstack([layout.table[axes].to_numpy() for axes in POSITIONS.values()]))
        return corner + side * (np.array([x, y]) - 0.5 / zoom), side / zoom

    def chart(
        self,
        colour: str = "verdict",
        positions: str = "observed",
        select: pl.DataFrame | Sequence[str] = (),
        zoom: Mapping[str, Sequence[float]] | None = None,
        **settings: Any,
    ) -> charts.Figure:
        """UMAP and PCA side by side. The compounds of the table or list ``select`` stand out and are named.

        ``zoom`` is as for `frame`, for either map: ``{"umap": (0.3, 0.6, 4)}``.
        """
        from compoundlab.charts import atlas as drawing  # which imports Altair

        check_choice("positions", positions, list(POSITIONS))
        umap = vars(UmapSettings(**self._checked(settings)))
        source = called(Atlas.chart, locals()).stating(maps={"method": "umap", **umap})
        paint, selected = (
            drawing.colouring(self.table, colour, verdict.VERDICTS),
            np.isin(range(len(self.table)), self.places(select)),
        )
        maps = {method: self.layout(method, **settings) for method in METHODS}

        def panel(method: str) -> charts.Panel:
            points = maps[method].table.select(
                *(pl.col(own).alias(axis) for own, axis in zip(POSITIONS[positions], "xy", strict=True)),
                compound=self.table["compound"].str.replace_all("_", " "),
                group=np.array(paint.labels)[paint.codes],
                selected=selected,
            )[drawing.by_prominence(self.table)]
            square = self.frame(maps[method], *(zoom or {}).get(method, ()))
            return charts.atlas_map(
                method, points, paint, square, maps[method].caption, colour if method == "pca" else None
            )

        note = (
            f"{len(self.table):,} compounds of {self.space.name} at their {positions} positions. Composed vectors, "
            f"ranks and cosines are held out, from {self.composer}. "
            + "Only a part of each map is shown. " * bool(zoom)
            + f"{selected.sum():,} are selected. " * bool(selected.any())
            + f"UMAP: {', '.join(f'{name} {value}' for name, value in umap.items())}. "
            + self.space.provenance.get("credits", "")
        )
        columns = dict.fromkeys(("compound", colour, *POSITIONS["observed"], *POSITIONS["composed"]))
        tables = {own: self.positions(own, **settings).select(*columns).with_columns(selected=selected) for own in maps}
        found = Result(
            self.table, "An atlas of compounds", note, lambda _: [[*map(panel, maps)]], source, palette=paint.colours
        )
        return found.figure(source, tables)
