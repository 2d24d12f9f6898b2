"""Points with labels that cover neither each other nor a point: maps of words, scatter plots, and the toy plane."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.labels import place_labels, text_width
from compoundlab.charts.panel import Panel, by_role, of, unchecked

Box = np.ndarray  # the lowest x and y, and the highest
_MARGIN = np.array([0.13, 0.07])  # shares of a map, which leave room for labels
_LOOK = {"role": "word", "area": 24, "is_main": False}


def with_labels(table: pl.DataFrame, points: np.ndarray, box: Box, size: tuple[int, int]) -> pl.DataFrame:
    """The table with label_x and label_y for each row that has a ``label``. Earlier rows choose their place first.

    line_x and line_y are where a line from the point meets its label, if that had to move away.
    """
    table = table.with_columns(**{name: pl.lit(value) for name, value in _LOOK.items() if name not in table})
    is_named, places = table["label"].is_not_null().to_numpy(), np.full((len(table), 4), np.nan)
    named, pixels = table.filter(is_named), (points - box[0]) / (box[1] - box[0]) * size
    if len(named):
        radii, own = np.sqrt(named["area"].to_numpy()) / 2 + 2, pixels[is_named]
        sizes = np.array([(text_width(label, 12, bold) + 2, 13) for label, bold in named["label", "is_main"].rows()])
        centres = place_labels(own, sizes, radii.tolist(), size, pixels[~is_named])
        ends = own.clip(centres - sizes / 2, centres + sizes / 2)
        ends[np.linalg.norm(ends - own, axis=1) <= radii + 6] = np.nan
        places[is_named] = np.hstack([box[0] + found / size * (box[1] - box[0]) for found in (centres, ends)])
    return table.hstack(
        pl.DataFrame(places, ["label_x", "label_y", "line_x", "line_y"], orient="row", nan_to_null=True)
    )


def box_around(points: np.ndarray, size: tuple[int, int]) -> Box:
    """It has one scale for both axes, so that distances stay comparable."""
    per_pixel = (np.maximum(np.ptp(points, axis=0), 1e-6) / (size * (1 - 2 * _MARGIN))).max()
    return (points.max(0) + points.min(0)) / 2 + np.outer([-0.5, 0.5], size) * per_pixel


def word_map(
    name: str,
    table: pl.DataFrame,
    title: str,
    subtitle: Sequence[str],
    size: tuple[int, int],
    legend: Mapping[str, str] | None = None,
    shades: pl.DataFrame | None = None,
) -> Panel:
    """The table has x, y, label and tip. It may have a role in the theme, the point's area, is_main and a target.

    Rows with the same ``path`` are joined by a line. ``legend`` names roles. ``shades`` has x, x2, y, y2 and density.
    """
    box = box_around(points := table["x", "y"].to_numpy(), size)
    frame = pl.DataFrame([box.T.flatten()], ["x", "x2", "y", "y2"], orient="row")
    data = {name: with_labels(table, points, box, size).with_row_index("order"), f"{name}-frame": frame}
    data |= {} if shades is None else {f"{name}-shades": shades}
    chart = _map(name, tuple((legend or {}).items()), "path" in table, shades is not None)
    return Panel(name, chart, data, size[0], title, list(subtitle), {"width": size[0], "height": size[1]})


@cache
@unchecked(False)
def _map(name: str, legend: tuple[tuple[str, str], ...], has_paths: bool, has_shades: bool) -> alt.LayerChart:
    """It is built once, so that a new compound costs only its data. The frame's corners set the scales."""
    bare: dict[str, Any] = {"axis": None, "scale": alt.Scale(zero=False, nice=False)}
    x, y = alt.X("x:Q", **bare), alt.Y("y:Q", **bare)
    key = None
    if legend:
        names = " : ".join(f"datum.value == '{role}' ? {text!r}" for role, text in legend) + " : ''"
        key = alt.Legend(values=[role for role, _ in legend], labelExpr=names, orient="bottom", direction="horizontal")
        key.offset, key.columns = 8, 3
    below = [
        of(f"{name}-frame").mark_rect(filled=False, color=theme.LINE, strokeWidth=1).encode(x, y, x2="x2", y2="y2")
    ]
    if has_shades:
        opacity = alt.Opacity("density:Q", legend=None, scale=alt.Scale(domain=[0, 1], range=[0, 0.45]))
        below.insert(0, of(f"{name}-shades").mark_rect(aria=False).encode(x, y, opacity, x2="x2", y2="y2"))
    if has_paths:
        path = of(name).transform_filter("isValid(datum.path)").mark_line(opacity=0.45, aria=False)
        below.append(path.encode(x, y, by_role(alt.Stroke, legend=key), detail="path:N", order="order:Q"))
    return alt.LayerChart(layer=[*below, *_points(name, x, y, key)])


def _points(name: str, x: alt.X, y: alt.Y, key: alt.Legend | None = None) -> list[alt.Chart]:
    base, fill = of(name), by_role(alt.Fill, legend=key)
    look = (
        fill,
        by_role(alt.Stroke, legend=key),
        by_role(alt.Shape, legend=key, values=[shape for _, shape in theme.ROLES.values()]),
        by_role(alt.FillOpacity, legend=key, values=[int(role != "observed") for role in theme.ROLES]),
        alt.Size("area:Q", scale=None, legend=None),
    )
    pointer = alt.ExprRef("datum.target ? 'pointer' : 'default'")
    text = base.transform_filter("isValid(datum.label)").mark_text(
        fontSize=12, fontWeight=alt.ExprRef("datum.is_main ? 'bold' : 'normal'"), cursor=pointer
    )
    line = base.transform_filter("isValid(datum.line_x)").mark_rule(color="#9aa4af", aria=False)
    return [
        line.encode(x, y, x2="line_x", y2="line_y"),
        base.mark_point(opacity=1, strokeWidth=2, cursor=pointer, aria=False).encode(x, y, *look, tooltip="tip:N"),
        text.encode(*_at_labels(x, y), fill, text="label:N", tooltip="tip:N"),
    ]


def _at_labels(x: alt.X, y: alt.Y) -> tuple[alt.X, alt.Y]:
    across, up = x.copy(), y.copy()
    across.shorthand, up.shorthand = "label_x:Q", "label_y:Q"
    return across, up


@unchecked(False)
def scatter(
    name: str, table: pl.DataFrame, x: str, y: str, titles: tuple[str, str], log_x: bool = False, title: str = ""
) -> Panel:
    """The table has the two columns, a tip, and a ``label`` for the points that are named. It may have a target."""
    size, points = (theme.room(420, 50), 340), table[x, y].to_numpy().astype(float)
    points[:, 0] = np.log10(points[:, 0]) if log_x else points[:, 0]
    box = np.array([points.min(0), points.max(0)]) + np.outer([-1, 1], np.maximum(np.ptp(points, axis=0), 0.1) * 0.07)
    table = with_labels(table.with_columns(area=45), points, box, size).drop(_LOOK)
    if log_x:
        box[:, 0] = 10 ** box[:, 0]
        table = table.with_columns((10 ** pl.col(own)).alias(own) for own in ("label_x", "line_x"))
    scales = [alt.Scale(domain=ends.tolist(), nice=False) for ends in box.T]
    scales[0].type = "log" if log_x else "linear"
    across = alt.X(f"{x}:Q", title=titles[0], scale=scales[0], axis=alt.Axis(tickCount=4 if log_x else 6))
    up = alt.Y(f"{y}:Q", title=titles[1], scale=scales[1], axis=alt.Axis(tickCount=6))
    base = of(name).encode(across, up, tooltip="tip:N")
    named = base.transform_filter("isValid(datum.label)")
    dot: dict[str, Any] = {"cursor": "pointer", "aria": False, "size": 45}
    layers = [
        base.mark_circle(opacity=0.4, **dot),
        base.transform_filter("isValid(datum.line_x)").mark_rule(color=theme.MUTED).encode(x2="line_x", y2="line_y"),
        named.mark_circle(color=theme.INK, opacity=1, **dot),
        named.mark_text(fontSize=12, cursor="pointer").encode(*_at_labels(across, up), text="label:N"),
    ]
    chart = alt.LayerChart(layer=layers, width=size[0], height=size[1])
    return Panel(name, chart, {name: table}, size[0] + 50, title, brush="" if log_x else "xy")


def plane(table: pl.DataFrame, reach: float) -> Panel:
    """Vectors around the circle of length 1, as for `word_map`. One that ``is_main`` gets a line from the origin."""
    width = theme.room(560)
    size, box = (width, round(width * 0.8)), np.outer([-1, 1], [1.25, 1]) * (reach + 0.12)
    angles = np.linspace(0, math.tau, 73)
    circle = pl.DataFrame({"x": np.cos(angles), "y": np.sin(angles)}).with_row_index("order")
    rays = table.filter("is_main").join(pl.DataFrame({"share": np.linspace(0.3, 0.95, 14)}), how="cross")
    points = pl.concat([table, rays.select(pl.col("x", "y") * pl.col("share"), is_main=False, area=1)], how="diagonal")
    labelled = with_labels(points, points["x", "y"].to_numpy(), box, size).head(len(table))  # labels shun the rays
    data = {"plane": labelled, "plane-circle": circle}
    return Panel("plane", _plane(*box[1]), data, width, size={"width": size[0], "height": size[1]})


@cache
@unchecked(False)
def _plane(right: float, top: float) -> alt.LayerChart:
    def along(channel: Any, name: str, end: float) -> Any:
        axis = alt.Axis(values=[-1, 0, 1], format="d", title=None, domain=False, ticks=False)
        return channel(f"{name}:Q", scale=alt.Scale(domain=[-float(end), float(end)], nice=False), axis=axis)

    x, y = along(alt.X, "x", right), along(alt.Y, "y", top)
    circle = of("plane-circle").mark_line(color=theme.LINE, strokeWidth=1, aria=False).encode(x, y, order="order:Q")
    rays = of("plane").transform_filter("datum.is_main").mark_rule(strokeWidth=1.8, aria=False)
    rays = rays.encode(x, y, by_role(alt.Stroke), x2=alt.datum(0), y2=alt.datum(0))
    return alt.LayerChart(layer=[circle, rays, *_points("plane", x, y)])
