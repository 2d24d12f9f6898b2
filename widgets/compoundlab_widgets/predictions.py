"""Predicted against rated compositionality, from the outliers to the explorer."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.composition.held_out import usable_composer
from compoundlab.composition.registry import COMPOSERS
from compoundlab.compositionality.prediction import methods, predict_compositionality
from compoundlab.compositionality.scatter import against_ratings
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_space
from compoundlab.datasets.ratings import Ratings, load_ratings, rated_sides
from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import token
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.space_picker import SpacePicker, SpaceTrait
from compoundlab_widgets.study import Drawn, Study


class Predictions(Study):
    """Scores against people's ratings. A drag lists compounds as the trait `selection`, and a click opens one.

    Parameters
    ----------
    ratings : str, Path or DataFrame
        As for `compoundlab.load_ratings`.
    space : str, Path or Space
        A space, or its name or path. It is a trait, like the following.
    method : str
        As for `compoundlab.predict_compositionality`.
    side : str, optional
        "modifier", "head" or "compound". Default: the last that is rated.

    Examples
    --------
    >>> from compoundlab_widgets import Predictions
    >>> Predictions("concrete-nn-printed", "de-everyday").table.columns[-1]
    'gap'
    """

    space = SpaceTrait()
    method = traitlets.Unicode("evidence")
    side = traitlets.Unicode("compound")
    selection = TableTrait(read_only=True)

    def __init__(
        self,
        ratings: Ratings = "the-280",
        space: str | Path | Space = DEFAULT_SPACE,
        method: str = "evidence",
        side: str | None = None,
    ) -> None:
        self._source = ratings
        self.ratings = load_ratings(ratings, language=load_space(space).language)
        super().__init__(on_click=self.explore, on_brush=lambda brush: self.select(**brush))
        sides = rated_sides(self.ratings)
        self.space, self.method, self.side = space, method, side or sides[-1]
        self._list = CompoundList(self.ratings)
        controls = {
            "space": SpacePicker(self.space),
            "method": labelled(w.Dropdown, "Method", "190px", options=methods()),
            "side": labelled(w.Dropdown, "Rating of the", "200px", options=sides),
        }
        self._predicted = lru_cache(2)(lambda space, method: predict_compositionality(space, self.ratings, method))
        self._start(controls, [row(*controls.values())], (self._list,))

    @traitlets.validate("method", "side")
    def _check(self, proposal: Any) -> str:
        name = proposal.trait.name
        check_choice(name, proposal.value, methods() if name == "method" else rated_sides(self.ratings))
        return proposal.value

    @property
    def explorer(self) -> Explorer | None:
        """The explorer of the compound that was opened last."""
        return self._list.explorer

    def select(self, score: tuple[float, float] | None = None, rating: tuple[float, float] | None = None) -> None:
        """List the compounds within these ranges, as a brush does."""
        if not all(ends is None or isinstance(ends, tuple | list) for ends in (score, rating)):
            raise InputError("A range is a pair of numbers, such as rating=(0, 2).")
        ranges = {name: ends for name, ends in (("score", score), ("rating", rating)) if ends}
        self._steps = (("select", (), ranges),) * bool(ranges)
        self._list_only(self.table, **ranges)

    def explore(self, compound: str) -> None:
        rows = [row for row in self.table.to_dicts() if token(row["compound"]).casefold() == token(compound).casefold()]
        if not rows:
            raise InputError(f"“{compound}” is not among the scored compounds.")
        self._list.explore(rows[0])

    def chart(self) -> Figure:
        return self.result.as_shown(self._steps[0][2]) if self._steps else self.result.chart()

    def _arguments(self) -> dict[str, Any]:
        return self._now("space", "method", "side") | {"ratings": self._source}

    def _work(self) -> Callable[[], Drawn]:
        space, method, side = self.space, self.method, self.side

        def work() -> Drawn:
            found = against_ratings(self._predicted(space, method), side)
            return found, found.specs()

        return work

    def _show(self, found: Drawn | None) -> None:
        super()._show(found)
        self._list_only(pl.DataFrame() if found is None else found[0].table)

    def _list_only(self, table: pl.DataFrame, **ranges: tuple[float, float]) -> None:
        table = table.filter(True, *(pl.col(name).is_between(min(ends), max(ends)) for name, ends in ranges.items()))
        self.set_trait("selection", table)
        caption = f"{len(table):,} compounds. A positive gap: the model finds it more literal. Click one to explore it."
        composer = self.method if self.method in COMPOSERS else None
        self._list.show(
            table, caption * bool(table.width), lambda row: (self.space, composer or usable_composer(self.space))
        )
