"""The atlas's colours, and its figure."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from compoundlab.charts import theme
from compoundlab.charts.drawing import heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import text_width
from compoundlab.compositionality.verdict import VERDICTS
from compoundlab.errors import check_choice
from compoundlab.exploration.atlas import POSITIONS, Atlas, Layout
from compoundlab.origins import note
from compoundlab.spaces.layout import NEAR, UmapSettings
from compoundlab.spaces.projection import METHODS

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


def colouring(table: pl.DataFrame, column: str) -> Colouring:
    check_choice("column", column, table.columns)
    values = table[column]
    is_numeric = values.dtype.is_numeric() and values.cast(float).is_finite().any()
    codes, labels, colours = _bands(values.cast(float).to_numpy()) if is_numeric else _commonest(values)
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


def _commonest(values: pl.Series) -> Colouring:
    if values.count() and values.drop_nulls().cast(str).is_in(VERDICTS).all():  # in their order, from dark to light
        codes = values.replace_strict(VERDICTS, range(3), default=3, return_dtype=pl.Int64).to_numpy()
        return Colouring(codes, list(VERDICTS), [_RAMP[0], _RAMP[3], _RAMP[6]])
    texts = [None if value is None else str(value) for value in values.to_list()]
    places = {text: at for at, (text, _) in enumerate(Counter(filter(None, texts)).most_common(_MOST_COLOURS))}
    codes = np.array([places.get(text or "", len(places)) for text in texts])
    return Colouring(codes, [text[:40] for text in places], list(theme.PALETTE[: len(places)]))


def _number(value: float) -> str:
    is_whole = value == round(value) or abs(value) >= 100
    return format(
        value, ("," if abs(value) >= 10_000 else "") + ".0f" if is_whole else ".2g" if abs(value) < 0.1 else ".2f"
    )


def caption(method: str, found: Layout) -> str:
    return f"{method.upper()}: keeps {found.faithfulness:.0%} of each compound's {NEAR} nearest neighbours"


def unit_square(found: Layout) -> dict[str, NDArray[np.float32]]:
    """Both sets of positions within 0 and 1, on one scale. A few stray islands may not shrink the rest to a dot."""
    observed = found.observed.numpy()
    low, high = np.quantile(observed, [0.002, 0.998], axis=0)
    span = max(float((high - low).max()), 1e-9) * 1.12
    return {
        name: (0.5 + (getattr(found, name).numpy() - (low + high) / 2) / span).astype(np.float32) for name in POSITIONS
    }


@charted
def atlas_chart(
    atlas: Atlas,
    colour: str = "verdict",
    positions: str = "observed",
    select: pl.DataFrame | Sequence[str] = (),
    **settings: Any,
) -> Figure:
    check_choice("positions", positions, POSITIONS)
    table = atlas.table
    chosen = np.zeros(len(table), bool)
    chosen[atlas.places(select)] = True
    paint, panels, side, tables = colouring(table, colour), [], theme.room(SIDE), {}
    for method in METHODS:
        found = atlas.layout(method, **settings)
        x, y = (unit_square(found)[positions] * side).astype(float).round(1).T
        points = pl.DataFrame({"x": x, "y": side - y, "colour": np.array(paint.labels)[paint.codes], "chosen": chosen})
        points = points.with_columns(label=table["compound"].str.replace_all("_", " "))[by_prominence(table)]
        title = alt.Title(caption(method, found), fontSize=12 if theme.in_column() else 13)
        panels.append(_map(points, paint, colour if method == METHODS[-1] else None, side).properties(title=title))
        columns = dict.fromkeys(("compound", colour, "x", "y", "composed_x", "composed_y"))
        tables[method] = atlas.positions(method, **settings).select(*columns).with_columns(selected=chosen)
    note("maps", {"method": "umap", **vars(UmapSettings(**settings))})
    umap = ", ".join(f"{name} {value}" for name, value in vars(UmapSettings(**settings)).items())
    about = (
        f"{len(table):,} compounds of {atlas.space.name} at their {positions} positions. Composed vectors, ranks and "
        f"cosines are held out, from {atlas.composer}. UMAP: {umap}. {atlas.space.provenance.get('credits', '')}"
    )
    return drawn(heading("An atlas of compounds", about, 2 * side), panels, **tables)


def _map(points: pl.DataFrame, paint: Colouring, column: str | None, side: int) -> alt.LayerChart:
    """Without the name of the ``column``, there is no legend."""

    def layer(rows: pl.DataFrame, field: str) -> alt.Chart:
        pixels = alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)
        return alt.Chart(theme.rows(rows.select(*dict.fromkeys(("x", "y", "label", field))).to_dicts())).encode(
            *pixels, tooltip="label:N"
        )

    points = points.filter(pl.all_horizontal(pl.col("x", "y").is_between(0, side)))
    chosen, others = points.filter("chosen"), points.filter(chosen=False)
    legend = alt.Legend(symbolOpacity=1, symbolSize=80, columns=1 + theme.in_column()) if column else None
    colour = alt.Color(
        "colour:N", scale=alt.Scale(domain=paint.labels, range=paint.colours), title=column, legend=legend
    )
    # Bands of numbers differ in lightness. Categories need shapes to be told in grey.
    shapes = alt.Scale(domain=paint.labels, range=list(islice(cycle(("circle", *theme.SHAPES)), len(paint.labels))))
    shape = [alt.Shape("colour:N", scale=shapes, title=column, legend=legend)] * (paint.colours[0] not in _RAMP)
    names = layer(_spaced(chosen, 13, side) if len(chosen) else _spaced(others, 32, side), "label").encode(
        text="label:N"
    )
    text: dict[str, Any] = {"align": "left", "fontSize": 11}

    def dots(rows: pl.DataFrame, among: int, opacity: float) -> alt.Chart:
        if among < 3000:
            look: dict[str, Any] = {"size": 40 if among < 500 else 18, "opacity": opacity, "aria": False}
            return layer(rows, "colour").mark_point(filled=True, **look).encode(*shape)
        # Squares on whole pixels, one a place, keep the picture's file small.
        rows = rows.with_columns((pl.col("x", "y") / 2).round() * 2 + 1).unique(
            ["x", "y"], keep="first", maintain_order=True
        )
        return layer(rows, "colour").mark_square(size=4, opacity=opacity, aria=False)

    layers = [
        dots(others, len(points), 0.2 if len(chosen) else 1).encode(colour),
        dots(chosen, len(chosen), 1).encode(colour),
        names.mark_text(stroke="white", strokeWidth=4, strokeJoin="round", aria=False, **text),
        names.mark_text(**text),
    ]
    return alt.LayerChart(layer=layers, width=side, height=side, view={"stroke": theme.LINE})


def by_prominence(table: pl.DataFrame) -> NDArray[np.int64]:
    """The order in which compounds claim room for their label: the commonest first."""
    if "frequency" not in table.columns or not table["frequency"].dtype.is_numeric():
        return np.arange(len(table))
    return np.argsort(-table["frequency"].fill_null(0).cast(float).to_numpy(), kind="stable")


def _spaced(points: pl.DataFrame, gap: int, side: int) -> pl.DataFrame:
    """The labels that fit to the right or the left of their point with ``gap`` pixels to the next above."""
    placed: list[tuple[float, float, str, float]] = []
    for x, y, label in points.select("x", "y", "label").head(2000).iter_rows():
        width = text_width(label, 11)
        for start in (x + 5, x - 5 - width):
            is_free = all(
                abs(y - top) > gap or start > left + w + 8 or start + width + 8 < left for left, top, _, w in placed
            )
            if is_free and 0 < start < side - width and len(placed) < MAX_LABELS:
                placed.append((round(start, 1), y, label, width))
                break
    return pl.DataFrame(placed, {"x": float, "y": float, "label": str, "width": float}, orient="row")
