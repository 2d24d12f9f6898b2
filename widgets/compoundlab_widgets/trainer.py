"""Training composers with live learning curves, and comparing them."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab import charts
from compoundlab.charts.figure import Figure
from compoundlab.composition.composer import Stop
from compoundlab.composition.fitting import setting_names
from compoundlab.composition.leaderboard import Leaderboard, run_name
from compoundlab.composition.registry import COMPOSERS, composer_class
from compoundlab.composition.training import RECIPES, History
from compoundlab.composition.trials import PARTS, Run, Trial, run_trials
from compoundlab.datasets.catalogue import WIKI, load_compounds
from compoundlab.datasets.splits import SPLIT_KINDS, make_split
from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space
from compoundlab_widgets.layout import button, labelled, row
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.results import Results
from compoundlab_widgets.runner import Runner
from compoundlab_widgets.space_picker import SpacePicker, SpaceTrait
from compoundlab_widgets.status import Status
from compoundlab_widgets.view import View

_DEFAULT = "default"
_CHOICES = {"learning_rate": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3), "dropout": (0.0, 0.25, 0.5, 0.75)}
_SETTINGS = ["by", "part", "recipe", "seed", *_CHOICES]


class Trainer(View):
    """Pick composers and settings, press Train, and watch them learn. Runs add up, for each space, split and part.

    Parameters
    ----------
    composers : list of str
        Their names. It is a trait, like the other arguments.
    space : str, Path or Space
        A space, or its name or path.
    **traits
        Any of by, part, recipe, seed, learning_rate and dropout. The last two are the recipe's own if None.

    Examples
    --------
    >>> from compoundlab_widgets import Trainer
    >>> trainer = Trainer(["addition"], "de-wiki")
    >>> trainer.train()
    >>> trainer.leaderboard.names
    ['addition']
    """

    composers = traitlets.Tuple()
    space = SpaceTrait()
    by = traitlets.Enum(SPLIT_KINDS, "random")
    part = traitlets.Enum(PARTS, "dev")
    recipe = traitlets.Enum(RECIPES, "quick")
    learning_rate = traitlets.Float(None, allow_none=True)
    dropout = traitlets.Float(None, allow_none=True)
    seed = traitlets.Int(0, min=0, max=9999)

    def __init__(
        self,
        composers: Sequence[str] = ("addition", "addmask", "kernel"),
        space: str | Path | Space = WIKI["en"],
        **traits: Any,
    ) -> None:
        for name in traits:
            check_choice("setting of the trainer", name, _SETTINGS)
        super().__init__(
            composers=(composers,) if isinstance(composers, str) else tuple(composers), space=space, **traits
        )
        self._runs: dict[str, Run] = {}
        self._curves: dict[str, History] = {}
        self._waiting: list[Trial] = []
        self._stopped, self._drawn_at = False, 0.0
        self._compared: tuple[Any, ...] = ()  # the space, kind of split and part of the runs
        self._set_aside: dict[tuple[Any, ...], tuple[dict[str, Run], dict[str, History]]] = {}
        self._status, self._panels = Status(on_stop=self.stop), Panels()
        self._runner: Runner[None] = Runner(self._finish, self.stop, self._status)
        self.results: Results | None = None
        self._lay_out()

    @traitlets.validate("composers")
    def _check(self, proposal: Any) -> Any:
        for name in proposal.value:
            composer_class(name)
        return proposal.value

    def train(self) -> None:
        """Start the chosen composers in the background, as the button does."""
        if self._waiting:
            return
        self._status.clear()
        try:
            if not self.composers:
                raise InputError("Pick at least one composer.")
            if self._compared != (compared := (self.space.fingerprint, self.by, self.part, self.space.name)):
                self._split = make_split(load_compounds(self.space), self.by)
                self._set_aside[self._compared] = self._runs, self._curves
                self.clear()
                self._compared = compared
                self._runs, self._curves = self._set_aside.pop(self._compared, ({}, {}))
            self._waiting = [self._trial(name) for name in self.composers]
        except InputError as error:
            self._status.fail(error)
            return
        self._steps = (("train", (), {}),)
        self._stopped, self._train.disabled, self._clear.disabled = False, True, True
        self._runner.request(self._train_all)

    def stop(self) -> None:
        """End the present fit with its best state so far, and skip the rest."""
        self._stopped = True

    def clear(self) -> None:
        self._runs, self._curves, self._panels.specs, self._below.children = {}, {}, {}, []
        self._steps = ()

    @property
    def leaderboard(self) -> Leaderboard:
        """All runs so far. It waits for training to end."""
        self._runner.wait()
        if self._status.error and not self._runs:
            raise InputError(self._status.error)
        if not self._runs:
            raise InputError("Nothing has been trained yet. Press Train, or call train().")
        return self._board()

    @property
    def table(self) -> pl.DataFrame:
        return self.leaderboard.table

    def chart(self) -> Figure:
        board = self.leaderboard  # which waits for the training
        return board.chart(learning=True) if self.results is None else self.results.chart()

    def close(self) -> None:
        if hasattr(self, "_runner"):
            self._runner.close()
        super().close()

    def _arguments(self) -> dict[str, Any]:
        return self._now("composers", "space") | self._changed(*_SETTINGS)

    def _settings(self) -> dict[str, Any]:
        return {"note": self.leaderboard.note}

    def _board(self) -> Leaderboard:
        return Leaderboard(list(self._runs.values()), remark=f"Split by: {self._compared[1]}.")

    def _trial(self, name: str) -> Trial:
        known = setting_names(name)
        settings = {key: getattr(self, key) for key in _CHOICES if key in known and getattr(self, key) is not None}
        for key in ("recipe", "seed") if "learning_rate" in known else ():
            if getattr(self, key) != self.trait_defaults(key):
                settings[key] = getattr(self, key)
        solver = {"solver": "descent"} if settings.keys() & _CHOICES.keys() else {}  # also for a dropout of 0
        return Trial(name, self.space, self._split, settings | solver, self.part, settings)

    def _train_all(self) -> None:
        """A composer that fails doesn't keep the others from training."""
        while self._waiting and not self._stopped:
            try:
                for run in run_trials(self._waiting[:1], progress=self._report, on_epoch=self._draw):
                    self._runs[run_name(run.labels)], self._drawn_at = run, 0
                    self._draw(run.trial, run.history)
                    self._show_board()
            except InputError as error:
                self._status.fail(error)
            del self._waiting[:1]

    def _finish(self, found: None) -> None:
        if self._stopped and not self._status.error:
            left = ", ".join(trial.composer for trial in self._waiting)
            self._status.tell("It was stopped." + f" Not trained: {left}. Press Train to start again." * bool(left))
        self._waiting, self._train.disabled, self._clear.disabled = [], False, False

    def _report(self, share: float | None, text: str) -> None:
        if self._stopped:
            raise Stop
        self._status.work(
            f"Training {text}" + f"; {len(self._waiting) - 1} more to come" * (len(self._waiting) > 1), None
        )

    def _draw(self, trial: Trial, history: History) -> None:
        self._curves[run_name({"composer": trial.composer, **trial.labels})] = history
        if any(self._curves.values()) and time.monotonic() - self._drawn_at > 0.15:
            self._panels.specs, self._drawn_at = (
                {"learning": charts.learning_curves(self._curves).spec()},
                time.monotonic(),
            )

    def _show_board(self) -> None:
        if self.results is None:
            self.results = Results(self._board(), learning=True)
        else:
            self.results.show(self._board())
        self._below.children = [self.results]

    def _lay_out(self) -> None:
        self._boxes = {name: labelled(w.Checkbox, name, indent=False) for name in COMPOSERS}
        self._tick()
        for name, box in self._boxes.items():
            box.observe(lambda change, name=name: self._pick(name, change.new), "value")
        self.observe(self._tick, "composers")
        controls = {
            "space": SpacePicker(self.space),
            "by": labelled(w.Dropdown, "Split by", options=SPLIT_KINDS),
            "part": labelled(w.Dropdown, "Score on", options=PARTS),
            "recipe": labelled(w.Dropdown, "Recipe", options=RECIPES),
            **{name: labelled(w.Dropdown, name.replace("_", " ").capitalize()) for name in _CHOICES},
            "seed": labelled(w.BoundedIntText, "Seed", "100px", max=9999),
        }
        for name, control in controls.items():
            if name in _CHOICES:
                self._link_rate(control, name)
            else:
                traitlets.link((self, name), (control, "value"))
        self._train, self._clear = button("Train", self.train, button_style="primary"), button("Clear", self.clear)
        self._below = w.VBox()
        self.children = [
            row(*self._boxes.values()),
            row(*controls.values()),
            row(self._train, self._clear, self._status),
            self._panels,
            self._below,
        ]

    def _link_rate(self, menu: w.Dropdown, name: str) -> None:
        """The menu holds text, since to a dropdown None means that nothing is chosen."""

        def show(change: Any = None) -> None:
            value = getattr(self, name)
            text = _DEFAULT if value is None else str(value)
            if text not in menu.options:  # a value that was set from Python
                menu.unobserve(pick, "value")
                menu.options = (*menu.options, text)
                menu.observe(pick, "value")
            menu.value = text

        def pick(change: Any) -> None:
            setattr(self, name, None if change.new == _DEFAULT else float(change.new))

        menu.options = (_DEFAULT, *map(str, _CHOICES[name]))
        menu.observe(pick, "value")
        self.observe(show, name)
        show()

    def _tick(self, change: Any = None) -> None:
        for name, box in self._boxes.items():
            box.value = name in self.composers

    def _pick(self, name: str, wanted: bool) -> None:
        if wanted != (name in self.composers):
            self.composers = (*self.composers, name) if wanted else tuple(n for n in self.composers if n != name)
