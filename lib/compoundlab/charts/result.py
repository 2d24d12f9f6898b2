"""What a study gives: a table, with the words and the drawing that go with it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import polars as pl

from compoundlab import charts
from compoundlab.charts import theme
from compoundlab.source import Source, called

type Rows = list[list[charts.Panel]]


class Result:
    """A study's ``table``. It shows as a figure in a notebook, and can be saved as one.

    The figure has the ``title``, under it the lines of ``lead``, the rows of panels that ``draw(result)`` gives, and
    at the bottom the ``note``. Further keyword arguments become attributes, such as a ``summary``.
    """

    table: pl.DataFrame
    title: str
    source: Source
    subtitle: str = ""
    lead: Sequence[str] = ()
    note: str = ""
    palette: Sequence[str] = ()  # in place of the theme's colours for categories
    p_tests: str = ""  # what follows "p" in the header of an exported table

    def __init__(
        self, table: pl.DataFrame, title: str, note: str, draw: Callable[..., Rows], source: Source, **parts: Any
    ) -> None:
        vars(self).update(table=table, title=title, note=" ".join(note.split()), _draw=draw, source=source, **parts)

    if TYPE_CHECKING:  # which doesn't know the parts

        def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("A result can't be changed, or its figure would no longer say how it was made.")

    def __repr__(self) -> str:
        with pl.Config(tbl_rows=60, tbl_cols=-1, tbl_width_chars=200, fmt_str_lengths=60, float_precision=3):
            table = str(self.table if len(self.table) <= 60 else self.table.head(10))
        return "\n".join(filter(None, [self.title, *self.lead, table, self.note]))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return {**self.chart()._repr_mimebundle_(**options), "text/plain": repr(self)}

    def panels(self, **options: Any) -> Rows:
        return self._draw(self, **options)

    def chart(self) -> charts.Figure:
        """The figure, as an Altair chart."""
        return self.figure(called(Result.chart, locals()))

    def as_shown(self, ranges: dict[str, Any] | None = None, **options: Any) -> charts.Figure:
        """The figure as a widget has it: with these ``options`` of `panels`, and the selected ``ranges`` of columns."""
        source, ranges, about = called(Result.as_shown, locals()), ranges or {}, self
        if ranges:
            selected = "; ".join(f"{name} {_range(own)}" for name, own in ranges.items())
            parts = {name: getattr(self, name) for name in ("title", "subtitle", "note", "config")}
            about = SimpleNamespace(**parts, lead=[*self.lead, f"Selected: {selected}."])  # type: ignore[assignment]

        def draw() -> Rows:
            return [[panel.brushed(ranges) for panel in row] for row in self.panels(**options)]

        return charts.assemble(about, draw, source, dict(self.chart().tables))

    def save(self, path: str | Path, **options: Any) -> Path:
        """Export the figure. The options are those of `Figure.export`."""
        return self.chart().export(path, **options)

    def figure(self, source: Source, tables: dict[str, pl.DataFrame] | None = None, **options: Any) -> charts.Figure:
        """The chart for these ``options`` of `panels`. Its bundle has the ``tables``, by default all its own."""
        own = {"table": self.table} | {
            name: part for name, part in vars(self).items() if isinstance(part, pl.DataFrame)
        }
        return charts.assemble(self, lambda: self.panels(**options), source, tables or own)

    @property
    def config(self) -> dict[str, Any]:
        return theme.CONFIG | ({"range": {"category": list(self.palette)}} if self.palette else {})

    def specs(self, **options: Any) -> dict[str, Any]:
        """The heading and each panel's specification, as a widget shows them."""
        heading = {"title": self.title, "lead": list(self.lead), "note": self.note}
        return {"heading": heading} | {
            panel.name: panel.spec(self.config, len(row) == 1) for row in self.panels(**options) for panel in row
        }


def _range(values: Any) -> str:
    values = list(values) if isinstance(values, list | tuple | range) else [values]
    if all(isinstance(value, str) for value in values):
        return ", ".join(values)
    return " to ".join(dict.fromkeys(f"{end:.4g}" for end in (min(values), max(values))))


def scoreboard(
    table: pl.DataFrame, title: str, note: str, measure: str, source: Source, p_tests: str = "(paired)", **parts: Any
) -> Result:
    """Scores with their intervals. The table has group, name, the ``measure``, low and high."""

    def draw(found: Result) -> Rows:
        shown = {
            "f1": ("F1", "z.3f"),
            "rho": ("Spearman's ρ", "z.2f"),
            "kappa": ("κ", "z.2f"),
            "score": ("score", ".1f"),
        }.get(measure, (measure, ".0%"))
        return [[charts.intervals(found.table, "name", measure, *shown, headings="group")]]

    return Result(table, title, note, draw, source, p_tests=p_tests, **parts)
