"""An exploration that follows changing settings, and does its slow parts in the background."""

import atexit
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl

from compoundlab.composition.held_out import HeldOut, held_out
from compoundlab.composition.registry import DEFAULT_COMPOSER
from compoundlab.compositionality.evidence import witness
from compoundlab.errors import InputError
from compoundlab.exploration.compounds import Compound, compound_index
from compoundlab.exploration.exploring import composed, explore
from compoundlab.exploration.result import Exploration
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab_widgets.background import Background
from compoundlab_widgets.status import Status


@dataclass(frozen=True, eq=False)
class Settings:
    """The arguments of `explore`."""

    compound: str
    space: Space
    composer: str
    compare: str | None
    k: int
    hide_shared: bool
    ratings: pl.DataFrame | None
    sentences: tuple[str, ...]

    @property
    def composers(self) -> list[str]:
        """Those that are shown, and the one that the verdict needs."""
        names = (self.composer, self.compare, DEFAULT_COMPOSER if witness(self.space).composes else None)
        return [name for name in dict.fromkeys(names) if name is not None]

    def models(self) -> list[HeldOut]:
        return [held_out(name, self.space) for name in self.composers]

    def target(self) -> Compound:
        return compound_index(self.space).read(self.compound)


class _Abandoned(Exception):
    """No one wants the model that is being fitted."""


class LiveExploration:
    """Calls ``show`` with each new exploration (None while there is none), and ``show_map`` once UMAP has run.

    Both are called under one lock, and only for the newest settings, so a slow answer can't overwrite a newer.
    """

    def __init__(
        self,
        status: Status,
        show: Callable[[Exploration | None], None],
        show_map: Callable[[Exploration, str], None],
    ) -> None:
        self._status, self._show, self._show_map = status, show, show_map
        self.found: Exploration | None = None
        self.method = "pca"  # of the best map that `found` has so far
        self._changed = threading.Condition()
        self._awaits_model = self._awaits_map = self._stopped = False
        self._fitter, self._mapper = Background(self._fit_step), Background(self._map_step)
        atexit.register(self._at_exit)

    def follow(self, settings: Settings) -> None:
        """Show the result at once if its models are ready, and otherwise have them fitted."""
        with self._changed:
            self._settings, self._stopped = settings, False
            self._status.clear()
            try:
                parts = target.words if (target := settings.target()).is_composable else ()
                self._awaits_model = not all(model.is_ready(*parts) for model in settings.models())
                self._publish(None if self._awaits_model else explore(**vars(settings)))
                self._fitter.wake()
            except Exception as error:
                self._fail(error)

    def wait(self, *, for_map: bool = False) -> None:
        with self._changed:
            while self._awaits_model or (for_map and self._awaits_map):
                self._changed.wait(0.1)  # in short spells, so that an interrupt gets through everywhere

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            if self._awaits_model:
                self._fail(InputError("The fit was stopped."))
                self._status.offer_resume()

    def close(self) -> None:
        self.stop()
        self._fitter.join()
        atexit.unregister(self._at_exit)

    def _at_exit(self) -> None:
        """Python aborts if it exits while a thread is inside torch. UMAP is ended, so that no one waits for it."""
        self.close()
        while not self._mapper.join(0.1):
            UMAP_PROCESS.stop()

    def _publish(self, found: Exploration | None) -> None:
        self.found, self.method, self._awaits_map = found, "pca", found is not None
        self._show(found)
        self._mapper.wake()
        self._changed.notify_all()

    def _fail(self, error: Exception) -> None:
        with self._changed:
            self._awaits_model = False
            self._status.fail(error)
            self._publish(None)

    def _report(self, model: HeldOut, share: float | None, text: str) -> None:
        if self._stopped or self._settings.space is not model.space or model.name not in self._settings.composers:
            raise _Abandoned
        self._status.work(f"Fitting {model.name}: {text}", share)

    def _fit_step(self) -> bool:
        """Fit what the present compound needs; after that, the folds that other compounds will need."""
        with self._changed:
            settings, awaited, shown = self._settings, self._awaits_model, self.found is not None
        try:
            if self._stopped or not awaited:
                wanted = settings.models() if shown and not self._stopped else []
                return any(model.fit_next(partial(self._report, model)) for model in wanted)
            for model in settings.models():
                self._report(model, None, "preparing")
                if (target := settings.target()).is_composable:
                    composed(model, target, partial(self._report, model))
                if not target.is_composable or len(target.words) > 2:
                    model.prepare(partial(self._report, model))
            with self._changed:
                if self._awaits_model:
                    self.follow(self._settings)
        except _Abandoned:
            pass
        except Exception as error:
            with self._changed:
                if self._settings is settings:
                    self._fail(error)
        finally:
            self._status.rest()
        return True

    def _map_step(self) -> bool:
        if (found := self.found) is None:
            return False
        try:
            method, trouble = found.map().method, ""
        except Exception as error:
            method, trouble = "pca", str(error)
        with self._changed:
            if found is self.found:
                self.method, self._awaits_map = method, False
                self._show_map(found, trouble)
                self._changed.notify_all()
        return False
