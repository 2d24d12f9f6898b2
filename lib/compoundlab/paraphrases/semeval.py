"""Our paraphrasers on SemEval-2013 task 4."""

import polars as pl

from compoundlab import stats
from compoundlab.charts.result import Result, scoreboard
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.paraphrases.filler import Paraphraser, paraphraser_for
from compoundlab.paraphrases.reranking import fit_ranker
from compoundlab.paraphrases.scoring import score_paraphrases
from compoundlab.source import called

BASELINE = ("of", "in", "for", "with", "on", "about", "has", "to", "used for", "used in")
_NAMES = {"none": "biLSTM", "pairwise": "biLSTM, pairwise ranker", "analogy": "by analogy"}
# A mode, the length of the lists unless each ranker chooses it, and the published score of the baseline.
_GROUPS = {
    "isomorphic (the task's best: 23.1)": ("isomorphic", None, 13.8),
    "non-isomorphic, lists of ten": ("non-isomorphic", 10, 40.6),
    "non-isomorphic, any length": ("non-isomorphic", None, 40.6),
}


def compare_paraphrasers(paraphraser: Paraphraser | None = None) -> Result:
    """Score a baseline and our three rankers on SemEval-2013 task 4, which is downloaded on first use.

    Parameters
    ----------
    paraphraser : Paraphraser, optional
        Default: one that is trained on en-wiki's paraphrases.

    Returns
    -------
    Result
        Each one's score in both of the task's modes.

    Examples
    --------
    >>> import compoundlab as cl
    >>> board = cl.compare_paraphrasers()  # doctest: +SKIP
    """
    source = called(compare_paraphrasers, locals())
    gold = load_gold("semeval2013")
    train, test, paraphraser = (
        gold.filter(part="train"),
        gold.filter(part="test"),
        paraphraser or paraphraser_for(load_space("en-wiki")),
    )
    pairs, tables = test.select("modifier", "head").unique(maintain_order=True), []
    rankers = {name: fit_ranker(paraphraser, train, method) for method, name in _NAMES.items()}
    for group, (mode, k, published) in _GROUPS.items():
        lists = {
            "ten fixed patterns": pairs.join(
                pl.DataFrame({"pattern": BASELINE}), how="cross", maintain_order="left_right"
            )
        }
        lists |= {name: ranker.paraphrase(pairs, mode, k) for name, ranker in rankers.items()}
        scores = {name: score_paraphrases(own, test) for name, own in lists.items()}
        long = (
            own.select(system=pl.lit(f"{name} (list of {own['length'][0]})"), item=pl.int_range(pl.len()), score=mode)
            for name, own in scores.items()
        )
        table = stats.compare(pl.concat(long)).rename({"system": "name", "value": "score"})
        table = table.select(
            "name", "score", "low", "high", "n", "p", published=pl.Series([published, None, None, None])
        )
        tables.append(table.insert_column(0, pl.lit(group).alias("group")))
    about = (
        "Scored by a reimplementation of the task's scorer. Unless it is fixed, a list has the length that did best "
        "on the training part. Ranges are 95% bootstrap intervals, and p is a paired test against the best. "
        f"Data: {GOLD_SETS['semeval2013'].citation}."
    )
    return scoreboard(
        pl.concat(tables), "Free paraphrases: SemEval-2013 task 4", about, "score", source.stating(gold, paraphraser)
    )
