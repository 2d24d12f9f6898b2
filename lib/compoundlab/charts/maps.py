"""The map of an exploration."""

import math
from typing import Any

import numpy as np

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import place_labels, shortened, text_width
from compoundlab.charts.neighbours import colours, hover_and_click
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.spelling import readable

TOP = 44  # pixels above the frame, for the title
_MARGIN = np.array([70, 24])


def draw_map(found: Exploration, method: str = "umap", note: str = "") -> Drawing:
    projection = found.map(method)
    rows = projection.table.to_dicts()
    growth = max(1, math.sqrt(len(rows) / 30))
    frame = (round(500 * growth), round(350 * growth))
    points = _fitted(projection.table.select("x", "y").to_numpy(), frame)
    drawing = Drawing("map", frame[0], TOP + frame[1] + 30, f"Map around {found.compound.label}")
    drawing.text(0, 10, f"{projection.method.upper()} map", 14, bold=True)
    drawing.text(frame[0], 10, shortened(note, frame[0] - 90, 12), 12, theme.MUTED, "right", italic=True)
    nearest = f"{projection.neighbours} nearest neighbours" if projection.neighbours > 1 else "nearest neighbour"
    kept = f"keeps {projection.faithfulness:.0%} of each point's {nearest}"
    drawing.text(0, 30, f"Faithfulness: {kept}", 12, theme.MUTED)
    corners = [(0, TOP), (frame[0], TOP), (frame[0], TOP + frame[1]), (0, TOP + frame[1])]
    for at, corner in enumerate(corners):
        drawing.line(*corners[at - 1], *corner)

    colour = colours(found)
    known = {row["word"]: row for row in found.table.to_dicts()}
    looks = [_look(row, found, colour) for row in rows]
    radii = [math.sqrt(look["area"]) / 2 + 2 for look in looks]
    sizes = np.array([(text_width(look["label"], look["size"], look["bold"]), look["size"] + 1) for look in looks])
    labels = place_labels(points, sizes, radii, frame) + (0, TOP)
    points += (0, TOP)
    for row, look, point, label, size, radius in reversed(
        list(zip(rows, looks, points, labels, sizes, radii, strict=True))
    ):
        is_word = row["role"] != "composed"
        more = hover_and_click(known.get(row["word"]) or found.space.about(row["word"])) if is_word else {}
        (x, y), edge = point, point.clip(label - size / 2, label + size / 2)
        if np.hypot(*(edge - point)) > radius + 6:
            drawing.line(x, y, edge[0], edge[1], "#9aa4af")
        drawing.point(x, y, look["shape"], look["area"], look["colour"], look["hollow"], **more)
        drawing.text(label[0], label[1], look["label"], look["size"], look["colour"], "center", look["bold"], **more)

    x, y = 6.0, TOP + frame[1] + 18
    near = {row["source"] for row in rows if row["role"] == "neighbour"}
    names = {"composers": "both composers", "both": "linked"}
    if len(found.composers) == 1:
        names = {found.composers[0]: "near composed", OBSERVED: "near observed", "both": "near both"}
    for source in (source for source in (*found.composers, "composers", OBSERVED, "both") if source in near):
        look = _look({"word": "", "role": "neighbour", "source": source}, found, colour)
        name = names.get(source, source)
        drawing.point(x, y, look["shape"], look["area"], look["colour"], look["hollow"])
        drawing.text(x + 9, y, name, 12, look["colour"])
        x += 28 + text_width(name, 12)
    return drawing


def _look(row: dict[str, Any], found: Exploration, colour: dict[str, str]) -> dict[str, Any]:
    """Shape and fill repeat what colour says, for print and for colour-blind readers."""
    role, source = row["role"], row["source"]
    main = role != "neighbour"
    note = source if role == "composed" and len(found.composers) > 1 else role
    shapes = {
        OBSERVED: "circle",
        "both": "cross",
        "composers": "triangle-down",
        None: "square",
        found.composers[0]: "diamond",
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


def _fitted(points: np.ndarray, frame: tuple[int, int]) -> np.ndarray:
    """Pixels, on one scale for both axes so that distances stay comparable."""
    points = (points - (points.max(0) + points.min(0)) / 2) * (1, -1)
    extent = np.maximum(np.ptp(points, axis=0), 1e-9)
    return points * ((frame - 2 * _MARGIN) / extent).min() + np.array(frame) / 2
