"""The neighbour lists of an exploration, side by side."""

from typing import Any

from compoundlab.charts import theme
from compoundlab.charts.columns import Column, Entry, draw_columns
from compoundlab.charts.drawing import Drawing
from compoundlab.datasets.tables import MIN_OCCURRENCES
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.spelling import readable


def colours(found: Exploration) -> dict[str, str]:
    """The colour of each source of neighbours."""
    composed = zip(found.composers, (theme.COMPOSED, theme.SECOND), strict=False)
    return {OBSERVED: theme.OBSERVED, "both": theme.BOTH, "composers": theme.MUTED, **dict(composed)}


def hover_and_click(row: dict[str, Any]) -> dict[str, Any]:
    """The tip and target of a row of `Exploration.table`."""
    tip = readable(row["word"])
    tip += f" (frequency {row['frequency']:,})" if row.get("frequency") else ""
    tip += f": {row['gloss']}" if row.get("gloss") else ""
    return {"tip": tip, "target": row["word"] if row.get("is_compound") else None}


def draw_lists(found: Exploration) -> Drawing:
    # The observed list stands between two composed ones, so that both can be linked to it.
    first, *second = found.composers
    sources = [source for source in (first, OBSERVED, *second) if source in found.vectors]
    parts = " + ".join(map(readable, found.compound.words))
    columns = [
        Column(
            "Observed in the corpus" if source == OBSERVED else f"Composed by {source}",
            found.compound.label if source == OBSERVED else parts,
            colours(found)[source],
            [
                Entry(row["word"], row["cosine"], row["in_other_list"], row["shares_constituent"], hover_and_click(row))
                for row in found.table.filter(source=source).to_dicts()
            ],
        )
        for source in sources
    ]
    notes = [("Linked: a neighbour of both", theme.BOTH)] * found.table["in_other_list"].any()
    notes += [
        (
            "Hidden: words that share a constituent" if found.hide_shared else "* shares a constituent",
            theme.MUTED,
        )
    ]
    notes += [(f"Words seen fewer than {MIN_OCCURRENCES} times are left out.", theme.MUTED)] * found.hides_rare
    return draw_columns(columns, notes, f"Neighbours of {found.compound.label}")
