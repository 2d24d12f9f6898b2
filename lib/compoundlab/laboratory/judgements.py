"""Composers against people's judgements of how alike two compounds are (Mitchell & Lapata 2010)."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
import torch

from compoundlab import charts, stats
from compoundlab.charts.result import Result, Rows
from compoundlab.composition.fitting import fit
from compoundlab.composition.sweeps import space_and_split
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.errors import InputError
from compoundlab.laboratory.size import choose
from compoundlab.source import called
from compoundlab.spaces.space import Space

_WORDS = ("modifier_1", "head_1", "modifier_2", "head_2")
_LESSON = ("modifier", "head", "addition", "mul", "dilation", "matrix", "wmask", "kernel")


def similarity_judgements(
    space: str | Path | Space = "en-wiki", composers: Sequence[str] | None = None, *, full: bool = False
) -> Result:
    """Compare composers with people's ratings of how alike two compounds are (Mitchell & Lapata 2010).

    The ratings are downloaded on first use. No composer is trained on a rated compound.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    composers : list of str, optional
        Their names. Default: a few that suit a lesson.
    full : bool
        Take all composers.

    Returns
    -------
    Result
        Its table has each composer's ρ, and the interval of its lead over addition.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> found = lab.similarity_judgements("en-wiki", ["addition"])  # doctest: +SKIP
    """
    source = called(similarity_judgements, locals())
    space, split = space_and_split(space)
    if space.language != "en":
        raise InputError(f"The rated compounds are English, and {space.name} is not.")
    rated = load_gold("mitchell-lapata").group_by(_WORDS, maintain_order=True).agg(pl.mean("rating"))
    is_covered = pl.Series([all(word in space for word in words) for words in rated.select(_WORDS).rows()])
    pairs = rated.filter(is_covered)
    if len(pairs) < 10:
        raise InputError(f"{space.name} has the words of only {len(pairs)} rated pairs.")
    compounds = pl.concat([pairs.select(modifier=f"modifier_{n}", head=f"head_{n}") for n in (1, 2)])
    split, names = split.holding_out(compounds), choose(composers, full, _LESSON)
    for name in dict.fromkeys([*names, "addition"]):
        source = source.stating(model := fit(name, space, split))
        first, second = model.compose(compounds["modifier"].to_list(), compounds["head"].to_list()).chunk(2)
        pairs = pairs.with_columns(pl.Series(name, torch.cosine_similarity(first, second).cpu().numpy()))

    ratings, rows = pairs["rating"].to_numpy(), []
    drawn = {name: stats.resampled_spearman(pairs[name].to_numpy(), ratings) for name in [*names, "addition"]}
    for name in names:
        ends = *stats.interval(drawn[name]), *stats.interval(drawn[name] - drawn["addition"])
        rows.append((name, stats.spearman(pairs[name].to_numpy(), ratings), *ends, len(pairs)))
    table = pl.DataFrame(rows, ["composer", "rho", "low", "high", "lead_low", "lead_high", "n"], orient="row")
    table = table.with_columns(coverage=len(pairs) / len(rated)).sort("rho", descending=True)
    credit, skipped = GOLD_SETS["mitchell-lapata"].citation, rated.filter(~is_covered)
    note = (
        f"The cosine of two composed compounds against their mean rating, in {space.name}: {len(pairs)} pairs, "
        f"{len(skipped)} skipped. {stats.INTERVALS} Ratings: {credit}."
    )
    source = source.stating(credits=credit)
    return Result(table, "How alike are two compounds?", note, _draw, source, pairs=pairs, skipped=skipped)


def _draw(found: Result) -> Rows:
    leads = [
        f"{low:+.2f} to {high:+.2f}" * bool(low or high) for low, high in found.table["lead_low", "lead_high"].rows()
    ]
    return [[charts.intervals(found.table, "composer", "rho", "Spearman's ρ", more={"lead over addition": leads})]]
