"""The neighbour lists of an exploration, side by side."""

from itertools import pairwise
from typing import Any

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import shortened
from compoundlab.datasets.tables import MIN_OCCURRENCES
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.spelling import readable

COLUMN, GAP, ROW, TOP = 200, 44, 25, 62


def colours(found: Exploration) -> dict[str, str]:
    """The colour of each source of neighbours."""
    composed = zip(found.composers, (theme.COMPOSED, theme.SECOND), strict=False)
    return {OBSERVED: theme.OBSERVED, "both": theme.BOTH, "composers": theme.MUTED, **dict(composed)}


def hover_and_click(row: dict[str, Any]) -> dict[str, Any]:
    """The tip and target of a row of `Exploration.table`."""
    tip = readable(row["word"])
    tip += f" (frequency {row['frequency']:,})" if row.get("frequency") else ""
    tip += f": {row['gloss']}" if row.get("gloss") else ""
    return {"tip": tip, "target": row["word"] if row.get("is_compound") else None}


def draw_lists(found: Exploration) -> Drawing:
    # The observed list stands between two composed ones, so that both can be linked to it.
    first, *second = found.composers
    sources = [source for source in (first, OBSERVED, *second) if source in found.vectors]
    columns = [found.table.filter(source=source).to_dicts() for source in sources]
    bottom = TOP + ROW * max(map(len, columns))
    width = max(len(sources), 2) * (COLUMN + GAP) - GAP
    drawing = Drawing("lists", width, bottom + 52, f"Neighbours of {found.compound.label}")
    colour = colours(found)
    for number, (source, rows) in enumerate(zip(sources, columns, strict=True)):
        left = number * (COLUMN + GAP)
        parts = f"{readable(found.compound.modifier)} + {readable(found.compound.head)}"
        title = "Observed in the corpus" if source == OBSERVED else f"Composed by {source}"
        drawing.text(left, 10, shortened(title, COLUMN + GAP, 14, True), 14, colour[source], bold=True)
        below = found.compound.label if source == OBSERVED else parts
        drawing.text(left, 30, shortened(below, COLUMN - 44, 12), 12, theme.MUTED)
        drawing.text(left + COLUMN, 30, "cosine", 12, theme.MUTED, "right")
        drawing.line(left, 43, left + COLUMN, 43, colour[source], 2)
        for at, row in enumerate(rows):
            y, linked, shares = TOP + at * ROW, row["in_other_list"], row["shares_constituent"]
            word = shortened(readable(row["word"]), COLUMN - 44, 13, linked) + " *" * shares
            ink = theme.BOTH if linked else theme.MUTED if shares else theme.INK
            drawing.text(left, y, word, 13, ink, bold=linked, italic=shares, **hover_and_click(row))
            drawing.text(left + COLUMN, y, f"{row['cosine']:.2f}", 12, theme.MUTED, "right")
    for number, (rows, others) in enumerate(pairwise(columns)):
        x = number * (COLUMN + GAP) + COLUMN
        beside = {row["word"]: at for at, row in enumerate(others)}
        for at, row in enumerate(rows):
            if row["word"] in beside:
                drawing.line(x + 5, TOP + at * ROW, x + GAP - 5, TOP + beside[row["word"]] * ROW, theme.BOTH, 1.5)
    notes = [("Linked: a neighbour of both", theme.BOTH)] * found.table["in_other_list"].any()
    notes += [
        (
            "Hidden: words that share a constituent" if found.hide_shared else "* shares a constituent",
            theme.MUTED,
        )
    ]
    notes += [(f"Words seen fewer than {MIN_OCCURRENCES} times are left out.", theme.MUTED)] * found.hides_rare
    for at, (note, ink) in enumerate(notes):
        drawing.text(0, bottom + 6 + 18 * at, note, 12, ink)
    return drawing
