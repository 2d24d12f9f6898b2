"""Fitting a classifier of relations."""

import warnings
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from compoundlab.composition.model import Model
from compoundlab.errors import InputError, Unavailable, check_choice, check_whole
from compoundlab.relations import measures
from compoundlab.relations.calibration import best_exponent
from compoundlab.relations.classifier import Classifier
from compoundlab.relations.inputs import Input, Inputs, space_for_words
from compoundlab.relations.learners import Lesson
from compoundlab.relations.models import BEST_OFFLINE, RELATION_MODELS
from compoundlab.relations.pairs import COMPOUND, labels_of, sides, words_of
from compoundlab.relations.paths import PathTable
from compoundlab.relations.prompts import Prompt
from compoundlab.source import called
from compoundlab.spaces.space import Space

MAX_RELATIONS = 500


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
) -> Classifier:
    """Teach a classifier the relation between two words, such as *made of* in *stone wall*.

    Parameters
    ----------
    train : DataFrame
        Columns modifier and head, or x and y, and the labels.
    dev : DataFrame, optional
        More of the same, used only to choose among fits.
    model : str, optional
        A key of `RELATION_MODELS`. Default: our best, or without a connection the best that needs no download.
    inputs : Input or list of Input, optional
        What it reads in place of its own inputs, such as ``["head", "composed"]``.
    labels : str or list of str
        The column of labels. A network can learn several, of which the first is the main one.
    space : str, Path or Space, optional
        Default: the wiki space that knows the words.
    paths : PathTable or DataFrame, optional
        Dependency paths, as for `load_paths`.
    seed : int
        Decides what is random, so that a run can be repeated.
    **settings
        The model's own, such as epochs.

    Returns
    -------
    Classifier
        It can `predict`, `evaluate` and `interpret`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.relation_split("wordnet")
    >>> cl.fit_relations(split.train, model="knn").evaluate(split.test).summary["f1"] > 0.3
    True
    """
    common = {"labels": labels, "space": space, "paths": paths, "seed": seed, **settings}
    if model is None:
        try:
            return fit_relations(train, dev, "best", inputs, **common)
        except Unavailable as error:
            warnings.warn(f"{error} The model is {BEST_OFFLINE}, which needs no download and is weaker.", stacklevel=2)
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
    features, codes = (
        reader(words),
        torch.from_numpy(np.stack(list(map(_codes, gold, classes, strict=True)), 1)).to(chosen.device),
    )

    dev_words, dev_gold = (words.clear(), gold) if dev is None else _labelled(dev, names[:1])
    truth = _codes(dev_gold[:, 0], classes[0]) % (len(classes[0]) + 1)  # a label that train lacks comes last

    def score(probabilities: Tensor) -> float:
        found, counts = measures.cells(truth, probabilities.argmax(1).cpu().numpy())
        return float(measures.f1(*found, counts, len(classes[0]) + 1, 1 if gold.dtypes[0] == pl.Boolean else None))  # type: ignore[call-arg]

    learner = design.learner(**design.settings | settings)
    held = reader(dev_words if len(dev_words) else words.head(1))
    learner.fit(Lesson(features, codes, list(map(len, classes)), held, score if len(dev_words) else None, chosen, seed))
    exponent = best_exponent(learner.probabilities(held).cpu(), torch.from_numpy(truth)) if len(dev_words) else 1
    name = (
        model
        if given is None
        else f"{model}: {' + '.join(own.name if isinstance(own, Model) else str(own) for own in given)}"
    )
    facts = {"classifier": name, "seed": seed, **design.settings, **settings}
    source = called(fit_relations, locals()).stating(chosen, *reader.models, models=facts)
    known = words.rename(dict(zip(COMPOUND, side_names, strict=True))).hstack(gold)
    return Classifier(name, learner, reader, known, features, {own.name: own for own in classes}, source, exponent)


def _labelled(table: pl.DataFrame, names: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The words and labels of the rows that have the first label."""
    words, gold = words_of(table), pl.DataFrame([labels_of(table, name) for name in names])
    return words.filter(gold[:, 0].is_not_null()), gold.drop_nulls(names[0])


def _codes(labels: pl.Series, classes: pl.Series) -> measures.Codes:
    numbers = {label: at for at, label in enumerate(classes)}
    return np.array([numbers.get(label, -1) for label in labels], np.int64)
