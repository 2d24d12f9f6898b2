"""Fitting a classifier of relations, and asking it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.composition.model import Model
from compoundlab.datasets.german.splitting import split_compound
from compoundlab.errors import InputError, Unavailable, UnknownWord, check_choice, check_whole
from compoundlab.origins import note, recorded
from compoundlab.relations import measures
from compoundlab.relations.inputs import Features, Input, Inputs, space_for_words
from compoundlab.relations.learners import Learner, Lesson, Nearest
from compoundlab.relations.models import BEST_OFFLINE, RELATION_MODELS
from compoundlab.relations.pairs import COMPOUND, labels_of, sides, words_of
from compoundlab.relations.paths import PathTable, load_paths
from compoundlab.relations.prompts import Prompt
from compoundlab.relations.report import Classification
from compoundlab.spaces.space import Space
from compoundlab.spelling import pieces

MAX_RELATIONS = 500


@recorded
def fit_relations(
    train: pl.DataFrame,
    dev: pl.DataFrame | None = None,
    model: str | None = None,
    inputs: Input | Sequence[Input] | None = None,
    *,
    labels: str | Sequence[str] = "relation",
    space: str | Path | Space | None = None,
    paths: PathTable | pl.DataFrame | None = None,
    seed: int = 0,
    **settings: Any,
) -> "Classifier":
    """Learn the ``relation`` of compounds (modifier, head) or of word pairs (x, y). ``dev`` only chooses among fits.

    ``model`` is one of `RELATION_MODELS`. Without one it is our best, or where its encoders can't be downloaded,
    the best that needs none. ``inputs`` replace the model's own. Several ``labels`` give a network several outputs,
    of which the first is the main one.
    """
    common = {"labels": labels, "space": space, "paths": paths, "seed": seed, **settings}
    if model is None:
        try:
            return fit_relations(train, dev, "best", inputs, **common)
        except Unavailable as error:
            warnings.warn(f"{error} The model is {BEST_OFFLINE}, which needs no download and is weaker.", stacklevel=3)
            return fit_relations(train, dev, BEST_OFFLINE, inputs, **common)
    check_choice("model", model, list(RELATION_MODELS))
    check_whole("seed", seed, 0)
    design, names = RELATION_MODELS[model], [labels] if isinstance(labels, str) else list(labels)
    for setting in settings:
        check_choice(f"setting of {model}", setting, [field.name for field in fields(design.learner)])
    if len(names) != 1 and not (names and design.learner.is_network):
        raise InputError(f"{model} learns one column of labels. Networks such as dmlp take several.")
    given = None if inputs is None else [inputs] if isinstance(inputs, str | Model | Prompt) else list(inputs)
    if given is not None and not (given and design.inputs):
        raise InputError(f"{model} takes {'at least one input' if design.inputs else 'no inputs'}.")

    side_names, (words, gold) = sides(train), _labelled(train, names)
    classes = [column.drop_nulls().unique().sort() for column in gold]
    if not all(2 <= len(own) <= MAX_RELATIONS for own in classes):
        counts = " and ".join(f"{len(own):,}" for own in classes)
        raise InputError(
            f"A classifier tells between 2 and {MAX_RELATIONS} labels, and the training table has {counts}."
        )
    used = design.inputs if given is None else given
    chosen = space_for_words(words, space, used)
    reader = Inputs(used, chosen, paths, side_names == COMPOUND, design.learner.is_network)
    features, codes = reader(words), torch.from_numpy(np.stack(list(map(_codes, gold, classes)), 1)).to(chosen.device)

    dev_words, dev_gold = (words.clear(), gold) if dev is None else _labelled(dev, names[:1])
    truth = _codes(dev_gold[:, 0], classes[0]) % (len(classes[0]) + 1)  # a label that train lacks comes last

    def score(probabilities: Tensor) -> float:
        found, counts = measures.cells(truth, probabilities.argmax(1).cpu().numpy())
        return float(measures.f1(*found, counts, len(classes[0]) + 1, 1 if gold.dtypes[0] == pl.Boolean else None))  # type: ignore[call-arg]

    learner = design.learner(**design.settings | settings)
    held = reader(dev_words if len(dev_words) else words.head(1))
    learner.fit(Lesson(features, codes, list(map(len, classes)), held, score if len(dev_words) else None, chosen, seed))
    name = (
        model
        if given is None
        else f"{model}: {' + '.join(own.name if isinstance(own, Model) else str(own) for own in given)}"
    )
    note("models", {"classifier": name, "seed": seed, **design.settings, **settings})
    known = words.rename(dict(zip(COMPOUND, side_names, strict=True))).hstack(gold)
    return Classifier(name, learner, reader, known, features, {own.name: own for own in classes})


def _labelled(table: pl.DataFrame, names: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The words and labels of the rows that have the first label."""
    words, gold = words_of(table), pl.DataFrame([labels_of(table, name) for name in names])
    return words.filter(gold[:, 0].is_not_null()), gold.drop_nulls(names[0])


def _codes(labels: pl.Series, classes: pl.Series) -> measures.Codes:
    numbers = {label: at for at, label in enumerate(classes)}
    return np.array([numbers.get(label, -1) for label in labels], np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Interpretation(ShownAsChart):
    model: str
    words: tuple[str, str]
    is_compound: bool
    table: pl.DataFrame  # relation, probability
    nearest: pl.DataFrame  # the training pairs most like it: their words, relation, cosine
    paths: pl.DataFrame  # what `PathTable.between` finds
    trained_as: list[Any]  # its labels, if it is a training pair

    @property
    def label(self) -> str:
        return (" " if self.is_compound else ", ").join(self.words)

    def chart(self) -> Any:
        return compoundlab.interpretation_chart(self)

    def __repr__(self) -> str:
        return f"{self.label}: " + ", ".join(f"{relation} {share:.2f}" for relation, share in self.table.head(3).rows())


@dataclass(eq=False, repr=False)
class Classifier:
    """What `fit_relations` returns. ``label`` picks one of several outputs."""

    name: str
    learner: Learner
    inputs: Inputs
    train: pl.DataFrame  # the two words, and the labels
    features: Features  # of the training pairs
    classes: dict[str, pl.Series]  # the labels of each output

    def __repr__(self) -> str:
        relations = " and ".join(str(len(own)) for own in self.classes.values())
        return f"<Classifier {self.name} on {self.space.name}: {len(self.train):,} pairs, {relations} relations>"

    @property
    def space(self) -> Space:
        return self.inputs.space

    def predict(self, table: pl.DataFrame, label: str | None = None) -> pl.Series:
        """One relation a row. A word without a vector counts as an average one; `evaluate` lists those."""
        classes, found, _ = self._ask(words_of(table), label)
        return classes[found.argmax(1).numpy()]

    def probabilities(self, table: pl.DataFrame, label: str | None = None) -> pl.DataFrame:
        """One column a relation."""
        classes, found, _ = self._ask(words_of(table), label)
        return pl.DataFrame(found.numpy(), [str(name) for name in classes], orient="row")

    @recorded
    def evaluate(self, table: pl.DataFrame, label: str | None = None) -> Classification:
        """Score the labelled rows, except those that were trained on with the same label."""
        name, own_sides = self._output(label).name, sides(self.train)
        train = self.train.select(*own_sides, relation=name).drop_nulls()
        gold = labels_of(table, name).cast(train["relation"].dtype, strict=False)
        given = words_of(table).rename(dict(zip(COMPOUND, own_sides, strict=True))).with_columns(relation=gold)
        key = pl.concat_str(pl.col(own_sides).str.to_lowercase(), pl.col("relation").cast(pl.String), separator="\t")
        is_new = given.select(~key.is_in(train.select(key).to_series().implode())).to_series().fill_null(False)
        if (scored := given.filter(is_new)).is_empty():
            raise InputError("There is nothing to score: every row was trained on or has no label. Use the test part.")
        classes, found, covered = self._ask(words := words_of(scored), label)
        best = found.max(1)
        scored = scored.with_columns(predicted=classes[best.indices.numpy()], probability=best.values.double().numpy())
        scored = scored.with_columns(correct=pl.col("relation") == pl.col("predicted"), covered=covered.numpy())
        return Classification(self.name, scored, train, self.inputs.missing(words), given.filter(~is_new))

    @recorded
    def interpret(self, text: str, k: int = 8, label: str | None = None) -> Interpretation:
        """The likely relations of a typed compound or pair of words, and the ``k`` training pairs most like it."""
        check_whole("k", k, 1)
        words = words_of(pl.DataFrame([self._typed(text)], COMPOUND, orient="row"))
        if lacking := self.inputs.missing(words):
            raise UnknownWord(lacking[0], self.space.name, self.space.vocabulary.suggest(lacking[0]))
        classes, found, _ = self._ask(words, label)
        table = pl.DataFrame({"relation": classes, "probability": found[0].double().numpy()})
        train, (inputs, search) = self.train.select(*sides(self.train), relation=classes.name), self._search
        is_same = pl.all_horizontal(
            pl.nth(at).str.to_lowercase() == word.lower() for at, word in enumerate(words.row(0))
        )
        cosines, rows = search(inputs(words), k + 1)
        nearest = train[rows[0].cpu().numpy()].with_columns(cosine=cosines[0].double().cpu().numpy())
        paths = (self.inputs.paths or load_paths()).between(*words.row(0))
        return Interpretation(
            self.name,
            words.row(0),
            sides(self.train) == COMPOUND,
            table.sort("probability", descending=True, maintain_order=True),
            nearest.filter(~is_same, pl.col("cosine") > 0).head(k),
            paths if self.inputs.paths or self.space.language == "en" else paths.clear(),
            train.filter(is_same)["relation"].drop_nulls().to_list(),
        )

    def _typed(self, text: str) -> tuple[str, ...]:
        text = text[:1000] if isinstance(text, str) else ""
        parts = tuple(part.strip() for part in text.split(",")) if "," in text else tuple(text.split())
        if len(parts) == 1 and sides(self.train) == COMPOUND:
            listed, row = self.space.compounds, self.space.vocabulary.find(text)
            known = (
                []
                if listed is None or row is None
                else listed.filter(compound=self.space.words[row]).select(COMPOUND).rows()
            )
            is_closed = self.space.language == "de" and parts[0].isalpha()
            parts = (
                known[0] if known else split_compound(parts[0].capitalize()) or () if is_closed else tuple(pieces(text))
            )
        if len(parts) != 2 or not all(parts):
            example = (
                "a compound, such as “olive oil”"
                if sides(self.train) == COMPOUND
                else "two words, such as “cat, animal”"
            )
            raise InputError(f"Type {example}. Put a space or a comma between its two parts.")
        return parts

    @cached_property
    def _search(self) -> tuple[Inputs, Nearest]:
        """Pairs are alike by the classifier's own vectors, or where it has none, by those of their words."""
        if self.features.dense.shape[1]:
            return self.inputs, Nearest(self.features)
        inputs = Inputs(COMPOUND, self.space, None, True, False)
        return inputs, Nearest(inputs(self.features.words))

    def _output(self, label: str | None) -> pl.Series:
        check_choice("label", label := label or next(iter(self.classes)), list(self.classes))
        return self.classes[label]

    def _ask(self, words: pl.DataFrame, label: str | None) -> tuple[pl.Series, Tensor, Tensor]:
        """The labels, their probabilities for each pair, and which pairs had all their vectors."""
        classes = self._output(label)
        output, found, known = (
            list(self.classes).index(classes.name),
            [torch.zeros(0, len(classes))],
            [torch.zeros(0, dtype=torch.bool)],
        )
        for part in words.iter_slices(50_000):
            features = self.inputs(part)
            found.append(self.learner.probabilities(features, output).cpu())
            known.append(features.known.cpu())
        return classes, torch.cat(found), torch.cat(known)
