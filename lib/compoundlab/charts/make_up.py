"""What the neighbours of each representation are made of."""

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import text_width
from compoundlab.laboratory.representations import KINDS, MakeUp

BAR, ROW = 480, 22
_SHADES = [
    theme.tint(*own)
    for own in zip(
        (theme.BOTH, theme.SECOND, theme.PALETTE[3], theme.ACCENT, theme.MUTED),
        (0.65, 0.2, 0.85, 0.38, 0.1),
        strict=True,
    )
]


@charted
def make_up_chart(found: MakeUp) -> Figure:
    left = max(text_width(name, 13) for name in found.table["representation"]) + 20
    bar = theme.room(BAR, left)
    drawing, x, y = Drawing("bars", theme.room(max(left + bar, 680)), 0, "The kinds of neighbours"), 0.0, 10
    for kind, shade in zip(KINDS, _SHADES, strict=True):
        if x + 18 + text_width(kind, 12) > drawing.width:
            x, y = 0.0, y + 18
        drawing.band(x, x + 14, y, 14, shade)
        drawing.text(x + 18, y, kind, 12)
        x += text_width(kind, 12) + 36
    for (band,), table in found.table.group_by("occurrences", maintain_order=True):
        drawing.text(0, y := y + ROW + 8, f"Compounds with {band} occurrences (n = {table['n'][0]:,})", bold=True)
        for (name,), shares in table.group_by("representation", maintain_order=True):
            drawing.text(0, y := y + ROW, str(name))
            x = left
            for (kind, share, low, high), shade in zip(
                shares["kind", "share", "low", "high"].rows(), _SHADES, strict=True
            ):
                drawing.band(x, x + bar * share, y, ROW - 3, shade)
                if bar * share > 25:
                    drawing.text(
                        x + bar * share / 2,
                        y,
                        f"{share:.0%}",
                        11,
                        align="center",
                        tip=f"{kind}: {low:.0%} to {high:.0%}",
                    )
                x += bar * share
    drawing.height = y + ROW / 2
    margin = ((found.table["high"] - found.table["low"]) / 2).to_numpy().max()
    about = f"{found.about} The 95% bootstrap intervals are within ±{100 * margin:.0f} points."
    return drawn([heading("What are the neighbours?", about, drawing.width)], [drawing])
