"""The atlas's colours, and its maps as Altair charts."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from compoundlab.charts import theme
from compoundlab.charts.labels import text_width
from compoundlab.charts.panel import Panel, of, unchecked
from compoundlab.errors import check_choice

SIDE = 460
MAX_LABELS = 60
# Viridis without its palest end, which vanishes on white.
_RAMP = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#e5c800")
_MOST_COLOURS = 12
_GREY = "#c4c9cf"


class Colouring(NamedTuple):
    codes: NDArray[Any]  # for each compound, its place in the two lists
    labels: list[str]
    colours: list[str]


def colouring(table: pl.DataFrame, column: str, ordered: Sequence[str]) -> Colouring:
    """Bands of a column of numbers, or its commonest values. Those of ``ordered`` go from dark to light."""
    check_choice("column", column, table.columns)
    values = table[column]
    is_numeric = values.dtype.is_numeric() and values.cast(float).is_finite().any()
    codes, labels, colours = _bands(values.cast(float).to_numpy()) if is_numeric else _commonest(values, ordered)
    labels = [label + " " * labels[:at].count(label) for at, label in enumerate(labels)]  # a legend's must differ
    if (codes == len(labels)).any():
        labels, colours = [*labels, "(none)" if is_numeric else "(other)"], [*colours, _GREY]
    return Colouring(codes.astype(np.uint8), labels, colours)


def _bands(numbers: NDArray[Any]) -> Colouring:
    """Bands of about equal size, so that skewed numbers such as frequencies show too."""
    known = np.isfinite(numbers)
    edges = np.unique(np.quantile(numbers[known], np.linspace(0, 1, len(_RAMP) + 1)[1:], method="lower"))
    codes = np.where(known, np.searchsorted(edges, numbers), len(edges))
    bands = [numbers[codes == at] for at in range(len(edges))]
    labels = [" to ".join(dict.fromkeys(map(_number, (band.min(), band.max())))) for band in bands]
    return Colouring(codes, labels, [_RAMP[round(at)] for at in np.linspace(0, len(_RAMP) - 1, len(labels))])


def _commonest(values: pl.Series, ordered: Sequence[str]) -> Colouring:
    if values.count() and values.drop_nulls().cast(str).is_in(ordered).all():
        codes = values.replace_strict(ordered, range(3), default=3, return_dtype=pl.Int64).to_numpy()
        return Colouring(codes, list(ordered), [_RAMP[0], _RAMP[3], _RAMP[6]])
    texts = [None if value is None else str(value) for value in values.to_list()]
    places = {text: at for at, (text, _) in enumerate(Counter(filter(None, texts)).most_common(_MOST_COLOURS))}
    codes = np.array([places.get(text or "", len(places)) for text in texts])
    return Colouring(codes, [text[:40] for text in places], list(theme.PALETTE[: len(places)]))


def _number(value: float) -> str:
    is_whole = value == round(value) or abs(value) >= 100
    return format(
        value, ("," if abs(value) >= 10_000 else "") + ".0f" if is_whole else ".2g" if abs(value) < 0.1 else ".2f"
    )


def square_around(points: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """The lower left corner and the side of a square that shows the points."""
    low, high = points.min(0), points.max(0)
    side = max(float((high - low).max()), 1e-9) * 1.06
    return (low + high - side) / 2, side


@unchecked(False)
def atlas_map(
    name: str, table: pl.DataFrame, paint: Colouring, square: tuple[NDArray[Any], float], title: str, legend: str | None
) -> Panel:
    """The table has compound, x, y and selected, the most prominent first, and the colour's label as ``group``."""
    (corner, span), side = square, theme.room(SIDE)
    pixel = {axis: (pl.col(axis) - float(start)) / span * side for axis, start in zip("xy", corner, strict=True)}
    table = table.filter(own.is_between(0, side) for own in pixel.values())
    chosen, others = table.filter("selected"), table.filter(selected=False)
    named = (
        (chosen if len(chosen) else others).head(2000).with_columns(**{f"pixel_{a}": own for a, own in pixel.items()})
    )
    names = _spaced(named, 13 if len(chosen) else 32, side).with_columns(
        label_x=pl.col("label_x") / side * span + corner[0]
    )
    x, y = (
        channel(f"{axis}:Q", axis=None, scale=alt.Scale(domain=[float(start), float(start + span)], nice=False))
        for channel, axis, start in zip((alt.X, alt.Y), "xy", corner, strict=True)
    )
    key = alt.Legend(symbolOpacity=1, symbolSize=80, columns=1 + theme.in_column()) if legend else None
    colour = alt.Color("group:N", scale=alt.Scale(domain=paint.labels), title=legend, legend=key)
    # Bands of numbers differ in lightness. Categories need shapes to be told in grey.
    shapes = alt.Scale(domain=paint.labels, range=list(islice(cycle(("circle", *theme.SHAPES)), len(paint.labels))))
    shape = [alt.Shape("group:N", scale=shapes, title=legend, legend=key)] * (paint.colours[0] not in _RAMP)
    data, layers = {f"{name}-names": names}, []
    for part, rows, among, opacity in (
        ("", others, len(table), 0.2 if len(chosen) else 1),
        ("-selected", chosen, len(chosen), 1),
    ):
        base = of(name + part).encode(x, y, colour, tooltip="compound:N")
        if among < 3000:
            layers.append(
                base.mark_point(filled=True, size=40 if among < 500 else 18, opacity=opacity, aria=False).encode(*shape)
            )
        else:  # one square for every two pixels keeps the picture's file small
            cells = {
                a: ((own / 2).floor() * 2 + 1) / side * span + start
                for (a, own), start in zip(pixel.items(), corner, strict=True)
            }
            rows = rows.with_columns(**cells).unique(["x", "y"], keep="first", maintain_order=True)
            layers.append(base.mark_square(size=4, opacity=opacity, aria=False))
        data[name + part] = rows.select("compound", "x", "y", "group")
    text = of(f"{name}-names").encode(alt.X("label_x:Q", axis=None), y, text="compound:N")
    layers.append(
        text.mark_text(stroke="white", strokeWidth=4, strokeJoin="round", aria=False, align="left", fontSize=11)
    )
    layers.append(text.mark_text(align="left", fontSize=11))
    chart = alt.LayerChart(layer=layers, width=side, height=side, view={"stroke": theme.LINE})
    return Panel(name, chart, data, side, name.upper(), [title])


def by_prominence(table: pl.DataFrame) -> NDArray[np.int64]:
    """The order in which compounds claim room for their label: the commonest first."""
    if "frequency" not in table.columns or not table["frequency"].dtype.is_numeric():
        return np.arange(len(table))
    return np.argsort(-table["frequency"].fill_null(0).cast(float).to_numpy(), kind="stable")


def _spaced(points: pl.DataFrame, gap: int, side: int) -> pl.DataFrame:
    """The labels that fit to the right or the left of their point with ``gap`` pixels to the next above."""
    placed: list[tuple[float, float, str, float]] = []
    found = []
    for x, y, label, height in points.select("pixel_x", "pixel_y", "compound", "y").iter_rows():
        width = text_width(label, 11)
        for start in (x + 5, x - 5 - width):
            is_free = all(
                abs(y - top) > gap or start > left + w + 8 or start + width + 8 < left for left, top, _, w in placed
            )
            if is_free and 0 < start < side - width and len(placed) < MAX_LABELS:
                placed.append((start, y, label, width))
                found.append((label, start, height))
                break
    return pl.DataFrame(found, {"compound": str, "label_x": float, "y": float}, orient="row")
