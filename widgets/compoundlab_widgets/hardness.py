"""Which properties of a compound make its compositionality hard to predict."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.composition.held_out import usable_composer
from compoundlab.compositionality.difficulty import MIN_GROUP, difficulty, group_name
from compoundlab.compositionality.evaluation import paired_columns, scorers_of
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_space
from compoundlab.datasets.ratings import SIDES, rated_sides
from compoundlab.errors import check_choice, check_whole
from compoundlab.spaces.space import Space
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.study import Drawn, Study


class Hardness(Study):
    """Which properties make a compound hard to judge. A click on a row lists its compounds as the trait `selection`.

    Parameters
    ----------
    predicted, properties, n, thirds, side
        As for `compoundlab.difficulty`. The last three are traits.
    space : str, Path or Space
        In which a listed compound is explored.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import Hardness
    >>> predicted = cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet").head(500), "ADD")
    >>> hardness = Hardness(cl.add_properties(predicted), ["frequency"], n=50)
    >>> hardness.select("frequency: high")
    >>> len(hardness.selection)
    50
    """

    n = traitlets.Int(60, min=MIN_GROUP)
    thirds = traitlets.Bool(False)
    side = traitlets.Enum(SIDES, "compound")
    selection = TableTrait(read_only=True)

    def __init__(
        self,
        predicted: pl.DataFrame,
        properties: Sequence[str] | None = None,
        n: int = 60,
        *,
        thirds: bool = False,
        side: str = "compound",
        space: str | Path | Space = DEFAULT_SPACE,
    ) -> None:
        check_whole("n", n, MIN_GROUP)
        most = max(len(paired_columns(predicted, side)) // 2, n)
        super().__init__(on_click=self.select)
        self._predicted, self._properties, self._space = predicted, properties, load_space(space)
        self.n, self.thirds, self.side = n, thirds, side
        self._list = CompoundList(predicted)
        controls = {
            "n": labelled(w.IntSlider, "Lowest and highest", "390px", min=MIN_GROUP, max=most, continuous_update=False),
            "thirds": labelled(w.Checkbox, "Thirds", indent=False),
            "side": labelled(w.Dropdown, "Rating of the", "200px", options=rated_sides(predicted)),
        }
        traitlets.dlink((self, "thirds"), (controls["n"], "disabled"))
        self._start(controls, [row(*controls.values())], (self._list,))

    def select(self, name: str) -> None:
        """List a group by its name in the chart, such as ``"head senses: high"``."""
        groups = {group_name(*key): key for key in self.table.select("property", "group").iter_rows()}
        check_choice("group", name, list(groups))
        column, group = groups[name]
        self._steps = (("select", (name,), {}),)
        members = self.result.compounds.filter(property=column, group=group)
        self.set_trait(
            "selection", members.select(*dict.fromkeys(("compound", "modifier", "head", column, "score", "rating")))
        )
        self._panels.specs = self.result.specs(chosen=name)
        self._list.show(
            self.selection,
            f"{name}. Click a compound to explore it.",
            lambda _: (self._space, usable_composer(self._space)),
        )
        self._list.reveal()

    def chart(self) -> Figure:
        return self.result.as_shown(chosen=self._steps[0][1][0]) if self._steps else self.result.chart()

    def _settings(self) -> dict[str, Any]:
        scorers = "; ".join(named for named, _ in scorers_of(self._predicted))
        return {"rating of the": self.side, "scored by": scorers or None} | self._now("n", "thirds")

    def _arguments(self) -> dict[str, Any]:
        return self._now("n", "thirds", "side") | {
            "predicted": self._predicted,
            "properties": self._properties,
            "space": self._space,
        }

    def _work(self) -> Callable[[], Drawn]:
        n, thirds, side = self.n, self.thirds, self.side

        def work() -> Drawn:
            found = difficulty(self._predicted, self._properties, n, thirds=thirds, side=side)
            return found, found.specs()

        return work

    def _show(self, found: Drawn | None) -> None:
        super()._show(found)
        self.set_trait("selection", pl.DataFrame())
        self._list.show(self.selection, "Click a row to list its compounds.")
