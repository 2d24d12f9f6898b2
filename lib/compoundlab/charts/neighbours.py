"""The neighbour lists of an exploration, side by side."""

from typing import Any

from compoundlab.charts import theme
from compoundlab.charts.columns import Column, Entry, draw_columns
from compoundlab.charts.drawing import Drawing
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
    return {"tip": tip, "target": row["word"]}


def draw_lists(found: Exploration) -> Drawing:
    # The observed list stands between two composed ones, so that both can be linked to it.
    order = (*found.composers[:1], OBSERVED, *found.composers[1:])
    sources = [source for source in order if source in found.vectors]
    observed = "Observed in your sentences" if found.own_uses else "Observed in the corpus"
    columns = [
        Column(
            observed if source == OBSERVED else f"Composed by {source}",
            found.compound.label if source == OBSERVED else found.compound.bracketed,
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
    ] * bool(found.compound.words)
    notes += [("Rare words and repeated forms are left out.", theme.MUTED)] * found.hides_rare
    return draw_columns(columns, notes, f"Neighbours of {found.compound.label}")
