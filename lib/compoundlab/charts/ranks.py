"""Charts of evaluation reports."""

import altair as alt
import numpy as np

from compoundlab.charts import theme
from compoundlab.composition.ranks import CUTOFF, GOOD_RANK
from compoundlab.composition.report import Report


def rank_chart(*reports: Report) -> theme.Figure:
    """Each report's ranks in order, as in Dima 2019, Fig. 5.8. A lower curve is a better composer."""
    names = [report.composer for report in reports]
    names = [f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
    shares = np.linspace(0, 1, 201)
    rows = [
        {
            "composer": f"{name} (n = {len(report.table):,})",
            "share": float(share),
            "rank": int(rank),
        }
        for name, report in zip(names, reports, strict=True)
        for share, rank in zip(shares, np.quantile(report.table["rank"], shares, method="nearest"), strict=True)
    ]
    palette = [theme.COMPOSED, theme.SECOND, theme.BOTH, theme.INK, "#b08800", theme.MUTED]
    curves = (
        alt.Chart(alt.Data(values=rows))
        .mark_line(interpolate="step-after")
        .encode(
            alt.X(
                "share:Q",
                title="compounds, best first",
                axis=alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1]),
            ),
            alt.Y(
                "rank:Q",
                scale=alt.Scale(type="log", domain=[1, CUTOFF]),
                axis=alt.Axis(values=[1, 5, 10, 100, 1000]),
            ),
            alt.Color("composer:N", sort=None, title=None, scale=alt.Scale(range=palette)),
            alt.StrokeDash("composer:N", sort=None, title=None),
        )
    )
    good = alt.Chart(alt.Data(values=[{}])).mark_rule(color=theme.MUTED).encode(y=alt.datum(GOOD_RANK))
    title = alt.Title("Ranks of composed vectors", subtitle=f"Up to rank {GOOD_RANK}, a vector counts as good.")
    return theme.figure((curves + good).properties(width=480, height=260, title=title))
