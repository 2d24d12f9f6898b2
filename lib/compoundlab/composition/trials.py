"""Running many fits: here, on local processes or on a cluster. Finished ones are kept on disk."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from compoundlab.composition import cache
from compoundlab.composition.composer import ClosedForm, Composer, Stop
from compoundlab.composition.evaluation import score
from compoundlab.composition.fitting import fit, note_model, plan_fit
from compoundlab.composition.registry import COMPOSERS, PHRASE_ENCODERS, composer_class
from compoundlab.composition.report import Report
from compoundlab.composition.training import History, Recipe, memory_needed
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.coverage import Coverage, cover
from compoundlab.datasets.splits import Split
from compoundlab.errors import InputError, check_choice
from compoundlab.memory import free_main_memory
from compoundlab.origins import note, recorded, unnoted
from compoundlab.progress import Progress, progress_bar
from compoundlab.spaces.space import Space
from compoundlab.workers import HERE, PROCESSES, Workers, check_workers, local_processes, results

PARTS = ("dev", "test")
MAX_TRIALS = 10_000
WORTH_PROCESSES = 20.0  # seconds of work that is left; a process needs about four to start


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit, scored on ``part``. ``settings`` are keyword arguments of `fit`; ``labels`` become table columns."""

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
        own = {key: value for key, value in self.settings.items() if key not in ("recipe", "seed")}
        return plan_fit(self.composer, self.settings.get("recipe", "quick"), own)


@dataclass(frozen=True, eq=False)
class Run:
    trial: Trial
    report: Report
    parameters: int
    seconds: float  # of the fit, when it was made
    history: History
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


@recorded
def run_trials(
    trials: Sequence[Trial],
    executor: Workers | None = None,
    progress: Progress | bool = True,
    on_epoch: OnEpoch | None = None,
) -> list[Run]:
    """Fit and score each trial. A second call, as after an interrupt, fits only what is missing.

    Trials in the same space are ranked against one dictionary: the words of all their splits. A worker is sent
    only those vectors, and needs no file. Raising `Stop` in ``progress`` returns the runs so far.
    """
    if len(trials) > MAX_TRIALS:
        raise InputError(f"{len(trials):,} trials are more than the limit of {MAX_TRIALS:,}.")
    check_workers(executor)
    plan = _Plan(trials)
    done = {trial: fitted for trial in trials if (fitted := _load(plan.file(trial)))}
    waiting = [trial for trial in trials if trial not in done]
    stopped = None
    cache.prune()
    with progress_bar(progress, f"Fitting {len(waiting)} of {len(trials)} models") as report, suppress(Stop):
        finished = _anywhere(waiting, plan, executor, report, on_epoch)
        for trial, fitted, is_whole in finished:
            done[trial] = fitted
            if not is_whole:
                stopped = trial
                break
            _store(plan.file(trial), fitted)
    runs = []
    for trial in (trial for trial in trials if trial in done):
        fitted = done[trial]
        note("spaces", trial.space.identity)
        note_model(trial.composer, **trial.settings)
        vectors = torch.from_numpy(fitted.composed).to(trial.space.vectors)
        scores = score(trial.composer, trial.space, plan.scored(trial), vectors, plan.dictionaries[trial.space])
        runs.append(Run(trial, scores, fitted.parameters, fitted.seconds, fitted.history, trial is stopped))
    return runs


class _Plan:
    """Where the trials' compounds stand in their spaces. Many trials share a table, which is looked up once."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._covered: dict[tuple[Space, int], Coverage] = {}
        self.dictionaries: dict[Space, Tensor] = {}
        for trial in trials:
            rows = torch.cat([part.rows for part in self._parts(trial).values()]).flatten()
            self.dictionaries[trial.space] = torch.cat([rows, self.dictionaries.get(trial.space, rows[:0])]).unique()
            if not len(self.scored(trial).rows):
                raise InputError(f"No {trial.part} compound has its three vectors in {trial.space.name}.")

    def _parts(self, trial: Trial) -> dict[str, Coverage]:
        tables = {name: getattr(trial.split, name) for name in ("train", *PARTS)}
        for table in tables.values():
            if (trial.space, id(table)) not in self._covered:
                self._covered[trial.space, id(table)] = cover(trial.space, table)
        return {name: self._covered[trial.space, id(table)] for name, table in tables.items()}

    def scored(self, trial: Trial) -> Coverage:
        return self._parts(trial)[trial.part]

    def memory(self, trial: Trial) -> int:
        """Roughly what a fit needs: its parameters with their optimiser, or a kernel's square matrices."""
        rows, kind = self._parts(trial)["train"].rows, composer_class(trial.composer)
        options, recipe = trial.planned()
        if issubclass(kind, ClosedForm):
            return 16 * len(rows) ** 2
        return memory_needed(kind.outline(trial.space.dimensions, len(rows[:, :2].unique()), **options), recipe)

    def file(self, trial: Trial) -> Path:
        parts = self._parts(trial)
        rows = [parts[name].rows for name in ("train", "dev", trial.part)]
        settings = sorted({"recipe": "quick", "seed": 0, **trial.settings}.items())
        return cache.fit_folder(composer_class(trial.composer), trial.space, rows, settings) / "trial"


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
    is_whole = True

    def tell(at: int, share: float | None, text: str) -> None:
        nonlocal is_whole
        try:
            report(
                (at + (share or 0)) / len(trials),
                f"{trials[at].composer}{f' ({at + 1} of {len(trials)})' * (len(trials) > 1)} {text}",
            )
        except Stop:
            is_whole = False
            raise

    for at, trial in enumerate(trials):
        tell(at, None, "")
        fitted = _fit(trial, partial(tell, at), on_epoch and partial(on_epoch, trial))
        yield trial, fitted, is_whole


def _there(
    trials: list[Trial], plan: _Plan, workers: Workers, report: Progress
) -> Iterator[tuple[Trial, _Fitted, bool]]:
    parcels = {}
    for space in {trial.space for trial in trials}:
        small = space.subset(plan.dictionaries[space])
        extras = {name: getattr(small, name) for name in ("name", "lexicon", "compounds", "provenance")}
        parcels[space] = small.words, small.vectors.cpu().numpy(), extras
    jobs = (partial(_work, composer_class(t.composer), vars(t) | {"space": parcels[t.space]}) for t in trials)
    report(0, "sent to the workers")
    with closing(results(jobs, workers)) as fits:
        for count, (trial, fitted) in enumerate(zip(trials, fits, strict=True), 1):
            yield trial, fitted, True
            report(count / len(trials), f"{count} of {len(trials)} finished")


def _work(kind: type[Composer], fields: dict[str, Any]) -> _Fitted:
    """What a worker does. It may never have heard of the composer, and chooses its own device."""
    COMPOSERS[fields["composer"]] = kind
    words, vectors, extras = fields["space"]
    fields = {**fields, "space": Space(words, vectors, **extras)}
    return _fit(Trial(**fields), False, None)


@unnoted()
def _fit(trial: Trial, progress: Progress | bool, on_epoch: Callable[[History], None] | None) -> _Fitted:
    start = time.perf_counter()
    model = fit(trial.composer, trial.space, trial.split, progress=progress, on_epoch=on_epoch, **trial.settings)
    if trial.space.device.type == "cuda":
        torch.cuda.synchronize(trial.space.device)
    seconds = time.perf_counter() - start
    composed = model.held_out_rows(cover(trial.space, getattr(trial.split, trial.part)).rows)
    return _Fitted(composed.cpu().numpy(), model.composer.parameter_count(), seconds, model.history)


def _load(file: Path) -> _Fitted | None:
    if (stored := cache.load(file)) is None:
        return None
    tensors, record = stored
    return _Fitted(tensors["composed"].numpy(), *(record[name] for name in _Fitted._fields[1:]))


def _store(file: Path, fitted: _Fitted) -> None:
    record = fitted._asdict()
    cache.store(file, {"composed": torch.from_numpy(record.pop("composed"))}, **record)
