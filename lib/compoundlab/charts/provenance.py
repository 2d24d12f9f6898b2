"""What a figure's bundle says of how it was made."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import compoundlab
from compoundlab.charts.script import inputs, script
from compoundlab.origins import Call, Given

_KINDS = ("spaces", "files", "models", "splits", "maps", "credits")
_PACKAGES = ("torch", "numpy", "polars", "scipy", "umap-learn", "gensim", "transformers", "altair", "vl-convert-python")


def provenance_of(call: Call | None) -> dict[str, Any]:
    facts = [] if call is None else list(call.facts.values())
    found = {kind: [entry for own, entry in facts if own == kind] for kind in _KINDS}
    credits = [*(space["made"].get("credits") for space in found["spaces"]), *found["credits"]]
    found["credits"] = list(dict.fromkeys(filter(None, credits)))
    steps = (step for step in inputs(call) if isinstance(step, Call) and step.keywords is not None)
    settings = [{"call": step.callee, **_plain(step.settings)} for step in steps]
    return found | {
        "settings": list({repr(step): step for step in settings}.values()),
        "versions": _versions(),
        "python": "" if call is None else script(call),
    }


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
    if isinstance(value, Call | Given):
        return f"from {value.callee}" if isinstance(value, Call) else value.about
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _versions() -> dict[str, str]:
    found = {"compoundlab": compoundlab.__version__, "python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
