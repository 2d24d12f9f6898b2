"""An encoder's layers against people's ratings, from a cell to its compounds and to that layer in the explorer."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.datasets.ratings import SIDES, Ratings, load_ratings, rated_sides
from compoundlab.sentences.probing import MODEL, probe_layers
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.study import Drawn, Study

_MODELS = (MODEL, "distilbert/distilgpt2", "google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base")


class Layers(Study):
    """In which layer an encoder agrees with people. A click on a cell lists its compounds as the trait `selection`.

    Parameters
    ----------
    ratings, model, side
        As for `compoundlab.probe_layers`. The last two are traits.
    **options
        Go to `compoundlab.probe_layers`.

    Examples
    --------
    >>> from compoundlab_widgets import Layers
    >>> layers = Layers("the-280")  # doctest: +SKIP
    >>> layers.select(4, "used : parts")  # doctest: +SKIP
    """

    model = traitlets.Unicode()
    side = traitlets.Enum(SIDES, "compound")
    selection = TableTrait(read_only=True)

    def __init__(
        self, ratings: Ratings = "the-280", model: str | Path = MODEL, side: str = "compound", **options: Any
    ) -> None:
        sides = rated_sides(load_ratings(ratings, language=options.get("language")))
        super().__init__(on_click=self._click)
        self.model, self.side, self._given = str(model), side, {"ratings": ratings, **options}
        self._list = CompoundList()
        self._chosen: tuple[int, str] | None = None
        controls = {
            "model": SearchBox(
                lambda text: [own for own in _MODELS if text.lower() in own.lower()], label="Type a model"
            ),
            "side": labelled(w.Dropdown, "Rating of the", "200px", options=sides),
        }
        self._start(controls, [row(*controls.values())], (self._list,))

    @property
    def explorer(self) -> Explorer | None:
        """The explorer of the compound that was opened last."""
        return self._list.explorer

    def select(self, layer: int, comparison: str) -> None:
        """List the compounds of a cell. A click on one opens it in that layer's space."""
        found = self.result
        table, space = found.compounds(layer, comparison), lru_cache(lambda: found.space(layer))
        self._steps, self._chosen = (("select", (layer, comparison), {}),), (layer, comparison)
        self.set_trait("selection", table)
        self._panels.specs = found.specs(chosen=self._chosen)
        caption = f"Layer {layer}, {comparison}. Click a compound to explore it in this layer."
        self._list.show(table, caption, lambda _: (space(), "addition"))
        self._list.reveal()

    def chart(self) -> Figure:
        found = self.result
        return found.as_shown(chosen=self._chosen) if self._chosen else found.chart()

    def _click(self, target: str) -> None:
        if target.startswith("["):  # and not a row of the best layers
            self.select(*json.loads(target))

    def _arguments(self) -> dict[str, Any]:
        return self._given | self._now("model", "side")

    def _work(self) -> Callable[[], Drawn]:
        settings = self._arguments()

        def work() -> Drawn:
            self._runner.status.work(f"Loading {settings['model']}…", None)
            found = probe_layers(**settings)
            return found, found.specs()

        return work

    def _show(self, found: Drawn | None) -> None:
        super()._show(found)
        self._chosen = None
        self.set_trait("selection", pl.DataFrame())
        self._list.show(self.selection, "Click a cell to list its compounds." * (found is not None))
