"""A result with one row a compound, which is drawn as a histogram or a scatter plot."""

import polars as pl

from compoundlab import charts, stats
from compoundlab.charts.labels import with_range
from compoundlab.charts.result import Result, Rows
from compoundlab.composition.evaluation import Report
from compoundlab.source import Source
from compoundlab.spaces.space import Space


def finding(
    title: str,
    report: Report,
    space: Space,
    table: pl.DataFrame,
    measures: dict[str, pl.Series],
    axes: dict[str, str],
    source: Source,
    marked: tuple[str, ...] = (),
) -> Result:
    """``axes`` gives the title of one column of the table, or of two. The ``marked`` compounds are named."""
    summary, n, skipped = stats.means(measures), len(table), len(report.skipped)
    lead = [
        f"{name}: {with_range(own, '.1%' if name.startswith('share') else '.3f')}" + f", n = {count:,}" * (count != n)
        for name, *own, count in summary.iter_rows()
    ]
    note = f"{report.composer} on {space.name}: n = {n:,}, {skipped:,} skipped (coverage {n / (n + skipped):.1%})."
    named = table.filter(pl.col("compound").is_in(marked)).select(
        *axes, label=pl.col("compound").str.replace_all("_", " ")
    )

    def draw(found: Result) -> Rows:
        (column, text), *others = axes.items()
        if others:
            return [[charts.binned_scatter(table, axes, named)]]
        return [[charts.histogram("distribution", table[column], text, named=named)]]

    parts = {
        "summary": summary,
        "skipped": report.skipped,
        "space": space,
        "composer": report.composer,
        "marked": marked,
    }
    return Result(table, title, f"{note} {stats.INTERVALS}", draw, source.stating(report), lead=lead, **parts)
