"""A table of scores in which one score is also drawn, with its interval."""

from collections.abc import Sequence
from typing import NamedTuple

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import text_width

ROW, GAP, BAR = 22, 16, 130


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
    left = max(text_width(row.name, 13) for row in rows) * 1.06 + GAP
    edges, edge = [], left + BAR
    for column in zip(headers, *(row.cells for row in rows), strict=True):
        edge += GAP + max(text_width(cell, 12) for cell in column)
        edges.append(edge)
    drawing = Drawing("scores", edge + 4, ROW * (len(rows) + 1), "Scores with their 95% intervals")
    for edge, header in zip(edges, headers, strict=True):
        drawing.text(edge, ROW / 2, header, 12, theme.MUTED, "right")
    for at, row in enumerate(rows, 1):
        y = ROW * (at + 0.5)
        drawing.line(0, y, drawing.width, y, "#fff1e5" if row.name == focus else "white", ROW, target=row.name)
        if row.starts_group or at == 1:
            drawing.line(0, ROW * at, drawing.width, ROW * at)

    def place(value: float) -> float:
        return left + BAR * (max(value, least) - least) / (most - least)

    for tick in (least, 0 if least else most / 2, most):
        drawing.line(place(tick), ROW, place(tick), drawing.height)
        drawing.text(place(tick), ROW / 2, format(tick, form), 11, theme.MUTED, "center")
    for at, row in enumerate(rows, 1):
        y = ROW * (at + 0.5)
        value, low, high = map(place, (row.value, row.low, row.high))
        drawing.text(0, y, row.name, bold=row.bold, target=row.name)
        if row.is_heading:
            continue
        if row.published is not None:
            drawing.point(place(row.published), y, "diamond", 45, theme.MUTED, hollow=True, tip="published")
        drawing.line(low, y, high, y, theme.COMPOSED, 2, target=row.name)
        drawing.point(value, y, "circle", 20, theme.COMPOSED, hollow=False, target=row.name)
        for edge, cell in zip(edges, row.cells, strict=True):
            drawing.text(edge, y, cell, 12, align="right", target=row.name)
    return drawing
