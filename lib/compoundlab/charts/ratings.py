"""Charts of single ratings."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.correlations import with_range
from compoundlab.charts.drawing import Drawing, heading, paragraphs
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import place_labels, shortened, text_width
from compoundlab.compositionality.scatter import SCALE, Distributions, Scatter, YourRatings
from compoundlab.spelling import readable

SIZE = (460, 360)
NAMED = 10  # outliers
MAX_POINTS = 2500
_RATERS = {"you": (theme.BOTH, "cross"), "people": (theme.INK, "triangle-up"), "model": (theme.ACCENT, "square")}


@charted
def scatter_chart(found: Scatter) -> Figure:
    return drawn(draw_agreement(found), scatter(found), table=found.table, correlation=found.correlation.table)


def draw_agreement(found: Scatter) -> Drawing:
    _, rho, low, high, n, coverage, _ = found.correlation.table.row(0)
    sampled = f" A random {MAX_POINTS:,} are drawn." * (n > MAX_POINTS)
    about = (
        f"The range is a 95% bootstrap interval. The largest outliers are named.{sampled} {found.correlation.credit}"
    )
    return paragraphs(
        "heading",
        560,
        (f"Predicted and rated: the {found.correlation.side}", 20, theme.INK),
        (f"Spearman's ρ = {with_range(rho, low, high)}, n = {n:,} (coverage {coverage:.0%})", 13, theme.INK),
        (about, 12, theme.MUTED),
    )


def scatter(found: Scatter) -> alt.LayerChart:
    """A click on a point reports its compound."""
    table = found.table.select("score", "rating", target="compound", label=pl.col("compound").str.replace_all("_", " "))
    rest = table[NAMED:].sample(min(len(table[NAMED:]), MAX_POINTS - NAMED), seed=0)
    size = theme.room(SIZE[0], 50), SIZE[1]
    values = table.select("score", "rating").to_numpy()
    margin = np.maximum(np.ptp(values, axis=0), 0.1) * 0.06
    low, high = values.min(0) - margin, values.max(0) + margin
    pixels, others = ((own - low) / (high - low) * size for own in (values[:NAMED], rest["score", "rating"].to_numpy()))
    # Of outliers that lie in a heap, only the first three get a name.
    has_room = np.tril(np.linalg.norm(pixels[:, None] - pixels, axis=2) < 25).sum(1) <= 3
    outliers, pixels = table[:NAMED].filter(has_room), pixels[has_room]
    named = [shortened(label, 150, 12) for label in outliers["label"]]
    sizes = np.array([(text_width(label, 12) + 4, 15) for label in named])
    centres = place_labels(pixels, sizes, [5] * len(named), size, others)
    edges = pixels.clip(centres - sizes / 2, centres + sizes / 2)
    places, ends = (own / size * (high - low) + low for own in (centres, edges))
    lines = outliers.with_columns(x2=ends[:, 0].round(4), y2=ends[:, 1].round(4))
    labels = outliers.with_columns(label=pl.Series(named), score=places[:, 0], rating=places[:, 1])

    titles = "score" + f" ({shortened(found.predictor, 260, 13)})" * bool(found.predictor), "rating"

    def layer(rows: pl.DataFrame) -> Any:
        scales = (alt.Scale(domain=[float(a), float(b)], nice=False) for a, b in zip(low, high, strict=True))
        axes = zip((alt.X, alt.Y), ("score:Q", "rating:Q"), titles, scales, strict=True)
        channels = (kind(own, title=title, scale=scale, axis=alt.Axis(tickCount=6)) for kind, own, title, scale in axes)
        return alt.Chart(theme.rows(rows.with_columns(pl.col("score", "rating").round(4)).to_dicts())).encode(
            *channels, tooltip="label:N"
        )

    points = {"cursor": "pointer", "aria": False, "size": 45}
    return alt.LayerChart(
        layer=[
            layer(rest).mark_circle(color=theme.ACCENT, opacity=0.4, **points),
            layer(lines).mark_rule(color=theme.MUTED, aria=False).encode(x2="x2", y2="y2"),
            layer(table[:NAMED]).mark_circle(color=theme.INK, opacity=1, **points),
            layer(labels).mark_text(fontSize=12, cursor="pointer").encode(text="label:N"),
        ],
        width=size[0],
        height=size[1],
    )


@charted
def distributions_chart(found: Distributions) -> Figure:
    edges = np.histogram_bin_edges(found.table["rating"], 10)
    parts = {
        side: np.histogram(part["rating"], edges)[0]
        for (side,), part in found.table.group_by("side", maintain_order=True)
    }
    height = alt.Scale(domain=[0, int(max(counts.max() for counts in parts.values()))])
    charts = []
    for side, counts in parts.items():
        bins = pl.DataFrame({"rating": edges[:-1], "to": edges[1:], "compounds": counts}).to_dicts()
        across = alt.X(
            "rating:Q",
            bin="binned",
            title=f"rating of the {side} (n = {counts.sum():,})",
            axis=alt.Axis(tickCount=5, format=".3~g"),
        )
        bars = (
            alt.Chart(theme.rows(bins))
            .mark_bar(color=theme.ACCENT)
            .encode(across, alt.Y("compounds:Q", scale=height), x2="to")
        )
        charts.append(alt.LayerChart(layer=[bars], width=200, height=150))
    return drawn(heading("How the ratings are spread", found.credit, 720), charts)


def draw_ratings(found: YourRatings) -> list[Drawing]:
    agreement, names = found.agreement, [shortened(readable(word), 200, 13) for word in found.table["compound"]]
    left, row = max(text_width(name, 13) for name in names) * 1.06 + 20, 26
    step = theme.room(70 * SCALE, left + 30) / SCALE
    drawing = Drawing("ratings", left + step * SCALE + 30, row * (len(names) + 2.5), "Your ratings beside the others")
    bottom = row * (len(names) + 1)
    for tick in range(SCALE + 1):
        drawing.line(left + step * tick, row, left + step * tick, bottom)
        drawing.text(
            left + step * tick,
            row / 2,
            {0: "0 opaque", SCALE: f"{SCALE} literal"}.get(tick, str(tick)),
            12,
            theme.MUTED,
            "center",
        )
    for at, (name, (_, *ratings)) in enumerate(zip(names, found.table.iter_rows(), strict=True)):
        y = row * (at + 1.5)
        drawing.text(0, y, name)
        drawing.line(left + step * min(ratings), y, left + step * max(ratings), y, theme.LINE, 3)
        for shift, (who, (colour, shape)), rating in zip((-4, 0, 4), _RATERS.items(), ratings, strict=True):
            drawing.point(
                left + step * rating, y + shift, shape, 60, colour, who == "people", tip=f"{who}: {rating:.1f}"
            )
    for at, (who, (colour, shape)) in enumerate(_RATERS.items()):
        drawing.point(left + 1.6 * step * at, bottom + 22, shape, 60, colour, who == "people")
        drawing.text(left + 1.6 * step * at + 10, bottom + 22, {"people": "ratings"}.get(who, who), 12, colour)
    summary = f"You agree with the ratings at ρ = {agreement['you']:.2f}, and the model at {agreement['model']:.2f}"
    about = f"With n = {len(names)}, much is chance. A score is shown as the rating of its rank. {found.credit}"
    return [paragraphs("heading", 560, (summary + ".", 14, theme.INK), (about, 12, theme.MUTED)), drawing]


@charted
def ratings_chart(found: YourRatings) -> Figure:
    return drawn(*draw_ratings(found))
