"""Scores along a setting, and losses along the epochs."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.panel import Panel, of, series, unchecked


@unchecked(False)
def lines(
    table: pl.DataFrame, x: str, y: str, by: str, titles: tuple[str, str], form: str = "%", **scale: Any
) -> Panel:
    """A line for each value of ``by``, with a bar from low to high at each point. ``scale`` is that of ``y``.

    Text in ``x`` keeps its order. Numbers that span a factor of 20 get a logarithmic axis.
    """
    ticks = table[x].unique(maintain_order=True).to_list()
    if table[x].dtype.is_numeric():
        along = alt.Scale(
            type="log" if 0 < 20 * min(ticks) < max(ticks) else "linear", zero=False, nice=False, padding=14
        )
        across = alt.X(f"{x}:Q", title=titles[0], scale=along, axis=alt.Axis(values=sorted(ticks), format=",.6~g"))
    else:
        across = alt.X(f"{x}:O", title=titles[0], sort=ticks, axis=alt.Axis(labelAngle=-40 * theme.in_column()))
    colour, dash = series(by, table[by].unique(maintain_order=True).to_list())
    base = of("trend").encode(across, colour)

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=titles[1], scale=alt.Scale(**scale), axis=alt.Axis(format=form, tickCount=6))

    layers = [
        base.mark_line().encode(up(y), dash),
        base.mark_rule().encode(up("low"), y2="high"),
        base.mark_circle(size=50, opacity=1).encode(up(y)),
    ]
    width = theme.room(380 if table[x].dtype.is_numeric() else 520, 60)
    return Panel("trend", alt.LayerChart(layer=layers, width=width, height=250), {"trend": table}, width + 200)


@unchecked(False)
def learning_curves(histories: Mapping[str, Sequence[Mapping[str, float]]]) -> Panel:
    """The train and dev loss of each fit, at no more than 150 of its epochs."""
    points = [
        (name, epoch["epoch"], part, epoch[f"{part}_loss"])
        for name, history in histories.items()
        for epoch in [*history[: -1 : 1 + len(history) // 150], *history[-1:]]
        for part in ("dev", "train")
    ]
    drawn = [name for name, history in histories.items() if history]
    legend = alt.Legend(symbolType="stroke", symbolSize=900, symbolStrokeWidth=2, values=drawn)
    colour, dash = series("name", list(histories), legend=legend)  # each has the colour of its curve of ranks
    base = of("learning").encode(
        alt.X("epoch:Q", axis=alt.Axis(tickMinStep=1)),
        alt.Y("loss:Q", title="cosine distance", scale=alt.Scale(zero=False)),
        colour,
    )
    width = alt.StrokeWidth("part:N", legend=None, scale=alt.Scale(domain=["dev", "train"], range=[2.5, 0.8]))
    shape = alt.Shape("part:N", legend=None, scale=alt.Scale(domain=["dev", "train"], range=list(theme.SHAPES[:2])))
    solved = base.transform_filter(alt.datum.epoch == 0).mark_point(size=60, opacity=1).encode(shape)
    chart = alt.LayerChart(layer=[base.mark_line().encode(dash, width), solved], width=theme.room(520, 60), height=260)
    subtitle = [
        "Thick lines are dev, and thin ones train. A least-squares solution",
        "stands at epoch 0: a square for dev, a triangle for train.",
    ]
    table = pl.DataFrame(points, {"name": str, "epoch": int, "part": str, "loss": float}, orient="row")
    return Panel("learning", chart, {"learning": table}, 700, "Learning curves", subtitle)
