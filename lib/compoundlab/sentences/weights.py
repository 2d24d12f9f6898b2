"""From the evidence to a probability: a logistic regression, fitted so that it never judges what it learned from."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from compoundlab.compositionality.verdict import FOLDS, folds_of
from compoundlab.errors import InputError
from compoundlab.sentences.evidence import N_COSINES, N_MARKS, Encoder
from compoundlab.sentences.finding import Found
from compoundlab.storage import shipped

FILE = "sentence-weights.parquet"
MIN_EACH = 3  # literal and idiomatic sentences to learn from
# Chosen by cross-validation over the compounds of SemEval-2022's training part.
PENALTY = 30
SCALES = 3, 1, 0.15  # of the marks, the cosines and the encoder's vector: the larger, the less they are held back
OWN_LEVEL, BOTH_SENSES = 3, 3


def fitted(features: np.ndarray, literal: np.ndarray, found: Sequence[Found]) -> np.ndarray:
    """A weight for each feature, and the intercept.

    Most compounds have only one sense in the data, and from those the weights would learn the compound and not its
    sentence. So each compound has a level of its own during the fit, and those with both senses count more.
    """
    from scipy.sparse import csr_array, hstack
    from sklearn.linear_model import LogisticRegression

    if min(literal.sum(), (~literal).sum()) < MIN_EACH:
        raise InputError(
            f"Learning needs at least {MIN_EACH} literal and {MIN_EACH} idiomatic sentences that have their compound, "
            "beside those that are judged."
        )
    scale = np.repeat(SCALES, [N_MARKS, N_COSINES, features.shape[1] - N_MARKS - N_COSINES])
    mean, scale = features.mean(0), scale / np.where((spread := features.std(0)) > 1e-6, spread, np.inf)
    groups = np.unique([own.compound.lower() for own in found], return_inverse=True)[1]
    is_plain = ~np.array([own.is_name for own in found])
    fewest = np.minimum(*(np.bincount(groups, is_plain & (literal == sense)) for sense in (True, False)))
    levels = csr_array((np.full(len(groups), float(OWN_LEVEL)), (np.arange(len(groups)), groups)))
    x = hstack([csr_array((features - mean) * scale), levels], "csr")
    model = LogisticRegression(alpha=PENALTY, max_iter=500)
    model.fit(x, literal, sample_weight=np.where(fewest[groups] >= 2, BOTH_SENSES, 1))
    weights = model.coef_[0, : features.shape[1]] * scale
    return np.append(weights, model.intercept_ - weights @ mean)


def probabilities(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """With one row of weights for all, or a row for each."""
    from scipy.special import expit

    return expit((features * weights[..., :-1]).sum(1) + weights[..., -1])


def folds(found: Sequence[Found]) -> np.ndarray:
    return folds_of(pl.DataFrame([(own.words[0], own.words[-1]) for own in found], orient="row"))


@cache
def embedded(encoder: Encoder) -> np.ndarray:
    """A row for each fold, fitted to SemEval-2022's training part without that fold's compounds."""
    weights = pl.read_parquet(shipped("data") / FILE).filter(model=encoder.model)["weights"]
    return np.array(weights.to_list()).reshape(FOLDS, -1)
