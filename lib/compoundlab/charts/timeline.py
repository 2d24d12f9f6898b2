"""A measure through the periods, and the shading of a map by how densely its points lie."""

from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.maps import box_around
from compoundlab.charts.panel import Panel, by_role, of, unchecked

CELL, BANDWIDTH = 10, 24  # pixels
LEVELS = (0.15, 0.3, 0.5, 0.7, 0.9)  # shares of the highest density


def trend(table: pl.DataFrame, measure: str, title: str, periods: Sequence[str]) -> Panel:
    """The table has period, role, is_chosen, and the ``measure``, which is null in a gap."""
    table = table.select("period", "role", "is_chosen", pl.col(measure).cast(float))
    chart = _trend(measure, tuple(periods), theme.room(170, 0) * (2 if theme.in_column() else 1))
    return Panel(measure, chart, {measure: table}, 200, title)


@cache
@unchecked(False)
def _trend(measure: str, periods: tuple[str, ...], width: int) -> alt.LayerChart:
    ends = alt.Axis(values=[periods[0], periods[-1]], labelAngle=0, labelFontSize=11, labelFlush=True, title=None)
    base = of(measure).encode(alt.X("period:O", axis=ends, scale=alt.Scale(domain=list(periods), padding=0)))
    y = alt.Y(f"{measure}:Q", title=None, axis=alt.Axis(tickCount=2, labelFontSize=11, domain=False))
    shape = by_role(alt.Shape, values=[shape for _, shape in theme.ROLES.values()])
    tips = ["period:O", alt.Tooltip(f"{measure}:Q", format=".3~g")]
    layers = [
        base.transform_filter("datum.is_chosen").mark_rect(color=theme.FOCUS, aria=False),
        base.mark_line(invalid="break-paths-filter-domains").encode(y, by_role(alt.Color)),
        base.mark_point(size=36, fill="white", opacity=1).encode(y, by_role(alt.Color), shape, tooltip=tips),
    ]
    return alt.LayerChart(layer=layers, width=width, height=96)


def density(points: np.ndarray, weights: np.ndarray, size: tuple[int, int]) -> pl.DataFrame:
    """The shades of a `word_map`: runs of cells, each from x to x2 and from y to y2, with their density up to 1."""
    box = box_around(points, size)
    edges = [np.linspace(low, high, side // CELL + 1) for (low, high), side in zip(box.T, size, strict=True)]
    spread = BANDWIDTH * (box[1, 0] - box[0, 0]) / size[0]
    across, up = (
        np.exp(-0.5 * (((own[1:] + own[:-1])[:, None] / 2 - at) / spread) ** 2)
        for own, at in zip(edges, points.T, strict=True)
    )
    found = (up * weights) @ across.T
    rows = []
    for at, levels in enumerate(np.digitize(found / max(found.max(), 1e-9), LEVELS)):
        steps = np.flatnonzero(np.diff(levels, prepend=-1, append=-1))
        rows += [
            (edges[0][start], edges[0][end], edges[1][at], edges[1][at + 1], levels[start] / len(LEVELS))
            for start, end in zip(steps, steps[1:], strict=False)
            if levels[start]
        ]
    return pl.DataFrame(rows, dict.fromkeys(("x", "x2", "y", "y2", "density"), float), orient="row")
