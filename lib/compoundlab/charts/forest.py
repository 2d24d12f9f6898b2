"""A table of scores in which one score is also drawn, with its interval."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import text_width

ROW, GAP, BAR = 22, 16, 130
_KEPT = ("n", "p", "corrected")


class Row(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    cells: Sequence[str]
    bold: bool = False
    starts_group: bool = False
    published: float | None = None
    is_heading: bool = False  # of the rows below it; only its name is drawn


def draw_forest(
    rows: Sequence[Row], headers: Sequence[str], form: str, focus: str | None = None, least: float = 0, most: float = 1
) -> Drawing:
    """The drawn score's axis runs from ``least`` to ``most``. A click on a row reports its name."""
    lines, bar = (2, 90) if theme.in_column() else (1, BAR)  # in a column, a name stands above its numbers
    left = GAP + (max(text_width(row.name, 13) for row in rows) * 1.06 if lines == 1 else 0)
    edges = _edges(rows, headers, left + bar)
    heights = [ROW if row.is_heading or lines == 1 else 2 * ROW - 6 for row in rows]
    tops = list(accumulate(heights, initial=ROW))
    drawing = Drawing("scores", max(edges.values()) + 4, tops[-1], "Scores with their 95% intervals")
    for at, edge in edges.items():
        drawing.text(edge, ROW / 2, headers[at], 12, theme.MUTED, "right")
    for row, top, height in zip(rows, tops, heights, strict=False):
        shade, y = theme.FOCUS if row.name == focus else "white", top + height / 2
        drawing.band(0, drawing.width, y, height, shade, target=row.name)
        if row.starts_group or top == ROW:
            drawing.line(0, top, drawing.width, top)

    def place(value: float) -> float:
        return left + bar * (max(value, least) - least) / (most - least)

    ticks = (least, 0 if least else most / 2, most)
    for tick in ticks:
        drawing.text(place(tick), ROW / 2, format(tick, form), 11, theme.MUTED, "center")
    for row, top, bottom in zip(rows, tops, tops[1:], strict=False):
        drawing.text(0, top + ROW / 2, row.name, bold=row.bold, target=row.name)
        if row.is_heading:
            continue
        y = bottom - ROW / 2
        for x in map(place, ticks):
            drawing.line(x, top if lines == 1 else y - 7, x, bottom if lines == 1 else y + 7)
        value, low, high = map(place, (row.value, row.low, row.high))
        if row.published is not None:
            drawing.point(place(row.published), y, "triangle-up", 45, theme.MUTED, hollow=True, tip="published")
        drawing.line(low, y, high, y, theme.ACCENT, 2, target=row.name)
        tip = f"{row.name}: " + ", ".join(
            f"{name} {cell}" for name, cell in zip(headers, row.cells, strict=True) if cell
        )
        drawing.point(value, y, "circle", 20, theme.ACCENT, hollow=False, target=row.name, tip=tip)
        for at, edge in edges.items():
            drawing.text(edge, y, row.cells[at], 12, align="right", target=row.name)
    return drawing


def _edges(rows: Sequence[Row], headers: Sequence[str], start: float) -> dict[int, float]:
    """The right edge of each column of numbers. A paper's column keeps the score, n and p, and what else fits."""
    columns = list(zip(headers, *(row.cells for row in rows), strict=True))
    widths = {at: GAP + max(text_width(cell, 12) for cell in column) for at, column in enumerate(columns)}
    score = next(at for at, column in enumerate(columns) if any("(" in cell for cell in column))
    for at in reversed(range(len(columns))):
        if (total := start + sum(widths.values())) > theme.room(total) + 1 and at != score and headers[at] not in _KEPT:
            del widths[at]
    return dict(zip(widths, list(accumulate(widths.values(), initial=start))[1:], strict=True))
