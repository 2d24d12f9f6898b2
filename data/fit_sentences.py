"""Fit the weights of judge_sentences to SemEval-2022's training part: python data/fit_sentences.py

It needs transformers, and takes about a quarter of an hour on two cores.
"""

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

import compoundlab as cl
from compoundlab.sentences import weights
from compoundlab.sentences.evidence import ENGLISH, MULTILINGUAL, features_of
from compoundlab.sentences.finding import find_all
from compoundlab.storage import atomic

if __name__ == "__main__":
    rows = []
    for encoder, languages in ((ENGLISH, ["en"]), (MULTILINGUAL, ["en", "pt"])):
        table = cl.load_gold("semeval2022").filter(pl.col("language").is_in(languages), part="train")
        found = find_all(table, None)
        table, found = table.filter(pl.Series([own is not None for own in found])), [own for own in found if own]
        features, literal, folds = features_of(found, encoder), table["literal"].to_numpy(), weights.folds(found)
        kept = (np.flatnonzero(folds != fold) for fold in range(weights.FOLDS))
        fits = np.array([weights.fitted(features[own], literal[own], [found[at] for at in own]) for own in kept])
        rows.append((encoder.model, fits.flatten().tolist()))
        said = weights.probabilities(features, fits[folds]) > 0.5
        for language in languages:
            own = (table["language"] == language).to_numpy()
            f1 = f1_score(literal[own], said[own], average="macro")
            print(
                f"{encoder.model}, {language}: macro F1 {f1:.3f} over folds of compounds, n = {own.sum():,}", flush=True
            )
    with atomic(Path(__file__).with_name(weights.FILE)) as temporary:
        pl.DataFrame(rows, {"model": str, "weights": pl.List(pl.Float32)}, orient="row").write_parquet(temporary)
