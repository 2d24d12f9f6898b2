"""A model's answers to one question, as lists with bars."""

from collections.abc import Iterable

import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import shortened
from compoundlab.paraphrases.filler import Fillings
from compoundlab.paraphrases.network import SLOTS
from compoundlab.relations.classifier import Interpretation
from compoundlab.spelling import readable

ROW, TOP, SHOWN = 24, 44, 8


def draw_interpretation(found: Interpretation) -> list[Drawing]:
    (relation, _), gap = found.table.row(0), found.gap
    trained = f" It was trained on this pair, as {' and '.join(map(str, found.trained_as))}, so this is partly recall."
    about = f"By {found.model}." + trained * bool(found.trained_as)
    likely = ((str(name), share, f"{share:.2f}", None) for name, share in found.table.head(SHOWN).iter_rows())
    near = (
        (f"{x}{gap}{y}: {label}", cosine, f"{cosine:.2f}", f"{x}{gap}{y}")
        for x, y, label, cosine in found.nearest.iter_rows()
    )
    drawings = [
        heading(f"{found.label}: {relation}", about, 760),
        _bars("relations", "Likely relations", "probability", 320, theme.ACCENT, likely),
        _bars("nearest", "Nearest labelled examples", "cosine", 420, theme.MUTED, near),
    ]
    if len(found.paths):
        paths = found.paths.group_by("reads").agg(pl.sum("count")).sort("count", "reads", descending=True).rows()
        rows = ((path, count / paths[0][1], str(count), None) for path, count in paths[:SHOWN])
        drawings.append(
            _bars("paths", f"Paths from X = {found.words[0]} to Y = {found.words[1]}", "count", 420, theme.BOTH, rows)
        )
    return drawings


@charted
def interpretation_chart(found: Interpretation) -> Figure:
    title, likely, near, *paths = draw_interpretation(found)
    return drawn([title], [likely, near], *paths, relations=found.table, nearest=found.nearest, paths=found.paths)


def draw_fillings(found: Fillings) -> list[Drawing]:
    question = " ".join("___" if slot == found.slot else readable(found.table[slot][0]) for slot in SLOTS)
    most = found.table["probability"][0]
    rows = (
        (readable(" ".join(words)) + f"  (seen {count}×)" * bool(count), share / most, f"{share:.3f}", None)
        for *words, share, count in found.table.iter_rows()
    )
    about = (
        "The biLSTM's guesses. Those that are not marked as seen were not among the paraphrases that it learned from."
    )
    return [heading(question, about, 620), _bars("fillings", "Paraphrase", "probability", 460, theme.ACCENT, rows)]


@charted
def fillings_chart(found: Fillings) -> Figure:
    return drawn(*draw_fillings(found))


def _bars(
    name: str, title: str, measure: str, width: int, colour: str, rows: Iterable[tuple[str, float, str, str | None]]
) -> Drawing:
    """A row has its text, the length of its bar up to 1, its value as text, and what a click on it reports."""
    drawing = Drawing(name, width := theme.room(width), TOP, title)
    drawing.text(0, 10, shortened(title, width - 70, 14, True), 14, colour, bold=True)
    drawing.text(width, 10, measure, 12, theme.MUTED, "right")
    drawing.line(0, 25, width, 25, colour, 2)
    for at, (text, share, value, target) in enumerate(rows):
        drawing.height = (y := TOP + at * ROW) + ROW / 2
        drawing.band(0, (width - 44) * min(max(share, 0), 1), y, ROW - 3, theme.tint(colour, 0.18))
        drawing.text(4, y, shortened(text, width - 48, 13), tip=text, target=target)
        drawing.text(width, y, value, 12, theme.MUTED, "right")
    return drawing
