"""The figure of an exploration: heading, lists, map and source."""

from compoundlab.charts import theme
from compoundlab.charts.drawing import drawn, paragraphs
from compoundlab.charts.maps import draw_map
from compoundlab.charts.neighbours import draw_lists
from compoundlab.exploration.result import Exploration


def exploration_chart(found: Exploration, method: str = "umap") -> theme.Figure:
    """One figure that can be read without the notebook around it."""
    panels = [draw_lists(found), draw_map(found, method)]
    width = sum(panel.width for panel in panels)
    reading = found.reading
    heading = paragraphs(
        "heading",
        width,
        (f"{found.compound.label}: {reading.verdict}", 20, theme.INK),
        (found.about.get("gloss") or "", 13, theme.MUTED),
        (found.figures, 14, theme.INK),
        (" ".join(reading.sentences), 13, theme.INK),
        (" ".join(reading.cautions), 13, theme.COMPOSED),
        *((line, 13, theme.INK) for line in found.literalness),
    )
    space = found.space
    source = (
        f"Space {space.name} ({space.kind}, {len(space):,} words, {space.dimensions} dimensions, "
        f"{space.fingerprint[:8]}). Composed by a model that never saw this compound. "
        + space.provenance.get("credits", "")
    )
    return drawn([heading], panels, [paragraphs("source", width, (source, 11, theme.MUTED))])
