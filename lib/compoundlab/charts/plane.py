"""The toy space of two dimensions."""

import math

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import text_width
from compoundlab.laboratory.formulas import formula
from compoundlab.laboratory.plane import TARGET, Plane

WIDTH, HEIGHT, UNIT = 600, 440, 125
LONGEST = 1.7  # a longer vector is drawn shorter. Only its direction counts.


@charted
def plane_chart(plane: Plane) -> Figure:
    return drawn(draw_plane(plane))


def draw_plane(plane: Plane) -> Drawing:
    drawing = Drawing("plane", theme.room(WIDTH), HEIGHT, "A toy space of two dimensions")
    cx, cy, unit = drawing.width * 0.45, 270, UNIT * drawing.width / WIDTH
    circle = [
        (cx + unit * math.cos(step * math.tau / 48), cy - unit * math.sin(step * math.tau / 48)) for step in range(49)
    ]
    for start, end in zip(circle, circle[1:], strict=False):
        drawing.line(*start, *end)
    drawing.line(cx - 1.2 * unit, cy, cx + 1.2 * unit, cy)
    drawing.line(cx, cy - 1.2 * unit, cx, cy + 1.2 * unit)
    taken: list[tuple[float, float, float]] = []

    def vector(x: float, y: float, label: str, colour: str, width: float) -> None:
        length = math.hypot(x, y)
        scale = unit * min(1, LONGEST / length) if length else 0
        px, py = cx + scale * x, cy - scale * y
        if width:
            drawing.line(cx, cy, px, py, colour, width)
        is_composed, is_observed = colour in (theme.COMPOSED, theme.SECOND), colour == theme.OBSERVED
        shape = theme.COMPOSED_SHAPE if is_composed else theme.OBSERVED_SHAPE if is_observed else "square"
        drawing.point(px, py, shape, 90 if is_composed or is_observed else 16, colour, hollow=is_observed)
        at = py - 7 * (y / length if length else 0)
        room = text_width(label, 13, bool(width))
        left = px + 11 if x > 0.01 else px - 11 - room
        while any(abs(at - other) < 14 and left < end and left + room > start for start, end, other in taken):
            at += 5 if y < 0 else -5
        taken.append((left, left + room, at))
        drawing.text(left, at, label, 13, colour, bold=bool(width))

    named = {"car": "u = car", "factory": "v = factory", TARGET: "observed"}
    for word, point in plane.words.items():
        x, y = point.tolist()
        colour = theme.OBSERVED if word == TARGET else theme.INK if word in named else theme.MUTED
        vector(x, y, named.get(word, word), colour, 1.5 * (word in named))
    (x, y), (x2, y2) = plane.composed.tolist()
    same = math.hypot(x - x2, y - y2) < 1e-5
    if not same:
        vector(x2, y2, "factory car", theme.SECOND, 1.5)
    vector(x, y, f"{TARGET} = factory car" if same else TARGET, theme.COMPOSED, 2.5)

    scores = plane.scores
    drawing.text(0, 10, f"{formula(plane.composer)} = ({x:.2f}, {y:.2f})", 15, bold=True)
    ranks = f"target-centric rank {scores['rank']} · composition-centric rank {scores['composition_centric_rank']}"
    scored = [f"cosine with the observed vector {scores['cosine']:.2f}", ranks]
    for at, line in enumerate(scored if x or y else ["This vector has no direction, and so no cosine and no rank."]):
        drawing.text(0, 30 + 18 * at, line)
    drawing.text(
        0, HEIGHT - 6, "A toy: these vectors are made up. Every word lies on the circle of length 1.", 11, theme.MUTED
    )
    return drawing
