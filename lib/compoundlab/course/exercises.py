"""The self-checks of the notebooks' exercises, by number. Each works its answer out when it is asked."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import polars as pl

import compoundlab as cl
from compoundlab.composition.ranks import quartiles
from compoundlab.compositionality.prediction import FUNCTIONS
from compoundlab.datasets.paraphrases import weighted
from compoundlab.relations.pairs import labelled_table
from compoundlab.stats import holm, spearman


class Exercise(NamedTuple):
    example: Any  # of the form that an answer has
    hint: str
    judge: Callable[..., Any]  # gives the answer; or if the exercise is open, takes one and says whether it will do
    is_open: bool = False


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def _is_new_idiom(text: str) -> bool:
    found = cl.explore(text)
    if found.compound.word == "melting_pot":
        raise cl.InputError("That is this notebook's own example. Find another.")
    if found.compound.word is None and found.reading.verdict != "idiomatic":
        raise cl.InputError("It may well be an idiom, but our corpus has too little of it to tell. Try a commoner one.")
    return found.reading.verdict == "idiomatic"


def _fits_the_toy(toy: Any, composer: str, **weights: float) -> bool:
    """At the angles that the student has set in the widget."""
    angles = {} if toy is None else {"modifier": toy.modifier, "head": toy.head}
    return cl.Plane(composer, **angles, **weights).scores["cosine"] >= 0.995


def _on_new_modifiers() -> float:
    split = cl.make_split(cl.load_compounds("de-wiki"), by="modifier")
    return cl.evaluate(cl.fit("kernel", "de-wiki", split), "de-wiki", split.test).summary["top5"]


def _easier_side(predicted: pl.DataFrame) -> str:
    return max(("modifier", "head"), key=lambda side: cl.evaluate_compositionality(predicted, side).table["rho"][0])


def _is_paraphrase(sentence: str) -> bool:
    found = cl.mine_paraphrases(cl.Corpus.of(["I like apple cake.", sentence]), min_count=1)
    return any(pattern not in ("made of", "is made of", "with") for pattern in found.filter(head="cake")["pattern"])


EXERCISES = {
    "1.1": Exercise(
        0.5,
        "Multiply entry by entry and add. Then divide by the two lengths, which are both 5.",
        lambda: cl.Space(["u", "v"], [[3, 4], [0, 5]]).similarity("u", "v"),
    ),
    "1.2": Exercise(
        "olive oil",
        "Look at its verdict in the explorer. Think of a phrase that you couldn't guess from its words.",
        _is_new_idiom,
        is_open=True,
    ),
    "1.3": Exercise(
        7,
        "The overlap stands above the lists, after cosine and rank.",
        lambda: cl.explore("gold mine", hide_shared=True).scores["overlap"][0],
    ),
    "2.1": Exercise(
        (1.0, 1.0),
        "Is the blue vector nearer to factory or to car? That word needs the larger weight.",
        lambda weights, toy=None: _fits_the_toy(toy, "w_addition", a=weights[0], b=weights[1]),
        is_open=True,
    ),
    "2.2": Exercise(
        (0.5, 0.5),
        "Multiply the first entries with each other, and then the second.",
        lambda: np.multiply((0.6, 0.8), (-0.8, 0.6)),
    ),
    "2.3": Exercise(
        45,
        "Compare the angles of factory and of the blue vector. A positive turn goes against the clock.",
        lambda turn, toy=None: _fits_the_toy(toy, "lexfunc", turn=turn),
        is_open=True,
    ),
    "3.1": Exercise(
        (1, 2, 3),
        "Sort them and take the middle one. Then take the middle of those before it, and of those after it.",
        lambda: quartiles(np.array([12, 1, 1000, 4, 3, 250, 9])),
    ),
    "3.2": Exercise(
        1000,
        "W has a row for each entry of p and a column for each entry of [u; v]. b is as long as p.",
        lambda: cl.COMPOSERS["matrix"].outline(180).parameter_count(),
    ),
    "3.3": Exercise(0.5, 'Give by="modifier" to make_split, and read the first row of the report.', _on_new_modifiers),
    "4.1": Exercise(
        "Apfelbaum",
        'cl.explore("Handschuh", "de-wiki") shows the cosine of one.',
        lambda: min(
            ("Handschuh", "Hauptstadt", "Zeitpunkt"), key=lambda word: cl.explore(word, "de-wiki").scores["cosine"][0]
        ),
    ),
    "4.2": Exercise(
        (100, 100),
        "The table is sorted, worst first. Its head(500) and its tail(500) are the two groups.",
        lambda table: [part["occurrences"].median() for part in (table.head(500), table.tail(500))],
    ),
    "5.1": Exercise(
        10,
        "Set Find to head's family, and read the line above the list.",
        lambda atlas, head: len(atlas.family(head, "head")),
    ),
    "5.2": Exercise(
        0.5,
        'pl.corr("frequency", "cosine", method="spearman") works it out, inside a select.',
        lambda atlas: spearman(*atlas.table.select("frequency", "cosine").to_numpy().T),
    ),
    "6.1": Exercise(
        1.5,
        "By chance they would meet 1000 · (20 / 1000) · (50 / 1000) times. How many times more often do they?",
        lambda: math.log2((8 / 1000) / ((20 / 1000) * (50 / 1000))),
    ),
    "6.2": Exercise(
        "ship",
        "It heads the middle list, once the weighting is ppmi, the window 5 and the contexts verbs.",
        lambda corpus: cl.build_space(corpus, cl.Counts(5, "verbs", "ppmi", "sparse")).neighbours("navy")["word"][0],
    ),
    "7.1": Exercise(
        (0.5, 0.5, 0.5),
        "The table of the five predictions has the formulas.",
        lambda: [FUNCTIONS[name](np.array(0.5), np.array(0.2)) for name in ("ADD", "MULT", "COMB")],
    ),
    "7.2": Exercise(
        "compound",
        'Give "modifier", and then "head", as the second argument of evaluate_compositionality.',
        _easier_side,
    ),
    "8.1": Exercise(
        0.5, "The smallest p is multiplied by the number of tests.", lambda: holm(np.array([0.02, 0.2, 0.4, 0.7]))[0]
    ),
    "8.2": Exercise(
        0.5,
        "Move the slider to 30, and read the row frequency: high.",
        lambda table: cl.difficulty(table, n=30).table.filter(property="frequency", group="high")["rho"][0],
    ),
    "9.1": Exercise(
        (10, 10),
        "Divide each count by the size of its period, in millions.",
        lambda: (30 / 2, 60 / 5),
    ),
    "9.2": Exercise(
        1800,
        'novels.of("drawing room") has a column per_million. Give the first year of the period.',
        lambda: cl.load_timeline().periods["first"][
            int(cl.load_timeline().of("drawing room")["per_million"].arg_max() or 0)
        ],
    ),
    "10.1": Exercise(
        0.5, "Precision is 30 of 40, and recall 30 of 60. F1 is 2PR / (P + R).", lambda: _f1(30 / 40, 30 / 60)
    ),
    "10.2": Exercise(
        0.5,
        'Give by="head" to compare_relations.',
        lambda: cl.compare_relations("de-model-labelled", "knn", "head").table["f1"][0],
    ),
    "11.1": Exercise(
        0.5,
        "By chance both say from in 0.9 · 0.9 of the cases, and both say for in 0.1 · 0.1.",
        lambda: (0.84 - (chance := 0.9**2 + 0.1**2)) / (1 - chance),
    ),
    "11.2": Exercise(
        "PART",
        'examples["relation"].value_counts(sort=True) counts them.',
        lambda examples="de-model-labelled": labelled_table(examples)["relation"].value_counts(sort=True)["relation"][
            0
        ],
    ),
    "12.1": Exercise(0.5, "Put 0.5 and 0.45 into the formula at the top.", lambda: max(0, 0.6 - 0.5 + 0.45)),
    "12.2": Exercise(
        0.5,
        "load_compounds leaves the rare ones out, unless min_occurrences is 0.",
        lambda: 1 - len(cl.load_compounds("en-wiki")) / len(cl.load_compounds("en-wiki", 0)),
    ),
    "13.1": Exercise(
        1.5,
        "Take the root of the count, and multiply by the number of words between the two nouns.",
        lambda: weighted(pl.DataFrame({"pattern": ["made of"], "count": [9]}))["weight"][0],
    ),
    "13.2": Exercise(
        "A cake made of apples.",
        "Put cake first and apples last, with a new preposition between them, or a verb and a preposition.",
        _is_paraphrase,
        is_open=True,
    ),
    "14.1": Exercise(0.5, "It finds every hypernym, and one in four of its answers is right.", lambda: _f1(1 / 4, 1)),
    "14.2": Exercise(
        "apple",
        'paths.hearst() has a column y, which you can filter for "metal".',
        lambda word: word.strip().lower() in cl.load_paths().hearst().filter(y="metal")["x"],
        is_open=True,
    ),
    "15.1": Exercise(
        0.5,
        "For idiomatic, precision is 0.7 and recall 1. For literal, F1 is 0. Take the mean of the two F1.",
        lambda: _f1(0.7, 1) / 2,
    ),
    "15.2": Exercise(0.5, "Add the three terms, and put the sum into torch.sigmoid.", lambda: 1 / (1 + math.exp(0.5))),
    "16.1": Exercise(
        0.5, "The mean of the two pieces points the same way as their sum. What is the cosine then?", lambda: 1.0
    ),
    "16.2": Exercise(
        0.5,
        "Take the column of the first row's highest value, and read the second row there.",
        lambda: max(zip((0.30, 0.52, 0.47), (0.35, 0.41, 0.50), strict=True))[1],
    ),
}
