"""A list of compounds, of which a click opens one in an explorer."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import readable
from compoundlab_widgets.explorer import Explorer

PAGE = 100
_HIDDEN = ("share", "occurrences", "length", "fold")
_OTHER_FIT = (
    "In the list its cosine is {cosine:.3f}. The explorer's can differ: it fits a model of its own, with the default "
    "settings and its own choice of training compounds."
)
Origin = Callable[[dict[str, Any]], tuple[Space, str]]


class _Table(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    page = traitlets.Dict().tag(sync=True)


class CompoundList(w.VBox):
    """Sorting and paging are done in the kernel, so the list may be of any length."""

    def __init__(self, ratings: pl.DataFrame | None = None, is_of_other_fits: bool = False) -> None:
        self._is_of_other_fits = is_of_other_fits
        self.table, self._ratings = pl.DataFrame(), ratings
        self.explorer: Explorer | None = None
        self._order: list[Any] | None = None  # a column, and whether it falls
        self._view = _Table()
        self._view.on_msg(lambda _, message, buffers: self._handle(message))
        self._remark = w.HTML()
        super().__init__([self._view])
        self.add_class("cl-compounds")

    def show(self, table: pl.DataFrame, caption: str, origin: Origin | None = None) -> None:
        """``origin(row)`` gives the space and the composer in which a row's compound is opened."""
        self.table, self._caption, self._origin = table, caption, origin
        self._shown, self._order, self._length = table, None, PAGE
        self._update()

    def reveal(self, part: str = "list") -> None:
        """Scroll to the "list" or the "explorer", if the user has just clicked in the widget that they are in."""
        self._view.send({"reveal": part})

    def explore(self, row: dict[str, Any]) -> None:
        assert self._origin is not None
        space, composer = self._origin(row)
        compound = readable(row["compound"])
        if self._ratings is not None and not ((found := compound_index(space).read_or_none(compound)) and found.words):
            compound = f"{row['modifier']} {row['head']}"
        if self.explorer is None:
            self.explorer = Explorer(compound, space, composer, ratings=self._ratings)
            self.children = [self._view, self._remark, self.explorer]
        else:
            self.explorer.show(compound, space, composer)
        self._remark.value = escape(_OTHER_FIT.format(**row)) if self._is_of_other_fits and row.get("cosine") else ""
        self.reveal("explorer")

    def close(self) -> None:
        if self.explorer is not None:
            self.explorer.close()
        super().close()

    def _handle(self, message: dict[str, Any]) -> None:
        if "open" in message:
            self.explore(self._shown.row(message["open"], named=True))
            return
        if "sort" in message:
            descending = self._order == [message["sort"], False]
            self._order = [message["sort"], descending]
            self._shown = self.table.sort(message["sort"], descending=descending, nulls_last=True, maintain_order=True)
        self._length = self._length + PAGE if "more" in message else PAGE
        self._update()

    def _update(self) -> None:
        part = self._shown.head(self._length).select(pl.exclude(_HIDDEN))
        columns = sorted(part.columns, key=lambda name: (name != "compound", name == "gloss"))
        self._view.page = {
            "caption": self._caption,
            "columns": columns,
            "numeric": [part[name].dtype.is_numeric() for name in columns],
            "rows": [[_cell(name, row[name]) for name in columns] for row in part.iter_rows(named=True)],
            "opens": self._origin is not None,
            "order": self._order,
            "more": len(self._shown) - len(part),
        }


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}" if column == "percentile" else f"{value:.3f}"
    return "" if value is None else readable(str(value)) if column == "compound" else str(value)


class TableTrait(traitlets.TraitType[pl.DataFrame, pl.DataFrame]):
    """A table that can be observed. Two tables have no one truth value for ==, so every assignment counts."""

    default_value = pl.DataFrame()

    def set(self, obj: Any, value: pl.DataFrame) -> None:
        old, obj._trait_values[self.name] = obj._trait_values.get(self.name), value
        obj._notify_trait(self.name, old, value)
