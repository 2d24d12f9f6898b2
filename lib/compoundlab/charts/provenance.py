"""What a figure's bundle says of how it was made."""

import json
import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from math import prod
from typing import Any

import polars as pl

from compoundlab import __version__
from compoundlab.script import is_written_out, script
from compoundlab.source import Source, all_facts, literal, steps

MAX_INPUT_CELLS = 5_000_000  # of a user's table that a bundle keeps
_KINDS = ("spaces", "files", "models", "splits", "maps", "credits")
_PACKAGES = ("torch", "numpy", "polars", "scipy", "umap-learn", "gensim", "transformers", "altair", "vl-convert-python")


def provenance_of(source: Source, bundle: str | None = None) -> dict[str, Any]:
    """With the name of the ``bundle``, the lines of Python read the user's tables from there."""
    facts = all_facts(source)
    found = {kind: [entry for own, entry in facts if own == kind] for kind in _KINDS}
    credits = [*(space.get("made", {}).get("credits") for space in found["spaces"]), *found["credits"]]
    found["credits"] = list(dict.fromkeys(filter(None, credits)))
    calls = (step for step in steps(source) if step.keywords is not None and literal(step) is step)
    settings = [{"call": step.callee, **_plain(dict(step.settings))} for step in calls]
    opened = f"cl.load_figure({json.dumps(bundle, ensure_ascii=False)})"
    kept = {step: f'{opened}.tables["{_input_name(step)}"]' for step in _inputs(source) if bundle}
    return found | {
        "settings": list({repr(step): step for step in settings}.values()),
        "versions": _versions(),
        "python": script(source, kept=kept),
    }


def input_tables(source: Source) -> dict[str, pl.DataFrame]:
    """The user's own tables that went into a figure, each named after its hash."""
    return {_input_name(step): step.table for step in _inputs(source)}


def _inputs(source: Source) -> list[Source]:
    given = (step for step in steps(source) if step.table is not None and not is_written_out(step.table))
    return [own for own in given if pl.Object not in own.table.dtypes and prod(own.table.shape) <= MAX_INPUT_CELLS]


def _input_name(step: Source) -> str:
    return f"input-{step.identity[:12]}"


def described(provenance: dict[str, Any]) -> list[str]:
    """The provenance in short, as lines of text."""

    def line(title: str, entry: dict[str, Any]) -> str:
        return f"{title}: " + ", ".join(f"{name} {value}" for name, value in entry.items() if name != "made")

    lines = [line(kind[:-1].capitalize(), entry) for kind in _KINDS[:-1] for entry in provenance.get(kind, ())]
    return [
        *lines,
        *(f"Credit: {credit}" for credit in provenance["credits"]),
        line("Versions", provenance["versions"]),
    ]


def _plain(value: Any) -> Any:
    if isinstance(value := literal(value), Source):
        return f"from {value.callee}" if value.callee else value.about
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _versions() -> dict[str, str]:
    found = {"compoundlab": __version__, "python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
