"""How well judged sentences agree with people's labels or ratings."""

from typing import Any

import numpy as np
import polars as pl

from compoundlab import stats
from compoundlab.charts.result import Result, scoreboard
from compoundlab.errors import InputError
from compoundlab.sentences.judging import labels_in
from compoundlab.source import called


def evaluate_sentences(judged: pl.DataFrame) -> Result:
    """Score what `judge_sentences` said against true labels, by macro F1, or else against ratings, by Spearman's ρ.

    Parameters
    ----------
    judged : DataFrame
        What `judge_sentences` gives for a table with a column literal, or with a column rating.

    Returns
    -------
    Result
        A row for each language: with all sentences, and without those in which the compound is a name.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> said = {"compound": ["a b", "c d"], "literal": [0.9, 0.2], "reading": ["literal", "idiomatic"]}
    >>> cl.evaluate_sentences(pl.DataFrame(said | {"given_literal": [True, False]})).table["f1"][0]
    1.0
    """
    source = called(evaluate_sentences, locals())
    truth = next((name for name in ("given_literal", "rating") if name in getattr(judged, "columns", ())), None)
    if truth is None or not {"compound", "literal", "reading"} <= set(judged.columns):
        raise InputError("Pass what judge_sentences gives for a table with a column literal, or rating.")
    measure, given = ("f1", labels_in(judged[truth])) if truth != "rating" else ("rho", judged[truth].cast(float))
    languages = pl.col("language") if "language" in judged else pl.lit("")
    table = judged.with_columns(truth=given, group=languages).drop_nulls("truth")
    rows = []
    for (group,), own in table.group_by("group", maintain_order=True):
        for name, part in {"all": own, "without names": own.filter(pl.col("reading") != "name")}.items():
            if len(scored := part.drop_nulls("literal")) >= 2:
                value, drawn = (_macro_f1 if measure == "f1" else _rho)(scored)
                rows.append((group, name, value, *stats.interval(drawn), len(scored), len(scored) / len(part)))
    if not rows:
        raise InputError("Fewer than two sentences have both a judgement and a label.")
    note = f"{stats.INTERVALS} Whole compounds are drawn for them, since the sentences of one are alike."
    found = pl.DataFrame(rows, ["group", "name", measure, "low", "high", "n", "coverage"], orient="row")
    return scoreboard(found, "Compounds in sentences", note, measure, source)


def _macro_f1(table: pl.DataFrame) -> tuple[float, np.ndarray]:
    truth, said = pl.col("truth"), pl.col("literal") > 0.5
    counts = table.group_by("compound", maintain_order=True).agg(
        literal=(truth & said).sum(), idiomatic=(~truth & ~said).sum(), wrong=(truth != said).sum()
    )

    def f1(*columns: Any) -> Any:
        *rights, wrong = (column.sum(-1) for column in columns)
        return np.mean([2 * right / np.maximum(2 * right + wrong, 1) for right in rights], axis=0)

    columns = counts.drop("compound").to_numpy().T
    return float(f1(*columns)), stats.resampled(f1, *columns)


def _rho(table: pl.DataFrame) -> tuple[float, np.ndarray]:
    groups = [own["literal", "truth"].to_numpy() for own in table.partition_by("compound")]

    def rho(drawn: np.ndarray) -> np.ndarray:
        return np.array([stats.spearman(*np.vstack([groups[at] for at in row]).T) for row in np.atleast_2d(drawn)])

    return float(rho(every := np.arange(len(groups)))[0]), stats.resampled(rho, every)
