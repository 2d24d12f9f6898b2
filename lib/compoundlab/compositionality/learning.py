"""Weights for the evidence that are learned from a user's own ratings."""

import numpy as np

from compoundlab.compositionality.evidence import FROM_CORPUS, Evidence
from compoundlab.compositionality.statistics import Floats
from compoundlab.compositionality.verdict import trust

FOLDS = 10
RIDGES = np.logspace(0, 3.5, 8)


def features(evidence: Evidence) -> Floats:
    """All evidence and the frequency. What is missing counts as usual, unless all is."""
    weights = {name: trust(evidence.seen)[:, None] if name in FROM_CORPUS else 1 for name in evidence.kinds}
    x = np.hstack([values * weights[name] for name, values in evidence.kinds.items()])
    uses = np.log1p(np.where(np.isfinite(evidence.seen), evidence.seen, 0))
    return np.c_[np.nan_to_num(x), np.where(np.isfinite(x).any(1), uses, np.nan)]


def cross_fitted(x: Floats, y: Floats, groups: list[object], new_x: Floats, new_groups: list[object]) -> Floats:
    """Ridge predictions for ``new_x``. One whose group is among the rated comes from a model that lacks its fold.

    The ridge is chosen inside each training part, by leave-one-out error. All folds share one offset, which changes
    no rank. A fold's own would fall as its held-out ratings rise, and give noise a negative correlation.
    """
    from sklearn.linear_model import RidgeCV

    names = sorted(set(groups), key=str)
    fold_of = dict(zip(names, np.random.default_rng(0).permutation(len(names)) % FOLDS, strict=True))
    folds, new_folds = (np.array([fold_of.get(group, -1) for group in each]) for each in (groups, new_groups))
    predicted = np.full(len(new_x), np.nan)
    for fold in np.unique(new_folds):
        weights = RidgeCV(RIDGES).fit(x[folds != fold], y[folds != fold]).coef_
        predicted[new_folds == fold] = (new_x[new_folds == fold] - x.mean(0)) @ weights
    return predicted + y.mean()
