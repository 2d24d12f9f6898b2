"""A compound's uses: as a list of sentences, and as points on a map."""

import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.maps import box_around
from compoundlab.charts.panel import Panel, of, unchecked

_SCALE = alt.Scale(domain=[0, 0.5, 1], range=[theme.SECOND, "#9aa4af", theme.BOTH], interpolate="rgb")
_ROW, _BAR = 52, 64


@unchecked(False)
def use_list(table: pl.DataFrame, total: int) -> Panel:
    """The table has sentence, written, literal, reading and substitutes."""
    width = theme.room(460)
    letters = (width - _BAR - 12) // 6
    lines = [_around(text, written, letters) for text, written in table["sentence", "written"].rows()]
    rows = table.with_row_index("row").select(
        "row",
        "sentence",
        "literal",
        label=pl.format("{} {}", "reading", pl.Series([f"{chance:.2f}" for chance in table["literal"]])),
        lines=pl.Series(lines, dtype=pl.List(str)),
        instead=pl.when(pl.col("substitutes").list.len() > 0)
        .then("→ " + pl.col("substitutes").list.join(", "))
        .otherwise(pl.lit("")),
    )
    rows = rows.with_columns(label=pl.when(table["reading"] == "name").then(pl.lit("a name")).otherwise("label"))
    base = of("uses").encode(alt.Y("row:O", axis=None), tooltip="sentence:N")
    colour = alt.Color("literal:Q", scale=_SCALE, legend=None)
    along = alt.X("literal:Q", axis=None, scale=alt.Scale(domain=[0, 1], range=[0, _BAR]))
    text: dict[str, Any] = {"align": "left", "x": _BAR + 24, "limit": width - _BAR - 24}
    under = alt.ExprRef("14 * length(datum.lines) - 13")
    layers = [
        base.mark_bar(height=7, yOffset=-14, x=0, x2=_BAR, color=theme.GRID, aria=False),
        base.mark_bar(height=7, yOffset=-14).encode(along, colour),
        base.mark_text(align="left", x=0, fontSize=11).encode(text="label:N"),
        base.mark_text(**text, dy=-14, fontSize=12, lineHeight=14).encode(text="lines:N"),
        base.mark_text(**text, dy=under, fontSize=12, fontStyle="italic", color=theme.MUTED).encode(text="instead:N"),
    ]
    title = "Uses" if total == len(rows) else f"{len(rows)} of the {total:,} uses"
    size = {"width": width, "height": _ROW * len(rows)}
    return Panel(
        "uses", alt.LayerChart(layer=layers), {"uses": rows}, width, title, ["How likely each is literal"], size
    )


def _around(sentence: str, written: str, letters: int) -> list[str]:
    """Two lines of the sentence, which have the compound in brackets."""
    before, _, after = " ".join(sentence.split()).partition(written)
    room = max(2 * letters - len(written) - 20, 20)
    if len(before) > (share := max(room // 2, room - len(after))):
        before = "… " + before[-share:].partition(" ")[2]
    return textwrap.wrap(f"{before}[{written}]{after[:300]}", letters - 4, max_lines=2, placeholder=" …")


@unchecked(False)
def use_map(table: pl.DataFrame, words: Sequence[str], caption: str) -> Panel:
    """The table has word, sentence, literal, reading, origin, x and y. The first of the ``words`` is the compound."""
    size = theme.room(380, 10), 380
    box = box_around(table["x", "y"].to_numpy(), size)
    x, y = (
        channel(f"{axis}:Q", axis=None, scale=alt.Scale(domain=ends.tolist(), nice=False, zero=False))
        for channel, axis, ends in zip((alt.X, alt.Y), "xy", box.T, strict=True)
    )
    kind = pl.when(pl.col("reading") == "name").then(pl.lit("as a name")).otherwise("word")
    table = table.with_columns(pl.col("sentence").str.head(400), kind=kind)
    shapes = dict(
        zip((*words[:1], "as a name", *words[1:]), ("circle", "diamond", "triangle-up", "square"), strict=False)
    )
    shapes = {name: shape for name, shape in shapes.items() if name in table["kind"]}
    below: dict[str, Any] = {"orient": "bottom", "direction": "horizontal"}
    scale = alt.Scale(domain=list(shapes), range=list(shapes.values()))
    shape = alt.Shape("kind:N", title=None, scale=scale, legend=below | {"columns": 2})
    colour = alt.Fill("literal:Q", title="idiomatic to literal", scale=_SCALE, legend=below | {"gradientLength": 120})
    base = of("map").encode(x, y, shape, tooltip=["sentence:N", "origin:N"])
    is_yours = alt.when("datum.origin == 'yours'").then(alt.value(170)).otherwise(alt.value(70))
    layers = [
        base.transform_filter("!isValid(datum.literal)").mark_point(
            size=36, stroke=theme.MUTED, strokeWidth=1, fill="transparent"
        ),
        base.transform_filter("isValid(datum.literal)")
        .mark_point(opacity=1, stroke="white", strokeWidth=0.5)
        .encode(colour, size=is_yours),
    ]
    chart = alt.LayerChart(layer=layers, width=size[0], height=size[1], view={"stroke": theme.LINE})
    title, _, kept = caption.partition(", which ")
    return Panel("map", chart, {"map": table}, size[0], title, [f"It {kept}."])
