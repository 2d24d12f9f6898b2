"""A grid of shaded cells."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.labels import text_width
from compoundlab.charts.panel import Panel, of, unchecked


@unchecked(False)
def heatmap(
    name: str,
    table: pl.DataFrame,
    rows: Sequence[str],
    columns: Sequence[str],
    value: str,
    cell: tuple[int, int] = (52, 24),
    title: str = "",
    subtitle: Sequence[str] = (),
) -> Panel:
    """The table has row, column, a ``value`` from −1 to 1, its ``text`` and its ``tip``.

    A cell with a true ``best`` is bold, and one that ``is_chosen`` is framed. A click reports a cell's ``target``.
    """
    left = min(max(text_width(row, 12) for row in rows), 220) + 12
    width = max(min(theme.room(cell[0] * len(columns), left) // len(columns), cell[0]), 13)
    height = width if cell[0] == cell[1] else cell[1]
    bare: dict[str, Any] = {"ticks": False, "domain": False, "labelPadding": 5}
    top = alt.Axis(orient="top", labelAngle=0, labelColor=theme.MUTED, labelFontSize=min(width * 0.62, 12), **bare)
    side = alt.Axis(labelLimit=220, labelFontSize=min(height - 2, 12), **bare)
    base = of(name).encode(
        alt.X("column:N", title=None, axis=top, scale=alt.Scale(domain=list(columns), paddingInner=0.06)),
        alt.Y("row:N", title=None, axis=side, scale=alt.Scale(domain=list(rows), paddingInner=0.06)),
        tooltip="tip:N",
    )
    shade = alt.Color(
        f"{value}:Q", legend=None, scale=alt.Scale(domain=[-1, 0, 1], range="diverging", interpolate="rgb")
    )
    frame = alt.when("datum.is_chosen").then(alt.value(theme.INK)).otherwise(alt.value(None))
    weight = alt.ExprRef("datum.best ? 'bold' : 'normal'")
    layers = [base.mark_rect().encode(shade, stroke=frame)]
    if width >= 24:
        layers.append(base.mark_text(fontSize=12 if width > 34 else 10, fontWeight=weight).encode(text="text:N"))
    chart = alt.LayerChart(layer=layers, width=width * len(columns), height=height * len(rows))
    if cell[0] == cell[1]:
        chart.view = {"stroke": theme.LINE}
    return Panel(name, chart, {name: table}, left + width * len(columns), title, list(subtitle))
