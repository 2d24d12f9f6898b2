"""Comparing classifiers, and finding out what they have learned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from compoundlab import charts
from compoundlab.charts.result import Result, Rows, scoreboard
from compoundlab.datasets.gold import GOLD_SETS
from compoundlab.datasets.splits import Split
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.progress import tracked
from compoundlab.relations.classifier import Classifier
from compoundlab.relations.fitting import fit_relations
from compoundlab.relations.models import RELATION_MODELS
from compoundlab.relations.pairs import (
    WORDNET_CREDIT,
    Labelled,
    is_published,
    labels_of,
    relation_split,
    sides,
    words_of,
)
from compoundlab.relations.paths import PathTable, load_paths, readable_path
from compoundlab.relations.published import PUBLISHED
from compoundlab.relations.report import Classification
from compoundlab.source import called
from compoundlab.stats import INTERVALS, means

SPLIT_NAMES = {"random": "random split", "modifier": "no {0} shared", "head": "no {1} shared", "both": "no word shared"}


def fit_named(split: Split, model: str, **options: Any) -> Classifier:
    """``model`` is a name, or a name with inputs: ``"dmlp: modifier + composed"``."""
    name, _, inputs = model.partition(":")
    listed = [word.strip() for word in inputs.split("+")] if inputs else None
    return fit_relations(split.train, split.dev, name.strip(), listed, **options)


def credit(source: Labelled) -> str:
    if isinstance(source, str) and source == "wordnet":
        return WORDNET_CREDIT
    name = f"{source}-random" if isinstance(source, str) and source.startswith("tratz") else source
    return f"Data: {GOLD_SETS[name].citation}." if isinstance(name, str) and name in GOLD_SETS else ""


def score_rows(group: str, reports: Mapping[str, Sequence[Classification]]) -> list[dict[str, Any]]:
    """Each model's means over its reports, and the p of its first against the best model's first."""
    f1 = {name: [report.summary["f1"] for report in own] for name, own in reports.items()}
    best = max(f1, key=lambda name: float(np.mean(f1[name])))
    return [
        {"group": group, "name": name, "f1": np.mean(f1[name])}
        | dict(zip(("low", "high"), np.mean([report.intervals["f1"] for report in own], 0), strict=True))
        | {key: own[0].summary[key] for key in ("n", "coverage")}
        | {"p": None if name == best else own[0].compare(reports[best][0])["p"][0]}
        | {"sd": np.std(f1[name]) if len(own) > 1 else None}
        for name, own in reports.items()
    ]


def compare_relations(
    source: Labelled,
    models: str | Sequence[str] = ("baseline-8", "logistic", "dmlp"),
    by: str | Sequence[str] = "random",
    *,
    seeds: int = 1,
    part: str = "test",
    **options: Any,
) -> Result:
    """Score several classifiers by their F1.

    Parameters
    ----------
    source : str, Path, DataFrame or Split
        As for `relation_split`.
    models : str or list of str
        Keys of `RELATION_MODELS`. A model may name its inputs: "smlp: head".
    by : str or list of str
        One kind of split or several, as for `relation_split`.
    seeds : int
        Average over so many fits.
    part : str
        "test" to report, or "dev" to choose.
    **options
        Go to `fit_relations`.

    Returns
    -------
    Result
        Its table has f1, its interval, p against the best, and the published figure if there is one.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.compare_relations("wordnet", ["baseline-2", "baseline-8"]).table["f1"].arg_max()
    1
    """
    check_whole("seeds", seeds, 1, 100)
    check_choice("part", part, ("dev", "test"))
    models, kinds = ([own] if isinstance(own, str) else list(own) for own in (models, by))
    if not (models and kinds):
        raise InputError("Name at least one model and one kind of split.")
    for model in models:
        check_choice("model", model.partition(":")[0].strip(), list(RELATION_MODELS))
    call, rows, sources, is_own = called(compare_relations, locals()), [], set(), False
    for kind in kinds:
        split = relation_split(source, kind)
        reports = {
            model: [
                fit_named(split, model, seed=seed, **options).evaluate(getattr(split, part)) for seed in range(seeds)
            ]
            for model in tracked(models, "Comparing", len(models))
        }
        call = call.stating(*(own[0] for own in reports.values()))
        for row in score_rows(
            "" if isinstance(source, Split) else SPLIT_NAMES[kind].format(*sides(split.train)), reports
        ):
            key = (source if isinstance(source, str) and part == "test" else "", kind, row["name"])
            figure, whose = PUBLISHED.get(key, (None, None))
            sources.add(whose)
            is_own |= figure is not None and not is_published(source, kind)
            rows.append(row | {"published": figure})
    cited = " and ".join(sorted(filter(None, sources)))
    about = [
        f"F1 on {part}"
        + f", the mean of {seeds} seeds" * (seeds > 1)
        + f". {INTERVALS} p is a paired test against the best.",
        f"Triangles are published, from {cited}, with far larger corpora." * bool(cited),
        "Their splits by modifier and by head are drawn differently from ours." * is_own,
        credit(source),
    ]
    table = pl.DataFrame(rows, schema_overrides=dict.fromkeys(("p", "sd", "published"), pl.Float64))
    title = f"Relations in {source}" if isinstance(source, str) else "Relations"
    return scoreboard(table, title, " ".join(about), "f1", call)


def _accuracies(report: Classification, groups: Mapping[str, pl.Series], group: str) -> pl.DataFrame:
    found = means({name: report.table["correct"].filter(rows) for name, rows in groups.items()})
    return found.select(group=pl.lit(group), name="measure", accuracy="value", low="low", high="high", n="n")


def memorisation(*reports: Classification) -> Result:
    """Find out whether classifiers merely remember which relation each head usually has.

    Parameters
    ----------
    *reports : Classification
        From ``classifier.evaluate(test)``.

    Returns
    -------
    Result
        The accuracy where the head has its usual relation, has another, or is new.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.relation_split("wordnet")
    >>> report = cl.fit_relations(split.train, model="baseline-4").evaluate(split.test)
    >>> cl.memorisation(report).table["accuracy"].arg_max()
    0
    """
    tables = []
    for report in _checked(reports):
        side = sides(report.train)[1]
        word = pl.col(side).str.to_lowercase()
        counts = report.train.group_by(word, "relation").len()
        usual = counts.filter(pl.col("len") == pl.max("len").over(side)).with_columns(is_usual=True).drop("len")
        table = report.table.with_columns(word).join(usual, [side, "relation"], "left", maintain_order="left")
        is_usual, is_seen = table["is_usual"].is_not_null(), table[side].is_in(usual[side].implode())
        groups = {
            f"the {side}'s usual relation": is_usual,
            "another relation": is_seen & ~is_usual,
            f"a new {side}": ~is_seen,
        }
        tables.append(_accuracies(report, groups, report.model))
    about = f"A model that only remembers words is right in the first row of its group, and in no other. {INTERVALS}"
    return scoreboard(
        pl.concat(tables), "Is it only remembering words?", about, "accuracy", called(memorisation, locals())
    )


def where_paths_help(
    without: Classification, with_paths: Classification, paths: PathTable | pl.DataFrame | None = None
) -> Result:
    """Compare two classifiers on pairs with no paths, a few, and many.

    Parameters
    ----------
    without : Classification
        The report of one that reads no paths.
    with_paths : Classification
        The report of one that does, on the same test table.
    paths : PathTable or DataFrame, optional
        As for `load_paths`.

    Returns
    -------
    Result
        Both accuracies in each group, and p of their difference.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.relation_split("wordnet")
    >>> reports = [cl.fit_relations(split.train, model=name).evaluate(split.test) for name in ("baseline-2", "hearst")]
    >>> len(cl.where_paths_help(*reports).table)
    6
    """
    words = words_of(_checked([without, with_paths])[0].table)
    if not words.equals(words_of(with_paths.table)):
        raise InputError("The two reports must be of the same test table.")
    found = load_paths(paths).of(words)
    counts = np.bincount(found["row"].to_numpy(), found["count"].to_numpy(), len(words))
    bands = {"no path": counts == 0, "1 to 4 paths": (counts > 0) & (counts < 5), "5 or more paths": counts >= 5}
    tables = []
    for band, rows in ((band, pl.Series(rows)) for band, rows in bands.items() if rows.any()):
        group = f"{band}: {rows.to_numpy().mean():.0%} of the pairs"
        p = with_paths.where(rows).compare(without.where(rows))["p"][0]
        for report, own in ((without, None), (with_paths, p)):
            tables.append(_accuracies(report, {report.model: rows}, group).with_columns(p=pl.lit(own, pl.Float64)))
    about = f"{INTERVALS} p is a paired test of the two models' F1."
    return scoreboard(pl.concat(tables), "Where do paths help?", about, "accuracy", called(where_paths_help, locals()))


def path_coverage(table: pl.DataFrame, paths: PathTable | pl.DataFrame | None = None) -> Result:
    """Count how many pairs of each relation are ever connected in a sentence.

    Parameters
    ----------
    table : DataFrame
        Pairs with a column relation.
    paths : PathTable or DataFrame, optional
        As for `load_paths`.

    Returns
    -------
    Result
        Its table has each relation's share, with its interval.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.path_coverage(cl.relation_split("wordnet").test).table["name"][0]
    'all pairs'
    """
    words, labels = words_of(table), labels_of(table, "relation")
    has = pl.Series(np.isin(np.arange(len(words)), load_paths(paths).of(words)["row"].to_numpy()))
    groups = {"all pairs": has} | {
        str(name): has.filter(labels == name) for name in labels.drop_nulls().unique().sort()
    }
    found = means(groups).select(group=pl.lit(""), name="measure", share="value", low="low", high="high", n="n")
    return scoreboard(found, "How many pairs have a path?", INTERVALS, "share", called(path_coverage, locals()))


def signalling_paths(classifier: Classifier, k: int = 5, min_pairs: int = 5) -> pl.DataFrame:
    """List the paths that most suggest each relation to a classifier.

    Parameters
    ----------
    classifier : Classifier
        One that reads paths, such as "snow".
    k : int
        Paths for each relation.
    min_pairs : int
        Training pairs that a path must connect.

    Returns
    -------
    DataFrame
        Columns relation, path, probability and pairs.

    Examples
    --------
    >>> import compoundlab as cl
    >>> classifier = cl.fit_relations(cl.relation_split("wordnet").train, model="snow")
    >>> cl.signalling_paths(classifier, k=1).columns
    ['relation', 'path', 'probability', 'pairs']
    """
    check_whole("k", k, 1)
    if classifier.inputs.paths is None:
        raise InputError(f"{classifier.name} doesn't read paths. Take snow, path-lstm or integrated.")
    found = classifier.inputs.paths.of(classifier.features.words)
    distinct = found.select(pl.col("path").unique().sort())
    distinct = distinct.with_columns(reads=pl.Series(map(readable_path, distinct["path"]), dtype=pl.String))
    found = found.join(distinct, "path").group_by("reads").agg(pl.min("path"), pairs=pl.n_unique("row"))
    if (found := found.filter(pl.col("pairs") >= min_pairs).sort("reads")).is_empty():
        raise InputError(f"No path connects {min_pairs} training pairs.")
    alone = found.with_row_index("row").select("row", "path", count=1)
    shares = classifier.learner.probabilities(classifier.inputs(found.select(modifier="reads", head="reads"), alone))
    tables = [
        found.select(relation=pl.lit(name), path="reads", probability=own.double().cpu().numpy(), pairs="pairs")
        for name, own in zip(next(iter(classifier.classes.values())), shares.T, strict=True)
    ]
    return pl.concat(table.sort("probability", descending=True).head(k) for table in tables)


def learning_curves(
    source: Labelled,
    models: str | Sequence[str] = ("baseline-8", "dmlp"),
    by: str = "random",
    shares: Sequence[float] = (0.01, 0.03, 0.1, 0.3, 1),
    **options: Any,
) -> Result:
    """Score classifiers after training on more and more of the data.

    Parameters
    ----------
    source : str, Path, DataFrame or Split
        As for `relation_split`.
    models : str or list of str
        As for `compare_relations`.
    by : str
        The kind of split.
    shares : list of float
        Of the training part, each above 0 and at most 1.
    **options
        Go to `fit_relations`.

    Returns
    -------
    Result
        Its table has name, trained, f1, its interval and n.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.learning_curves("wordnet", "baseline-8", shares=(0.1, 1)).table)
    2
    """
    if not shares or not all(0 < share <= 1 for share in shares):
        raise InputError("shares are above 0, and at most 1.")
    split = relation_split(source, by)
    shuffled, tables = split.train.sample(fraction=1, shuffle=True, seed=0), []
    for n in sorted({min(max(round(share * len(shuffled)), 20), len(shuffled)) for share in shares}):
        board = compare_relations(replace(split, train=shuffled.head(n)), models, **options)
        tables.append(board.table.select("name", trained=n, f1="f1", low="low", high="high", n="n"))
    about = f"F1 on test, n = {tables[0]['n'][0]:,}. Bars are 95% bootstrap intervals. {credit(source)}"
    call = called(learning_curves, locals()).stating(split, board)
    return Result(pl.concat(tables), "Learning curves", about, _draw_curves, call)


def _draw_curves(found: Result) -> Rows:
    return [[charts.lines(found.table, "trained", "f1", "name", ("training pairs", "F1"), ".1f", domain=[0, 1])]]


def _checked(reports: Sequence[Classification]) -> Sequence[Classification]:
    if not reports or not all(isinstance(report, Classification) for report in reports):
        raise InputError("This study takes what classifier.evaluate(test) returns.")
    return reports
