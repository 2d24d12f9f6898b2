"""The atlas: all compounds of a space on a UMAP and a PCA map."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
import numpy as np
import polars as pl
import traitlets
from numpy.typing import NDArray

from compoundlab.charts import atlas as charts
from compoundlab.charts.figure import Figure
from compoundlab.compositionality.verdict import VERDICTS
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_space
from compoundlab.errors import InputError, check_choice
from compoundlab.exploration.atlas import FAMILIES, POSITIONS, Atlas
from compoundlab.spaces.projection import MAX_NEIGHBOURS, Projection, UmapSettings
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import readable
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.runner import Runner
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.scatter import Scatter
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.sharing import shared
from compoundlab_widgets.view import Step, View

_UMAP = list(asdict(UmapSettings()))
_FINDS = {"compounds": "compounds", "head's family": "head", "modifier's family": "modifier", "either family": "either"}


class AtlasMap(View):
    """Many compounds on a UMAP and a PCA map. Those that you select are listed, and are the trait `selection`.

    Parameters
    ----------
    space, compounds, composer
        As for `compoundlab.Atlas`.
    **traits
        Any of colour, a column of the table; positions, "observed" or "composed"; and UMAP's n_neighbors, min_dist and
        seed.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import AtlasMap
    >>> atlas = AtlasMap("de-everyday", cl.load_compounds("de-everyday").head(200))
    >>> atlas.select(atlas.atlas.table.head(3))
    >>> len(atlas.selection)
    3
    >>> atlas.close()
    """

    colour = traitlets.Unicode("verdict")
    positions = traitlets.Enum(list(POSITIONS), "observed")
    n_neighbors = traitlets.Int(UmapSettings.n_neighbors)
    min_dist = traitlets.Float(UmapSettings.min_dist)
    seed = traitlets.Int(UmapSettings.seed)
    selection = TableTrait(read_only=True)

    def __init__(
        self,
        space: str | Path | Space = DEFAULT_SPACE,
        compounds: pl.DataFrame | None = None,
        composer: str | None = None,
        **traits: Any,
    ) -> None:
        for name in traits:
            check_choice("setting of the atlas", name, ["colour", "positions", *_UMAP])
        make = partial(Atlas, space := load_space(space), compounds, composer)
        self.atlas = shared(space, ("atlas", composer), make) if compounds is None else make()
        super().__init__(**traits)
        table = self.atlas.table
        self._layouts: dict[str, Projection] = {"pca": self.atlas.layout("pca")}
        self._given = {"space": self.atlas.space, "compounds": compounds, "composer": composer}
        self._chosen: Any = ()  # the selection, as the figure is given it
        self._selecting: tuple[Step, ...] = ()
        self._shown: dict[str, Any] | None = None  # UMAP's settings for the map on view
        self._lock, self._runner = threading.Lock(), Runner(self._show, self.atlas.process.interrupt)
        self._status, self._list = self._runner.status, CompoundList()
        labels = [readable(word) for word in table["compound"]]
        prominence = charts.by_prominence(table).astype(np.int32).tobytes()
        self._maps = Scatter(self._pick, labels=labels, prominence=prominence)
        self._lay_out()
        for handler, names in ((self._paint, "colour"), (self._place, "positions"), (self._ask, _UMAP)):
            self.observe(handler, names)
            handler()
        self._maps.observe(self._note_steps, "views")
        self.select([])

    @traitlets.validate("colour", *_UMAP)
    def _check(self, proposal: Any) -> Any:
        if proposal.trait.name == "colour":
            check_choice("column", proposal.value, self.atlas.table.columns)
        else:
            UmapSettings(**{proposal.trait.name: proposal.value})
        return proposal.value

    @property
    def table(self) -> pl.DataFrame:
        """All compounds with their UMAP positions. It waits for the layout."""
        self._runner.wait()
        return self.atlas.positions(**self._umap())

    def select(self, compounds: pl.DataFrame | Sequence[str]) -> None:
        """Select the compounds of a table or a list, and zoom to them."""
        self._select_rows(self.atlas.places(compounds))
        self._maps.zoom_to_selection()

    def search(self, text: str) -> None:
        """Select the compound that ``text`` names, or else all that contain it."""
        self._select_found(
            self.atlas.search(text), ("search", (text,), {}), f"No compound on the map contains “{text}”."
        )

    def family(self, word: str, position: str = "either") -> None:
        """Select the compounds with this ``"head"``, ``"modifier"`` or ``"either"``."""
        role = "a constituent" if position == "either" else f"its {position}"
        self._select_found(
            self.atlas.family(word, position),
            ("family", (word, position), {}),
            f"No compound on the map has “{word}” as {role}.",
        )

    def look(self, zoom: Mapping[str, Sequence[float]]) -> None:
        """Show a part of the maps, as scrolling and dragging do. ``zoom`` is as for `compoundlab.Atlas.chart`."""
        self._maps.views = {name: list(view) for name, view in zoom.items()}

    def chart(self) -> Figure:
        self._runner.wait()
        return self.atlas.chart(self.colour, self.positions, self._chosen, self._maps.views or None, **self._umap())

    def close(self) -> None:
        if hasattr(self, "_list"):
            self._runner.close()
            self._list.close()
        super().close()

    def _arguments(self) -> dict[str, Any]:
        return self._given | self._changed("colour", "positions", *_UMAP)

    def _settings(self) -> dict[str, Any]:
        return {"space": self.atlas.space, "composer": self.atlas.composer} | self._umap()

    def _title(self) -> str:
        return f"atlas {self.atlas.space.name}"

    def _lay_out(self) -> None:
        slow = {"continuous_update": False}
        controls = {
            "colour": labelled(w.Dropdown, "Colour by", options=self.atlas.table.columns),
            "positions": labelled(w.Dropdown, "Positions", options=list(POSITIONS)),
            "n_neighbors": labelled(w.IntSlider, "UMAP: n_neighbors", "390px", min=2, max=MAX_NEIGHBOURS, **slow),
            "min_dist": labelled(w.FloatSlider, "min_dist", "320px", min=0, max=1, step=0.05, **slow),
            "seed": labelled(w.BoundedIntText, "seed", "110px", max=2**32 - 1),
        }
        for name, control in controls.items():
            traitlets.link((self, name), (control, "value"))
        self._box, self._kind = (
            SearchBox(self._suggest, label="Search the atlas"),
            labelled(w.Dropdown, "Find", options=_FINDS),
        )
        for control in (self._box, self._kind):
            control.observe(self._find, "value")
        self._box.on_repeat = self._find
        colour, positions, *umap = controls.values()
        self.children = [
            row(self._kind, self._box, colour, positions),
            row(*umap),
            self._status,
            self._maps,
            SaveBar(self),
            self._list,
        ]

    def _suggest(self, text: str) -> list[str]:
        return self.atlas.complete(text, self._kind.value)

    def _find(self, change: Any = None) -> None:
        self._status.clear()
        text, kind = self._box.value.strip(), self._kind.value
        try:
            if not text:
                self.select([])
            elif kind in FAMILIES:
                self.family(text, kind)
            else:
                self.search(text)
        except InputError as error:
            self._status.fail(error)

    def _pick(self, rows: NDArray[np.int32]) -> None:
        self._select_rows(rows)
        if len(rows):
            self._list.reveal()

    def _select_found(self, found: pl.DataFrame, step: Step, otherwise: str) -> None:
        if found.is_empty():
            raise InputError(otherwise)
        self._select_rows(self.atlas.places(found), step)
        self._chosen = found  # whose origin is shorter than its list
        self._maps.zoom_to_selection()

    def _select_rows(self, rows: NDArray[np.int32], step: Step | None = None) -> None:
        self._maps.selected = rows.astype(np.int32).tobytes()
        table = self.atlas.table[rows]
        self._chosen = tuple(table["compound"])
        self._selecting = (step or ("select", (list(self._chosen),), {}),) * bool(len(table))
        self._note_steps()
        caption = f"{len(table):,} selected. Click one to explore it." if len(table) else ""
        self._list.show(table, caption, lambda row: (self.atlas.space, self.atlas.composer))
        self.set_trait("selection", table)

    def _note_steps(self, change: Any = None) -> None:
        self._steps = self._selecting + (("look", (self._maps.views,), {}),) * bool(self._maps.views)

    def _paint(self, change: Any = None) -> None:
        paint = charts.colouring(self.atlas.table, self.colour, VERDICTS)
        with self._maps.hold_sync():
            self._maps.codes = paint.codes.tobytes()
            self._maps.legend = {"title": self.colour, "labels": paint.labels, "colours": paint.colours}

    def _place(self, change: Any = None) -> None:
        with self._lock:
            for method, found in self._layouts.items():
                corner, side = self.atlas.frame(found)
                points = (found.table[POSITIONS[self.positions]].to_numpy() - corner) / side
                setattr(self._maps, method, points.astype(np.float32).tobytes())
            captions = {method: f"{method.upper()}: {found.caption}" for method, found in self._layouts.items()}
            if self._shown != self._umap():
                captions["umap"] = (
                    "UMAP: still with the earlier settings" if "umap" in captions else "UMAP: not there yet"
                )
            self._maps.captions = captions

    def _umap(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _UMAP}

    def _ask(self, change: Any = None) -> None:
        settings = self._umap()

        def work() -> tuple[dict[str, Any], Projection]:
            self._status.work("UMAP is laying out the map. That can take a minute.", None)
            return settings, self.atlas.layout(**settings)

        self._place()
        self._runner.request(work)

    def _show(self, found: tuple[dict[str, Any], Projection] | None) -> None:
        if found is not None:
            self._shown, self._layouts["umap"] = found
            self._place()
