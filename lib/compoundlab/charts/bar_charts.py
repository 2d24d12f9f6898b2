"""Lists with a bar behind each entry, and bars of shares."""

from collections.abc import Sequence
from functools import cache

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.labels import text_width
from compoundlab.charts.panel import Panel, of, unchecked

ROW = 24


def bars(
    name: str, table: pl.DataFrame, value: str, form: str, title: str, width: int, most: float | None = 1
) -> Panel:
    """The table has a ``label`` and the ``value``, and may have a ``target`` that a click reports."""
    size = {"width": theme.room(width) - 44, "height": ROW * max(len(table), 1)}
    chart = _bars(name, value, form, most)
    return Panel(name, chart, {name: table.with_row_index("position", 1)}, theme.room(width), title, [value], size)


@cache
@unchecked(False)
def _bars(name: str, value: str, form: str, most: float | None) -> alt.LayerChart:
    base = of(name).encode(alt.Y("position:O", axis=None), tooltip="label:N")
    scale = alt.Scale(nice=False, clamp=True, domainMin=0, domainMax=most or alt.Undefined)
    return alt.LayerChart(
        layer=[
            base.mark_bar(opacity=0.2, aria=False).encode(alt.X(f"{value}:Q", axis=None, scale=scale)),
            base.mark_text(align="left", x=4, limit=alt.ExprRef("width - 4")).encode(text="label:N"),
            base.mark_text(align="right", x="width", dx=44, color=theme.MUTED, fontSize=12).encode(
                alt.Text(f"{value}:Q", format=form)
            ),
        ]
    )


@unchecked(False)
def stacked_bars(table: pl.DataFrame, name: str, group: str, kinds: Sequence[str]) -> Panel:
    """For each ``name`` in each ``group``, the ``share`` of each ``kind``, with its interval from low to high."""
    left = max(text_width(text, 12) for text in table[name]) + 12
    width = theme.room(480, left)
    table = table.with_columns(middle=(pl.col("share").cum_sum() - pl.col("share") / 2).over(name, group))
    table = table.with_columns(order=pl.col("kind").replace_strict(kinds, range(len(kinds))))
    base = alt.Chart().encode(
        alt.Y(f"{name}:N", sort=None, title=None, axis=alt.Axis(ticks=False, domain=False, labelPadding=6)),
        tooltip=["kind:N", *(alt.Tooltip(f"{own}:Q", format=".0%") for own in ("share", "low", "high"))],
    )
    legend = alt.Legend(title=None, orient="top", direction="horizontal", columns=2 if theme.in_column() else 5)
    layers = [
        base.mark_bar().encode(
            alt.X("share:Q", axis=None, scale=alt.Scale(domain=[0, 1])),
            alt.Color("kind:N", scale=alt.Scale(domain=list(kinds)), legend=legend),
            order="order:Q",
        ),
        base.transform_filter(alt.datum.share > 25 / width)
        .mark_text(fontSize=11)
        .encode(alt.X("middle:Q", axis=None), alt.Text("share:Q", format=".0%")),
    ]
    header = alt.Header(
        labelOrient="top", labelAnchor="start", labelFontSize=13, labelFontWeight="bold", labelPadding=4
    )
    chart = alt.LayerChart(layer=layers, width=width, height=alt.Step(22)).facet(
        row=alt.Row(f"{group}:N", sort=list(dict.fromkeys(table[group])), title=None, header=header),
        data=alt.NamedData("shares"),
        spacing=10,
    )
    return Panel("shares", chart, {"shares": table}, left + width)
