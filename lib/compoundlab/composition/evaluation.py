"""Scoring a model on compounds that it has not seen."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
import torch

from compoundlab.composition import ranks
from compoundlab.composition.coverage import cover
from compoundlab.composition.model import Model
from compoundlab.composition.report import Report
from compoundlab.errors import InputError
from compoundlab.spaces.files import load_space
from compoundlab.spaces.space import Space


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
    if space is not model.space and space.fingerprint != model.space.fingerprint:
        raise InputError(f"The model was fitted on {model.space.name}, whose vectors differ from {space.name}'s.")
    space = model.space  # the same vectors, and certainly on the model's device
    found = cover(space, compounds)
    if not len(found.rows):
        raise InputError(f"No compound of the table has its three vectors in {space.name}.")
    if dictionary is None:
        words = torch.cat([model.dictionary, found.rows.flatten()]).unique()
    else:
        words = found.rows.new_tensor([space.row(word) for word in dictionary]).unique()
    targets = found.rows[:, 2]
    place = targets.new_full((len(space),), -1).index_copy_(0, words, torch.arange(len(words), device=words.device))
    composed, observed = model.held_out_rows(found.rows), space.vectors[targets]
    entries = space.vectors if len(words) == len(space) else space.vectors[words]
    scores = {
        "rank": ranks.target_centric_ranks(composed, observed, entries, place[targets]),
        "cosine": ranks.cosines(composed, observed).double(),
        "composition_centric_rank": ranks.composition_centric_ranks(composed, observed, entries, place[targets]),
    }
    table = found.table.with_columns(pl.Series(name, values.cpu().numpy()) for name, values in scores.items())
    first = ["compound", *scores]
    return Report(model.name, space.name, table.select(*first, pl.exclude(first)), found.skipped, len(words))
