"""Exploring a compound: compose it, and search around the composed and the observed vector."""

from numbers import Integral
from pathlib import Path

import polars as pl
import torch
from torch import Tensor

from compoundlab.composition.held_out import HeldOut, held_out
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import DEFAULT_COMPOSER, PHRASE_ENCODERS
from compoundlab.compositionality.single import scores_of
from compoundlab.datasets.catalogue import load_compounds, load_space
from compoundlab.datasets.ratings import Ratings, load_ratings
from compoundlab.errors import InputError
from compoundlab.exploration.compounds import Compound, CompoundIndex, compound_index
from compoundlab.exploration.languages import space_for
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.origins import recorded
from compoundlab.progress import Progress
from compoundlab.spaces.space import Space

MAX_K = 30  # beyond this the labels of a map are no longer legible
MIN_TRAINING = 100  # compounds
_SCORES = {"composer": str, "cosine": float, "rank": int, "overlap": int, "percentile": float, "usual_rank": float}


def usable_composer(space: Space) -> str:
    """The default one, or addition where that has too little to learn from or too many dimensions."""
    can_learn = space.compounds is not None and not space.is_sparse and len(load_compounds(space)) >= MIN_TRAINING
    return DEFAULT_COMPOSER if can_learn else "addition"


def check_k(k: int) -> None:
    if not isinstance(k, Integral) or not 1 <= k <= MAX_K:
        raise InputError(f"k is a whole number between 1 and {MAX_K}. For longer lists, use space.neighbours.")


@recorded
def explore(
    compound: str,
    space: str | Path | Space | None = None,
    composer: str = DEFAULT_COMPOSER,
    compare: str | None = None,
    k: int = 10,
    hide_shared: bool = False,
    progress: Progress | bool = True,
    ratings: Ratings | None = None,
) -> Exploration:
    """The ``k`` neighbours of a compound's composed vector beside those of its observed one.

    Without a ``space``, the embedded one that knows the compound is taken.
    ``compare`` names a second composer. ``hide_shared`` passes over neighbours that share a constituent with
    the compound. The composed vector always comes from a model that never saw the compound.
    The compound's predicted compositionality is set beside ``ratings``, by default those that are at hand.
    """
    check_k(k)
    space = load_space(space_for(compound) if space is None else space)
    index, rated = compound_index(space), None if ratings is None else load_ratings(ratings, language=space.language)
    models = {name: held_out(name, space) for name in (composer, compare) if name is not None}
    target = target_of(compound, space, list(models))
    vectors = {name: composed(model, target, progress) for name, model in models.items()}
    if target.word is not None:
        vectors[OBSERVED] = space[target.word]
    lists = {name: neighbours(index, target, vector, k, hide_shared) for name, vector in vectors.items()}

    scores = [
        {
            "composer": name,
            "overlap": len(lists[name].keys() & lists[OBSERVED].keys()),
            **_score(model, target, vectors[name]),
        }
        if OBSERVED in lists
        else {"composer": name}
        for name, model in models.items()
    ]
    table = _table(index, target, lists)
    literalness = scores_of(space, target.modifier, target.head, target.word or target.label, rated)
    return Exploration(
        space,
        target,
        max(map(len, lists.values())),
        hide_shared,
        bool(index.rare),
        vectors,
        table,
        pl.DataFrame(scores, _SCORES),
        literalness.clear() if target.between else literalness,
        len(models[composer].dictionary[0]),
    )


def target_of(text: str, space: Space, composers: list[str]) -> Compound:
    return compound_index(space).resolve(text, phrases=all(name in PHRASE_ENCODERS for name in composers))


def composed(model: HeldOut, target: Compound, progress: Progress | bool) -> Tensor:
    if target.between:
        return model.encode(target.label, progress)
    return model.compose(target.modifier, target.head, progress)


def _score(model: HeldOut, target: Compound, vector: Tensor) -> dict[str, float]:
    assert target.word is not None
    space, composed = model.space, vector[None]
    row = torch.tensor([space.row(target.word)], device=space.device)
    scores = {"cosine": float(cosines(composed, space.vectors[row])), "rank": int(model.rank(composed, row))}
    if peers := model.peers(target.modifier, target.head):
        below = float((peers.cosines < scores["cosine"]).double().mean())
        scores |= {"percentile": 100 * below, "usual_rank": peers.median_rank}
    return scores


def _table(index: CompoundIndex, target: Compound, lists: dict[str, dict[str, float]]) -> pl.DataFrame:
    def is_linked(name: str, word: str) -> bool:
        """Lists are compared with the observed one, and with each other only where there is none."""
        partners = [OBSERVED] if name != OBSERVED and OBSERVED in lists else lists.keys() - {name}
        return any(word in lists[other] for other in partners)

    rows = [
        (name, position, word, cosine, is_linked(name, word))
        + (index.shares_constituent(word, target), index.constituents(word) is not None)
        for name, found in lists.items()
        for position, (word, cosine) in enumerate(found.items(), 1)
    ]
    flags = dict.fromkeys(("in_other_list", "shares_constituent", "is_compound"), bool)
    table = pl.DataFrame(rows, {"source": str, "position": int, "word": str, "cosine": float, **flags}, orient="row")
    if (lexicon := index.space.lexicon) is None:
        return table
    known = lexicon.filter(pl.col("word").is_in(table["word"].to_list())).unique("word", keep="first")
    return table.join(known, "word", "left", maintain_order="left")


def neighbours(index: CompoundIndex, target: Compound, vector: Tensor, k: int, hide: bool) -> dict[str, float]:
    """The compound itself is left out of every list, so that the lists can be compared."""
    space, wanted = index.space, 4 * k
    while True:
        found = {
            word: cosine
            for word, cosine in space.neighbours(vector, wanted).iter_rows()
            if word != target.word and word not in index.rare and not (hide and index.shares_constituent(word, target))
        }
        if len(found) >= k or wanted >= len(space):
            return dict(list(found.items())[:k])
        wanted *= 4
