"""The one look of all charts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import cycle, islice
from typing import Any

import altair as alt

# Blue is observed and orange composed, as in Dima 2019, and neither means anything else. These four are Okabe and
# Ito's, darkened to read as text.
OBSERVED, COMPOSED, SECOND, BOTH = "#0067a5", "#c44f00", "#9c3d78", "#00785a"
# In grey, an observed vector is still the hollow circle and a composed one the filled diamond.
OBSERVED_SHAPE, COMPOSED_SHAPE = "circle", "diamond"
ACCENT, FOCUS = "#5e4599", "#efeaf8"  # any other data, and the row that is chosen
INK, MUTED, LINE, GRID = "#1f2328", "#59626c", "#d0d7de", "#eaeef2"
# Paul Tol's muted colours, dark and light in turn, and three more for the rarest categories.
PALETTE = (
    "#332288", "#cc6677", "#117733", "#999933", "#882255", "#44aa99", INK, "#88ccee", "#aa4499", "#ddcc77", "#8c564b",
    "#8b949e",
)  # fmt: skip
SHAPES = ("square", "triangle-up", "cross", "triangle-down", "triangle-right", "triangle-left")
_DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [13, 3], [6, 2, 2, 2, 2, 2], [1, 4])
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
COLUMN, COLUMN_SCALE = 400, 130  # pixels, and those to the inch: with its margins 8 cm, and 12 pixels are 6.6 points

CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "text": {"color": INK, "fontSize": 13, "baseline": "middle"},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "gridColor": GRID},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "labelLimit": 320, "symbolLimit": 40},
    "title": {"anchor": "start", "color": INK, "fontSize": 15, "subtitleColor": MUTED, "subtitleFontSize": 12},
}

_in_column: ContextVar[bool] = ContextVar("in_column", default=False)
in_column = _in_column.get


@contextmanager
def for_column() -> Iterator[None]:
    """Within the block, charts are laid out for one column of a paper."""
    token = _in_column.set(True)
    try:
        yield
    finally:
        _in_column.reset(token)


def room(width: float, beside: float = 0) -> int:
    """``width``, or what a column has left of it with something ``beside`` it."""
    return round(min(width, COLUMN - beside) if in_column() else width)


def series(field: str, values: list[str], **options: Any) -> tuple[alt.Color, alt.StrokeDash]:
    """A colour and a dash for each line, so that it can be told in grey too."""
    options.setdefault("legend", alt.Legend(symbolType="stroke", symbolSize=900, symbolStrokeWidth=2))
    colours, dashes = (
        alt.Scale(domain=values, range=list(islice(cycle(own), len(values)))) for own in (PALETTE[:7], _DASHES)
    )
    name = f"{field}:N"
    return alt.Color(name, title=None, scale=colours, **options), alt.StrokeDash(
        name, title=None, scale=dashes, **options
    )


def rows(values: list[dict[str, Any]]) -> alt.InlineData:
    """A chart's data, without Altair's check of each row."""
    with alt.utils.schemapi.debug_mode(False):
        return alt.InlineData(values=values)


def spec(chart: alt.LayerChart, brush: str = "") -> dict[str, Any]:
    """A chart's specification for a widget. ``brush`` names the channels, x, y or both, that can be dragged over."""
    with alt.utils.schemapi.debug_mode(False):
        found = chart.to_dict(validate=False)
    if brush:
        found["layer"][0]["params"] = [
            {"name": "brush", "select": {"type": "interval", "encodings": list(brush), "zoom": False}}
        ]
    return {**found, "config": CONFIG}


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white.

    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return "#" + bytes(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()
