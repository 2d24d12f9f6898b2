"""What the drawn maps share: their frame, their scale, and points with labels."""

import math
from typing import Any

import numpy as np

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.labels import place_labels, text_width
from compoundlab.spaces.projection import Projection

TOP = 44  # pixels above the frame, for the title
_MARGIN = np.array([0.13, 0.07])  # shares of the frame, which leave room for labels


def framed(name: str, title: str, projection: Projection, frame: tuple[int, int]) -> Drawing:
    """An empty map, with room for one line below it."""
    drawing = Drawing(name, frame[0], TOP + frame[1] + 30, title)
    drawing.text(0, 10, title, 14, bold=True)
    nearest = f"{projection.neighbours} nearest neighbours" if projection.neighbours > 1 else "nearest neighbour"
    kept = f"keeps {projection.faithfulness:.0%} of each point's {nearest}"
    drawing.text(0, 30, f"Faithfulness: {kept}", 12, theme.MUTED)
    corners = [(0, TOP), (frame[0], TOP), (frame[0], TOP + frame[1]), (0, TOP + frame[1])]
    for at, corner in enumerate(corners):
        drawing.line(*corners[at - 1], *corner)
    return drawing


def draw_labelled(drawing: Drawing, points: np.ndarray, looks: list[dict[str, Any]], frame: tuple[int, int]) -> None:
    """A look has label, size, bold, shape, area, colour, hollow, and may have ``more``: its tip and target."""
    if not looks:
        return
    radii = [math.sqrt(look["area"]) / 2 + 2 for look in looks]
    sizes = np.array([(text_width(look["label"], look["size"], look["bold"]), look["size"] + 1) for look in looks])
    labels = place_labels(points, sizes, radii, frame) + (0, TOP)
    for look, point, label, size, radius in reversed(
        list(zip(looks, points + (0, TOP), labels, sizes, radii, strict=True))
    ):
        (x, y), edge, more = point, point.clip(label - size / 2, label + size / 2), look.get("more", {})
        if np.hypot(*(edge - point)) > radius + 6:
            drawing.line(x, y, edge[0], edge[1], "#9aa4af")
        drawing.point(x, y, look["shape"], look["area"], look["colour"], look["hollow"], **more)
        drawing.text(label[0], label[1], look["label"], look["size"], look["colour"], "center", look["bold"], **more)


def dot(label: str, colour: str = theme.INK, **changes: Any) -> dict[str, Any]:
    """The look of an ordinary word."""
    plain = {"size": 12, "bold": False, "shape": "circle", "area": 20, "hollow": False}
    return {"label": label, "colour": colour, **plain, **changes}


def fitted(points: np.ndarray, frame: tuple[int, int]) -> np.ndarray:
    """Pixels, on one scale for both axes so that distances stay comparable."""
    points = (points - (points.max(0) + points.min(0)) / 2) * (1, -1)
    extent = np.maximum(np.ptp(points, axis=0), 1e-9)
    return points * ((frame * (1 - 2 * _MARGIN)) / extent).min() + np.array(frame) / 2
