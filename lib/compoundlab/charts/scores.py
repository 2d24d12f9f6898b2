"""Rows of scores: with their intervals beside a table of numbers, or as dots on one scale."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.labels import shortened, shown_p, text_width, with_range
from compoundlab.charts.panel import SMALL, Panel, of, unchecked

GAP = 16


@unchecked(False)
def intervals(
    table: pl.DataFrame,
    name: str,
    value: str,
    title: str,
    form: str = "z.2f",
    more: Mapping[str, Sequence[str]] | None = None,
    *,
    headings: str | None = None,
    rules: Sequence[str] = (),
    chosen: str | None = None,
) -> Panel:
    """A row for each ``name``: its ``value`` from low to high as a bar and as text, and further columns of text.

    These are n, coverage, p and published where the table has them, and ``more``. A true ``best`` makes a name bold.
    A group of rows starts wherever the column ``headings``, or one of ``rules``, changes.
    """
    cells: dict[str, Sequence[str]] = {
        title: [with_range(row, form) for row in table.select(value, "low", "high").iter_rows()]
    }
    usual: dict[str, Any] = {
        "n": "{:,}".format,
        "coverage": "{:.0%}".format,
        "p": shown_p,
        "published": f"{{:{form}}}".format,
    }
    for key in (key for key in usual if key in table and table[key].count()):
        cells[key] = ["" if cell is None else usual[key](cell) for cell in table[key]]
    cells.update(more or {})
    rows = _rows(table, name, headings, rules, chosen).with_columns(
        table.select(value, "low", "high", pl.col("^published$")),
        **{f"text_{at}": pl.Series(texts, dtype=pl.String) for at, texts in enumerate(cells.values())},
    )
    starts = rows.filter("starts_group", pl.col("heading") != "").select("heading", row=pl.col("row") - 1)
    lines = int(rows["lines"].to_numpy().max())
    count = int(rows["row"].to_numpy().max()) + 1
    y = alt.Y("row:O", axis=None, scale=alt.Scale(domain=list(range(count)), padding=0))
    base = of("scores", name).encode(y)

    def column(width: float, header: str, *layers: Any) -> alt.LayerChart:
        shade = base.mark_rect(aria=False, tooltip=None).encode(
            color=alt.when("datum.is_chosen").then(alt.value(theme.FOCUS)).otherwise(alt.value("transparent"))
        )
        top = alt.Y("row:O", bandPosition=0, axis=None)
        rule = base.transform_filter("datum.starts_group").mark_rule(color=theme.LINE, aria=False).encode(y=top)
        above: Any = {"title": alt.Title(header, anchor="end", frame="group", **SMALL)} if header else {}
        return alt.LayerChart(
            layer=[shade, rule, *layers], width=round(width), height=count * (8 + 14 * lines), **above
        )

    weight = alt.ExprRef("datum.best ? 'bold' : 'normal'")
    lifted: dict[str, Any] = {"lineBreak": "\n", "lineHeight": 14, "dy": alt.ExprRef("-7 * (datum.lines - 1)")}
    names = base.mark_text(align="left", x=0, fontWeight=weight, **lifted).encode(text="label:N")
    groups = of("groups").mark_text(align="left", x=0, fontWeight="bold").encode(y, text="heading:N")
    left = GAP + 1.06 * max(text_width(line, 13) for label in rows["label"] for line in label.split("\n"))
    widths = {header: GAP + max(text_width(text, 12) for text in (header, *texts)) for header, texts in cells.items()}
    bar = 70 if theme.in_column() else 130
    for header in reversed(list(cells)[1:]):  # a paper's column keeps the score, n, p, and what else fits
        if (total := left + bar + sum(widths.values())) > theme.room(total) + 1 and header not in ("n", "p"):
            del widths[header]
    columns = [
        column(
            widths[header], header, base.mark_text(align="right", x="width", fontSize=12).encode(text=f"text_{at}:N")
        )
        for at, header in enumerate(cells)
        if header in widths
    ]
    plot = column(bar, "", *_ranges(base, table, name, value, form))
    chart = alt.HConcatChart(hconcat=[column(left, "", names, groups), plot, *columns], spacing=0, bounds="flush")
    return Panel("scores", chart, {"scores": rows, "groups": starts}, left + bar + sum(widths.values()))


def _rows(
    table: pl.DataFrame, name: str, headings: str | None, rules: Sequence[str], chosen: str | None
) -> pl.DataFrame:
    """Where each name stands, with a row left free for each heading."""
    heading = pl.lit("") if headings is None else pl.col(headings).fill_null("")
    table, heading = table.with_columns(heading=heading), pl.col("heading")
    starts = pl.struct(heading, *rules).rle_id().is_first_distinct()
    labels = [shortened(str(text), 340, 13) for text in table[name]]
    if theme.in_column():
        labels = ["\n".join(textwrap.wrap(label, 16, max_lines=3, placeholder="…")) for label in labels]
    return table.select(
        name,
        row=pl.int_range(pl.len()) + (starts & (heading != "")).cum_sum(),
        heading=heading,
        starts_group=starts,
        best=pl.col("best") if "best" in table else pl.lit(False),
        is_chosen=pl.col(name).eq_missing(pl.lit(chosen, pl.String)),
        label=pl.Series(labels),
        lines=pl.Series([label.count("\n") + 1 for label in labels]),
    )


def _ranges(base: alt.Chart, table: pl.DataFrame, name: str, value: str, form: str) -> list[alt.Chart]:
    least, most = min(table["low"].drop_nulls()), 100 if table[value].gt(1.001).any() else 1
    ticks = [0, most / 2, most] if least >= 0 else [-0.5 if least >= -0.5 else -1, 0, most]
    axis = alt.Axis(orient="top", values=ticks, format=".0%" if "%" in form else ".4~g", domain=False, ticks=False)
    axis.labelColor, axis.labelFontSize, axis.labelFlush, axis.gridColor = theme.MUTED, 11, True, theme.LINE

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=None, axis=axis, scale=alt.Scale(domain=[ticks[0], most], nice=False))

    tips = [alt.Tooltip(f"{name}:N"), *(alt.Tooltip(f"{own}:Q", format=".3f") for own in (value, "low", "high"))]
    published = base.mark_point(shape="triangle-up", color=theme.MUTED, size=45, opacity=1).encode(x("published"))
    return [
        *[published] * ("published" in table),
        base.mark_bar(height=2).encode(x("low"), x2="high"),
        base.mark_circle(size=40, opacity=1).encode(x(value), tooltip=tips),
    ]


@unchecked(False)
def dots(table: pl.DataFrame, name: str, kinds: Sequence[str], title: str, most: int) -> Panel:
    """A row for each ``name``, with a dot for each of the columns ``kinds`` on a scale from 0 to ``most``."""
    long = table.unpivot(list(kinds), index=name, variable_name="by", value_name="rating")
    y = alt.Y(
        f"{name}:N", sort=None, title=None, axis=alt.Axis(ticks=False, domain=False, labelFontSize=13, labelPadding=10)
    )
    scale, axis = alt.Scale(domain=[0, most]), alt.Axis(values=list(range(most + 1)), format="d")
    legend = alt.Legend(title=None, orient="bottom", direction="horizontal")

    def x(field: str) -> alt.X:
        return alt.X(field, type="quantitative", title=title, scale=scale, axis=axis)

    marks = of("ratings").encode(y)
    layers = [
        marks.mark_rule(color=theme.LINE, strokeWidth=3).encode(x("min(rating)"), x2="max(rating):Q"),
        marks.mark_point(filled=True, size=80, opacity=1).encode(
            x("rating"),
            alt.Color("by:N", legend=legend, scale=alt.Scale(domain=list(kinds))),
            alt.Shape("by:N", legend=legend, scale=alt.Scale(domain=list(kinds), range=list(theme.SHAPES))),
            alt.YOffset("by:N", sort=list(kinds), scale=alt.Scale(range=[7, 19])),
            tooltip=["by:N", alt.Tooltip("rating:Q", format=".1f")],
        ),
    ]
    chart = alt.LayerChart(layer=layers, width=theme.room(350, 160), height=26 * len(table))
    return Panel("ratings", chart, {"ratings": long}, 500)
