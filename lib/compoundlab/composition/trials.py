"""Running many fits: here, on local processes or on a cluster. Finished ones are kept on disk."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from compoundlab.cache import Step
from compoundlab.composition.composer import ClosedForm, Composer, Stop
from compoundlab.composition.evaluation import Report, score
from compoundlab.composition.fitting import fit, fit_step, model_facts, plan_fit
from compoundlab.composition.registry import COMPOSERS, PHRASE_ENCODERS, composer_class
from compoundlab.composition.training import History, Recipe, memory_needed
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.splits import Split
from compoundlab.device import chosen_device, get_device
from compoundlab.errors import InputError, check_choice
from compoundlab.memory import free_main_memory
from compoundlab.progress import Progress, progress_bar
from compoundlab.source import Source, called
from compoundlab.spaces.coverage import Coverage, cover
from compoundlab.spaces.space import Space
from compoundlab.workers import HERE, PROCESSES, Workers, check_workers, local_processes, results

PARTS = ("dev", "test")
MAX_TRIALS = 10_000
WORTH_PROCESSES = 20.0  # seconds of work that is left; a process needs about four to start


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit that `run_trials` is to make and score.

    Parameters
    ----------
    composer : str
        Its name.
    space : Space
        A space, or its name or path.
    split : Split
        From `make_split`.
    settings : dict
        Keyword arguments of `fit`.
    part : str
        "dev" or "test", on which it is scored.
    labels : dict
        Become columns of a leaderboard's table.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Trial("matrix", "de-wiki", cl.make_split(cl.load_compounds("de-wiki")), {"dropout": 0.5}).facts["solver"]
    'descent'
    """

    composer: str
    space: Space
    split: Split
    settings: dict[str, Any] = field(default_factory=dict)
    part: str = "test"
    labels: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "space", load_space(self.space))
        check_choice("part", self.part, PARTS)
        if not isinstance(self.split, Split):
            raise InputError("A trial takes a split, not a table: pass make_split(compounds).")
        if self.composer in PHRASE_ENCODERS:
            raise InputError(f"{self.composer} doesn't learn to predict observed vectors. Fit it by itself, with fit.")
        self.planned()  # a slip shows before hours of work

    def planned(self) -> tuple[dict[str, Any], Recipe]:
        own = {key: value for key, value in self.settings.items() if key not in ("recipe", "solver", "seed")}
        return plan_fit(self.composer, self.settings.get("recipe", "quick"), self.settings.get("solver"), own)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return model_facts(self.composer, **self.settings)

    @cached_property
    def source(self) -> Source:
        return called(Trial, vars(self)).stating(models=self.facts)


@dataclass(frozen=True, eq=False)
class Run:
    trial: Trial
    source: Source
    report: Report | None  # None if the fit failed
    parameters: int
    seconds: float  # of the fit, when it was made
    history: History
    error: str | None = None
    stopped: bool = False

    @property
    def labels(self) -> dict[str, Any]:
        return {"composer": self.trial.composer, **self.trial.labels}


OnEpoch = Callable[[Trial, History], None]


class _Fitted(NamedTuple):
    composed: NDArray[np.float32]
    parameters: int
    seconds: float
    history: History
    error: str | None = None


def run_trials(
    trials: Sequence[Trial],
    executor: Workers | None = None,
    progress: Progress | bool = True,
    on_epoch: OnEpoch | None = None,
) -> list[Run]:
    """Fit and score trials. Finished fits are kept, so the same call goes on after an interrupt.

    Parameters
    ----------
    trials : list of Trial
        Those in one space are ranked against one dictionary: the words of all their splits.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    on_epoch : function, optional
        Is called with a trial and its history after each epoch.

    Returns
    -------
    list of Run
        Each has its `trial`, `report` and `history`, or an `error`. After a `Stop`, the runs so far.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> cl.run_trials([cl.Trial("head", "de-wiki", split)])[0].report.summary["n"] == len(split.test)
    True
    """
    if len(trials) > MAX_TRIALS:
        raise InputError(f"{len(trials):,} trials are more than the limit of {MAX_TRIALS:,}.")
    check_workers(executor)
    plan = _Plan(trials)
    steps = {trial: plan.step(trial) for trial in trials}
    done = {trial: _Fitted(**part) for trial, step in steps.items() if step and (part := step.get("trial"))}
    waiting = [trial for trial in trials if trial not in done]
    stopped = None
    if waiting and (step := steps[waiting[0]]):
        step.make_room()
    with progress_bar(progress, f"Fitting {len(waiting)} of {len(trials)} models") as report, suppress(Stop):
        finished = _anywhere(waiting, plan, executor, report, on_epoch)
        for trial, fitted, is_whole in finished:
            done[trial] = fitted
            if not is_whole:
                stopped = trial
                break
            if (step := steps[trial]) and not fitted.error:
                step.offer("trial", fitted._asdict())
    if len(done) == len(trials) and (errors := [fitted.error for fitted in done.values()]) and all(errors):
        raise InputError(errors[0])
    call, runs = called(run_trials, locals()), []
    for at, trial in enumerate(trial for trial in trials if trial in done):
        (composed, parameters, seconds, history, error), source, scores = done[trial], call.part(f"[{at}]"), None
        if not error:
            vectors, words = torch.from_numpy(composed).to(trial.space.device), plan.dictionary(trial.space)
            scores = score(trial.composer, trial.space, plan.scored(trial), vectors, words, source.part(".report"))
        runs.append(Run(trial, source, scores, parameters, seconds, history, error, trial is stopped))
    return runs


class _Plan:
    """Where the trials' compounds stand in their spaces. Many trials share a split, which is looked up once."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._covered: dict[tuple[Space, Split], dict[str, Coverage]] = {}
        self._dictionaries: dict[str, Tensor] = {}
        for trial in trials:
            rows = torch.cat([part.rows for part in self._parts(trial).values()]).flatten()
            before = self._dictionaries.get(trial.space.fingerprint, rows[:0])
            self._dictionaries[trial.space.fingerprint] = torch.cat([rows.cpu(), before.cpu()]).unique()
            if not len(self.scored(trial).rows):
                raise InputError(f"No {trial.part} compound has its three vectors in {trial.space.name}.")

    def _parts(self, trial: Trial) -> dict[str, Coverage]:
        if (key := (trial.space, trial.split)) not in self._covered:
            self._covered[key] = {name: cover(trial.space, getattr(trial.split, name)) for name in Split.PARTS}
        return self._covered[key]

    def dictionary(self, space: Space) -> Tensor:
        return self._dictionaries[space.fingerprint].to(space.device)

    def scored(self, trial: Trial) -> Coverage:
        return self._parts(trial)[trial.part]

    def memory(self, trial: Trial) -> int:
        """Roughly what a fit needs: its parameters with their optimiser, or a kernel's square matrices."""
        rows, kind = self._parts(trial)["train"].rows, composer_class(trial.composer)
        options, recipe = trial.planned()
        if issubclass(kind, ClosedForm):
            return 16 * len(rows) ** 2
        with suppress(Exception):  # the fit will report it
            return memory_needed(kind.outline(trial.space.dimensions, len(rows[:, :2].unique()), **options), recipe)
        return 0

    def step(self, trial: Trial) -> Step | None:
        parts = self._parts(trial)
        rows = [parts[name].rows for name in ("train", "dev", trial.part)]
        return fit_step(trial.composer, trial.space, rows, sorted(trial.facts.items()))


def _anywhere(
    trials: list[Trial], plan: _Plan, workers: Workers | None, report: Progress, on_epoch: OnEpoch | None
) -> Iterator[tuple[Trial, _Fitted, bool]]:
    """By default the fits start here, and move to local processes if their pace says that this will pay.

    A GPU is not shared between processes, and only fits that run here can report their epochs.
    """
    done, start = 0, time.perf_counter()
    if workers in (None, HERE):
        may_move = workers is None and on_epoch is None and all(trial.space.device.type == "cpu" for trial in trials)
        for done, finished in enumerate(_here(trials, report, on_epoch), 1):
            yield finished
            left = len(trials) - done
            pays = left > 1 and left * (time.perf_counter() - start) / done > WORTH_PROCESSES
            if may_move and pays and _are_light(trials[done:], plan):
                break
    if done < len(trials):
        yield from _there(trials[done:], plan, workers or PROCESSES, report)


def _are_light(trials: list[Trial], plan: _Plan) -> bool:
    """Whether each local process has room for any of these models."""
    processes = local_processes()
    return processes > 1 and processes * max(map(plan.memory, trials)) < free_main_memory() / 2


def _here(trials: list[Trial], report: Progress, on_epoch: OnEpoch | None) -> Iterator[tuple[Trial, _Fitted, bool]]:
    raised: list[Exception] = []  # by the caller's own function, which is no failure of a composer

    def tell(at: int, share: float | None, text: str) -> None:
        try:
            report(
                (at + (share or 0)) / len(trials),
                f"{trials[at].composer}{f' ({at + 1} of {len(trials)})' * (len(trials) > 1)} {text}",
            )
        except Exception as error:
            raised.append(error)
            raise

    for at, trial in enumerate(trials):
        tell(at, None, "")
        fitted = _fit(trial, partial(tell, at), on_epoch and partial(on_epoch, trial))
        if raised and fitted.error:
            raise raised[0]
        yield trial, fitted, not raised


def _there(
    trials: list[Trial], plan: _Plan, workers: Workers, report: Progress
) -> Iterator[tuple[Trial, _Fitted, bool]]:
    parcels = {}
    for space in {trial.space for trial in trials}:
        small = space.subset(plan.dictionary(space))
        extras = {name: getattr(small, name) for name in ("name", "lexicon", "compounds", "provenance")}
        # Only where no one has chosen a device does a worker take its own best one.
        extras["device"] = space.device if chosen_device() or space.device.type != get_device().type else None
        parcels[space] = small.words, small.vectors.cpu().numpy(), extras
    jobs = (
        partial(_work, t.composer, composer_class(t.composer), parcels[t.space], t.split, t.settings, t.part)
        for t in trials
    )
    report(0, "sent to the workers")
    with closing(results(jobs, workers)) as fits:
        for count, (trial, fitted) in enumerate(zip(trials, fits, strict=True), 1):
            yield trial, fitted, True
            report(count / len(trials), f"{count} of {len(trials)} finished")


def _work(name: str, kind: type[Composer], parcel: Any, split: Split, settings: dict[str, Any], part: str) -> _Fitted:
    """What a worker does. It may never have heard of the composer."""
    COMPOSERS[name], (words, vectors, extras) = kind, parcel
    return _fit(Trial(name, Space(words, vectors, **extras), split, settings, part), False, None)


def _fit(trial: Trial, progress: Progress | bool, on_epoch: Callable[[History], None] | None) -> _Fitted:
    """An error of the composer is returned, so that it doesn't end the other trials."""
    start, space = time.perf_counter(), trial.space
    try:
        model = fit(trial.composer, space, trial.split, progress=progress, on_epoch=on_epoch, **trial.settings)
        if space.device.type == "cuda":
            torch.cuda.synchronize(space.device)
        seconds, rows = time.perf_counter() - start, cover(space, getattr(trial.split, trial.part)).rows
        if (composed := model.held_out_rows(rows)).shape != (len(rows), space.dimensions):
            raise InputError(f"forward gives the shape {tuple(composed.shape)} for {len(rows):,} compounds.")
    except Stop:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return _Fitted(np.zeros(0, np.float32), 0, time.perf_counter() - start, [], f"{trial.composer} failed. {cause}")
    return _Fitted(composed.float().cpu().numpy(), model.composer.parameter_count(), seconds, model.history)
