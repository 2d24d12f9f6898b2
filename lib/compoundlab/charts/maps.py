"""The map of an exploration."""

import math
from typing import Any

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import shortened, text_width
from compoundlab.charts.neighbours import colours, hover_and_click
from compoundlab.charts.points import TOP, draw_labelled, fitted, framed
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.spelling import readable


def draw_map(found: Exploration, method: str = "umap", note: str = "") -> Drawing:
    projection = found.map(method)
    rows = projection.table.to_dicts()
    growth = max(1, math.sqrt(len(rows) / 30))
    frame = (width := theme.room(500 * growth), round(350 * growth * max(1, 500 * growth / width * 0.8)))
    points = fitted(projection.table.select("x", "y").to_numpy(), frame)
    drawing = framed("map", f"{projection.method.upper()} map", projection, frame)
    drawing.description = f"Map around {found.compound.label}"
    drawing.text(frame[0], 10, shortened(note, frame[0] - 90, 12), 12, theme.MUTED, "right", italic=True)

    colour = colours(found)
    known = {row["word"]: row for row in found.table.to_dicts()}
    looks = [_look(row, found, colour) for row in rows]
    for row, look in zip(rows, looks, strict=True):
        if row["role"] != "composed" and (row["role"] != OBSERVED or found.compound.word):
            look["more"] = hover_and_click(known.get(row["word"]) or found.space.about(row["word"]))
    draw_labelled(drawing, points, looks, frame)

    x, y = 6.0, TOP + frame[1] + 18
    near = {row["source"] for row in rows if row["role"] == "neighbour"}
    names = {"composers": "both composers", "both": "linked"}
    if len(found.composers) == 1:
        names = {found.composers[0]: "near composed", OBSERVED: "near observed", "both": "near both"}
    for source in (source for source in (*found.composers, "composers", OBSERVED, "both") if source in near):
        look = _look({"word": "", "role": "neighbour", "source": source}, found, colour)
        name = names.get(source, source)
        if x + 9 + text_width(name, 12) > frame[0]:
            x, y, drawing.height = 6.0, y + 18, drawing.height + 18
        drawing.point(x, y, look["shape"], look["area"], look["colour"], look["hollow"])
        drawing.text(x + 9, y, name, 12, look["colour"])
        x += 28 + text_width(name, 12)
    return drawing


def _look(row: dict[str, Any], found: Exploration, colour: dict[str, str]) -> dict[str, Any]:
    """Shape and fill repeat what colour says, for print and for colour-blind readers."""
    role, source = row["role"], row["source"]
    main = role != "neighbour"
    note = source if role == "composed" and len(found.composers) > 1 else role
    shapes: dict[Any, str] = {
        OBSERVED: theme.OBSERVED_SHAPE,
        "both": "cross",
        "composers": "triangle-down",
        None: "square",
        **dict.fromkeys(found.composers[:1], theme.COMPOSED_SHAPE),
    }
    return {
        "label": shortened(readable(row["word"]), 170, 12) + (f" ({note})" if main else ""),
        "size": 13 if main else 12,
        "bold": main,
        "shape": shapes.get(source, "triangle-up"),
        "area": 36 if not main else 64 if source is None else 190,
        "colour": colour.get(source, theme.INK),
        "hollow": source == OBSERVED,
    }
