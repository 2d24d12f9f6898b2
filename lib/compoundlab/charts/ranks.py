"""Charts of ranks: ordered curves and box plots (Dima 2019, Figs. 5.8 and 5.7)."""

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.panel import Panel, of, series, unchecked

# A little room at both ends, so that a brush can take in ranks 1 and 1,000.
RANK_SCALE = alt.Scale(type="log", domain=[0.8, 1250], nice=False)
RANK_AXIS = alt.Axis(values=[1, 5, 10, 100, 1000], labelOverlap=False)


@unchecked(False)
def rank_curves(table: pl.DataFrame, good: int, width: int = 330) -> Panel:
    """The table has name and rank. A line marks the worst rank that is ``good``."""
    shares, parts = np.linspace(0, 1, 201), []
    for (name,), own in table.group_by("name", maintain_order=True):
        ranks = np.quantile(own["rank"], shares, method="nearest")
        corners = np.r_[True, ranks[1:-1] != ranks[:-2], True]
        parts.append(pl.DataFrame({"name": name, "share": shares[corners], "rank": ranks[corners]}))
    curves = of("curves").mark_line(interpolate="step-after", strokeWidth=1.8)
    curves = curves.encode(
        alt.X("share:Q", title="compounds, best first", axis=alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])),
        alt.Y("rank:Q", scale=RANK_SCALE, axis=RANK_AXIS),
        *series("name", [part["name"][0] for part in parts]),
    )
    line = of("good").mark_rule(color=theme.MUTED, strokeDash=[4, 3]).encode(y="rank:Q")
    chart = alt.LayerChart(layer=[curves, line], width=theme.room(width, 60), height=max(260, 20 * len(parts)))
    data = {"curves": pl.concat(parts), "good": pl.DataFrame({"rank": [good]})}
    subtitle = [f"Up to rank {good}, a vector counts as good."]
    return Panel("curves", chart, data, width + 180, "Ranks of composed vectors", subtitle, brush="xy")


@unchecked(False)
def rank_boxes(table: pl.DataFrame, quartiles: pl.DataFrame) -> Panel:
    """The table has name and rank, and ``quartiles`` name, q1, q2 and q3.

    Whiskers reach the last rank within 1.5 box lengths. Ranks beyond are thinned to 30 steps.
    """
    rank, reach = pl.col("rank"), 1.5 * (pl.col("q3") - pl.col("q1"))
    table = table.select("name", "rank").join(quartiles, "name", maintain_order="left")
    inside = rank.is_between(pl.col("q1") - reach, pl.col("q3") + reach)
    boxes = table.filter(inside).group_by(quartiles.columns, maintain_order=True).agg(rank.min(), high=rank.max())
    beyond = table.filter(~inside).filter(pl.struct("name", (10 * rank.log10()).round()).is_first_distinct())
    names = quartiles["name"].to_list()
    row = alt.Y("name:N", scale=alt.Scale(domain=names), title=None, axis=alt.Axis(labelLimit=theme.room(320, 290)))

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=RANK_SCALE, axis=RANK_AXIS, title="rank")

    base = of("boxes").encode(row)
    layers = [
        base.mark_bar(height=1).encode(x("rank"), x2="high"),
        base.mark_bar(height=11).encode(x("q1"), x2="q3"),
        base.mark_tick(color="white", thickness=5, size=15, opacity=1).encode(x("q2")),
        base.mark_tick(color=theme.INK, thickness=2, size=15, opacity=1).encode(x("q2")),
        of("outliers").mark_circle(size=12, aria=False).encode(x("rank"), row),
    ]
    chart = alt.LayerChart(layer=layers, width=theme.room(300, 120), height=max(100, 20 * len(names)))
    data = {"boxes": boxes, "outliers": beyond.select("name", "rank")}
    subtitle = ["A box spans the quartiles; its tick is the median."]
    return Panel("boxes", chart, data, 400, "The same ranks as box plots", subtitle, brush="xy")
