"""The one look of all charts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Blue is observed and orange composed, as in Dima 2019, and neither means anything else. These four are Okabe and
# Ito's, darkened to read as text.
OBSERVED, COMPOSED, SECOND, BOTH = "#0067a5", "#c44f00", "#9c3d78", "#00785a"
ACCENT, FOCUS = "#5e4599", "#efeaf8"  # any other data, and the row that is chosen
INK, MUTED, LINE, GRID = "#1f2328", "#59626c", "#d0d7de", "#eaeef2"
# What a point or a word can stand for. In grey, an observed vector is still the hollow circle.
ROLES = {
    "composed": (COMPOSED, "diamond"),
    "observed": (OBSERVED, "circle"),
    "both": (BOTH, "cross"),
    "second": (SECOND, "triangle-up"),
    "word": (INK, "square"),
    "other": (MUTED, "circle"),
}
ROLE_COLOURS = tuple(colour for colour, _ in ROLES.values())
# Paul Tol's muted colours, dark and light in turn, and three more for the rarest categories.
PALETTE = (
    "#332288", "#cc6677", "#117733", "#999933", "#882255", "#44aa99", INK, "#88ccee", "#aa4499", "#ddcc77", "#8c564b",
    "#8b949e",
)  # fmt: skip
SHARE_COLOURS = ("#59a794", "#ebd8e4", "#a8a852", "#c2b8d8", "#eeeff0")  # pale enough for black text
SHAPES = ("square", "triangle-up", "cross", "triangle-down", "triangle-right", "triangle-left")
DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [13, 3], [6, 2, 2, 2, 2, 2], [1, 4])
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
COLUMN, COLUMN_SCALE = 400, 130  # pixels, and those to the inch: with its margins 8 cm, and 12 pixels are 6.6 points

CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "mark": {"color": ACCENT},
    "range": {"category": list(PALETTE[:7]), "diverging": ["#66ae9c", "white", "#9e8fc2"]},
    "text": {"color": INK, "fontSize": 13, "baseline": "middle"},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "gridColor": GRID},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "labelLimit": 320, "symbolLimit": 40},
    "title": {"anchor": "start", "color": INK, "fontSize": 20, "subtitleColor": MUTED, "subtitleFontSize": 13},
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
