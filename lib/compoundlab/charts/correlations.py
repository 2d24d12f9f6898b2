"""Charts of correlations with ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.drawing import Drawing, heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.forest import Row, draw_forest
from compoundlab.charts.labels import shortened, text_width
from compoundlab.compositionality.difficulty import Difficulty, PropertyCorrelations
from compoundlab.compositionality.evaluation import Correlations
from compoundlab.compositionality.variants import Variants
from compoundlab.spelling import readable

CELL = (52, 24)


class Cell(NamedTuple):
    value: float
    tip: str
    bold: bool = False


def shown_p(p: float | None) -> str:
    return "" if p is None or p != p else "< 0.001" if p < 0.001 else f"{p:.3f}"


def with_range(rho: float, low: float, high: float) -> str:
    return f"{rho:z.2f} ({low:z.2f} to {high:z.2f})"


@charted
def correlations_chart(found: Correlations) -> Figure:
    rows = [
        Row(
            shortened(name, 260, 13),
            rho,
            low,
            high,
            (with_range(rho, low, high), f"{n:,}", f"{share:.0%}", shown_p(p)),
            p is None,
        )
        for name, rho, low, high, n, share, p in found.table.iter_rows()
    ]
    table = draw_forest(rows, ("Spearman's ρ", "n", "coverage", "p"), ".1f", least=_least(found.table))
    test = "p is Steiger's test against the best. " * (len(rows) > 1)
    about = f"Ranges are 95% bootstrap intervals. {test}{found.credit}"
    return drawn(
        [heading(f"Scores against {readable(found.side)} ratings", about, table.width)],
        [table],
        table=found.table,
        scores=found.scores,
    )


def draw_difficulty(found: Difficulty, focus: str | None = None) -> list[Drawing]:
    rows, before = [], None
    for name, group, values, rho, low, high, n, p, corrected in found.table.iter_rows():
        cells = (values, with_range(rho, low, high), f"{n:,}", shown_p(p), shown_p(corrected))
        is_sure = corrected is not None and corrected < 0.05
        rows.append(Row(group_name(name, group), rho, low, high, cells, is_sure, name != before))
        before = name
    table = draw_forest(rows, ("values", "Spearman's ρ", "n", "p", "corrected"), ".1f", focus, _least(found.table))
    about = (
        f"{found.about} Ranges are 95% bootstrap intervals. p tests high against low, or a category against the rest, "
        "and is then corrected for the number of tests. Bold rows stay below 0.05."
    )
    return [heading("For which compounds does prediction work?", about, table.width), table]


def group_name(name: str, group: str) -> str:
    return f"{readable(name)}: {group}"


@charted
def difficulty_chart(found: Difficulty) -> Figure:
    return drawn(*draw_difficulty(found))


@charted
def variants_chart(found: Variants) -> Figure:
    cells = {
        (space, function): Cell(rho, f"{with_range(rho, low, high)}; p {shown_p(p) or '–'}", p is None or p >= 0.05)
        for space, function, rho, low, high, _, _, p in found.table.iter_rows()
    }
    spaces, functions = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
    n, coverage = found.table.select("n", "coverage").row(0)
    margin = (found.table["high"] - found.table["low"]).to_numpy().mean() / 2
    about = (
        f"Spearman's ρ, n = {n:,} (coverage {coverage:.0%}). The 95% intervals are about ±{margin:.2f}. "
        f"Bold cells are not worse than the best by Steiger's test (p ≥ 0.05). {found.credit}"
    )
    return drawn([heading("Kinds of space and prediction functions", about, 520)], [_grid(spaces, functions, cells)])


@charted
def properties_chart(found: PropertyCorrelations) -> Figure:
    names = list(dict.fromkeys(name for row in found.table.iter_rows() for name in row[1::-1]))
    labels = {name: f"{readable(name)}  {at}" for at, name in enumerate(names, 1)}
    cells = {
        (labels[first], str(names.index(second) + 1)): Cell(rho, f"{readable(first)}, {readable(second)}: n = {n:,}")
        for first, second, rho, n in found.table.iter_rows()
    }
    grid = _grid(list(labels.values()), [str(at) for at in range(1, len(names))], cells)
    about = (
        f"Spearman's ρ, n = {min(found.table['n']):,} to {max(found.table['n']):,}. A column is the row of that number."
    )
    return drawn([heading("How the properties go together", about, grid.width)], [grid])


def _grid(rows: Sequence[str], columns: Sequence[str], cells: dict[tuple[str, str], Cell]) -> Drawing:
    (width, height), left = CELL, max(text_width(row, 13) for row in rows) * 1.06 + 10
    width = max(theme.room(width * len(columns), left) // len(columns), 24)
    drawing = Drawing("grid", left + width * len(columns), height * (len(rows) + 1), "A table of correlations")
    for at, column in enumerate(columns):
        drawing.text(left + width * (at + 0.5), height / 2, column, 12, theme.MUTED, "center")
    for at, row in enumerate(rows):
        drawing.text(left - 8, height * (at + 1.5), row, align="right")
    for (row, column), (value, tip, bold) in cells.items():
        x, y = left + width * columns.index(column), height * (rows.index(row) + 1.5)
        shade = theme.tint(theme.ACCENT if value >= 0 else theme.BOTH, 0.6 * abs(value))
        drawing.band(x + 1, x + width - 1, y, height - 2, shade)
        text = f"{value:z.2f}" if width > 34 else f"{value:z.2f}".replace("0.", ".")
        drawing.text(x + width / 2, y, text, 12 if width > 34 else 11, align="center", bold=bold, tip=tip)
    return drawing


def _least(table: pl.DataFrame) -> float:
    low = min(table["low"])
    return 0 if low >= 0 else -0.5 if low >= -0.5 else -1
