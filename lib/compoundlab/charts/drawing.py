"""Charts whose marks are laid out in pixels: the neighbour lists, the map and the figure's heading.

A drawing is data. One Altair chart, built once, draws them all, so a new compound costs no chart building.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import altair as alt

from compoundlab.charts.theme import CONFIG, INK, LINE, Figure, figure


@dataclass
class Drawing:
    """Marks may carry a ``tip`` that shows on hover, and a ``target``: the compound that a click leads to."""

    name: str
    width: float
    height: float
    description: str = ""
    marks: list[dict[str, Any]] = field(default_factory=list)

    def line(self, x: float, y: float, x2: float, y2: float, colour: str = LINE, width: float = 1, **more: Any) -> None:
        self._add("line", x, y, x2=round(x2, 1), y2=round(y2, 1), colour=colour, size=width, **more)

    def point(self, x: float, y: float, shape: str, area: float, colour: str, hollow: bool, **more: Any) -> None:
        self._add("point", x, y, shape=shape, size=area, colour=colour, fill="white" if hollow else colour, **more)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 13,
        colour: str = INK,
        align: str = "left",
        bold: bool = False,
        italic: bool = False,
        **more: Any,
    ) -> None:
        weight, style = "bold" if bold else "normal", "italic" if italic else "normal"
        self._add("text", x, y, text=text, size=size, colour=colour, align=align, weight=weight, style=style, **more)

    def _add(self, kind: str, x: float, y: float, **more: Any) -> None:
        self.marks.append({"kind": kind, "x": round(x, 1), "y": round(y, 1), **more})

    def spec(self) -> dict[str, Any]:
        """The Vega-Lite specification of this drawing alone."""
        size = {"width": self.width, "height": self.height, "padding": 8, "autosize": "none"}
        return {**_layers(), **size, "datasets": {"marks": self.marks}, "description": self.description}


def specs(drawings: Sequence[Drawing]) -> dict[str, dict[str, Any]]:
    """Each drawing's specification under its name, as a widget's panels take them."""
    return {drawing.name: drawing.spec() for drawing in drawings}


def paragraphs(name: str, width: float, *texts: tuple[str, int, str]) -> Drawing:
    """Each text, with its size and colour, wrapped to the width."""
    drawing = Drawing(name, width, 0)
    for text, size, colour in texts:
        for line in textwrap.wrap(text, int(width / size / 0.47), break_on_hyphens=False):
            drawing.text(0, drawing.height + size * 0.7, line, size, colour, bold=size >= 20)
            drawing.height += size * 1.4
        drawing.height += 3 * bool(text)
    return drawing


def drawn(*rows: Sequence[Drawing | alt.LayerChart], shared_colour: bool = False) -> Figure:
    """Rows of drawings and charts as one figure."""

    def chart(drawing: Drawing | alt.LayerChart) -> alt.LayerChart:
        if not isinstance(drawing, Drawing):
            return drawing
        return _chart().properties(width=drawing.width, height=drawing.height, data=alt.NamedData(drawing.name))

    own: Any = {"scale": {"color": "shared" if shared_colour else "independent"}}
    with alt.utils.schemapi.debug_mode(False):
        charts = [
            alt.HConcatChart(hconcat=[chart(drawing) for drawing in row], spacing=28, resolve=own) for row in rows
        ]
    return figure(
        *charts,
        datasets={drawing.name: drawing.marks for row in rows for drawing in row if isinstance(drawing, Drawing)},
    )


@cache
def _chart() -> alt.LayerChart:
    def own(name: str) -> dict[str, str]:
        return {"expr": f"datum.{name}"}

    def layer(kind: str, mark: str, **properties: Any) -> alt.Chart:
        at: dict[str, Any] = {"aria": kind == "text"}
        if kind != "line":
            at |= {"tooltip": own("tip"), "cursor": {"expr": "datum.target ? 'pointer' : 'default'"}}
        only = [{"filter": {"field": "kind", "equal": kind}}]
        pixels: list[Any] = [alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)]
        pixels += [alt.X2("x2"), alt.Y2("y2")] if kind == "line" else []
        return alt.Chart(mark={"type": mark, **at, **properties}, transform=only).encode(*pixels)  # type: ignore[arg-type]

    with alt.utils.schemapi.debug_mode(False):
        colour, size = own("colour"), own("size")
        font = {
            "fontSize": size,
            "fontWeight": own("weight"),
            "fontStyle": own("style"),
            "align": own("align"),
        }
        outline = {"stroke": colour, "fill": own("fill"), "strokeWidth": 2, "opacity": 1}
        return alt.LayerChart(
            layer=[
                layer("line", "rule", stroke=colour, strokeWidth=size),
                layer("point", "point", shape=own("shape"), size=size, **outline),
                layer("text", "text", text=own("text"), color=colour, description=own("text"), **font),
            ]
        )


@cache
def _layers() -> dict[str, Any]:
    return {**_chart().properties(data=alt.NamedData("marks")).to_dict(validate=False), "config": CONFIG}
