"""Charts of a leaderboard: its table, its trend along a setting, and learning curves."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.forest import Row, draw_forest
from compoundlab.charts.ranks import rank_boxes, rank_curves
from compoundlab.composition.leaderboard import Leaderboard
from compoundlab.composition.report import Report
from compoundlab.composition.training import History

_HEADERS = ("rank ≤ 5", "p", "quartiles", "mean rank", "cosine distance", "n", "parameters", "seconds")


@charted
def leaderboard_chart(board: Leaderboard, learning: bool = False) -> Figure:
    scores, trend = draw_scores(board), trend_chart(board)
    rows: list[list[Any]] = [[draw_heading(board, scores.width)], [scores]]
    if trend is not None:
        rows.append([trend])
    elif not board.within:
        rows.append([rank_curves(reports(board)), rank_boxes(reports(board))])
    tables = {"table": board.table, "compounds": board.compounds.select("name", "compound", "rank", "cosine")}
    histories = {name: run.history for name, run in zip(board.names, board.runs, strict=True)}
    if learning and (points := curve_points(histories)):
        rows.insert(2, [learning_curves(histories, theme.rows(points))])
        tables["learning"] = pl.DataFrame(points)
    return drawn(*rows, **tables)


def reports(board: Leaderboard) -> dict[str, Report]:
    return {name: run.report for name, run in zip(board.names, board.runs, strict=True)}


def draw_heading(board: Leaderboard, width: float) -> Drawing:
    def each(values: Any) -> str:
        return " and ".join(dict.fromkeys(values))

    trials = [run.trial for run in board.runs]
    rivals = f"the best of the same {' and '.join(board.within)}" if board.within else "the best"
    parts, spaces = each(trial.part for trial in trials), each(trial.space.name.split(" (")[0] for trial in trials)
    coverage = board.table["coverage"].to_list()
    method = (
        f"Scored on the {parts} part of {spaces}, with a coverage of {'at least ' * (len(set(coverage)) > 1)}"
        f"{min(coverage):.1%}. {board.note} "
        f"In brackets are 95% bootstrap intervals. p is from a paired test of rank ≤ 5 against {rivals}, in bold."
    )
    return heading(board.title, " ".join(method.split()), width)


def draw_scores(board: Leaderboard, focus: str | None = None) -> Drawing:
    rows: list[Row] = []
    group: list[Any] = []
    for row in board.table.iter_rows(named=True):
        p = row["p"]
        cells = (
            f"{row['top5']:.1%} ({100 * row['top5_low']:.1f}–{100 * row['top5_high']:.1f})",
            "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
            " · ".join(format(row[quartile], "g") for quartile in ("q1", "q2", "q3")),
            f"{row['mean_rank']:.0f}",
            f"{row['cosine_distance']:.3f} ({row['cosine_distance_low']:.3f}–{row['cosine_distance_high']:.3f})",
            f"{row['n']:,}",
            f"{row['parameters']:,}",
            f"{row['seconds']:.1f}",
        )
        before, group = group, [row[label] for label in board.within]
        rows.append(Row(row["name"], row["top5"], row["top5_low"], row["top5_high"], cells, p is None, group != before))
    return draw_forest(rows, _HEADERS, ".0%", focus)


def trend_chart(board: Leaderboard) -> alt.LayerChart | None:
    """Rank ≤ 5 against the label that is a number, with one line for each combination of the others."""
    if board.along is None:
        return None
    varying = [
        label
        for label in board.runs[0].labels
        if label != board.along and len({str(run.labels[label]) for run in board.runs}) > 1
    ]
    rows = [
        {
            "line": " · ".join(str(row[label]) for label in varying or ["composer"]),
            "x": row[board.along],
            "target": row["name"],
            **{key: row[key] for key in ("top5", "top5_low", "top5_high")},
        }
        for row in board.table.iter_rows(named=True)
    ]
    ticks = sorted({row["x"] for row in rows})
    scale = alt.Scale(type="log" if 0 < 20 * ticks[0] < ticks[-1] else "linear", zero=False, nice=False, padding=14)
    colour, dash = theme.series("line", list(dict.fromkeys(row["line"] for row in rows)))
    base = alt.Chart(theme.rows(rows)).encode(
        alt.X("x:Q", title=board.along.replace("_", " "), scale=scale, axis=alt.Axis(values=ticks, format=".6~g")),
        colour,
    )

    def y(field: str) -> alt.Y:
        return alt.Y(
            f"{field}:Q", title="rank ≤ 5", scale=alt.Scale(zero=False), axis=alt.Axis(format="%", tickCount=6)
        )

    layers = [
        base.mark_line().encode(y("top5"), dash),
        base.mark_rule().encode(y("top5_low"), alt.Y2("top5_high")),
        base.mark_circle(size=50, opacity=1, cursor="pointer").encode(y("top5")),
    ]
    return alt.LayerChart(layer=layers, width=theme.room(380, 60), height=240)


def learning_curves(histories: Mapping[str, History], points: Any) -> alt.LayerChart:
    names = [name for name, history in histories.items() if history]
    colour, dash = theme.series("name", names)
    base = alt.Chart(points).encode(
        alt.X("epoch:Q", axis=alt.Axis(tickMinStep=1)),
        alt.Y("loss:Q", title="cosine distance", scale=alt.Scale(zero=False)),
        colour,
    )
    parts: dict[str, Any] = {"domain": ["dev", "train"]}
    width = alt.StrokeWidth("part:N", legend=None, scale=alt.Scale(**parts, range=[2.5, 0.8]))
    shape = alt.Shape("part:N", legend=None, scale=alt.Scale(**parts, range=list(theme.SHAPES[:2])))
    solved = base.transform_filter(alt.datum.epoch == 0).mark_point(size=60, opacity=1).encode(shape)
    subtitle = [
        "Thick lines are dev, and thin ones train. A least-squares solution",
        "stands at epoch 0: a square for dev, a triangle for train.",
    ]
    title = alt.Title("Learning curves", subtitle=subtitle)
    layers = [base.mark_line().encode(dash, width), solved]
    return alt.LayerChart(layer=layers, width=theme.room(520, 60), height=260, title=title)


def live_curves(histories: Mapping[str, History]) -> dict[str, Any]:
    """A specification in which only the data changes from one epoch to the next."""
    chart = learning_curves(histories, alt.NamedData("curves"))
    return theme.spec(chart) | {"datasets": {"curves": curve_points(histories)}}


def curve_points(histories: Mapping[str, History]) -> list[dict[str, Any]]:
    return [
        {"name": name, "epoch": epoch["epoch"], "part": part, "loss": epoch[f"{part}_loss"]}
        for name, history in histories.items()
        for epoch in [*history[: -1 : 1 + len(history) // 150], *history[-1:]]
        for part in ("dev", "train")
    ]
