"""Our paraphrasers on SemEval-2013 task 4."""

import polars as pl

from compoundlab.composition.report import flipped_p, means
from compoundlab.composition.scoreboard import Scoreboard
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.gold import GOLD_SETS, load_gold
from compoundlab.origins import recorded
from compoundlab.paraphrases.filler import Paraphraser, paraphraser_for
from compoundlab.paraphrases.reranking import fit_ranker
from compoundlab.paraphrases.scoring import MODES, score_paraphrases

BASELINE = ("of", "in", "for", "with", "on", "about", "has", "to", "used for", "used in")
_NAMES = {"none": "biLSTM", "pairwise": "biLSTM, pairwise ranker", "analogy": "by analogy"}
_PUBLISHED = {"isomorphic": (13.8, 23.1), "non-isomorphic": (40.6, 54.8)}  # the baseline, and the task's best


@recorded
def compare_paraphrasers(paraphraser: Paraphraser | None = None) -> Scoreboard:
    """The task's baseline and the three rankers on its test part. They learn from its training part."""
    gold = load_gold("semeval2013")
    train, test, paraphraser = (
        gold.filter(part="train"),
        gold.filter(part="test"),
        paraphraser or paraphraser_for(load_space("en-wiki")),
    )
    pairs, tables = test.select("modifier", "head").unique(maintain_order=True), []
    rankers = {name: fit_ranker(paraphraser, train, method) for method, name in _NAMES.items()}
    for mode in MODES:
        lists = {
            "ten fixed patterns": pairs.join(
                pl.DataFrame({"pattern": BASELINE}), how="cross", maintain_order="left_right"
            )
        }
        lists |= {name: ranker.paraphrase(pairs, mode) for name, ranker in rankers.items()}
        scores = {name: score_paraphrases(own, test) for name, own in lists.items()}
        best = max(scores.values(), key=lambda own: own[mode].sum())
        table = means({f"{name} (list of {own['length'][0]})": own[mode] for name, own in scores.items()})
        p = [None if own is best else flipped_p((best[mode] - own[mode]).to_numpy()) for own in scores.values()]
        published = pl.Series([_PUBLISHED[mode][0], None, None, None])
        table = table.rename({"measure": "name", "value": "score"}).with_columns(p=pl.Series(p), published=published)
        tables.append(table.insert_column(0, pl.lit(f"{mode} (the task's best: {_PUBLISHED[mode][1]})").alias("group")))
    about = (
        "Scored by a reimplementation of the task's scorer. Each ranker's list has the length that did best on the "
        "training part. Ranges are 95% bootstrap intervals, and p is a paired test against the best. "
        f"Data: {GOLD_SETS['semeval2013'].citation}."
    )
    return Scoreboard("Free paraphrases: SemEval-2013 task 4", about, "score", pl.concat(tables))
