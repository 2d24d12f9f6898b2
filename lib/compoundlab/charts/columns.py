"""Lists of words side by side, with a line between those that two of them share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import shortened
from compoundlab.spelling import readable

COLUMN, GAP, ROW, TOP = 200, 44, 25, 62


class Entry(NamedTuple):
    word: str
    value: float
    linked: bool = False
    starred: bool = False
    mark: dict[str, Any] | None = None  # its tip and target


class Column(NamedTuple):
    title: str
    subtitle: str
    colour: str
    entries: Sequence[Entry]
    measure: str = "cosine"


def draw_columns(columns: Sequence[Column], notes: Sequence[tuple[str, str]], description: str) -> Drawing:
    """``notes`` are lines of text, each with its colour."""
    bottom = TOP + ROW * max(len(column.entries) for column in columns)
    count, gap = max(len(columns), 2), 24 if theme.in_column() else GAP
    width = max((theme.room(count * (COLUMN + gap) - gap) + gap) // count - gap, 156)
    drawing = Drawing("lists", count * (width + gap) - gap, bottom + max(18 * len(notes) - 2, 0), description)
    for number, (title, subtitle, colour, entries, measure) in enumerate(columns):
        left = number * (width + gap)
        drawing.text(left, 10, shortened(title, width + gap, 14, True), 14, colour, bold=True)
        drawing.text(left, 30, shortened(subtitle, width - 44, 12), 12, theme.MUTED)
        drawing.text(left + width, 30, measure, 12, theme.MUTED, "right")
        drawing.line(left, 43, left + width, 43, colour, 2)
        for at, (word, value, linked, starred, mark) in enumerate(entries):
            y, text = TOP + at * ROW, shortened(readable(word), width - 44, 13, linked) + " *" * starred
            ink = theme.BOTH if linked else theme.MUTED if starred else theme.INK
            drawing.text(left, y, text, 13, ink, bold=linked, italic=starred, **mark or {})
            drawing.text(left + width, y, f"{value:.2f}", 12, theme.MUTED, "right")
    for number, (column, other) in enumerate(pairwise(columns)):
        x = number * (width + gap) + width
        beside = {entry.word: at for at, entry in enumerate(other.entries) if entry.linked}
        for at, entry in enumerate(column.entries):
            if entry.word in beside:
                drawing.line(x + 5, TOP + at * ROW, x + gap - 5, TOP + beside[entry.word] * ROW, theme.BOTH, 1.5)
    for at, (note, ink) in enumerate(notes):
        drawing.text(0, bottom + 6 + 18 * at, note, 12, ink)
    return drawing
