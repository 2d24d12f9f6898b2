"""Lists of words side by side, with a line between those that two of them share."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.panel import Panel, by_role, of, unchecked

ROW = 25


def lists(table: pl.DataFrame, headings: Sequence[tuple[str, ...]], notes: Sequence[str], name: str = "lists") -> Panel:
    """The table has source, position, word, cosine, in_other_list, shares_constituent and tip.

    ``headings`` has a row for each source, in order: source, title, subtitle, measure, and its role in the theme.
    """
    headers = pl.DataFrame(headings, ["source", "title", "subtitle", "measure", "role"], orient="row")
    count, gap = max(len(headers), 2), 24 if theme.in_column() else 44
    width = max((theme.room(count * (200 + gap) - gap) + gap) // count - gap, 156)
    following = headers.select("source", next_source=pl.col("source").shift(-1))
    partners = table.filter("in_other_list").select("word", next_source="source", next_position="position")
    table = table.join(following, "source", maintain_order="left").join(
        partners, ["word", "next_source"], "left", maintain_order="left"
    )
    star = pl.when("shares_constituent").then(pl.lit(" *")).otherwise(pl.lit(""))
    table = table.with_columns(
        label=pl.col("word").str.replace_all("_", " ") + star,
        role=pl.when("in_other_list").then(pl.lit("both")).when("shares_constituent").then(pl.lit("other")),
    ).with_columns(pl.col("role").fill_null("word"))
    size = {"width": len(headers) * (width + gap) - gap, "height": ROW * max(table["position"], default=1)}
    data = {f"{name}-headers": headers, name: table}
    return Panel(name, _lists(name, width, gap), data, count * (width + gap) - gap, size=size, notes=list(notes))


@cache
@unchecked(False)
def _lists(name: str, width: int, gap: int) -> alt.LayerChart:
    """It is built once, so that a new compound costs only its data."""
    bands = alt.Scale(paddingInner=gap / (width + gap), paddingOuter=0)
    start, end = (alt.X("source:N", sort=None, axis=None, scale=bands, bandPosition=at) for at in (0, 1))
    y = alt.Y("position:O", axis=None)
    words, headers = of(name, "word").encode(y), of(f"{name}-headers")
    small: dict[str, Any] = {"fontSize": 12, "color": theme.MUTED}
    style: dict[str, Any] = {
        "fontWeight": alt.ExprRef("datum.in_other_list ? 'bold' : 'normal'"),
        "fontStyle": alt.ExprRef("datum.shares_constituent ? 'italic' : 'normal'"),
    }
    # x2 lies in the middle of its list.
    link = words.transform_filter("isValid(datum.next_position)").mark_rule(
        strokeWidth=1.5, xOffset=width + 5, x2Offset=-5 - width / 2, aria=False
    )
    return alt.LayerChart(
        layer=[
            headers.mark_text(align="left", y=-40, fontSize=14, fontWeight="bold", limit=width + gap - 8).encode(
                start, by_role(alt.Color), text="title:N"
            ),
            headers.mark_text(align="left", y=-20, limit=width - 44, **small).encode(start, text="subtitle:N"),
            headers.mark_text(align="right", y=-20, **small).encode(end, text="measure:N"),
            headers.mark_rule(y=-7, strokeWidth=2, x2Offset=width / 2, aria=False).encode(
                start, by_role(alt.Color), x2="source"
            ),
            words.mark_text(align="left", limit=width - 36, cursor="pointer", **style).encode(
                start, by_role(alt.Color), text="label:N", tooltip="tip:N"
            ),
            words.mark_text(align="right", **small).encode(end, alt.Text("cosine:Q", format=".2f")),
            link.encode(start, by_role(alt.Color), x2="next_source", y2="next_position"),
        ]
    )
