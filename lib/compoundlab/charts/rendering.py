"""From a Vega-Lite specification to a picture. Nothing that it names is fetched."""

import json
import re
from base64 import b64encode
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from compoundlab.errors import InputError, check_whole

FORMATS = ("svg", "png", "pdf", "html", "zip")
DPI, MAX_DPI = 300, 2400
MAX_PIXELS = 150_000_000
MAX_SHOWN_AS_SVG = 3000  # marks; a figure with more shows as PNG, which keeps a notebook small
MAX_FIXED_WIDTH = 850  # pixels
SCALE = 96  # pixels to the printed inch, unless a specification's usermeta says otherwise

Spec = dict[str, Any]

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXPRESSION = re.compile(r"expr|.*Expr|calculate|filter|test|signal|update")
_ESCAPES = re.compile(r"(?:\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[bfv]))+|\\.")


def drawable(part: Any, key: str = "") -> Any:
    """A specification without what XML can't hold, on which the renderer aborts the whole process.

    A control character becomes its sign, such as ␋, so that labels that differed still do.
    """
    if isinstance(part, dict):
        return {drawable(name): drawable(own, name) for name, own in part.items()}
    if isinstance(part, list | tuple):
        return [drawable(own, key) for own in part]
    if not isinstance(part, str):
        return part
    if "\\" in part and _EXPRESSION.fullmatch(str(key)):
        part = _ESCAPES.sub(_drawable_escapes, part)
    return _NOT_XML.sub(lambda bad: chr(0x2400 + ord(bad[0])) if bad[0] < " " else "\ufffd", part)


def _drawable_escapes(found: re.Match[str]) -> str:
    """Within an expression, text may spell such characters as escapes."""
    if found[0][1] not in "uxbfv" or found[0] in ("\\u", "\\x"):
        return found[0]
    text = found[0].encode().decode("unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return json.dumps(drawable(text))[1:-1].replace("'", "\\'")


def check_figure_path(path: str | Path, dpi: int = DPI) -> str:
    """The format that a file name asks for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(f"A figure's name ends in .svg, .png, .pdf, .html or .zip, and {Path(path).name!r} doesn't.")
    check_whole("dpi", dpi, 10, MAX_DPI)
    return ending


@cache
def vega_script() -> str:
    """Vega as one script, which sets ``compoundlabVega``. Bundling takes two seconds, so it is kept on disk."""
    import vl_convert

    from compoundlab.cache import result_step  # the command line's --help needs this module, and not polars

    step = result_step("vega", version("vl-convert-python"))
    return step.once(lambda: {"js": vl_convert.javascript_bundle("globalThis.compoundlabVega = vegaEmbed;")})["js"]


def to_svg(spec: Spec) -> str:
    import vl_convert

    try:
        return vl_convert.vegalite_to_svg(drawable(spec), allowed_base_urls=[])
    except ValueError as error:
        raise InputError(f"The chart can't be drawn: {' '.join(str(error).splitlines()[:2])}") from error


def from_svg(svg: str, form: str, dpi: int = DPI, scale: int = SCALE) -> bytes:
    """A PDF and a PNG print at the same size. vl-convert takes a pixel for a point."""
    import vl_convert

    if form == "svg":
        return svg.encode()
    check_whole("pixels_per_inch", scale, 10, MAX_DPI)
    width, height = size(svg)
    if form == "pdf":
        points = f'width="{width * 72 / scale}" height="{height * 72 / scale}"'
        return vl_convert.svg_to_pdf(_sized(svg, points))
    if width * height * (dpi / scale) ** 2 > MAX_PIXELS:
        raise InputError(f"At {dpi} dpi the figure has over {MAX_PIXELS:,} pixels. Take fewer, or a PDF.")
    return vl_convert.svg_to_png(svg, scale=72 / scale, ppi=dpi)


def size(svg: str) -> tuple[float, float]:
    root = ElementTree.fromstring(svg[: svg.index(">")] + "/>")
    return float(root.attrib["width"]), float(root.attrib["height"])


def _sized(svg: str, attributes: str) -> str:
    return re.sub(r'width="\S+" height="\S+"', attributes, svg, count=1)


def shown(spec: Spec) -> dict[str, str]:
    """The picture for a notebook."""
    svg, text = to_svg(spec), {"text/plain": "<Figure. Run the cell, or trust the notebook, to see it.>"}
    if sum(map(len, spec.get("datasets", {}).values())) <= MAX_SHOWN_AS_SVG:
        # Without a size, a picture takes the notebook's width. Otherwise JupyterLab would cut a wide one off.
        return {"image/svg+xml": _sized(svg, "") if size(svg)[0] > MAX_FIXED_WIDTH else svg} | text
    return {"image/png": b64encode(from_svg(svg, "png", SCALE)).decode()} | text
