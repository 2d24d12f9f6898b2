"""One score from several kinds of evidence: by equal weights, or by weights that are learned from ratings."""

import numpy as np
from scipy.special import ndtr

from compoundlab.compositionality.evidence import FROM_CORPUS, Evidence
from compoundlab.compositionality.statistics import Floats

HALF_TRUSTED = 3  # occurrences, at which the corpus's evidence has half its weight
FOLDS = 10
RIDGES = np.logspace(0, 3.5, 8)
_FROM_WORDS_ALONE = ("relatedness", "encoded")


class Scale:
    """Puts all evidence in standard deviations among the reference compounds."""

    def __init__(self, reference: Evidence, seen: Floats) -> None:
        self._moments = {name: _moments(values) for name, values in reference.items()}
        self._mean, self._spread = _moments(self.average(reference, seen))

    def standard(self, evidence: Evidence) -> Evidence:
        return {name: (values - self._moments[name][0]) / self._moments[name][1] for name, values in evidence.items()}

    def average(self, evidence: Evidence, seen: Floats) -> Floats:
        """NaN for a compound that was neither seen nor defined: its two words alone don't say what it means."""
        trust = np.maximum(1 - HALF_TRUSTED / (seen + HALF_TRUSTED), 0.1)[:, None]
        standard = self.standard(evidence)
        weights = {name: np.isfinite(z) * (trust if name in FROM_CORPUS else 1) for name, z in standard.items()}
        telling = np.sum([weight for name, weight in weights.items() if name not in _FROM_WORDS_ALONE], 0)
        total = np.sum([np.nan_to_num(z) * weights[name] for name, z in standard.items()], 0)
        return total / np.where(telling > 0, np.sum(list(weights.values()), 0), np.nan)

    def scores(self, evidence: Evidence, seen: Floats) -> Floats:
        """From 0 to 1: about the share of the reference compounds that score lower."""
        return ndtr((self.average(evidence, seen) - self._mean) / self._spread)

    def features(self, evidence: Evidence, seen: Floats) -> Floats:
        """For a regression. Missing evidence is filled in by the average of the rest."""
        average = self.average(evidence, seen)
        filled = [np.where(np.isfinite(z), z, average) for z in self.standard(evidence).values()]
        return np.concatenate([*filled, np.log1p(np.where(np.isfinite(seen), seen, 0))[:, None]], 1)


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


def _moments(values: Floats) -> tuple[Floats, Floats]:
    known = np.ma.masked_invalid(values)
    spread = known.std(0).filled(0)
    return known.mean(0).filled(0), np.where(spread > 0, spread, 1)
