"""Charts of a classifier: its confusions, its F1 for each relation, and how it learns."""

import json
from typing import Any

import altair as alt
import numpy as np

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import shortened, text_width
from compoundlab.charts.points import TOP, dot, draw_labelled
from compoundlab.relations.report import Classification
from compoundlab.relations.studies import LearningCurves

MOST = 60  # relations in a confusion matrix
_FRAME, _LEFT = (380, 340), 30


def draw_classification(found: Classification, focus: tuple[Any, Any] | None = None) -> list[Drawing]:
    return [
        heading(f"What {found.model} gets right and wrong", found.figures, 900),
        _confusion(found, focus),
        _by_size(found),
    ]


@charted
def classification_chart(found: Classification) -> Figure:
    title, *panels = draw_classification(found)
    return drawn(title, panels, confusion=found.confusion, relations=found.relations, predictions=found.table)


def _confusion(found: Classification, focus: tuple[Any, Any] | None) -> Drawing:
    """A click on a cell reports its two relations, as JSON."""
    present = _present(found)
    labels = present[:MOST]
    names = [shortened(str(label), 190, 11) for label in labels]
    left, top = max(text_width(name, 11) for name in names) + 28, TOP + 14
    side = max(min(theme.room(420, left) // len(labels), 44), 13)
    drawing = Drawing("confusion", max(left + side * len(labels), 400), top + side * len(labels), "Confusion matrix")
    drawing.text(0, 10, "True relation (row) and prediction (column)", 14, bold=True)
    cut = f" The commonest {MOST} are shown." * (len(present) > MOST)
    drawing.text(0, 30, f"The darker a cell, the larger its share of the row.{cut}", 12, theme.MUTED)
    for at, name in enumerate(names):
        drawing.text(left - 4, top + side * (at + 0.5), f"{name}  {at + 1}", 11, align="right")
        drawing.text(left + side * (at + 0.5), top - 7, str(at + 1), min(side * 0.62, 11), theme.MUTED, "center")
        drawing.band(left, left + side * len(labels), top + side * (at + 0.5), side - 1, "#f6f8fa")
    for true, given, n, share in found.confusion.iter_rows():
        if true in labels and given in labels:
            x, y = left + side * labels.index(given), top + side * (labels.index(true) + 0.5)
            shade = theme.tint(theme.BOTH if true == given else theme.ACCENT, 0.1 + 0.6 * share**0.6)
            mark: dict[str, Any] = {
                "tip": f"{true} taken for {given}: {n:,} ({share:.0%})",
                "target": json.dumps([true, given]),
            }
            drawing.point(x + side / 2, y, "square", (side - 3) ** 2, shade, hollow=False, **mark)
            if (true, given) == focus:
                drawing.marks[-1]["colour"] = theme.INK
            if side >= 24:
                drawing.text(x + side / 2, y, str(n), 11, align="center", **mark)
    return drawing


def _by_size(found: Classification) -> Drawing:
    table, (width, height) = found.relations.head(MOST), _FRAME
    drawing = Drawing("sizes", width, TOP + height + 20, "F1 against the number of training pairs")
    drawing.text(0, 10, "F1 against training pairs", 14, bold=True)
    drawing.text(0, 30, "Each point is a relation" + ", numbered as in the matrix" * (len(table) > 12), 12, theme.MUTED)
    sizes = np.log10(table["trained"].to_numpy().clip(1))
    low, high = np.floor(sizes.min()), sizes.max() + 0.15

    def place(size: Any, f1: Any) -> Any:
        return np.c_[_LEFT + 12 + (size - low) / (high - low) * (width - _LEFT - 24), 14 + (1 - f1) * (height - 28)]

    for f1 in (0, 0.25, 0.5, 0.75, 1):
        drawing.line(_LEFT, y := TOP + place(0, f1)[0, 1], width, y, theme.GRID)
        drawing.text(_LEFT - 4, y, f"{f1:g}", 11, theme.MUTED, "right")
    for tick in (step * 10**power for power in range(int(low), 7) for step in (1, 3) if step * 10**power <= 10**high):
        drawing.line(x := place(np.log10(tick), 0)[0, 0], TOP, x, TOP + height, theme.GRID)
        drawing.text(x, TOP + height + 10, f"{tick:,}", 11, theme.MUTED, "center")
    present = _present(found)
    looks = [
        dot(
            str(present.index(name) + 1) if len(table) > 12 else shortened(str(name), 120, 11),
            size=11,
            more={"tip": f"{name}: F1 {f1:.2f}, n = {n:,}, trained on {trained:,}"},
        )
        for name, f1, n, trained in table.select("relation", "f1", "n", "trained").iter_rows()
    ]
    draw_labelled(drawing, place(sizes, table["f1"].to_numpy()), looks, _FRAME)
    return drawing


@charted
def learning_chart(found: LearningCurves) -> Figure:
    names = found.table["name"].unique(maintain_order=True).to_list()
    colour, dash = theme.series("name", names)
    data = alt.Chart(theme.rows(found.table.to_dicts())).encode(
        alt.X("trained:Q", title="training pairs", scale=alt.Scale(type="log", nice=False), axis=alt.Axis(tickCount=4)),
        colour,
    )
    y: dict[str, Any] = {"title": "F1", "scale": alt.Scale(domain=[0, 1])}
    layers = [
        data.mark_line().encode(alt.Y("f1:Q", **y), dash),
        data.mark_rule().encode(alt.Y("low:Q", **y), alt.Y2("high")),
        data.mark_circle(opacity=1).encode(alt.Y("f1:Q", **y)),
    ]
    return drawn(
        [heading("Learning curves", found.about, 520)],
        [alt.LayerChart(layer=layers, width=theme.room(460, 50), height=260)],
    )


def _present(found: Classification) -> list[Any]:
    seen = {*found.confusion["relation"], *found.confusion["predicted"]}
    return [label for label in found.labels if label in seen]
