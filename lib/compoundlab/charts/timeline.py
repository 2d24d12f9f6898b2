"""A word through time: its trends, its strongest contexts, and two maps."""

from itertools import pairwise

import numpy as np
import polars as pl

from compoundlab.change.maps import modifier_map, progression
from compoundlab.change.timeline import Timeline
from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, paragraphs
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.labels import shortened
from compoundlab.charts.points import TOP, dot, draw_labelled, fitted, framed
from compoundlab.errors import check_choice
from compoundlab.origins import note
from compoundlab.spelling import readable

WIDTH = 880
FRAME = (400, 330)
TREND_HEIGHT = 96
NAMED_MODIFIERS = 16
CELL, BANDWIDTH = 10, 24  # pixels, of the density
LEVELS = (0.15, 0.3, 0.5, 0.7, 0.9)  # shares of its peak


@charted
def timeline_chart(
    timeline: Timeline, word: str, period: str | None = None, method: str = "mds", moving: bool = False
) -> Figure:
    *rows, left, right = draw_timeline(timeline, word, period, method, moving)
    word, period = timeline.find(word), period or timeline.periods["period"][-1]
    head = timeline.head_of(word)
    tables = {
        "trends": timeline.table.filter(pl.col("word").is_in([word, head])),
        "families": timeline.families.filter(head=head, period=period),
    }
    maps = {
        "progression": progression(timeline, word, method, period if moving else None),
        "modifiers": modifier_map(timeline, head, method),
    }
    for name, found in maps.items():
        if found is not None:
            note("maps", found.settings)
            tables[name] = found.table
    return drawn(*rows, [left, right], **tables)


def draw_timeline(timeline: Timeline, word: str, period: str | None, method: str, moving: bool) -> list[Drawing]:
    word, labels = timeline.find(word), timeline.periods["period"].to_list()
    check_choice("period", period := labels[-1] if period is None else period, labels)
    used = timeline.periods.filter(pl.col("used") > 0)["used"].to_numpy() / 1e6
    sizes = (
        f"sampled to {used.mean():.2g}" if timeline.about["equal_size"] else f"of {used.min():.2g} to {used.max():.2g}"
    )
    about = (
        f"{timeline.name}: periods {sizes} million words. A gap means too little text, or fewer than "
        f"{timeline.about['min_occurrences']} occurrences of a word involved. {timeline.about['credits']}"
    )
    told = []
    for own in dict.fromkeys((word, timeline.head_of(word))):
        now = timeline.of(own).filter(period=period).row(0, named=True)
        count = "too little text" if now["frequency"] is None else f"{now['frequency']:,} occurrences"
        contexts = f" Strongest contexts: {', '.join(map(readable, now['contexts']))}." if now["contexts"] else ""
        told.append(
            (f"{readable(own)}, {period}: {count}.{contexts}", 13, theme.OBSERVED if own == word else theme.SECOND)
        )
    return [
        paragraphs("heading", WIDTH, (f"{readable(word)} through time", 20, theme.INK), (about, 12, theme.MUTED)),
        _trends(timeline, word, labels.index(period)),
        paragraphs("contexts", WIDTH, *told),
        _progression(timeline, word, period, method, moving),
        _density(timeline, timeline.head_of(word), period, method),
    ]


def _trends(timeline: Timeline, word: str, now: int) -> Drawing:
    head = timeline.head_of(word)
    own, of_head = (
        (timeline.of(word), theme.OBSERVED),
        (timeline.of(head), theme.OBSERVED if head == word else theme.SECOND),
    )
    panels = {
        "per million words": [(*own, "per_million")],
        f"modifiers of {readable(head)}": [(*of_head, "family")],
        "semantic density": [(*of_head, "density")] * (head != word) + [(*own, "density")],
    }
    panels |= {"compositionality (cosine)": [(*own, "compound_score")]} if head != word else {}
    across, height, periods = 2 if theme.in_column() else 4, TREND_HEIGHT, timeline.periods
    drawing = Drawing("trends", theme.room(WIDTH), 0, f"Trends of {readable(word)}")
    width = drawing.width / across - 52
    for number, (title, series) in enumerate(panels.items()):
        left, top = 40 + number % across * (width + 52), 30 + number // across * (height + 56)
        drawing.height = top + height + 24
        xs = left + (np.arange(len(periods)) + 0.5) * width / len(periods)
        peak = max((value for table, _, column in series for value in table[column].drop_nulls()), default=0)
        drawing.text(left - 20, top - 20, shortened(title, width + 40, 13, True), bold=True)
        half = width / len(periods) / 2
        drawing.band(xs[now] - half, xs[now] + half, top + height / 2 - 3, height + 6, theme.FOCUS)
        for share in (0, 1)[: 1 + (peak > 0)]:
            drawing.line(left, top + height * (1 - share), left + width, top + height * (1 - share))
            drawing.text(left - 5, top + height * (1 - share), _number(share * peak), 11, theme.MUTED, "right")
        drawing.text(left, top + height + 13, str(periods["first"][0]), 11, theme.MUTED)
        drawing.text(left + width, top + height + 13, str(periods["last"][-1]), 11, theme.MUTED, "right")
        for table, colour, column in series:
            values = zip(xs, table[column], table["period"], strict=True)
            points = [
                None if v is None else (x, top + height * (1 - v / (peak or 1)), f"{p}: {_number(v)}")
                for x, v, p in values
            ]
            for first, second in pairwise(points):
                if first and second:
                    drawing.line(*first[:2], *second[:2], colour, 2)
            for x, y, tip in filter(None, points):
                drawing.point(
                    x,
                    y,
                    "circle" if colour == theme.OBSERVED else "square",
                    22,
                    colour,
                    colour == theme.OBSERVED,
                    tip=tip,
                )
    return drawing


def _progression(timeline: Timeline, word: str, period: str, method: str, moving: bool) -> Drawing:
    found = progression(timeline, word, method, period if moving else None)
    if found is None:
        return paragraphs(
            "progression", FRAME[0], (f"Too few occurrences to place {readable(word)} on a map.", 13, theme.MUTED)
        )
    title = f"In the space of {period}" if moving else "In the fixed space"
    drawing = framed("progression", f"{title} ({_method(found.method)})", found, FRAME)
    points, looks = fitted(found.table["x", "y"].to_numpy(), FRAME), []
    rows, firsts = found.table.to_dicts(), dict(timeline.periods["period", "first"].rows())
    for at, row in enumerate(rows):
        if row["is_landmark"]:
            looks.append(dot(shortened(readable(row["word"]), 110, 11), theme.MUTED, size=11, area=8))
            continue
        colour, shape = (theme.OBSERVED, "circle") if row["word"] == word else (theme.SECOND, "square")
        is_now = row["period"] == period
        label = shortened(readable(row["word"]), 150, 13) + " " if is_now else ""
        looks.append(
            dot(
                f"{label}{firsts[row['period']]}",
                colour,
                shape=shape,
                bold=is_now,
                area=130 if is_now else 36,
                hollow=not is_now,
            )
        )
        earlier = [place for place in range(at) if rows[place]["word"] == row["word"]]
        if earlier:
            (x, y), (x2, y2) = points[[earlier[-1], at]] + (0, TOP)
            drawing.line(x, y, x2, y2, theme.tint(colour, 0.45), 2)
    draw_labelled(drawing, points, looks, FRAME)
    drawing.text(0, TOP + FRAME[1] + 18, "A period is named by its first year. Grey: frequent nouns.", 12, theme.MUTED)
    return drawing


def _density(timeline: Timeline, head: str, period: str, method: str) -> Drawing:
    if (found := modifier_map(timeline, head, method)) is None:
        return paragraphs("density", FRAME[0], (f"{readable(head)} has too few modifiers for a map.", 13, theme.MUTED))
    title = shortened(f"Modifiers of {readable(head)}, {period} ({_method(found.method)})", FRAME[0], 14, True)
    drawing = framed("density", title, found, FRAME)
    now = dict(timeline.families.filter(head=head, period=period)["modifier", "frequency"].rows())
    words, points = found.table["word"].to_list(), fitted(found.table["x", "y"].to_numpy(), FRAME)
    counts = np.array([now.get(word, 0) for word in words])
    xs, ys = (np.arange(CELL / 2, side, CELL) for side in FRAME)
    across, down = (
        np.exp(-0.5 * ((grid[:, None] - at) / BANDWIDTH) ** 2) for grid, at in zip((xs, ys), points.T, strict=True)
    )
    density = (down * np.log1p(counts)) @ across.T
    for y, levels in zip(ys, np.digitize(density / max(density.max(), 1e-9), LEVELS), strict=True):
        edges = np.flatnonzero(np.diff(levels, prepend=-1, append=-1))
        for start, end in pairwise(edges.tolist()):
            if levels[start]:
                drawing.band(
                    CELL * start, CELL * end, TOP + y, CELL + 0.5, theme.tint(theme.ACCENT, 0.08 * levels[start])
                )
    order = np.argsort(-counts, kind="stable")
    named = order[: min(NAMED_MODIFIERS, np.count_nonzero(counts))]
    tips = [f"{readable(word)}: {count:,}" for word, count in zip(words, counts, strict=True)]
    for at in order[len(named) :]:
        drawing.point(
            points[at, 0],
            TOP + points[at, 1],
            "circle",
            5,
            theme.MUTED if counts[at] else theme.LINE,
            False,
            tip=tips[at],
        )
    looks = [
        dot(shortened(readable(words[at]), 110, 12), area=8 + 14 * np.log1p(counts[at]), more={"tip": tips[at]})
        for at in named
    ]
    draw_labelled(drawing, points[named], looks, FRAME)
    drawing.text(
        0,
        TOP + FRAME[1] + 18,
        "Shade: modifiers, weighted by log frequency. Pale dots: other periods.",
        12,
        theme.MUTED,
    )
    return drawing


def _method(name: str) -> str:
    return "MDS" if name == "pca" else "UMAP"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 or value == round(value) else f"{value:.2g}"
