"""A model of one's own against people's ratings, beside ours."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from compoundlab import stats
from compoundlab.charts.result import Result, scoreboard
from compoundlab.compositionality.given_scores import matched, read_scores, returned_scores
from compoundlab.compositionality.prediction import methods, predict_compositionality
from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_space
from compoundlab.datasets.ratings import Ratings, load_ratings, raters_of
from compoundlab.errors import InputError
from compoundlab.progress import tracked
from compoundlab.source import called
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import readable
from compoundlab.words.tables import COLUMNS

SETS = ("reddy", "cordeiro", "farahmand", "ladec")
OURS = {"compoundlab": "evidence", "ADD": "ADD", "kernel": "kernel"}
PEOPLE = "one judge against the others"
Scorer = Callable[[pl.DataFrame], Any] | pl.DataFrame | str | Path


def benchmark(
    systems: Mapping[str, Scorer],
    ratings: Ratings | Sequence[Ratings] = SETS,
    space: str | Path | Space = DEFAULT_SPACE,
    baselines: bool = True,
) -> Result:
    """Measure how well your scores agree with people's ratings, beside ours, on every set of ratings.

    Parameters
    ----------
    systems : dict
        Each under its name. A higher score means more literal. A system is one of these: a function that takes a
        table of modifier, head and compound, and gives a number for each row; a table or a file with the columns
        compound and score; or the name of a composer, or of another method of `predict_compositionality`.
    ratings : list
        Names of gold sets, or your own files or tables, as for `load_ratings`. Default: the four English sets.
    space : str, Path or Space
        In which our methods and the composers work.
    baselines : bool
        With False, only your systems are scored.

    Returns
    -------
    Result
        `table` has Spearman's rho for each set (group) and system (name), on the n compounds that all of them cover.
        `scores` has every score, `skipped` the rated compounds that lack one, and `unmatched` your rows that no set
        has.

    Examples
    --------
    >>> import compoundlab as cl
    >>> length = lambda table: table["compound"].str.len_chars()
    >>> cl.benchmark({"length": length}, "concrete-nn-printed", "de-everyday").table["name"].to_list()
    ['length', 'compoundlab', 'ADD', 'kernel']
    """
    source, space = called(benchmark, locals()), load_space(space)
    if not isinstance(systems, Mapping) or not systems:
        raise InputError('benchmark takes a dict of systems under their names, such as {"mine": "scores.csv"}.')
    ours = {name: method for name, method in OURS.items() if baselines and name not in systems}
    given = {str(name): _prepared(str(name), own) for name, own in {**systems, **ours}.items()}
    sets = _named([ratings] if isinstance(ratings, str | Path | pl.DataFrame) else ratings, space.language)
    parts, used = [], {name: set[int]() for name, own in given.items() if isinstance(own, pl.DataFrame)}
    for group, name in tracked([(group, name) for group in sets for name in given], "Scoring", len(sets) * len(given)):
        words, own = sets[group].select(COLUMNS), given[name]
        if isinstance(own, pl.DataFrame):
            scores, rows = matched(own, words, space.language)
            used[name] |= rows
        elif isinstance(own, str):  # the whole table, by which automatic labels are told
            source = source.stating(predicted := predict_compositionality(space, sets[group], own))
            scores = predicted["compound_score"]
        else:
            written = words.with_columns(pl.col("compound").str.replace_all("_", " "))
            scores = returned_scores(name, own(written), words, space.language)
        rated = sets[group].select(
            group=pl.lit(group), name=pl.lit(name), compound="compound", rating="compound_rating"
        )
        parts.append(rated.with_columns(score=scores.cast(float).fill_nan(None)).with_row_index("item"))
    every = pl.concat(parts)
    unmatched = pl.DataFrame(
        [(name, text) for name in used for at, text in enumerate(given[name]["compound"]) if at not in used[name]],
        {"name": pl.String, "compound": pl.String},
        orient="row",
    )
    lead = [
        f"Rows of {name} that match no rated compound: {count:,}, such as {readable(example)}."
        for name, count, example in unmatched.group_by("name", maintain_order=True)
        .agg(pl.len(), pl.first("compound"))
        .rows()
    ]
    tables = [_compared(group, every.filter(group=group), rated, lead) for group, rated in sets.items()]
    table = pl.concat(tables, how="diagonal_relaxed")
    if not table["name"].is_in(list(map(str, systems))).any():
        raise InputError(f"None of your systems can be scored. {' '.join(lead)}")
    credits = "; ".join(dict.fromkeys(credit for rated in sets.values() for credit in raters_of(rated)))
    note = (
        f"On the n compounds of each set that all its systems cover. {stats.INTERVALS} p is a paired test against the "
        f"best, in bold. Our methods work in {space.name}, and never saw a compound's rating. Ratings: {credits}."
    )
    return scoreboard(
        table,
        "Scores against people's ratings",
        note,
        "rho",
        source.stating(*sets.values()),
        "vs. best",
        lead=lead,
        scores=every.drop("item"),
        skipped=every.filter(pl.col("score").is_null()).select("group", "name", "compound"),
        unmatched=unmatched,
    )


def _prepared(name: str, system: Scorer) -> Any:
    if isinstance(system, str) and system in methods():
        return system
    if isinstance(system, type):
        raise InputError(f'Give a composer by its name, after this line: cl.COMPOSERS["{name}"] = {system.__name__}')
    return system if callable(system) else read_scores(name, system)


def _named(ratings: Sequence[Ratings], language: str) -> dict[str, pl.DataFrame]:
    sets: dict[str, pl.DataFrame] = {}
    for own in ratings:
        name = "your ratings" if isinstance(own, pl.DataFrame) else Path(own).name
        if "compound_rating" not in (table := load_ratings(own, language=language)):
            raise InputError(f"{name} has no ratings of whole compounds, in a column compound_rating.")
        sets[name + f" ({len(sets) + 1})" * (name in sets)] = table.drop_nulls("compound_rating")
    if not sets:
        raise InputError("Name at least one set of ratings.")
    return sets


def _compared(group: str, scores: pl.DataFrame, rated: pl.DataFrame, remarks: list[str]) -> pl.DataFrame:
    """A system that has hardly any of a set is left out of it, or it would leave the others nothing to share."""
    score = pl.col("score")
    about = scores.group_by("name", maintain_order=True).agg(
        n=score.count(), coverage=score.is_not_null().mean(), varies=score.drop_nulls().n_unique() > 1
    )
    is_scored = pl.col("varies") & (pl.col("n") >= max(stats.MIN_SHARED, min(len(rated) / 4, 50)))
    for name, n, *_ in about.filter(~is_scored).rows():
        same = ", all the same" * bool(n > 1 and not about.filter(name=name)["varies"].item())
        remarks.append(f"{name} is left out of {group}: it has {n:,} of its {len(rated):,} scores{same}.")
    scores = scores.join(about.filter(is_scored), "name", "semi").filter(score.is_not_null().all().over("item"))
    if (shared := scores["item"].unique()).len() < stats.MIN_SHARED:
        remarks += [f"The systems share only {len(shared)} compounds of {group}."] * about.select(
            is_scored.any()
        ).item()
        return pl.DataFrame(schema={"group": pl.String, "name": pl.String})
    table = stats.compare(scores.rename({"name": "system"}), "rho").rename({"system": "name", "value": "rho"})
    table = table.select("name", "rho", "low", "high", "n", "p", "best").join(
        about["name", "coverage"], "name", maintain_order="left"
    )
    table = pl.concat([table, _among_people(rated[shared])], how="diagonal_relaxed")
    return table.select(
        pl.lit(group).alias("group"),
        "name",
        "rho",
        "low",
        "high",
        "n",
        "coverage",
        "p",
        pl.col("best").fill_null(False),
    )


def _among_people(rated: pl.DataFrame) -> pl.DataFrame:
    """Where a set has each judge's own ratings: the mean of their ρ with the mean of the others."""
    judges = rated.select(pl.selectors.matches(r"^judge_\d+$") & pl.selectors.numeric()).drop_nulls().to_numpy()
    if judges.shape[1] < 2 or len(judges) < stats.MIN_SHARED:
        return pl.DataFrame()
    pairs = [(own, judges.sum(1) - own) for own in judges.T]
    rho = np.mean([stats.spearman(*pair) for pair in pairs])
    low, high = stats.interval(np.mean([stats.resampled_spearman(*pair) for pair in pairs], axis=0))
    return pl.DataFrame({"name": PEOPLE, "rho": rho, "low": low, "high": high, "n": len(judges)})
