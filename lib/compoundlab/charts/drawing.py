"""Charts whose marks are laid out in pixels: the neighbour lists, the map and the figure's heading.

A drawing is data. One Altair chart, built once, draws them all, so a new compound costs no chart building.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import altair as alt

from compoundlab.charts.theme import CONFIG, INK, LINE, MUTED, in_column, room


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

    def band(self, x: float, x2: float, y: float, height: float, colour: str, **more: Any) -> None:
        """A rectangle around the line at ``y``, behind all other marks."""
        self._add("band", x, y - height / 2, x2=round(x2, 1), y2=round(y + height / 2, 1), colour=colour, **more)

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

    def chart(self) -> alt.LayerChart:
        """The drawing as a part of a figure, which holds the marks under its name."""
        return _chart().properties(width=self.width, height=self.height, data=alt.NamedData(self.name))

    def spec(self) -> dict[str, Any]:
        """The Vega-Lite specification of this drawing alone."""
        size = {"width": self.width, "height": self.height, "padding": 8, "autosize": "none"}
        return {**_layers(), **size, "datasets": {"marks": self.marks}, "description": self.description}


def specs(drawings: Sequence[Drawing]) -> dict[str, dict[str, Any]]:
    """Each drawing's specification under its name, as a widget's panels take them."""
    return {drawing.name: drawing.spec() for drawing in drawings}


def paragraphs(name: str, width: float, *texts: tuple[str, int, str]) -> Drawing:
    """Each text, with its size and colour, wrapped to the width."""
    drawing = Drawing(name, width := room(width), 0, texts[0][0])
    for text, size, colour in texts:
        is_title, size = size >= 20, min(size, 16) if in_column() else size
        for line in textwrap.wrap(text, int(width / size / (0.54 if is_title else 0.47)), break_on_hyphens=False):
            drawing.text(0, drawing.height + size * 0.7, line, size, colour, bold=is_title)
            drawing.height += size * 1.4
        drawing.height += 3 * bool(text)
    return drawing


def heading(title: str, about: str, width: float) -> Drawing:
    return paragraphs("heading", max(width, 520), (title, 20, INK), (about, 12, MUTED))


@cache
def _chart() -> alt.LayerChart:
    def own(name: str) -> dict[str, str]:
        return {"expr": f"datum.{name}"}

    def layer(kind: str, mark: str, **properties: Any) -> alt.Chart:
        at: dict[str, Any] = {"aria": kind == "text", "tooltip": None}
        if kind in ("point", "text"):
            at |= {"tooltip": own("tip"), "cursor": {"expr": "datum.target ? 'pointer' : 'default'"}}
        only = [{"filter": {"field": "kind", "equal": kind}}]
        pixels: list[Any] = [alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)]
        pixels += [alt.X2("x2"), alt.Y2("y2")] if kind in ("band", "line") else []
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
                layer("band", "rect", fill=colour),
                layer("line", "rule", stroke=colour, strokeWidth=size),
                layer("point", "point", shape=own("shape"), size=size, **outline),
                layer("text", "text", text=own("text"), color=colour, description=own("text"), **font),
            ]
        )


@cache
def _layers() -> dict[str, Any]:
    return {**_chart().properties(data=alt.NamedData("marks")).to_dict(validate=False), "config": CONFIG}
