"""A composed vector for every compound of a space, from a model that never saw it."""

import threading
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl
import torch
from torch import Tensor

from compoundlab.composition import cache, ranks
from compoundlab.composition.composer import ClosedForm, Words
from compoundlab.composition.fitting import fit, note_model
from compoundlab.composition.kernel import Kernel
from compoundlab.composition.model import Model, load_model
from compoundlab.composition.registry import DEFAULT_COMPOSER, composer_class
from compoundlab.composition.shipped import read_fit
from compoundlab.datasets.catalogue import EVERYDAY, load_compounds, load_space
from compoundlab.datasets.coverage import cover
from compoundlab.datasets.splits import Split, make_folds, make_split
from compoundlab.datasets.tables import MIN_OCCURRENCES
from compoundlab.errors import InputError
from compoundlab.origins import note, unnoted
from compoundlab.progress import Progress, progress_bar
from compoundlab.spaces.space import Space
from compoundlab.storage import shipped

FOLDS = 5
MIN_PEERS = 20
MIN_TRAINING = 100  # compounds
MAX_CACHED_PARAMETERS = 50_000_000  # larger models are fitted again rather than fill the disk


class Peers(NamedTuple):
    cosines: Tensor
    median_rank: float  # of a sample of 200


class HeldOut:
    """Cross-fitting for one composer, done on demand and kept on disk.

    Fold 0 is the test part of ``make_split(load_compounds(space))``, and its model is ``fit(name, space, split)``.
    That model also composes whatever is not in the split. A composer with leave-one-out predictions needs
    nothing more. For the others, the rest is cut into four more folds, each with a model of its own.
    """

    @unnoted()
    def __init__(self, name: str, space: str | Path | Space) -> None:
        space = load_space(space)
        self.name, self.space, self._kind = name, space, composer_class(name)
        listed = pl.DataFrame(schema=["modifier", "head"]) if space.compounds is None else load_compounds(space)
        self._listed, self.split = listed, make_split(listed)
        if self._kind.learns() and self.split.train.is_empty():
            raise InputError(
                f"{name} learns from listed compounds that occur at least {MIN_OCCURRENCES} times, and the space "
                f"{space.name} has none. Choose the composer addition, which needs no training."
            )
        self._model: Model | None = None
        self._vectors: dict[int, Tensor] = {}
        self._peers: dict[int | None, Peers] = {}
        self._lock = threading.Lock()

    def compose(self, modifier: str, head: str, progress: Progress | bool = True) -> Tensor:
        """The held-out vector. The model that it needs is fitted first, if it hasn't been."""
        fold, at = self._place(modifier, head)
        self._prepare(fold, progress)
        if fold is not None:
            return self._vectors[fold][at]
        assert self._model is not None
        return self._model.held_out(modifier, head)

    def encode(self, phrase: str, progress: Progress | bool = True) -> Tensor:
        """A phrase encoder's vector for more than two words."""
        self._prepare(None, progress)
        assert self._model is not None
        return self._model.encode(phrase)

    def compose_vectors(self, u: Tensor, v: Tensor, progress: Progress | bool = True) -> Tensor:
        """For a modifier or a head that is no word of the space, but was composed itself."""
        self._prepare(None, progress)
        assert self._model is not None
        unseen = torch.tensor([len(self._model.vocabulary)], device=u.device)
        return self._model.composer.predict(u[None], v[None], Words(unseen, unseen))[0]

    def prepare(self, progress: Progress | bool = True) -> None:
        """Fit the model for all that is not in the split."""
        self._prepare(None, progress)

    def compose_rows(self, rows: Tensor, progress: Progress | bool = True) -> Tensor:
        """The held-out vectors for rows of modifier, head and compound."""
        places = [self._places.get((modifier, head), (None, 0)) for modifier, head, _ in rows.tolist()]
        composed = self.space.vectors.new_empty(len(rows), self.space.dimensions)
        for fold in sorted({fold for fold, _ in places}, key=str):
            self._prepare(fold, progress)
            mine = [at for at, place in enumerate(places) if place[0] == fold]
            if fold is None:
                assert self._model is not None
                composed[mine] = self._model.held_out_rows(rows[mine])
            else:
                composed[mine] = self._vectors[fold][[places[at][1] for at in mine]]
        return composed

    def is_ready(self, *words: str) -> bool:
        """Whether these words can be composed or encoded without fitting or loading."""
        return self._is_shipped or self._has(self._place(*words)[0] if len(words) == 2 else None)

    def fit_next(self, progress: Progress | bool = True) -> bool:
        """Fit one of the folds that no one has asked for yet. False if there is none."""
        waiting = [fold for fold in range(len(self._folds)) if not self._has(fold)]
        if waiting:
            self._prepare(waiting[0], progress)
        return bool(waiting)

    @cached_property
    def dictionary(self) -> tuple[Tensor, Tensor]:
        """The rows and vectors of the split's compounds and constituents; of all words if there is no split."""
        rows = torch.cat(self._parts).unique() if self._model is None else self._model.dictionary
        if not len(rows):
            return torch.arange(len(self.space), device=rows.device), self.space.vectors
        return rows, self.space.vectors[rows]

    def rank(self, composed: Tensor, compounds: Tensor, observed: Tensor | None = None) -> Tensor:
        """Target-centric ranks for the compounds in these rows of the space, by default against their own vectors."""
        rows, vectors = self.dictionary
        observed = self.space.vectors[compounds] if observed is None else observed
        return ranks.target_centric_ranks(composed, observed, vectors, ranks.places(compounds, rows))

    def peers(self, modifier: str, head: str) -> Peers | None:
        """How the model that composed this pair does on other held-out compounds. None if there are too few."""
        fold, _ = self._place(modifier, head)
        if fold not in self._peers:
            self._prepare(fold, True)
            if fold is not None:
                rows, composed = self._folds[fold][1], self._vectors[fold]
            else:
                assert self._model is not None
                # Leave-one-out vectors are there already. Otherwise it takes the test part.
                rows = self._model.trained_on if issubclass(self._kind, ClosedForm) else self._parts[2]
                composed = self._model.held_out_rows(rows)
            sample = slice(None, None, 1 + len(rows) // 200)
            if len(rows) < MIN_PEERS:
                return None
            median = float(self.rank(composed[sample], rows[sample, 2]).median())
            self._peers[fold] = Peers(ranks.cosines(composed, self.space.vectors[rows[:, 2]]), median)
        return self._peers[fold]

    def _place(self, modifier: str, head: str) -> tuple[int | None, int]:
        """The pair's fold and its row there. The fold is None for a pair that is in none."""
        return self._places.get((self.space.row(modifier), self.space.row(head)), (None, 0))

    @cached_property
    def _parts(self) -> list[Tensor]:
        return [cover(self.space, part).rows for part in (self.split.train, self.split.dev, self.split.test)]

    @cached_property
    @unnoted()
    def _folds(self) -> list[tuple[Split, Tensor]]:
        if not self._kind.learns() or issubclass(self._kind, ClosedForm):
            return []
        return [(split, cover(self.space, split.test).rows) for split in make_folds(self._listed, FOLDS)]

    @cached_property
    def _places(self) -> dict[tuple[int, int], tuple[int | None, int]]:
        return {
            (modifier, head): (fold, at)
            for fold, (_, rows) in enumerate(self._folds)
            for at, (modifier, head, _) in enumerate(rows.tolist())
        }

    def _has(self, fold: int | None) -> bool:
        return self._model is not None if fold is None else fold in self._vectors

    @unnoted()
    def _prepare(self, fold: int | None, progress: Progress | bool) -> None:
        """Load or fit a fold's vectors, or with None the model for everything outside the folds."""
        if self._has(fold):
            return
        with self._lock, progress_bar(progress, f"Fitting {self.name}") as report:
            if not self._has(fold):
                self._load(fold)
            if not self._has(fold):
                self._fit(fold or 0, report)

    @cached_property
    def _is_shipped(self) -> bool:
        """Whether this is the default composer on a default space, with that space's own list of compounds."""
        name = self.space.name
        return self._kind is Kernel and name in EVERYDAY.values() and self.space is load_space(name)

    def _load(self, fold: int | None) -> None:
        if self._is_shipped:
            self._model = read_fit(shipped("data") / f"{self.space.name}.fit", self.space)
        elif fold is None:
            with suppress(InputError, OSError):  # not cached, or damaged
                self._model = load_model(self._file(None), self.space)
        elif stored := cache.load(self._file(fold)):
            self._vectors[fold] = stored[0]["composed"].to(self.space.vectors)

    def _fit(self, fold: int, progress: Progress) -> None:
        split = self._folds[fold][0] if fold else self.split
        cache.prune()
        step = f"fold {fold + 1} of {FOLDS}, " if self._folds else ""
        model = fit(self.name, self.space, split, progress=lambda share, text: progress(share, step + text))
        if self._folds:
            composed = self._vectors[fold] = model.held_out_rows(self._folds[fold][1])
            cache.store(self._file(fold), {"composed": composed})
        if not fold:
            self._model = model
            if self._kind.learns() and model.composer.parameter_count() <= MAX_CACHED_PARAMETERS:
                with suppress(OSError):
                    model.save(self._file(None))

    def _file(self, fold: int | None) -> Path:
        return self.folder / ("model" if fold is None else f"fold-{fold}")

    @cached_property
    def folder(self) -> Path:
        return cache.fit_folder(self._kind, self.space, [*self._parts, *(rows for _, rows in self._folds)], self.name)


def usable_composer(space: Space) -> str:
    """The default one, or addition where that has too little to learn from or too many dimensions."""
    can_learn = space.compounds is not None and not space.is_sparse and len(load_compounds(space)) >= MIN_TRAINING
    return DEFAULT_COMPOSER if can_learn else "addition"


@lru_cache(maxsize=6)
def _held_out(name: str, version: int, space: Space) -> HeldOut:
    return HeldOut(name, space)


def held_out(name: str, space: Space) -> HeldOut:
    """The cross-fitted composer that all studies of a space share, until its class is defined anew."""
    kind = composer_class(name)
    found = _held_out(name, id(kind), space)
    method = "leave-one-out" if issubclass(kind, ClosedForm) else f"{FOLDS} folds"
    note_model(name, held_out=method if kind.learns() else "learns nothing")
    if kind.learns():
        note("splits", {"by": "random", "seed": 0, **found.split.sizes})
    return found
