"""A composed vector for every compound of a space, from a model that never saw it."""

import threading
from contextlib import nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import polars as pl
import torch
from torch import Tensor

from compoundlab.cache import Step
from compoundlab.composition import ranks
from compoundlab.composition.composer import ClosedForm, Words
from compoundlab.composition.fitting import fit, fit_step, model_facts
from compoundlab.composition.kernel import Kernel
from compoundlab.composition.model import Model, load_model
from compoundlab.composition.registry import DEFAULT_COMPOSER, composer_class
from compoundlab.composition.shipped import read_fit
from compoundlab.datasets.catalogue import EVERYDAY, embedded_name, is_as_embedded, load_compounds, load_space
from compoundlab.datasets.splits import Split, make_folds, make_split
from compoundlab.errors import InputError
from compoundlab.progress import Progress, holding, progress_bar
from compoundlab.source import Source, called
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.space import Space
from compoundlab.storage import shipped
from compoundlab.words.tables import MIN_OCCURRENCES

FOLDS = 5
MIN_PEERS = 20
MIN_TRAINING = 100  # compounds
MAX_CACHED_PARAMETERS = 50_000_000  # larger models are fitted again rather than fill the disk
_FITTING = threading.Lock()  # one at a time, however many widgets ask, so that they fit in memory


class Peers(NamedTuple):
    cosines: Tensor
    median_rank: float  # of a sample of 200


class HeldOut:
    """Composes any compound of a space with a model that never saw it.

    A model that has seen a compound merely recalls it. So the compounds are cut into five folds, and each fold is
    composed by a model that learned from the others. The composer kernel can leave out one compound at a time, and
    needs only one fit. Models are fitted when they are needed, and kept on disk.

    Parameters
    ----------
    name : str
        A key of `COMPOSERS`.
    space : str, Path or Space
        A space, or its name or path.

    Examples
    --------
    >>> import torch
    >>> import compoundlab as cl
    >>> space = cl.load_space("en-wiki")
    >>> torch.allclose(cl.HeldOut("addition", space).compose("olive", "oil"), space["olive"] + space["oil"])
    True
    """

    def __init__(self, name: str, space: str | Path | Space) -> None:
        space = load_space(space).teacher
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

    @property
    def source(self) -> Source:
        learns, method = (
            self._kind.learns(),
            "leave-one-out" if issubclass(self._kind, ClosedForm) else f"{FOLDS} folds",
        )
        return called(HeldOut.__init__, vars(self)).stating(
            models=model_facts(self.name) | {"held_out": method if learns else "learns nothing"},
            splits=learns and {"by": "random", "seed": 0, **self.split.sizes},
        )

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

    def compose_rows(self, rows: Tensor, progress: Progress | bool = True) -> Tensor:
        """The held-out vectors for rows of modifier, head and compound."""
        known = self._places  # by the pair, or under another analysis by the compound
        places = [known.get((modifier, head)) or known.get(whole, (None, 0)) for modifier, head, whole in rows.tolist()]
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
    def _folds(self) -> list[tuple[Split, Tensor]]:
        if not self._kind.learns() or issubclass(self._kind, ClosedForm):
            return []
        return [(split, cover(self.space, split.test).rows) for split in make_folds(self._listed, FOLDS)]

    @cached_property
    def _places(self) -> dict[object, tuple[int | None, int]]:
        return {
            key: (fold, at)
            for fold, (_, rows) in enumerate(self._folds)
            for at, (modifier, head, whole) in enumerate(rows.tolist())
            for key in ((modifier, head), whole)
        }

    def _has(self, fold: int | None) -> bool:
        return self._model is not None if fold is None else fold in self._vectors

    def _prepare(self, fold: int | None, progress: Progress | bool) -> None:
        """Load or fit a fold's vectors, or with None the model for everything outside the folds."""
        if self._has(fold):
            return
        with holding(self._lock), progress_bar(progress, f"Fitting {self.name}") as report:
            if not self._has(fold):
                self._load(fold)
            if not self._has(fold):
                with holding(_FITTING) if self._kind.learns() else nullcontext():
                    self._fit(fold or 0, report)

    @cached_property
    def _is_shipped(self) -> bool:
        """Whether this is the default composer on a default space, with that space's own list of compounds."""
        return self._kind is Kernel and embedded_name(self.space) in EVERYDAY.values() and is_as_embedded(self.space)

    def _load(self, fold: int | None) -> None:
        if self._is_shipped:
            self._model = read_fit(shipped("data") / f"{embedded_name(self.space)}.fit", self.space)
        elif self.step is None:
            return
        elif fold is None:
            with suppress(InputError, OSError):  # not cached, or damaged
                self._model = load_model(self.step.folder / "model", self.space)
        elif stored := self.step.get(fold):
            self._vectors[fold] = torch.from_numpy(stored["composed"]).to(self.space.device)

    def _fit(self, fold: int, progress: Progress) -> None:
        split = self._folds[fold][0] if fold else self.split
        step = f"fold {fold + 1} of {FOLDS}, " if self._folds else ""
        model = fit(self.name, self.space, split, progress=lambda share, text: progress(share, step + text))
        if self._folds:
            self._vectors[fold] = model.held_out_rows(self._folds[fold][1])
        if not fold:
            self._model = model
        if self.step is None:
            return
        self.step.make_room()
        if self._folds:
            self.step.offer(fold, {"composed": self._vectors[fold].cpu().numpy()})
        if not fold and self._kind.learns() and model.composer.parameter_count() <= MAX_CACHED_PARAMETERS:
            with suppress(OSError):
                model.save(self.step.folder / "model")

    @cached_property
    def step(self) -> Step | None:
        return fit_step(self.name, self.space, [*self._parts, *(rows for _, rows in self._folds)])


def usable_composer(space: Space) -> str:
    """The default one, or addition where that has too little to learn from or too many dimensions."""
    return DEFAULT_COMPOSER if space.teacher.kept(_can_learn) else "addition"


def _can_learn(space: Space) -> bool:
    return space.compounds is not None and not space.is_sparse and len(load_compounds(space)) >= MIN_TRAINING


def held_out(name: str, space: Space) -> HeldOut:
    """The cross-fitted composer that all studies of a space share, until its class is defined anew."""
    return space.teacher.kept(_held_out, name, composer_class(name))


def _held_out(space: Space, name: str, kind: type) -> HeldOut:
    return HeldOut(name, space)
