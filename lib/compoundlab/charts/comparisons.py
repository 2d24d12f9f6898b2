"""Charts that compare spaces by their neighbours."""

from typing import Any

import altair as alt

from compoundlab.charts import theme
from compoundlab.charts.columns import Column, Entry, draw_columns
from compoundlab.charts.drawing import Drawing, paragraphs
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.exploration.comparing import ByFrequency, Neighbourhoods
from compoundlab.spelling import readable


def draw_neighbourhoods(found: Neighbourhoods) -> Drawing:
    word, columns = readable(found.word), []
    for (name,), part in found.table.group_by("space", maintain_order=True):
        entries = [
            Entry(near, cosine, linked, mark={"target": near})
            for near, cosine, linked in part.select("word", "cosine", "in_other_list").iter_rows()
        ]
        columns.append(Column(name, f"neighbours of {word}", theme.OBSERVED, entries))
    shared = found.table.filter("in_other_list")["word"].n_unique()
    notes = [(f"Linked: {shared} in more than one list", theme.BOTH)] * (len(columns) > 1)
    if found.contexts is not None:
        entries = [Entry(*row) for row in found.contexts.iter_rows()]
        columns.append(Column("Strongest contexts", "behind the last list", theme.MUTED, entries, "weight"))
    return draw_columns(columns, notes, f"Neighbours of {word}")


@charted
def neighbourhoods_chart(found: Neighbourhoods) -> Figure:
    contexts = {} if found.contexts is None else {"contexts": found.contexts}
    return drawn(draw_neighbourhoods(found), table=found.table, **contexts)


@charted
def frequency_chart(found: ByFrequency) -> Figure:
    summary = found.summary
    texts = [(found.title, 20, theme.INK), (f"{found.about} The bars are 95% bootstrap intervals.", 12, theme.MUTED)]
    texts += [
        (f"{measure}: {value:.0%} ({low:.0%}–{high:.0%})", 13, theme.INK)
        for _, measure, value, low, high, _ in summary.filter(band="all").iter_rows()
    ]
    top, bands = paragraphs("heading", 680, *texts), summary.remove(band="all")
    if bands.is_empty():
        return drawn(top)
    order = found.table["band"].drop_nulls().unique(maintain_order=True).to_list()
    measures = bands["measure"].unique(maintain_order=True).to_list()
    data = alt.Chart(theme.rows(bands.to_dicts())).encode(
        alt.X(
            "band:O", sort=order, title="occurrences in the corpus", axis=alt.Axis(labelAngle=-40 * theme.in_column())
        ),
    )
    y: dict[str, Any] = {"title": f"share of the {found.k} neighbours", "axis": alt.Axis(format="%", tickCount=5)}
    colour, dash = theme.series("measure", measures, legend=None)
    shape = alt.Shape("measure:N", legend=None, scale=alt.Scale(domain=measures, range=list(theme.SHAPES)))
    last = theme.rows(bands.unique("measure", keep="last", maintain_order=True).to_dicts())
    layers = [
        data.mark_rule(strokeOpacity=0.6).encode(alt.Y("low:Q", **y), colour, y2="high:Q"),
        data.mark_line().encode(alt.Y("value:Q", **y), colour, dash),
        data.mark_point(filled=True, size=60, opacity=1).encode(alt.Y("value:Q", **y), colour, shape),
        data.properties(data=last)
        .mark_text(align="left", dx=9)
        .encode(alt.Y("value:Q", **y), colour, text="measure:N"),
    ]
    return drawn(
        top, alt.LayerChart(layer=layers, width=theme.room(520, 150), height=260), summary=summary, words=found.table
    )
