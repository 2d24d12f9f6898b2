"""Charts of the studies that give a value for each compound, or for each rated pair."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading, paragraphs
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.forest import Row, draw_forest
from compoundlab.charts.ranks import RANK_AXIS, RANK_SCALE
from compoundlab.laboratory.finding import Axis, Finding
from compoundlab.laboratory.judgements import Judgements
from compoundlab.spelling import readable

STEP = 0.025  # of the bins of a cosine


@charted
def finding_chart(found: Finding) -> Figure:
    return drawn(draw_summary(found), distribution(found), table=found.table, summary=found.summary)


def draw_summary(found: Finding) -> Drawing:
    n, skipped = len(found.table), len(found.skipped)
    about = (
        f"{found.composer} on {found.space.name}: n = {n:,}, {skipped:,} skipped (coverage {n / (n + skipped):.1%}). "
        "In brackets are 95% bootstrap intervals."
    )
    lines = []
    for measure, *values, count in found.summary.iter_rows():
        value, low, high = (format(value, ".1%" if measure.startswith("share") else ".3f") for value in values)
        lines.append((f"{measure}: {value} ({low}–{high})" + f", n = {count:,}" * (count != n), 13, theme.INK))
    return paragraphs("summary", 760, (found.title, 20, theme.INK), (about, 12, theme.MUTED), *lines)


def distribution(found: Finding) -> alt.LayerChart:
    """A histogram, or for two measures a scatter plot. Both are binned, so that their size stays the same."""
    axes = [found.x] if found.y is None else [found.x, found.y]
    bins = found.table.group_by(_binned(axis) for axis in axes).len("compounds").sort(axis.column for axis in axes)
    named = found.table.filter(pl.col("compound").is_in(found.marked)).sort(found.x.column)
    marks = [
        {"label": readable(row["compound"]), "step": 12 + 16 * at, **{axis.column: row[axis.column] for axis in axes}}
        for at, row in enumerate(named.iter_rows(named=True))
    ]
    low = min(-0.05, *(float(found.table[axis.column].to_numpy().min()) - STEP for axis in axes))

    def channel(kind: Any, axis: Axis) -> Any:
        scale = RANK_SCALE if axis.is_rank else alt.Scale(domain=[low, 1], nice=False)
        return kind(
            f"{axis.column}:Q", title=axis.title, scale=scale, axis=RANK_AXIS if axis.is_rank else alt.Axis(tickCount=6)
        )

    x, data = channel(alt.X, found.x), alt.Chart(theme.rows(bins.to_dicts()))
    labels = alt.Chart(theme.rows(marks)).encode(x)
    text: dict[str, Any] = {"align": "left", "dx": 6, "fontSize": 12, "fontWeight": "bold"}
    if found.y is None:
        width = theme.room(560, 60)
        room = 260 / max(260 - 10 - 16 * len(marks), 130)  # for the names above the bars
        height = alt.Y("compounds:Q", scale=alt.Scale(domain=[0, room * max(bins["compounds"])], nice=False))
        bars = data.mark_bar(color=theme.ACCENT, opacity=0.75, width=width * STEP / (1 - low) - 1.5).encode(x, height)
        steps = labels.encode(alt.Y("step:Q", scale=None, axis=None))
        layers = [
            bars,
            steps.mark_rule(color=theme.INK).encode(y2=alt.value(260)),
            steps.mark_text(**text).encode(text="label:N"),
        ]
        return alt.LayerChart(layer=layers, width=width, height=260).resolve_scale(y="independent")
    y = channel(alt.Y, found.y)
    ends = [
        dict.fromkeys((found.x.column, found.y.column), end) for end in ((1, 1000) if found.x.is_rank else (low, 1))
    ]
    size = alt.Size(
        "compounds:Q",
        scale=alt.Scale(type="sqrt", range=[0, 260 if found.x.is_rank else 90]),
        legend=alt.Legend(tickCount=3),
    )
    layers = [
        data.mark_circle(color=theme.ACCENT, opacity=0.55, aria=False).encode(x, y, size),
        alt.Chart(theme.rows(ends)).mark_line(color=theme.MUTED, strokeDash=[4, 3], strokeWidth=1).encode(x, y),
        labels.mark_circle(color=theme.INK, opacity=1, size=40).encode(y),
        labels.mark_text(dy=alt.ExprRef("datum.step % 32 == 12 ? -7 : 7"), **text).encode(y, text="label:N"),
    ]
    return alt.LayerChart(layer=layers, width=theme.room(380, 60), height=theme.room(380, 60))


def _binned(axis: Axis) -> pl.Expr:
    value = pl.col(axis.column)
    if axis.is_rank:
        return (10 ** ((value.log10() * 10).round() / 10)).round().alias(axis.column)
    return (((value / STEP).floor() + 0.5) * STEP).round(4)


@charted
def judgements_chart(found: Judgements) -> Figure:
    rows = [
        Row(
            name,
            rho,
            low,
            high,
            (f"{rho:.2f} ({low:.2f}–{high:.2f})", f"{lead[0]:+.2f} to {lead[1]:+.2f}" * bool(np.any(lead))),
        )
        for name, rho, low, high, *lead in found.table.drop("n", "coverage").iter_rows()
    ]
    table = draw_forest(rows, ("Spearman's ρ", "lead over addition"), ".1f")
    about = (
        f"The cosine of two composed compounds against their mean rating, in {found.space}: "
        f"n = {len(found.pairs)} pairs, {len(found.skipped)} skipped. The ranges are 95% bootstrap intervals over "
        f"pairs. {found.credit}"
    )
    return drawn(
        heading("How alike are two compounds?", about, table.width), table, table=found.table, pairs=found.pairs
    )
