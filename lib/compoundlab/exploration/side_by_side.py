"""Several compounds in one figure, for a slide or a handout."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path

import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.result import Result, Rows
from compoundlab.datasets.catalogue import load_space
from compoundlab.errors import InputError
from compoundlab.exploration.exploring import explore
from compoundlab.exploration.languages import space_for
from compoundlab.exploration.result import Exploration, shown_rank
from compoundlab.source import called
from compoundlab.spaces.space import Space

MAX_COMPOUNDS = 12


def side_by_side(
    compounds: Sequence[str],
    space: str | Path | Space | None = None,
    composer: str | None = None,
    compare: str | None = None,
    k: int = 10,
    hide_shared: bool = False,
) -> Result:
    """Put several compounds into one figure, each with its verdict and its lists of neighbours.

    Parameters
    ----------
    compounds : list of str
        Up to twelve, in English or German.
    space, composer, compare, k, hide_shared
        As for `explore`. From an embedded space, a compound of the other language goes to that language's.

    Returns
    -------
    Result
        `table` has a row for each compound and composer, and `neighbours` the lists.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.side_by_side(["olive oil", "melting pot"], k=5).table["verdict"].to_list()
    ['literal', 'idiomatic']
    """
    source = called(side_by_side, locals())
    if isinstance(compounds, str) or not 1 <= len(compounds) <= MAX_COMPOUNDS:
        raise InputError(f'Give a list of up to {MAX_COMPOUNDS} compounds, such as ["olive oil", "melting pot"].')
    first = None if space is None else load_space(space)
    each = (explore(text, space_for(text, first), composer, compare, k, hide_shared) for text in compounds)
    found = list({(own.compound.label, own.space.name): own for own in each}.values())
    spaces = {own.space.name: own.space.provenance.get("credits", "") for own in found}
    note = (
        "Scores run from 0 (idiom) to 5 (literal). Each compound is composed by a model that never saw it. Linked: a "
        f"neighbour of both. {'Hidden: words that share' if hide_shared else '* shares'} a constituent. "
        + " ".join(f"Space {name}. {credits}" for name, credits in spaces.items())
    )
    lists = [own.table.select(pl.lit(own.compound.label).alias("compound"), pl.nth(range(6))) for own in found]
    return Result(
        pl.concat(map(_scores, found), how="vertical_relaxed"),
        "Compounds side by side",
        note,
        lambda _: _panels(found),
        source.stating(*found),
        neighbours=pl.concat(lists),
        palette=theme.ROLE_COLOURS,
    )


def _scores(found: Exploration) -> pl.DataFrame:
    about = {"compound": found.compound.label, "space": found.space.name, "verdict": found.reading.verdict}
    about |= {name: found.judgement[name] for name in ("score", "low", "high")}
    scores = found.scores.select("composer", "cosine", "rank", "overlap")
    return pl.DataFrame([about]).join(scores if len(scores) else scores.clear(1), how="cross")


def _panels(found: list[Exploration]) -> Rows:
    def lines(own: Exploration) -> list[str]:
        score, low, high = (own.judgement[name] for name in ("score", "low", "high"))
        scored = [] if score is None else [f"Score {score:.1f}, likely {low:.1f} to {high:.1f}"]
        scores = own.scores.drop_nulls("rank").select("composer", "cosine", "rank").rows()
        ranked = [f"{name}: cosine {cosine:.2f} · rank {shown_rank(rank)}" for name, cosine, rank in scores]
        return ["  |  ".join(scored + ranked[:1]), *ranked[1:], *own.reading.cautions[:1]]

    panels = [
        replace(own.lists_panel(f"lists-{number}"), title=own.title, subtitle=lines(own), notes=[])
        for number, own in enumerate(found, 1)
    ]
    is_wide = any(len(own.vectors) > 2 for own in found)
    return list(map(list, batched(panels, 2 if len(panels) == 4 or is_wide else 3, strict=False)))
