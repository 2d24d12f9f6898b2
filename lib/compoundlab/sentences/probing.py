"""In which layer of an encoder compositionality can be read."""

import json
from itertools import compress
from pathlib import Path
from statistics import mode

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from compoundlab import charts, stats
from compoundlab.charts.result import Result, Rows
from compoundlab.compositionality.prediction import predict_compositionality
from compoundlab.compositionality.verdict import folds_of
from compoundlab.corpus.corpus import Corpus
from compoundlab.datasets.catalogue import EVERYDAY
from compoundlab.datasets.ratings import SIDES, Ratings, credit_of, load_ratings, rated_sides
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.sentences.contexts import Vectors, encoded, uses_of
from compoundlab.sentences.finding import Sentences, home_of
from compoundlab.source import called
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import token
from compoundlab.words.tables import COLUMNS

MODEL = "distilbert/distilroberta-base"
MIN_COMPOUNDS, MAX_COMPOUNDS = 10, 20_000
# Each comparison is the cosine of two vectors. A word's and the parts' are always those out of context.
COMPARISONS = {
    "alone : parts": ("alone", "parts"),
    "used : parts": ("used", "parts"),
    "used : modifier": ("used", "modifier"),
    "used : head": ("used", "head"),
    "used : alone": ("used", "alone"),
    "used : context": ("used", "context"),
    "context : parts": ("context", "parts"),
}
STATIC, ANY = "static vectors", "any comparison"


class Probe(Result):
    """``table`` has ρ for each layer and comparison, and ``best`` for the layer that other compounds have chosen."""

    def compounds(self, layer: int, comparison: str) -> pl.DataFrame:
        """The compounds with their rating and their cosine in this cell, the lowest cosine first."""
        check_whole("layer", layer, 0, self.table["layer"][-1])
        check_choice("comparison", comparison, list(self._cosines))
        return self.rated.with_columns(cosine=self._cosines[comparison][:, layer]).sort("cosine", maintain_order=True)

    def space(self, layer: int) -> Space:
        """This layer's vectors, for the explorer. A compound's is the mean over its sentences."""
        check_whole("layer", layer, 0, self.table["layer"][-1])
        vectors, listed = self._vectors, self.rated.select(pl.col(COLUMNS).map_elements(token, pl.String))
        sides = (vectors.modifier, vectors.head, vectors.alone if vectors.used is None else vectors.used)
        rows = {
            word: side[at, layer]
            for name, side in zip(COLUMNS, _centred(*sides), strict=True)
            for at, word in enumerate(listed[name])
        }
        about = {"language": self.language, "model": self.model, "layer": layer}
        name = f"{Path(self.model).name}, layer {layer}"
        matrix = torch.stack(list(rows.values()))
        made = Space(list(rows), matrix, name=name, kind="contextual", compounds=listed, provenance=about)
        return made.changed(called(Probe.space, locals()))


def probe_layers(
    ratings: Ratings = "the-280",
    model: str | Path = MODEL,
    sentences: Sentences | Corpus | None = "nctti",
    side: str = "compound",
    space: str | Path | Space | None = None,
    language: str | None = None,
) -> Probe:
    """Measure in each layer of an encoder how well its cosines agree with people's ratings.

    Parameters
    ----------
    ratings : str, Path or DataFrame
        As for `load_ratings`.
    model : str or Path
        An encoder or a causal language model: its name on Hugging Face's hub, or a folder.
    sentences : DataFrame, Corpus, str or Path, optional
        Uses of the compounds: a table, file or gold set with compound and sentence, or a corpus. Those without a use
        are left out. If that would be most, or with None, compounds are only compared out of context.
    side : str
        Whose ratings: "compound", "modifier" or "head".
    space : str, Path or Space, optional
        The static vectors that are shown beside it. Default: the language's default space, if it has one.
    language : str, optional
        A code. Default: the ratings' column language, or else English or German, by their compounds.

    Returns
    -------
    Probe
        `table` has rho for each layer and comparison. `best` scores each comparison in the layer that was best for
        other compounds. `compounds(layer, comparison)` lists a cell, and `space(layer)` gives a space.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.probe_layers("the-280", "distilbert/distilgpt2").best  # doctest: +SKIP
    """
    source, model, given = called(probe_layers, locals()), str(model), load_ratings(ratings, language=language)
    check_choice("side", side, SIDES)
    check_choice("rated side", side, rated_sides(given))
    language = language or (given["language"][0] if "language" in given else mode(map(home_of, given["compound"][:9])))
    every = rated = given.select(*COLUMNS, rating=f"{side}_rating").drop_nulls()
    if not MIN_COMPOUNDS <= len(rated) <= MAX_COMPOUNDS:
        raise InputError(f"Give between {MIN_COMPOUNDS} and {MAX_COMPOUNDS:,} rated compounds, not {len(rated):,}.")
    static = pl.Series([None] * len(rated), dtype=pl.Float64)
    if (space := EVERYDAY.get(language) if space is None else space) is not None:
        source = source.stating(predicted := predict_compositionality(space, rated.select(COLUMNS), "ADD"))
        static = predicted[f"{side}_score"]
    uses = uses_of(rated, sentences, language)
    # All is compared on the same compounds. What most of them lack is left out itself.
    kept, has = np.ones(len(rated), bool), {}
    for name, own in {"uses": np.array(list(map(bool, uses))), STATIC: static.is_not_null().to_numpy()}.items():
        has[name] = bool((own & kept).sum() >= max(kept.sum() / 2, MIN_COMPOUNDS))
        kept = kept & own if has[name] else kept
    rated = rated.filter(kept)
    vectors = encoded(model, rated, list(compress(uses, kept)) if has["uses"] else None)
    cosines, truth = _cosines(vectors), rated["rating"].to_numpy()
    rows = [
        (layer, name, stats.spearman(own, truth), *stats.interval(stats.resampled_spearman(own, truth)), len(own))
        for layer in range(vectors.alone.shape[1])
        for name, layers in cosines.items()
        for own in [layers[:, layer]]
    ]
    table = pl.DataFrame(rows, ["layer", "comparison", "rho", "low", "high", "n"], orient="row")
    best = _best(cosines, rated, {STATIC: static.filter(kept).to_numpy()} if has[STATIC] else {})
    leak = cosine_similarity(vectors.alone[:, 0], vectors.modifier[:, 0] + vectors.head[:, 0]).mean()
    lead = [
        f"{len(rated):,} of {len(every):,} compounds"
        + (", each in up to five sentences." if has["uses"] else ", out of context: too few have a sentence."),
        f"Spelling leaks: a compound is made of its words' pieces. In layer 0 their cosine is {leak:.2f} on average. "
        + "Only the context's vector has none of those pieces, and from layer 1 it too has seen them." * has["uses"],
    ]
    note = (
        "Alone is the compound without a sentence, used is the compound in its sentences, context the other words "
        f"there, and parts the sum of modifier and head. {stats.INTERVALS} p tests a row against the bold one. "
        f"{credit_of(given)}"
    )
    parts = {"best": best, "rated": rated, "skipped": every.filter(~kept), "model": model, "language": language}
    title = f"{Path(model).name} against the ratings of the {side}"
    source = source.stating(given, models={"encoder": model})
    return Probe(table, title, note, _draw, source, lead=lead, _cosines=cosines, _vectors=vectors, **parts)


def _centred(*sides: Tensor) -> list[Tensor]:
    """All of an encoder's vectors point much the same way, which would make every cosine high."""
    return [side - side.mean(0) for side in sides]


def _cosines(vectors: Vectors) -> dict[str, np.ndarray]:
    """For each comparison, a row for each compound and a column for each layer."""
    known = {name: _centred(side)[0] for name, side in vectors._asdict().items() if side is not None}
    known["parts"] = normalize(known["modifier"], dim=-1) + normalize(known["head"], dim=-1)
    return {
        name: cosine_similarity(known[first], known[second], -1).double().numpy().round(5)
        for name, (first, second) in COMPARISONS.items()
        if {first, second} <= known.keys()
    }


def _best(cosines: dict[str, np.ndarray], rated: pl.DataFrame, others: dict[str, np.ndarray]) -> pl.DataFrame:
    """Each tenth of the compounds is scored in the layer that is best for the other nine."""
    truth, folds, scores, layers = rated["rating"].to_numpy(), folds_of(rated), {}, {}
    depth = next(iter(cosines.values())).shape[1]
    for name, columns in (cosines | ({ANY: np.hstack(list(cosines.values()))} if len(cosines) > 1 else {})).items():
        standard = (columns - columns.mean(0)) / (columns.std(0) + 1e-12)
        scores[name], chosen = np.zeros(len(truth)), []
        for fold in np.unique(folds):
            rest = folds != fold
            rhos = [stats.spearman(own[rest], truth[rest]) for own in columns.T] if rest.any() else [0]
            chosen.append(int(np.nan_to_num(rhos, nan=-1).argmax()))
            scores[name][~rest] = standard[~rest, chosen[-1]]
        layers[name] = int(np.bincount(np.array(chosen) % depth).argmax())
    long = (
        pl.DataFrame({"system": name, "score": own, "rating": truth}).with_row_index("item")
        for name, own in (scores | others).items()
    )
    table = stats.compare(pl.concat(long), "rho").rename({"system": "comparison", "value": "rho"})
    usual = pl.Series([layers.get(name) for name in table["comparison"]], dtype=pl.Int64)
    return table.select("comparison", usual.alias("layer"), "rho", "low", "high", "n", "p", "best")


def _draw(found: Result, chosen: tuple[int, str] | None = None) -> Rows:
    """A click on a cell reports its layer and comparison, as JSON."""
    cells = pl.DataFrame(
        {
            "row": name,
            "column": str(layer),
            "rho": rho,
            "text": f"{rho:z.2f}",
            "tip": f"layer {layer}, {name}: ρ {rho:z.2f} ({low:z.2f} to {high:z.2f}), n = {n:,}",
            "is_chosen": chosen is not None and (layer, name) == tuple(chosen),
            "target": json.dumps([layer, name]),
        }
        for layer, name, rho, low, high, n in found.table.iter_rows()
    )
    rows, columns = (cells[side].unique(maintain_order=True).to_list() for side in ("row", "column"))
    cell, about = (max(min(760 // len(columns), 52), 24), 26), ["The columns are layers, and 0 has the embeddings."]
    layers = {"mostly in layer": ["" if layer is None else str(layer) for layer in found.best["layer"]]}
    best = charts.intervals(found.best, "comparison", "rho", "ρ in the layer that others chose", more=layers)
    return [[charts.heatmap("layers", cells, rows, columns, "rho", cell, "Spearman's ρ", about)], [best]]
