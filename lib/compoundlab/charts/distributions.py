"""How one or two measures are spread. Both charts are binned, so that their size doesn't grow with the table."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.panel import Panel, of, unchecked
from compoundlab.charts.ranks import RANK_AXIS, RANK_SCALE

STEP = 0.025  # of the bins of a cosine
_NAME: dict[str, Any] = {"align": "left", "dx": 6, "fontSize": 12, "fontWeight": "bold"}


@unchecked(False)
def histogram(
    name: str,
    values: pl.Series,
    title: str,
    edges: Sequence[float] | None = None,
    named: pl.DataFrame | None = None,
    size: tuple[int, int] = (560, 260),
    most: int | None = None,
) -> Panel:
    """By default the bins suit a cosine. ``named`` has a label and the value of those that get a line."""
    column, least = values.name, min(-0.05, float(values.to_numpy().min()))
    bounds = np.arange(np.floor(least / STEP), 1 / STEP + 1) * STEP if edges is None else np.array(edges)
    counts = np.histogram(values.clip(upper_bound=bounds[-1]), bounds)[0]
    bins = pl.DataFrame({column: bounds[:-1], "to": bounds[1:], "compounds": counts})
    marks = pl.DataFrame(schema={"label": str, column: float}) if named is None else named.sort(column)
    top = (most or counts.max()) * size[1] / max(size[1] - 10 - 16 * len(marks), size[1] / 2)  # room for the names
    marks = marks.with_columns(label_y=top * (1 - (12 + 16 * pl.int_range(pl.len())) / size[1]))
    scale = alt.Scale(domain=[float(bounds[0]), float(bounds[-1])], nice=False)
    x = alt.X(f"{column}:Q", title=title, scale=scale, axis=alt.Axis(tickCount=6, format=".3~g", grid=False))
    y = alt.Y("compounds:Q", title="compounds", scale=alt.Scale(domain=[0, float(top)], nice=False))
    labels = of(f"{name}-names").encode(x, alt.Y("label_y:Q", title="compounds"))
    layers = [
        of(name).mark_rect(opacity=0.75, x2Offset=-1).encode(x, y, x2="to", y2=alt.datum(0)),
        labels.mark_rule(color=theme.INK).encode(y2=alt.datum(0)),
        labels.mark_text(**_NAME).encode(text="label:N"),
    ]
    chart = alt.LayerChart(layer=layers, width=theme.room(size[0], 60), height=size[1])
    return Panel(name, chart, {name: bins, f"{name}-names": marks}, size[0] + 50, brush="x")


@unchecked(False)
def binned_scatter(table: pl.DataFrame, titles: dict[str, str], named: pl.DataFrame) -> Panel:
    """``titles`` names the two columns, which are both cosines or both ranks. ``named`` also has a label."""
    columns = list(titles)
    is_rank = table[columns[0]].dtype.is_integer()
    value = pl.col(columns)
    binned = 10 ** ((value.log10() * 10).round() / 10) if is_rank else ((value / STEP).floor() + 0.5) * STEP
    bins = table.select(binned.round(0 if is_rank else 4).name.keep()).group_by(columns).len("compounds").sort(columns)
    low = min(-0.05, float(table[columns].to_numpy().min()) - STEP)
    scale, axis = (
        (RANK_SCALE, RANK_AXIS) if is_rank else (alt.Scale(domain=[low, 1], nice=False), alt.Axis(tickCount=6))
    )
    x, y = (
        channel(f"{column}:Q", title=titles[column], scale=scale, axis=axis)
        for channel, column in zip((alt.X, alt.Y), columns, strict=True)
    )
    area = alt.Scale(type="sqrt", range=[0, 260 if is_rank else 90])
    labels = of("distribution-names").encode(x, y)
    layers = [
        of("distribution")
        .mark_circle(opacity=0.55, aria=False)
        .encode(x, y, alt.Size("compounds:Q", scale=area, legend=alt.Legend(tickCount=3))),
        of("diagonal").mark_line(color=theme.MUTED, strokeDash=[4, 3], strokeWidth=1).encode(x, y),
        labels.mark_circle(color=theme.INK, opacity=1, size=40),
        labels.mark_text(dy=alt.ExprRef("datum.position % 2 ? 7 : -7"), **_NAME).encode(text="label:N"),
    ]
    data = {
        "distribution": bins,
        "diagonal": pl.DataFrame(dict.fromkeys(columns, [1, 1000] if is_rank else [low, 1.0])),
        "distribution-names": named.sort(columns[0]).with_row_index("position"),
    }
    chart = alt.LayerChart(layer=layers, width=theme.room(380, 60), height=theme.room(380, 60))
    return Panel("distribution", chart, data, 540, brush="xy")
