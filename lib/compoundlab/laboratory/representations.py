"""Observed, composed and paraphrase-based vectors side by side (Shwartz 2019)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab import charts
from compoundlab.charts import theme
from compoundlab.charts.result import Result, Rows, scoreboard
from compoundlab.composition.composer import PhraseEncoder
from compoundlab.composition.fitting import fit
from compoundlab.composition.model import Model
from compoundlab.datasets.catalogue import WIKI, load_compounds, load_space
from compoundlab.datasets.gold import load_gold
from compoundlab.datasets.paraphrases import EMBEDDED, Paraphrases
from compoundlab.datasets.splits import Split, make_split
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.progress import tracked
from compoundlab.relations.fitting import fit_relations
from compoundlab.relations.pairs import Labelled, relation_split
from compoundlab.relations.studies import credit, score_rows
from compoundlab.source import called
from compoundlab.spaces.coverage import cover, word_rows
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.stats import INTERVALS, means
from compoundlab.words.compound import Compound
from compoundlab.words.derived import from_wordnet
from compoundlab.words.spelling import pieces, readable
from compoundlab.words.tables import MIN_OCCURRENCES

OBSERVED = "observed"
PROPERTIES = ("a-weapon", "different-colours", "is-round", "made-of-metal", "used-for-transportation")
KINDS = ("WordNet relative", "shares a constituent", "rare word", "other compound", "other word")
BANDS = {"under 20": (0, MIN_OCCURRENCES), "20 to 99": (MIN_OCCURRENCES, 100), "100 or more": (100, np.inf)}
SAMPLE = 400  # compounds of each band


class Representations:
    """Several kinds of vector for a compound side by side: observed, composed, and learned from paraphrases.

    `neighbours`, `make_up`, `relations` and `properties` compare them.

    Parameters
    ----------
    composers : list of str
        Their names.
    paraphrases : list of Paraphrases
        Sets of paraphrases, each of which trains an encoder.
    space : str, Path or Space
        A space, or its name or path.
    seed : int
        Decides what is random, so that a run can be repeated.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Representations(["addition"], []).neighbours("olive oil").columns
    ['observed', 'addition']
    """

    def __init__(
        self,
        composers: Sequence[str] = ("addition", "matrix", "lstm"),
        paraphrases: Sequence[Paraphrases] = (EMBEDDED,),
        space: str | Path | Space = WIKI["en"],
        seed: int = 0,
    ) -> None:
        self.space, self.seed = load_space(space), seed
        listed = load_compounds(self.space, 0)
        if "occurrences" not in listed:
            raise InputError(f"The space {self.space.name} doesn't say how often its compounds occur.")
        self.split = split = make_split(listed)
        common = Split(*(part.filter(pl.col("occurrences") >= MIN_OCCURRENCES) for part in split.tables.values()))
        self.models = {name: fit(name, self.space, common, seed=seed) for name in _listed(composers)}
        for source in _listed(paraphrases):  # it needs no observed vector, so it learns from rare compounds too
            name = f"paraphrase ({source.removeprefix('shwartz-') if isinstance(source, str) else 'own'})"
            self.models[name] = fit("paraphrase", self.space, split, seed=seed, paraphrases=source)
        self.source = called(Representations.__init__, locals()).stating(*self.models.values())

    def __repr__(self) -> str:
        return f"<Representations in {self.space.name}: {', '.join([OBSERVED, *self.models])}>"

    def neighbours(self, compound: str, k: int = 8) -> pl.DataFrame:
        """A column of nearest words for each representation, rare ones included. The compound may not be trained on."""
        target = compound_index(self.space).resolve(compound)
        vectors = {OBSERVED: self.space[target.word]} if target.word else {}
        vectors |= {name: model.held_out(target.modifier, target.head) for name, model in self.models.items()}
        found = {name: self.space.neighbours(vector, k + 1)["word"] for name, vector in vectors.items()}
        return pl.DataFrame(
            {name: [readable(w) for w in words if w != target.word][:k] for name, words in found.items()}
        )

    def make_up(self, k: int = 10) -> Result:
        """What the ``k`` neighbours of test compounds are, by frequency. A word counts as the first kind that fits."""
        check_whole("k", k, 1, 100)
        space, index, tables = self.space, compound_index(self.space), []
        relatives, test = _Relatives(), self.split.test.sample(fraction=1, shuffle=True, seed=0)

        known = space.word_table()
        rare = set(known.filter(pl.col("occurrences") < MIN_OCCURRENCES)["word"] if "occurrences" in known else ())

        def kind(word: str, target: Compound) -> int:
            is_rare, is_compound = word in rare, word in index.parts
            is_part = word in target.words  # most heads are hypernyms, which is no discovery
            tests = (
                not is_part and relatives(word, target.word),
                index.shares_constituent(word, target),
                is_rare,
                is_compound,
                True,
            )
            return tests.index(True)

        for band, (least, most) in BANDS.items():
            rows = cover(space, test.filter(pl.col("occurrences").is_between(least, most, "left"))).rows[:SAMPLE]
            if not len(rows):
                continue
            targets = [Compound(*(space.words[row] for row in own)) for own in rows.tolist()]
            vectors = {OBSERVED: space.vectors[rows[:, 2]]} | {
                name: m.held_out_rows(rows) for name, m in self.models.items()
            }
            for name, own in vectors.items():
                near = ([space.words[row] for row in found] for found in space.search(own, k + 1)[1].tolist())
                kinds = np.array(
                    [[kind(w, t) for w in words if w != t.word][:k] for words, t in zip(near, targets, strict=True)]
                )
                shares = means({label: pl.Series((kinds == at).mean(1)) for at, label in enumerate(KINDS)})
                shares = shares.rename({"measure": "kind", "value": "share"})
                tables.append(
                    shares.select(pl.lit(name).alias("representation"), pl.lit(band).alias("occurrences"), pl.all())
                )
        about = (
            f"The {k} nearest words in {space.name} of up to {SAMPLE} test compounds in each band. A rare word "
            f"occurs under {MIN_OCCURRENCES} times. A relative is a synonym, hypernym, hyponym or sibling in "
            "WordNet 3.0, other than a constituent."
        )
        table, source = pl.concat(tables), called(Representations.make_up, locals())
        margin = ((table["high"] - table["low"]) / 2).to_numpy().max()
        about += f" The 95% bootstrap intervals are within ±{100 * margin:.0f} points."
        return Result(table, "What are the neighbours?", about, _draw_make_up, source, palette=theme.SHARE_COLOURS)

    def relations(self, source: Labelled = "tratz-coarse", by: str = "both", model: str = "logistic") -> Result:
        """How well a classifier tells the relation from each representation alone."""
        split = relation_split(source, by)
        inputs: dict[str, str | Model] = {OBSERVED: OBSERVED, **self.models}
        reports = {
            name: [
                fit_relations(split.train, split.dev, model, own, space=self.space, seed=self.seed).evaluate(split.test)
            ]
            for name, own in tracked(inputs.items(), "Classifying", len(inputs))
        }
        about = f"Weighted F1 of {model} on test. {INTERVALS} p is a paired test against the best. {credit(source)}"
        call = called(Representations.relations, locals()).stating(split)
        return scoreboard(
            pl.DataFrame(score_rows("", reports)), "Does the vector know the relation?", about, "f1", call
        )

    def properties(self, tasks: Sequence[str] = PROPERTIES) -> Result:
        """The F1 of *yes* on test compounds, by a linear SVM that learns mostly from single words."""
        rows = []
        for task in tracked(tasks := _listed(tasks), "Classifying", len(tasks)):
            check_choice("property", task, PROPERTIES)
            table = load_gold(task).select("part", x="word", y="word", relation="holds")
            train, dev, test = (table.filter(part=part) for part in ("train", "dev", "test"))
            reports = {}
            for name, model in {OBSERVED: None, **self.models}.items():
                space = self._space_of(table["x"].unique().sort().to_list(), model)
                reports[name] = [fit_relations(train, dev, "svm", "x", space=space).evaluate(test)]
            rows += score_rows(task.replace("-", " "), reports)
        about = f"F1 of yes on test. {INTERVALS} p is a paired test against the best. {credit('is-round')}"
        source = called(Representations.properties, locals()).stating(credits=credit("is-round"))
        return scoreboard(pl.DataFrame(rows), "Is a cheese wheel round?", about, "f1", source)

    def _space_of(self, texts: list[str], model: Model | None) -> Space:
        """Words as they are, and compounds as the model represents them."""
        if model is None:
            return self.space
        vectors: dict[str, Tensor] = {}
        for text in texts:
            rows = word_rows(self.space, pl.DataFrame({"word": pieces(text)})).T
            if (rows < 0).any() or rows.shape[1] > 2:
                continue
            if isinstance(model.composer, PhraseEncoder):
                vectors[text] = model.encode(text)
            else:
                vectors[text] = model.compose_rows(rows)[0] if rows.shape[1] == 2 else self.space.vectors[rows[0, 0]]
        return Space(
            list(vectors),
            normalize(torch.stack(list(vectors.values()))),
            name=f"{self.space.name} ({model.name})",
            device=self.space.device,
        )


def _draw_make_up(found: Result) -> Rows:
    band = pl.format("Compounds with {} occurrences (n = {})", "occurrences", "n")
    return [[charts.stacked_bars(found.table.with_columns(band=band), "representation", "band", KINDS)]]


class _Relatives:
    def __init__(self) -> None:
        senses = from_wordnet("senses").group_by("word").agg("synset", "hypernym")
        self._links = {word: {*own, *above} for word, own, above in senses.iter_rows()}

    def __call__(self, first: str, second: str | None) -> bool:
        """Whether they share a synset or a hypernym, or one is the other's hypernym."""
        return not self._links.get(first, set()).isdisjoint(self._links.get(second, ()))


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | pl.DataFrame) else list(given)
