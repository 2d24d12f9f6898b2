"""Numbers as text, measuring text, and placing labels so that they cover neither each other nor a point."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Arial's advance widths, in em, rounded up into a few classes.
_WIDTHS = {
    **dict.fromkeys("ijl'", 0.23),
    **dict.fromkeys(" ftI.,:;!/", 0.28),
    **dict.fromkeys("r()-“”", 0.34),
    **dict.fromkeys("cksvxyz", 0.5),
    **dict.fromkeys("abdeghnopqu0123456789äöü", 0.56),
    **dict.fromkeys("mMW@%…", 0.95),
}
_ANGLES = np.radians([0, 180, 90, 270, 30, 330, 150, 210, 60, 300, 120, 240])
_GAPS = np.array([1.0, 6, 14, 24, 36, 52, 72, 100, 135, 180])  # pixels between a point and its label
_STEPS = np.linspace(0.15, 0.95, 8)  # where a line is tested for crossings


def shown_p(p: float | None) -> str:
    return "" if p is None or p != p else "< 0.001" if p < 0.001 else f"{p:.3f}"


def with_range(row: Sequence[Any], form: str = "z.2f") -> str:
    """A value with the two ends of its interval."""
    value, low, high = row
    return "" if value is None else f"{value:{form}} ({low:{form}} to {high:{form}})"


def text_width(text: str, size: float, bold: bool = False) -> float:
    ems = sum(_WIDTHS.get(c, 1.0 if unicodedata.east_asian_width(c) in "WF" else 0.74) for c in text)
    return ems * size * (1.1 if bold else 1)


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """``text``, cut with an ellipsis if it is wider than ``width``."""
    if text_width(text, size, bold) <= width:
        return text
    text = text[: int(width)]
    while text and text_width(text + "…", size, bold) > width:
        text = text[:-1]
    return text + "…"


def place_labels(
    points: NDArray[np.float64],
    sizes: NDArray[np.float64],
    radii: Sequence[float],
    frame: tuple[float, float],
    unnamed: NDArray[np.float64] | None = None,
) -> NDArray[np.float64]:
    """The centre of each point's label, in pixels. Earlier points choose first, and take the nearest free place.

    A label that has to move away is joined to its point by a line, which should not cross a label either.
    Labels also shun the ``unnamed`` points, but would rather cover a few than move far.
    """
    gaps = np.repeat(_GAPS, len(_ANGLES))[:, None]
    directions = np.tile(np.c_[np.cos(_ANGLES), -np.sin(_ANGLES)], (len(_GAPS), 1))
    outward = directions / np.abs(directions).max(1, keepdims=True)
    dots = np.c_[points, radii, radii]  # boxes are rows of centre and half size
    faint = np.empty((0, 4)) if unnamed is None else np.c_[unnamed, np.full_like(unnamed, 4)]
    labels, lines = np.empty((0, 4)), np.empty((0, 4))
    for point, radius, half in zip(points, radii, sizes / 2, strict=True):
        centres = (point + outward * (radius + half) + directions * gaps).clip(half + 2, frame - half - 2)
        boxes = np.c_[centres, np.broadcast_to(half + (1, 0.25), centres.shape)]
        cost = gaps[:, 0] + 1000 * (_overlap(boxes, dots) + 10 * _overlap(boxes, labels))
        cost += np.minimum(0.3 * _overlap(boxes, faint), 60)
        best = np.argsort(cost, kind="stable")[:40]
        ends = point.clip(centres[best] - half, centres[best] + half)
        along = point + (ends - point)[:, None] * _STEPS[:, None]
        trails = np.concatenate([along, np.ones_like(along)], 2)
        crossings = _overlap(trails.reshape(-1, 4), labels).reshape(len(best), -1).sum(1)
        pick = np.argmin(cost[best] + 8 * (crossings + _overlap(boxes[best], lines)))
        labels = np.vstack([labels, boxes[best[pick]]])
        if gaps[best[pick]] > _GAPS[1]:
            lines = np.vstack([lines, trails[pick]])
    return labels[:, :2]


def _overlap(boxes: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each box, the area that it shares with the others."""
    x, y = (
        np.minimum(
            boxes[:, None, axis + 2] + others[:, axis + 2] - np.abs(boxes[:, None, axis] - others[:, axis]),
            2 * np.minimum(boxes[:, None, axis + 2], others[:, axis + 2]),
        ).clip(0)
        for axis in (0, 1)
    )
    return (x * y).sum(1)
