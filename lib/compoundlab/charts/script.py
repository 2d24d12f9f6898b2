"""From a recorded call to the lines of Python that repeat it."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from compoundlab.origins import Call, Given

WIDTH = 110
_IMPORTS = {
    "pl": "import polars as pl",
    "cl": "import compoundlab as cl",
    "lab": "from compoundlab import laboratory as lab",
}
_NAMES = {
    **{name: name.lower() for name in ("Atlas", "Corpus", "Paraphraser", "Representations")},
    "predict_compositionality": "predicted",
    "add_properties": "compounds",
    "fit_all": "models",
    "make_folds": "folds",
    "run_trials": "runs",
    "fit": "model",
    **dict.fromkeys(("chart", "rank_chart"), "figure"),
    "fit_relations": "classifier",
    "evaluate": "report",
    "make_split": "split",
    "relation_split": "split",
    "of": "corpus",
    "between": "corpus",
    "trace": "timeline",
    **dict.fromkeys(("build_space", "fuse", "centred", "column_normalised", "unnormalised", "reduced"), "space"),
}


def script(call: Call, steps: Sequence[Call] = ()) -> str:
    """Lines that end in the call's result, after the ``steps`` that are taken on it.

    What the user brought appears under its name in their notebook, with a comment at the top.
    """
    writer = _Writer([call, *steps])
    last = writer.variable(call, "widget") if steps else writer.expression(call)
    body = [*map(writer.expression, steps), last]
    widgets = [f"from compoundlab_widgets import {call.callee}"] * call.callee.isidentifier()
    imports = [line for name, line in _IMPORTS.items() if name in writer.modules] + widgets
    return "\n".join([*imports, "", *writer.needs, *writer.lines, *body])


def inputs(value: Any, seen: set[int] | None = None) -> Iterator[Call | Given]:
    """All calls and givens in a value, each once and after those that it needs."""
    seen = set() if seen is None else seen
    if isinstance(value, Call | Given):
        if id(value) in seen:
            return
        seen.add(id(value))
        if isinstance(value, Call):
            yield from inputs([value.positional, value.keywords], seen)
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from inputs(item, seen)


class _Writer:
    def __init__(self, calls: list[Call]) -> None:
        self.lines: list[str] = []
        self.needs: list[str] = []
        self.modules: set[str] = set()
        self._variables: dict[str, str] = {}  # by their expression
        self._written: dict[int, str] = {}
        users = vars(sys.modules["__main__"])
        self._users = {id(value): name for name, value in list(users.items()) if name[0] != "_" and value is not None}
        self._taken = {*_IMPORTS, *(self._name_of(own) for own in inputs(calls) if not self._can_write(own))}

    def expression(self, call: Call) -> str:
        parts = [self._value(value) for value in call.positional]
        start = parts.pop(0) + call.callee if call.callee[0] in ".[" else call.callee
        self.modules.add(call.callee.partition(".")[0])
        if call.keywords is None:
            return start
        parts += [f"{name}={self._value(value)}" for name, value in call.keywords.items()]
        line = f"{start}({', '.join(parts)})"
        return line if len(line) <= WIDTH else "\n    ".join([f"{start}(", *(f"{part}," for part in parts)]) + "\n)"

    def variable(self, call: Call, name: str) -> str:
        self._written[id(call)] = self._assigned(name, self.expression(call))
        return self._written[id(call)]

    def _assigned(self, name: str, text: str) -> str:
        if text not in self._variables:
            self._variables[text] = self._free(name)
            self.lines.append(f"{self._variables[text]} = {text}")
        return self._variables[text]

    def _free(self, name: str) -> str:
        found = next(
            own for n in range(len(self._taken) + 1) if (own := name + f"_{n + 1}" * bool(n)) not in self._taken
        )
        self._taken.add(found)
        return found

    def _name_of(self, own: Call | Given) -> str:
        return self._users.get(id(own.find()), "")

    def _can_write(self, own: Call | Given) -> bool:
        """A result that rests on something nameless is better called by its own name."""
        if isinstance(own, Given):
            return own.is_small_table and all(_is_plain(kind) for kind in own.find().dtypes)
        givens = (given for given in inputs(own) if isinstance(given, Given))
        return not self._name_of(own) or all(self._can_write(given) or self._name_of(given) for given in givens)

    def _value(self, value: Any) -> str:
        if isinstance(value, Call | Given):
            if id(value) not in self._written:
                self._written[id(value)] = self._object(value)
            return self._written[id(value)]
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self._value(key)}: {self._value(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self._value, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)

    def _object(self, own: Call | Given) -> str:
        if not self._can_write(own):
            name = self._name_of(own) or self._free(getattr(own, "name", ""))
            if (need := f"# {name} is yours" + (f": {own.about}" if isinstance(own, Given) else "")) not in self.needs:
                self.needs.append(need)
            return name
        if isinstance(own, Given):
            self.modules.add("pl")
            return self._assigned(own.name, f"pl.DataFrame({self._value(own.find().to_dict(as_series=False))})")
        last = own.callee.rpartition(".")[2]
        if own.keywords is None or (last[0].isupper() and last not in _NAMES):  # a part, or settings
            return self.expression(own)
        return self.variable(own, _NAMES.get(last, last[5:] if last.startswith("load_") else "result"))


def _is_plain(kind: Any) -> bool:
    return kind.is_integer() or kind.is_float() or str(kind) in ("String", "Boolean", "Null")
