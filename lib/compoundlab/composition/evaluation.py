"""Scoring a model on compounds that it has not seen."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab.composition import ranks
from compoundlab.composition.model import Model
from compoundlab.composition.report import Report
from compoundlab.datasets.catalogue import load_space
from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.spaces.coverage import Coverage, cover
from compoundlab.spaces.space import Space
from compoundlab.words.tables import with_results


def evaluate(
    model: Model, space: str | Path | Space, compounds: pl.DataFrame, dictionary: Sequence[str] | None = None
) -> Report:
    """Compare each compound's composed vector with its observed one.

    Ranks are taken against ``dictionary``: by default the compounds and constituents of the model's split and
    of ``compounds``. Pass ``space.words`` for the whole space. A training compound is scored by its
    leave-one-out vector if the composer has one, and is refused otherwise.
    """
    if isinstance(dictionary, str) or (dictionary is not None and not len(dictionary)):
        raise InputError("dictionary is a list of words, such as space.words.")
    space = load_space(space)
    source = called(evaluate, locals())
    if space.fingerprint != model.space.fingerprint:
        raise InputError(f"The model was fitted on {model.space.name}, whose vectors differ from {space.name}'s.")
    space = model.space  # the same vectors, and certainly on the model's device
    found = cover(space, compounds)
    if not len(found.rows):
        raise InputError(f"No compound of the table has its three vectors in {space.name}.")
    if dictionary is None:
        words = torch.cat([model.dictionary, found.rows.flatten()]).unique()
    else:
        words = found.rows.new_tensor([space.row(word) for word in dictionary]).unique()
    return score(model.name, space, found, model.held_out_rows(found.rows), words, source)


def score(composer: str, space: Space, found: Coverage, composed: Tensor, dictionary: Tensor, source: Source) -> Report:
    """The report for held-out vectors. ``dictionary`` holds sorted rows of the space."""
    targets = found.rows[:, 2]
    side = _observed_side(space, targets, dictionary)
    table = with_results(
        found.table,
        rank=side.ranks(composed).cpu().numpy(),
        cosine=ranks.cosines(composed, side.observed).double().cpu().numpy(),
    )
    first = ["compound", "rank", "cosine"]
    older = partial(_composition_centric, space, composed, targets, dictionary)
    scores = table.select(*first, pl.exclude(*first, "composition_centric_rank"))
    return Report(composer, space.name, scores, found.skipped, len(dictionary), source, older)


def _sides(space: Space, targets: Tensor, dictionary: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    entries = space.vectors if len(dictionary) == len(space) else space.vectors[dictionary]
    return space.vectors[targets], entries, ranks.places(targets, dictionary)


def _composition_centric(space: Space, composed: Tensor, targets: Tensor, dictionary: Tensor) -> pl.Series:
    return pl.Series(ranks.composition_centric_ranks(composed, *_sides(space, targets, dictionary)).cpu().numpy())


def _observed_side(space: Space, targets: Tensor, dictionary: Tensor) -> ranks.ObservedSide:
    """Models are evaluated one after another on the same compounds, so a space keeps its last observed side."""
    slot = space.kept(_slot)
    if not (last := slot[0]) or not (targets.equal(last[0]) and dictionary.equal(last[1])):
        last = slot[0] = targets, dictionary, ranks.ObservedSide(*_sides(space, targets, dictionary))
    return last[2]


def _slot(space: Space) -> list[Any]:
    return [None]
