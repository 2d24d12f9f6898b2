"""The recipe of `verdict-weights.parquet`: python data/build_weights.py

For each combination of kinds of evidence, each fold and each side, it holds a margin, an intercept and the weights.
They come from a ridge regression without negative weights, on the ratings of the other folds.
"""

from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from definitions import ENCODERS
from scipy.optimize import lsq_linear

import compoundlab as cl
from compoundlab.compositionality.evidence import FROM_CORPUS, Evidence, witness
from compoundlab.compositionality.verdict import FOLDS, KINDS, folds_of, trust
from compoundlab.datasets.ratings import SIDES

RIDGE = 30
SET_WEIGHT = 100  # each further set counts as much as this many of the 280
COVERED = 0.9


def ratings() -> pl.DataFrame:
    """The 280 set the scale. LADEC's ratings are stretched to their spread, and get an intercept of their own.

    Both sets are of established compounds. Farahmand's were drawn from text, and so show what one that no dictionary
    has is like. Its yes and no become the means of the highest and the lowest third of the 280.
    """
    columns = [f"{side}_rating" for side in SIDES]
    scale, ladec = cl.load_ratings("the-280"), cl.load_ratings("ladec").filter(is_plural=False)
    stretched = (pl.col(name) / pl.col(name).std() * scale[name].std() for name in columns)
    ordered, third = scale["compound_rating"].sort(), len(scale) // 3
    low, high = ordered.head(third).mean(), ordered.tail(third).mean()
    votes = dict.fromkeys(columns, low + (high - low) * pl.col("compound_rating"))
    tables = {
        "280": scale,
        "ladec": ladec.with_columns(stretched),
        "text": cl.load_ratings("farahmand").with_columns(**votes),
    }
    return pl.concat(table.select(*SIDES, *columns, source=pl.lit(name)) for name, table in tables.items())


def combinations() -> list[list[str]]:
    options = (
        [(), ("neighbours",), ("neighbours", "composition")],
        [(), ("contexts",)],
        [(), ("definitions",), ("unlisted",)],
        [(), ("relatedness",), ("relatedness", "familiarity")],
        [(), ("encoder",)],
    )
    return [names for parts in product(*options) if (names := [name for name in KINDS if name in sum(parts, ())])]


def fitted(table: pl.DataFrame, evidence: Evidence, names: list[str]) -> np.ndarray:
    x = np.hstack([np.nan_to_num(evidence.kinds[n]) if n == "unlisted" else evidence.kinds[n] for n in names])
    y = table.select(f"{side}_rating" for side in SIDES).to_numpy()
    is_scale, is_ladec, is_text = ((table["source"] == name).to_numpy() for name in ("280", "ladec", "text"))
    usable, folds = np.isfinite(x).all(1) & np.isfinite(y).all(1), folds_of(table)
    is_text = is_text & np.isfinite(evidence.kinds["unlisted"][:, 0]) & ("unlisted" in names)
    counts = is_scale + SET_WEIGHT * (is_ladec / is_ladec.sum() + is_text / max(is_text.sum(), 1))
    counts = counts * trust(evidence.seen) if set(names) & set(FROM_CORPUS) else counts
    x = np.c_[is_ladec, np.ones(len(x)), x]
    ridge = np.diag([0, 0, *[RIDGE] * (x.shape[1] - 2)])
    least = [-np.inf, -np.inf, *[0] * (x.shape[1] - 2)]
    weights, errors = np.zeros((FOLDS, 3, x.shape[1])), np.full(y.shape, np.nan)
    for fold in range(FOLDS):
        rows = usable & (folds != fold)
        weighted = x[rows].T * counts[rows]
        root = np.linalg.cholesky(weighted @ x[rows] + ridge).T
        for side in range(3):
            target = np.linalg.solve(root.T, weighted @ y[rows, side])
            weights[fold, side] = lsq_linear(root, target, (least, np.inf), method="bvls").x
        errors[folds == fold] = abs((x @ weights[fold].T).clip(0, 5) - y)[folds == fold]
    for fold in range(FOLDS):  # the margin takes the place of LADEC's intercept
        weights[fold, :, 0] = np.quantile(errors[usable & is_scale & (folds != fold)], COVERED, axis=0)
    return weights


if __name__ == "__main__":
    table = ratings()
    evidence = witness(cl.load_space("en-everyday")).gather(table, ENCODERS["en"])
    rows = [("+".join(names), fitted(table, evidence, names).round(3).ravel().tolist()) for names in combinations()]
    weights = pl.DataFrame(rows, ["kinds", "weights"], orient="row")
    weights.write_parquet(Path(__file__).with_name("verdict-weights.parquet"), compression_level=19)
