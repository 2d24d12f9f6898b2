"""A chart that knows its data and how it was made."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from pathlib import Path
from types import MappingProxyType
from typing import Any, ParamSpec

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.bundle import Bundle
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.provenance import provenance_of
from compoundlab.charts.rendering import DPI, shown
from compoundlab.origins import Call, origin_of, recorded, set_origin

P = ParamSpec("P")
Panel = Drawing | alt.LayerChart


class Figure(alt.VConcatChart):
    """An Altair chart that shows as a picture, since Altair's own display fetches scripts from the web."""

    tables: Mapping[str, pl.DataFrame] = MappingProxyType({})  # what is plotted, by name
    _redraw: Callable[[], Figure]

    @property
    def provenance(self) -> dict[str, Any]:
        """Spaces, models, splits, settings, credits and versions, and the ``python`` that draws the figure."""
        return provenance_of(origin_of(self))

    def bundle(self, column: bool = False, heading: bool = True) -> Bundle:
        spec = (self._in_column() if column else self).to_dict(validate=False)
        if not heading:
            spec["vconcat"] = [row for row in spec["vconcat"] if not _is_heading(row)]
        layout = {
            name: own for name, own, usual in (("column", column, False), ("heading", heading, True)) if own != usual
        }
        call = origin_of(self)
        export = call and Call(".export", [call, "recreated.svg"], layout, layout, call.facts)
        return Bundle(spec, provenance_of(export), dict(self.tables))

    def export(
        self, path: str | Path, dpi: int = DPI, column: bool = False, bundle: bool = True, heading: bool = True
    ) -> Path:
        """Write .svg, .pdf, .png or .html, and the bundle beside it; or with .zip, the bundle alone.

        With ``column`` the panels are stacked and narrowed, for one column of a paper. Without
        ``heading``, the title and the lines below it are left to your caption.
        """
        return self.bundle(column, heading).export(path, dpi, bundle)

    def copy(self, *args: Any, **options: Any) -> Any:
        """Altair copies a chart to change it."""
        made = super().copy(*args, **options)
        vars(made).update({name: own for name, own in vars(self).items() if name in ("tables", "_redraw")})
        return set_origin(made, origin_of(self))

    def _in_column(self) -> Figure:
        with theme.for_column():
            narrow = self._redraw()
        made = self.copy(deep=False)
        for name in ("vconcat", "datasets", "config", "padding", "center"):
            made[name] = narrow[name]
        made["usermeta"] = {"pixels_per_inch": theme.COLUMN_SCALE}
        return made

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        return shown(self.to_dict(validate=False))


def _is_heading(row: dict[str, Any]) -> bool:
    return any(part.get("data") == {"name": "heading"} for part in [row, *row.get("hconcat", [])])


def charted[**P](draw: Callable[P, Figure], callee: str = ".chart") -> Callable[P, Figure]:
    """Marks the function behind a result's ``chart()``. Unless it names its tables, the result's is the one."""

    @wraps(draw)
    def drawing(*args: P.args, **kwargs: P.kwargs) -> Figure:
        figure = draw(*args, **kwargs)
        tables = figure.tables or {"table": args[0].table}  # type: ignore[attr-defined]
        vars(figure).update(tables=tables, _redraw=partial(draw, *args, **kwargs))
        return figure

    return recorded(drawing, callee)


def drawn(*rows: Sequence[Panel] | Panel, **tables: pl.DataFrame) -> Figure:
    """Rows of drawings and charts as one figure. In a column, each has a row of its own."""
    lines = [[row] if isinstance(row, Panel) else list(row) for row in rows]
    panels, config = [panel for row in lines for panel in row], theme.CONFIG
    if theme.in_column():
        lines = [[panel] for panel in panels]
        config = {**config, "legend": {**config["legend"], "orient": "bottom", "direction": "vertical"}}
    resolve: Any = {"scale": dict.fromkeys(("color", "size", "shape", "strokeDash"), "independent")}  # own legends
    drawings = [panel for panel in panels if isinstance(panel, Drawing)]
    with alt.utils.schemapi.debug_mode(False):
        charts = [[panel.chart() if isinstance(panel, Drawing) else panel for panel in row] for row in lines]
        figure = Figure(
            vconcat=[alt.HConcatChart(hconcat=row, spacing=28, resolve=resolve) for row in charts],
            config=config,
            datasets={drawing.name: drawing.marks for drawing in drawings},
            description=drawings[0].description if drawings else "A chart",
            padding=4 if theme.in_column() else 12,
            spacing=14,
            center=theme.in_column(),  # or an axis would push all other panels to the right
            resolve=resolve,
        )
    vars(figure)["tables"] = tables
    return figure
