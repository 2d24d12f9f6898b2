"""The figure of an exploration: heading, lists, map and source."""

import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.drawing import paragraphs
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.maps import draw_map
from compoundlab.charts.neighbours import draw_lists
from compoundlab.exploration.result import Exploration
from compoundlab.origins import note


@charted
def exploration_chart(found: Exploration, method: str = "umap") -> Figure:
    """One figure that can be read without the notebook around it."""
    panels = [draw_lists(found), draw_map(found, method)]
    width = sum(panel.width for panel in panels)
    reading = found.reading
    told = not theme.in_column()  # a paper has its caption for that
    top = paragraphs(
        "heading",
        width,
        (found.headline, 20, theme.INK),
        ((found.about.get("gloss") or "") * told, 13, theme.MUTED),
        (found.rating, 14, theme.INK),
        (" ".join(reading.sentences) * told, 13, theme.INK),
        (" ".join(reading.cautions), 13, theme.ACCENT),
        *((line, 13, theme.INK) for line in found.literalness * told),
        (found.figures, 13, theme.MUTED),
    )
    space = found.space
    source = (
        f"Space {space.name} ({space.kind}, {len(space):,} words, {space.dimensions} dimensions, "
        f"{space.fingerprint[:8]}). "
        + "Composed by a model that never saw this compound. " * bool(found.composers)
        + space.provenance.get("credits", "")
    )
    judgement = pl.DataFrame([found.judgement])
    note("maps", found.map(method).settings)
    tables = {"neighbours": found.table, "scores": found.scores, "map": found.map(method).table}
    below = paragraphs("source", width, (source, 11, theme.MUTED))
    return drawn(top, panels, below, **tables, judgement=judgement, compositionality=found.compositionality)
