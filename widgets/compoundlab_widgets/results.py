"""From a score to the compounds behind it."""

from typing import Any

import polars as pl

from compoundlab.charts.figure import Figure
from compoundlab.charts.result import Result
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.view import View


class Results(View):
    """A study's figure, from which a click or a drag lists compounds. The list is the trait `selection`.

    Parameters
    ----------
    result : Result
        A leaderboard, or what `failures`, `memorisation` or `rank_definitions` gives.
    learning : bool
        Whether the saved figure has the learning curves.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import Results
    >>> results = Results(cl.leaderboard(["addition"], "de-wiki"))
    >>> results.select(rank=(1, 5))
    >>> results.selection["rank"].max()
    5
    """

    selection = TableTrait(read_only=True)

    def __init__(self, result: Result, learning: bool = False) -> None:
        self.learning = learning
        self._panels = Panels(on_click=self._click, on_brush=lambda brush: self.select(**brush))
        self._list = CompoundList(is_of_other_fits=True)
        self._ranges: dict[str, Any] = {}
        self._marked: str | None = None
        super().__init__()
        self.children = [self._panels, SaveBar(self), self._list]
        self.show(result)

    def show(self, result: Result) -> None:
        if not isinstance(result, Leaderboard) and not (
            isinstance(result, Result) and hasattr(result, "composer") and hasattr(result, "space")
        ):
            raise InputError("Results shows what cl.leaderboard, cl.sweep or a study of the laboratory returns.")
        self.result = result
        self._panels.specs = result.specs(boxes=True) if isinstance(result, Leaderboard) else result.specs()
        self.select()

    @property
    def table(self) -> pl.DataFrame:
        return self.result.table

    @property
    def explorer(self) -> Explorer | None:
        """The explorer of the compound that was opened last."""
        return self._list.explorer

    def chart(self) -> Figure:
        if not isinstance(self.result, Leaderboard):
            return self.result.as_shown(self._ranges) if self._ranges else self.result.chart()
        return self.result.as_shown(self._ranges or None, learning=self.learning, boxes=True, chosen=self._marked)

    def select(self, **ranges: Any) -> None:
        """List the compounds within ranges, as a brush does: ``select(name=["kernel"], rank=(100, 1000))``."""
        result = self.result
        table = result.compounds if isinstance(result, Leaderboard) else result.table
        for column, bounds in ranges.items():
            check_choice("column", column, table.columns)
            bounds = list(bounds) if isinstance(bounds, list | tuple | range) else [bounds]
            if bounds and table[column].dtype.is_numeric():
                table = table.filter(pl.col(column).is_between(min(bounds), max(bounds)))
            else:
                table = table.filter(pl.col(column).is_in(bounds))
        caption = f"{len(table):,} compounds. Drag over the chart to narrow them down, and click one to explore it."
        if isinstance(result, Leaderboard):
            table = table.sort("rank", -pl.col("cosine"), descending=True, maintain_order=True)
            names = table["name"].unique()
            self._mark(names[0] if len(names) == 1 else None)
            caption = f"{len(table):,} scored compounds, worst first. Click one to explore it."
            if not ranges:
                table = table.clear()
                caption = "Click a row, or drag over a chart of ranks, to list the compounds behind it."
        self._steps, self._ranges = (("select", (), ranges),) * bool(ranges), ranges
        self.set_trait("selection", table)
        self._list.show(table, caption, self._origin)

    def explore(self, compound: str) -> None:
        """Open a compound of the selection in the explorer, as a click does."""
        rows = self.selection.filter(pl.col("compound").str.replace_all("_", " ") == compound.replace("_", " "))
        if rows.is_empty():
            raise InputError(f"“{compound}” is not in the selection.")
        self._list.explore(rows.row(0, named=True))

    def close(self) -> None:
        self._list.close()
        super().close()

    def _arguments(self) -> dict[str, Any]:
        return self._now("result", "learning")

    def _settings(self) -> dict[str, Any]:
        selected = {"selected": str(self._ranges)} if self._ranges else {}
        return {"study": self.result.title, "note": self.result.note} | selected

    def _click(self, name: str) -> None:
        self.select(name=name)
        self._list.reveal()

    def _title(self) -> str:
        return self.result.title

    def _mark(self, name: str | None) -> None:
        assert isinstance(self.result, Leaderboard)
        self._marked = name
        self._panels.specs = {**self._panels.specs, "scores": self.result.scores_panel(name).spec(is_alone=True)}

    def _origin(self, row: dict[str, Any]) -> tuple[Space, str]:
        if not isinstance(self.result, Leaderboard):
            return self.result.space, self.result.composer
        trial = self.result.runs[self.result.names.index(row["name"])].trial
        return trial.space, trial.composer
