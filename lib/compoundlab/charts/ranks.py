"""Charts of ranks: ordered curves and box plots (Dima 2019, Figs. 5.8 and 5.7)."""

from collections.abc import Mapping
from functools import partial

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.composition.ranks import CUTOFF, GOOD_RANK, quartiles
from compoundlab.composition.report import Report
from compoundlab.errors import InputError

# A little room at both ends, so that a brush can take in ranks 1 and 1,000.
RANK_SCALE = alt.Scale(type="log", domain=[0.8, 1.25 * CUTOFF], nice=False)
RANK_AXIS = alt.Axis(values=[1, GOOD_RANK, 10, 100, CUTOFF], labelOverlap=False)


@partial(charted, callee="cl.rank_chart")
def rank_chart(*reports: Report) -> Figure:
    """Each report's ranks in order. A lower curve is a better composer."""
    if not reports or not all(isinstance(report, Report) for report in reports):
        raise InputError("rank_chart takes one or more of the reports that evaluate returns.")
    names = [report.composer for report in reports]
    names = [f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
    named = {f"{name} (n = {len(report.scores):,})": report for name, report in zip(names, reports, strict=True)}
    ranks = (own.scores.select(pl.lit(name).alias("name"), "compound", "rank", "cosine") for name, own in named.items())
    return drawn(rank_curves(named, 480), ranks=pl.concat(ranks))


def rank_curves(reports: Mapping[str, Report], width: int = 330) -> alt.LayerChart:
    shares, rows = np.linspace(0, 1, 201), []
    for name, report in reports.items():
        ranks = np.quantile(report.scores["rank"], shares, method="nearest")
        corners = np.r_[True, ranks[1:-1] != ranks[:-2], True]
        rows += [
            {"name": name, "share": round(float(s), 3), "rank": int(r)}
            for s, r in zip(shares[corners], ranks[corners], strict=True)
        ]
    curves = (
        alt.Chart(theme.rows(rows))
        .mark_line(interpolate="step-after", strokeWidth=1.8)
        .encode(
            alt.X("share:Q", title="compounds, best first", axis=alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])),
            alt.Y("rank:Q", scale=RANK_SCALE, axis=RANK_AXIS),
            *theme.series("name", list(reports)),
        )
    )
    good = alt.Chart(theme.rows([{}])).mark_rule(color=theme.MUTED, strokeDash=[4, 3]).encode(y=alt.datum(GOOD_RANK))
    title = alt.Title("Ranks of composed vectors", subtitle=f"Up to rank {GOOD_RANK}, a vector counts as good.")
    return alt.LayerChart(
        layer=[curves, good], width=theme.room(width, 60), height=max(260, 20 * len(reports)), title=title
    )


def rank_boxes(reports: Mapping[str, Report], width: int = 300) -> alt.LayerChart:
    """Whiskers reach the last rank within 1.5 box lengths. Ranks beyond are thinned to 30 steps."""
    boxes, outliers = [], []
    for name, report in reports.items():
        ranks = report.scores["rank"].to_numpy()
        q1, q2, q3 = quartiles(ranks).tolist()
        inside = (ranks >= q1 - 1.5 * (q3 - q1)) & (ranks <= q3 + 1.5 * (q3 - q1))
        boxes.append(
            {
                "name": name,
                "rank": int(ranks[inside].min()),
                "high": int(ranks[inside].max()),
                "q1": q1,
                "q2": q2,
                "q3": q3,
            }
        )
        beyond = ranks[~inside]
        _, first = np.unique((10 * np.log10(beyond)).round(), return_index=True)
        outliers += [{"name": name, "rank": int(rank)} for rank in beyond[first]]
    row = alt.Y("name:N", scale=alt.Scale(domain=list(reports)), title=None, axis=alt.Axis(labelLimit=320))
    colour = alt.ColorValue(theme.ACCENT)  # the rows are named, and colours may mean other things in a chart beside it

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=RANK_SCALE, axis=RANK_AXIS, title="rank")

    base = alt.Chart(theme.rows(boxes)).encode(row)
    layers = [
        base.mark_rule().encode(x("rank"), alt.X2("high"), colour),
        base.mark_bar(height=11).encode(x("q1"), alt.X2("q3"), colour),
        base.mark_tick(color="white", thickness=5, size=15, opacity=1).encode(x("q2")),
        base.mark_tick(color=theme.INK, thickness=2, size=15, opacity=1).encode(x("q2")),
        alt.Chart(theme.rows(outliers)).mark_circle(size=12, aria=False).encode(x("rank"), row, colour),
    ]
    title = alt.Title("The same ranks as box plots", subtitle="A box spans the quartiles; its tick is the median.")
    return alt.LayerChart(layer=layers, width=theme.room(width, 110), height=max(100, 20 * len(reports)), title=title)
