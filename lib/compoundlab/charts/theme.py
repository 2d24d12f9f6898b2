"""The one look of all charts, and their export."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import altair as alt

from compoundlab.errors import InputError
from compoundlab.storage import atomic

# Okabe and Ito's colours, darkened to read as text. Blue is observed and orange composed, as in Dima 2019.
OBSERVED, COMPOSED, SECOND, BOTH = "#0067a5", "#c44f00", "#9c3d78", "#00785a"
INK, MUTED, LINE = "#1f2328", "#656d76", "#d0d7de"
PALETTE = (
    COMPOSED, OBSERVED, BOTH, SECOND, "#b08800", "#56b4e9", INK, "#e377c2", "#7cb342", "#6f42c1", "#f2a45e", "#8c564b",
    "#17becf", "#8b949e",
)  # fmt: skip
MAX_SHOWN_AS_SVG = 3000  # marks; a figure with more shows as PNG, which keeps a notebook small
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
FORMATS = ("svg", "png", "pdf")

CONFIG = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "text": {"color": INK, "fontSize": 13, "baseline": "middle"},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "gridColor": "#eaeef2"},
    "legend": {"labelFontSize": 12, "labelColor": INK},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "subtitleColor": MUTED,
        "subtitleFontSize": 12,
    },
}


def check_figure_path(path: str | Path) -> str:
    """The format that a file name asks for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(f"A figure's name ends in .svg, .png or .pdf, and {Path(path).name!r} doesn't.")
    return ending


class Figure(alt.VConcatChart):
    """An Altair chart that shows as a picture, since Altair's own display fetches scripts from the web."""

    def render(self, form: str) -> bytes:
        import vl_convert

        spec = self.to_dict(validate=False)
        if form == "svg":
            return vl_convert.vegalite_to_svg(spec).encode()
        return vl_convert.vegalite_to_png(spec, scale=2) if form == "png" else vl_convert.vegalite_to_pdf(spec)

    def export(self, path: str | Path) -> Path:
        """Write SVG, PNG or PDF, according to the file's ending."""
        content = self.render(check_figure_path(path))
        with atomic(path) as temporary:
            temporary.write_bytes(content)
        return Path(path).expanduser()

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        import vl_convert

        spec = self.to_dict(validate=False)
        if sum(map(len, spec.get("datasets", {}).values())) <= MAX_SHOWN_AS_SVG:
            return {"image/svg+xml": vl_convert.vegalite_to_svg(spec), "text/plain": "<Figure>"}
        return {"image/png": b64encode(vl_convert.vegalite_to_png(spec)).decode(), "text/plain": "<Figure>"}


def figure(*rows: Any, datasets: dict[str, Any] | None = None) -> Figure:
    """The charts one above the other, in the theme."""
    own: Any = {"scale": dict.fromkeys(("color", "size", "shape"), "independent")}  # each legend by its chart
    with alt.utils.schemapi.debug_mode(False):
        return Figure(
            vconcat=list(rows),
            config=CONFIG,
            datasets=datasets or {},
            padding=12,
            spacing=14,
            resolve=own,
        )


def colour_by(field: str, values: list[str], **options: Any) -> alt.Color:
    options.setdefault("legend", alt.Legend(labelLimit=320, symbolLimit=40))
    return alt.Color(f"{field}:N", title=None, scale=alt.Scale(domain=values, range=list(PALETTE)), **options)


def spec(chart: alt.LayerChart, brush: str = "") -> dict[str, Any]:
    """A chart's specification for a widget. ``brush`` names the channels, x, y or both, that can be dragged over."""
    with alt.utils.schemapi.debug_mode(False):
        found = chart.to_dict(validate=False)
    if brush:
        found["layer"][0]["params"] = [
            {"name": "brush", "select": {"type": "interval", "encodings": list(brush), "zoom": False}}
        ]
    return {**found, "config": CONFIG}


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white.

    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return "#" + bytes(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()
