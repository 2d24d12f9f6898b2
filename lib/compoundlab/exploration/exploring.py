"""Exploring a compound: compose it, and search around the composed and the observed vector."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.composition.held_out import HeldOut, held_out, usable_composer
from compoundlab.composition.ranks import cosines
from compoundlab.composition.registry import PHRASE_ENCODERS
from compoundlab.compositionality.evidence import witness
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.ratings import Ratings, load_ratings
from compoundlab.errors import InputError
from compoundlab.exploration.judging import judged
from compoundlab.exploration.languages import space_for
from compoundlab.exploration.ratings import beside_ratings
from compoundlab.exploration.result import OBSERVED, Exploration
from compoundlab.exploration.sentences import observe
from compoundlab.progress import Progress
from compoundlab.source import called
from compoundlab.spaces.lookup import FOR_LISTS, CompoundIndex, compound_index
from compoundlab.spaces.space import Space
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import pieces, token

MAX_K = 30  # beyond this the labels of a map are no longer legible
_SCORES = {"composer": str, "cosine": float, "rank": int, "overlap": int, "percentile": float, "usual_rank": float}


def check_k(k: int) -> None:
    if not isinstance(k, Integral) or not 1 <= k <= MAX_K:
        raise InputError(f"k is a whole number between 1 and {MAX_K}. For longer lists, use space.neighbours.")


def explore(
    compound: str,
    space: str | Path | Space | None = None,
    composer: str | None = None,
    compare: str | None = None,
    k: int = 10,
    hide_shared: bool = False,
    progress: Progress | bool = True,
    ratings: Ratings | None = None,
    sentences: Sequence[str] = (),
) -> Exploration:
    """Compare what a compound's parts predict with what the corpus shows.

    The composed vector always comes from a model that never saw the compound.

    Parameters
    ----------
    compound : str
        As you would type it, in English or German.
    space : str, Path or Space, optional
        Default: the everyday space of the compound's language.
    composer : str, optional
        Default: kernel, or addition in a space with too few compounds to learn from.
    compare : str, optional
        A second composer.
    k : int
        Neighbours in each list, at most 30.
    hide_shared : bool
        Pass over neighbours that contain one of the compound's words.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    ratings : str, Path or DataFrame, optional
        People's ratings to show, as for `load_ratings`. Default: those that need no download.
    sentences : list of str
        Sentences that use the compound. Its observed vector is then made from them.

    Returns
    -------
    Exploration
        `table` has the neighbours, `scores` the cosine and rank, and `judgement` the row of `judge`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.explore("melting pot").judgement["verdict"]
    'idiomatic'
    """
    check_k(k)
    space = load_space(space_for(compound) if space is None else space)
    source, composer = called(explore, locals()), composer or usable_composer(space)
    index, rated = compound_index(space), None if ratings is None else load_ratings(ratings, language=space.language)
    models = {name: held_out(name, space) for name in (composer, compare) if name is not None}
    target = index.read(compound)
    observed = observe(target, sentences, space) if len(sentences) else None
    vectors = {name: composed(model, target, progress) for name, model in models.items() if target.is_composable}
    if observed or target.word is not None:
        vectors[OBSERVED] = observed.vector if observed else space[str(target.word)]
    lists = {name: neighbours(index, target, vector, k, hide_shared) for name, vector in vectors.items()}

    scores = [
        {
            "composer": name,
            "overlap": len(lists[name].keys() & lists[OBSERVED].keys()),
            **_score(model, target, vectors[name], vectors[OBSERVED]),
        }
        if OBSERVED in lists
        else {"composer": name}
        for name, model in models.items()
        if name in lists
    ]
    judgement = judged([target], space, observed).row(0, named=True)
    predicted = judgement.pop("modifier_score"), judgement.pop("head_score"), judgement["score"]
    beside = beside_ratings(predicted, space, target.modifier, target.head, rated)
    source = source.stating(*models.values(), witness(space), models={"compositionality": "evidence"})
    for credit in beside.filter(pl.col("source") != "predicted")["source"]:
        source = source.stating(credits=credit)
    return Exploration(
        space,
        target,
        max(map(len, lists.values())),
        hide_shared,
        bool(index.hidden),
        vectors,
        _table(index, target, lists),
        pl.DataFrame(scores, _SCORES),
        judgement,
        beside,
        len(models[composer].dictionary[0]),
        observed.uses if observed else None,
        source,
    )


def composed(model: HeldOut, target: Compound, progress: Progress | bool) -> Tensor:
    """A part that has no vector is composed first. A phrase encoder reads all words at once."""
    if model.name in PHRASE_ENCODERS and len(words := pieces(" ".join(target.words))) > 2:
        return model.encode(" ".join(words), progress)
    if not any(target.inner):
        return model.compose(target.modifier, target.head, progress)
    u, v = (
        normalize(composed(model, inner, progress), dim=0) if inner else model.space[word]
        for word, inner in zip(target.pair, target.inner, strict=True)
    )
    return model.compose_vectors(u, v, progress)


def _score(model: HeldOut, target: Compound, vector: Tensor, observed: Tensor) -> dict[str, float]:
    space, composed = model.space, vector[None]
    row = torch.tensor([space.vocabulary.rows.get(target.word or "", -1)], device=space.device)
    scores = {
        "cosine": float(cosines(composed, observed[None])),
        "rank": int(model.rank(composed, row, observed[None])),
    }
    if peers := model.peers(*target.pair):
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
    return table.join(known.drop(FOR_LISTS, strict=False), "word", "left", maintain_order="left")


def neighbours(index: CompoundIndex, target: Compound, vector: Tensor, k: int, hide: bool) -> dict[str, float]:
    """The compound itself is left out of every list, so that the lists can be compared. No word comes twice.

    Of the nearest words, crowded ones give way to others, as in CSLS (Conneau et al. 2018).
    """
    space, wanted = index.space, 10 * k
    while True:
        near = [pair for pair in space.neighbours(vector, wanted).rows() if pair[0] not in index.hidden]
        found, met = list[tuple[str, float]](), {index.lemma(target.word or token(target.label))}
        for word, cosine in sorted(near, key=lambda pair: index.crowding.get(pair[0], 0) / 2 - pair[1]):
            if (
                len(found) < k
                and index.lemma(word) not in met
                and not (hide and index.shares_constituent(word, target))
            ):
                found.append((word, cosine))
                met.add(index.lemma(word))
        if len(found) == k or wanted >= len(space):
            return dict(sorted(found, key=lambda pair: -pair[1]))
        wanted *= 4
