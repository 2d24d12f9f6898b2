"""The panels of a word's figure: its trends, its path among the nouns, and its head's modifiers."""

import numpy as np
import polars as pl

from compoundlab import charts
from compoundlab.charts import theme
from compoundlab.charts.labels import shortened
from compoundlab.spaces.projection import Projection
from compoundlab.words.spelling import readable

NAMED_MODIFIERS = 16
_METHODS = {"pca": "MDS", "umap": "UMAP"}


def trends(table: pl.DataFrame, word: str, head: str, period: str, periods: list[str]) -> list[charts.Panel]:
    role = pl.when(word=word).then(pl.lit("observed")).otherwise(pl.lit("second"))
    table = table.with_columns(role=role, is_chosen=pl.col("period") == period)
    panels = [
        (table.filter(word=word), "per_million", "per million words"),
        (table.filter(word=head), "family", shortened(f"modifiers of {readable(head)}", 190, 14, True)),
        (table, "density", "semantic density"),
        (table.filter(word=word), "compound_score", "compositionality (cosine)"),
    ]
    return [charts.trend(*panel, periods) for panel in panels[: 3 if head == word else 4]]


def progression(found: Projection, word: str, period: str, moving: bool, periods: pl.DataFrame) -> charts.Panel:
    firsts, rows = dict(periods["period", "first"].rows()), []
    for own, when, is_landmark, x, y in found.table["word", "period", "is_landmark", "x", "y"].iter_rows():
        name, is_now = shortened(readable(own), 130, 12), when == period and not is_landmark
        if is_landmark:
            rows.append((x, y, name, name, "other", 8, False, None))
        else:
            label, role = f"{name} " * is_now + str(firsts[when]), "observed" if own == word else "second"
            rows.append((x, y, label, f"{name}, {when}", role, 130 if is_now else 36, is_now, own))
    table = pl.DataFrame(rows, ["x", "y", "label", "tip", "role", "area", "is_main", "path"], orient="row")
    title = f"In the {f'space of {period}' if moving else 'fixed space'} ({_METHODS[found.method]})"
    subtitle = [f"Faithfulness: {found.caption}", "A period is named by its first year. Grey: frequent nouns."]
    return charts.word_map("progression", table, title, subtitle, _size())


def modifiers(found: Projection, head: str, period: str, families: pl.DataFrame) -> charts.Panel:
    count = pl.col("word").replace_strict(families["modifier"], families["frequency"], default=0, return_dtype=pl.Int64)
    table = found.table.select("word", "x", "y", frequency=count).sort(
        "frequency", descending=True, maintain_order=True
    )
    name, weights = pl.col("word").str.replace_all("_", " "), np.log1p(table["frequency"].to_numpy())
    is_named = (pl.int_range(pl.len()) < NAMED_MODIFIERS) & (pl.col("frequency") > 0)
    table = table.with_columns(
        label=pl.when(is_named).then(name.str.head(20)),
        tip=pl.format("{}: {}", name, "frequency"),
        role=pl.when(is_named).then(pl.lit("word")).otherwise(pl.lit("other")),
        area=pl.when(is_named).then(pl.Series(6 + 12 * weights)).when(pl.col("frequency") > 0).then(5).otherwise(0.3),
    )
    title = shortened(f"Modifiers of {readable(head)}, {period} ({_METHODS[found.method]})", 400, 14, True)
    subtitle = [f"Faithfulness: {found.caption}", "Shade: modifiers, by log frequency. Tiny dots: other periods."]
    shades = charts.density(table["x", "y"].to_numpy(), weights, _size())
    return charts.word_map("modifiers", table, title, subtitle, _size(), shades=shades)


def _size() -> tuple[int, int]:
    return theme.room(420), 330
