"""What a study runs in a lesson, and what at full size."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from compoundlab.composition.registry import COMPOSERS
from compoundlab.errors import InputError


def choose(
    composers: Sequence[str] | None, full: bool, lesson: Sequence[str], fits: Callable[[str], bool] = bool
) -> list[str]:
    """The composers asked for; otherwise the lesson's few, or at full size all that the study ``fits``."""
    if composers is not None:
        return [composers] if isinstance(composers, str) else list(composers)
    return [name for name in COMPOSERS if fits(name)] if full else list(lesson)


def recipe(full: bool) -> dict[str, str]:
    return {"recipe": "thesis" if full else "quick"}


def learns(name: str) -> bool:
    return COMPOSERS[name].learns()


def grid(name: str, values: Any) -> list[Any]:
    """A study's values as a list of Python's own numbers."""
    found = np.atleast_1d(list(values) if isinstance(values, Iterable) else values)
    if not len(found) or not np.issubdtype(found.dtype, np.number):
        raise InputError(f"{name} is a list of numbers.")
    return list(dict.fromkeys(found.tolist()))
