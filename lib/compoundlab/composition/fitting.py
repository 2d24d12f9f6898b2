"""Fitting a composer, by name, on a split."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab.cache import Step, result_step
from compoundlab.composition.checkpoint import Checkpoint
from compoundlab.composition.composer import ClosedForm, Composer, Examples, PhraseEncoder
from compoundlab.composition.model import Model
from compoundlab.composition.registry import composer_class
from compoundlab.composition.training import History, Recipe, memory_needed, solver_of, train
from compoundlab.datasets.catalogue import load_space
from compoundlab.datasets.splits import Split
from compoundlab.device import require_memory
from compoundlab.errors import InputError, check_choice
from compoundlab.networks import seeded
from compoundlab.progress import Progress, progress_bar, reporting_to
from compoundlab.source import called
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.space import Space

MAX_CONTEXTS = 2000  # of a sparse space


def fit(
    name: str,
    space: str | Path | Space,
    split: Split,
    *,
    recipe: str = "quick",
    solver: str | None = None,
    seed: int = 0,
    progress: Progress | bool = True,
    on_epoch: Callable[[History], None] | None = None,
    **settings: Any,
) -> Model:
    """Teach a composer to predict a compound's vector from those of its two words.

    Parameters
    ----------
    name : str
        A key of `COMPOSERS`, such as "matrix".
    space : str, Path or Space
        A space, or its name or path.
    split : Split
        From `make_split`. The composer learns from train, and dev tells when to stop.
    recipe : str
        "quick", or "thesis" to train as Dima 2019 does.
    solver : str, optional
        "least squares" or "descent". Default: least squares where the composer has it, unless the recipe or a setting
        needs descent.
    seed : int
        Decides what is random, so that a run can be repeated.
    progress : function or bool
        False hides the progress bar. A function is called with the share done and a line of text.
    on_epoch : function, optional
        Is called with the history after each epoch.
    **settings
        Of training, such as learning_rate and dropout, or of the composer, such as multimatrix's k.

    Returns
    -------
    Model
        It can `compose` words, and be scored by `evaluate`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> split = cl.make_split(cl.load_compounds("de-wiki"))
    >>> cl.fit("matrix", "de-wiki", split).compose("Apfel", "Baum").shape
    torch.Size([180])
    """
    kind, space = composer_class(name), load_space(space)
    if not isinstance(split, Split):
        raise InputError("fit takes a split, not a table: pass make_split(compounds).")
    options, plan = plan_fit(name, recipe, solver, settings)
    descends = _descends(kind)
    source = called(fit, locals()).stating(models=model_facts(name, recipe, solver, seed, **settings))

    if kind.learns() and space.is_sparse and space.dimensions > MAX_CONTEXTS:
        raise InputError(
            f"{name} learns from at most {MAX_CONTEXTS:,} contexts, and {space.name} has {space.dimensions:,}. "
            "Take space.reduced(300), or the composer addition."
        )

    device = space.device
    parts = [cover(space, part) for part in (split.train, split.dev, split.test)]
    rows = _one_spelling_each(parts[0].rows) if kind.learns() else parts[0].rows[:0]
    if kind.learns() and not len(rows):
        raise InputError(f"{name} has nothing to learn from: no training compound has its vectors in {space.name}.")
    if descends and not len(parts[1].rows):
        raise InputError(f"{name} stops training by the dev loss, and no dev compound is in {space.name}.")
    vocabulary = rows[:, [("modifier", "head").index(side) for side in kind.lexicalised]].unique()
    if descends:
        needed = memory_needed(kind.outline(space.dimensions, len(vocabulary), **options), plan)
        advice = "Use fewer compounds or dimensions, or a smaller composer such as wmask."
        require_memory(needed, device, f"Fitting {name}", advice)

    with seeded(seed):
        composer = kind(space.dimensions, len(vocabulary), **options).to(device)
    with progress_bar(progress, f"Fitting {name}") as report:
        model = Model(
            name,
            composer,
            space,
            vocabulary,
            trained_on=rows,
            dictionary=torch.cat([part.rows for part in parts]).unique(),
            source=source,
            options={key: "a table" if isinstance(value, pl.DataFrame) else value for key, value in options.items()},
            skipped=[compound for part in parts[:2] for compound in part.skipped["compound"]],
        )

        def examples(rows: Tensor) -> Examples:
            u, v, words = model.inputs(rows)
            return Examples(u, v, *words, space.vectors[rows[:, 2]])

        if isinstance(composer, ClosedForm):
            composer.solve(examples(rows), report)
        elif isinstance(composer, PhraseEncoder):
            with reporting_to(lambda share, text: report(share, f"{share:.0%}")):
                model.history = composer.learn(space, split, seed)
        elif descends:
            model.recipe = {**asdict(plan), "seed": seed}
            step = plan.max_epochs and fit_step(name, space, [rows, parts[1].rows], "running", plan, options, seed)
            given = examples(rows), examples(parts[1].rows), plan, seed, report, on_epoch
            model.history = train(composer, *given, Checkpoint(step) if step else None)
    return model


def model_facts(
    name: str, recipe: str = "quick", solver: str | None = None, seed: int = 0, **settings: Any
) -> dict[str, Any]:
    """What a figure's provenance says of a fit."""
    used = solver_of(composer_class(name), plan_fit(name, recipe, solver, settings)[1].max_epochs)
    plain = {key: "a table" if isinstance(value, pl.DataFrame) else value for key, value in settings.items()}
    return {"composer": name, "recipe": recipe, "solver": used, "seed": seed, **plain}


def fit_step(name: str, space: Space, rows: list[Tensor], *settings: object) -> Step | None:
    """Where what follows from a fit is kept. None for a user's composer, whose code may read anything."""
    if not (kind := composer_class(name)).__module__.startswith("compoundlab."):
        return None
    scales = [] if space.inputs is space.vectors else [space.inputs[:, 0]]
    arrays = (part.cpu().numpy() for part in [*rows, *scales])
    return result_step("fit", name, kind, space.fingerprint, space.device.type, settings, *arrays)


def setting_names(name: str) -> list[str]:
    """The settings that mean something to a composer: its own options, and the recipe's if it is trained."""
    kind = composer_class(name)
    return _option_names(kind) + ([field.name for field in fields(Recipe)] if _descends(kind) else [])


def plan_fit(name: str, recipe: str, solver: str | None, settings: dict[str, Any]) -> tuple[dict[str, Any], Recipe]:
    """Check the settings, and divide them into the composer's options and its recipe."""
    kind, known = composer_class(name), setting_names(name)
    for setting in settings:
        check_choice(f"setting of {name}", setting, known)
    options = {key: settings[key] for key in _option_names(kind) if key in settings}
    return options, Recipe.named(recipe, kind, solver, **{key: settings[key] for key in settings if key not in options})


def _option_names(kind: type[Composer]) -> list[str]:
    return list(inspect.signature(kind.build).parameters)[2:]


def _descends(kind: type[Composer]) -> bool:
    return kind.learns() and not issubclass(kind, ClosedForm | PhraseEncoder)


def _one_spelling_each(rows: Tensor) -> Tensor:
    """Of *healthcare* and *health care* one is kept, since the other would give it away when it is left out.

    It is the one that stands first in the space, which is the commoner where words are ordered by frequency.
    """
    kept = {(modifier, head): (modifier, head, c) for modifier, head, c in sorted(rows.tolist(), reverse=True)}
    return rows.new_tensor(sorted(kept.values())).view(-1, 3)
