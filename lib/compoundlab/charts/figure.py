"""The figure of an exploration: heading, lists, map and source."""

import textwrap

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, drawn
from compoundlab.charts.maps import draw_map
from compoundlab.charts.neighbours import draw_lists
from compoundlab.exploration.result import Exploration


def exploration_chart(found: Exploration, method: str = "umap") -> theme.Figure:
    """One figure that can be read without the notebook around it."""
    panels = [draw_lists(found), draw_map(found, method)]
    width = sum(panel.width for panel in panels)
    reading = found.reading
    heading = _paragraphs(
        "heading",
        width,
        (f"{found.compound.label}: {reading.verdict}", 20, theme.INK),
        (found.about.get("gloss") or "", 13, theme.MUTED),
        (found.figures, 14, theme.INK),
        (" ".join(reading.sentences), 13, theme.INK),
        (" ".join(reading.cautions), 13, theme.COMPOSED),
    )
    space = found.space
    source = (
        f"Space {space.name} ({space.kind}, {len(space):,} words, {space.dimensions} dimensions, "
        f"{space.fingerprint[:8]}). Composed by a model that never saw this compound. "
        + space.provenance.get("credits", "")
    )
    return drawn([heading], panels, [_paragraphs("source", width, (source, 11, theme.MUTED))])


def _paragraphs(name: str, width: float, *paragraphs: tuple[str, int, str]) -> Drawing:
    drawing = Drawing(name, width, 0)
    for text, size, colour in paragraphs:
        for line in textwrap.wrap(text, int(width / size / 0.47)):
            drawing.text(0, drawing.height + size * 0.7, line, size, colour, bold=size >= 20)
            drawing.height += size * 1.4
        drawing.height += 3 * bool(text)
    return drawing
