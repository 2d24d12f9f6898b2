"""From a source to the lines of Python that repeat it."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from compoundlab.source import Source, literal

MAX_ROWS = 30  # of a table that is written out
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


def script(source: Source, then: Sequence[Source] = (), kept: Mapping[Source, str] | None = None) -> str:
    """Lines that end in the source's result, after the methods that are ``then`` called on it.

    ``kept`` has a line that reads each of the user's tables. Anything else of theirs is named in a comment.
    """
    writer = _Writer(kept or {})
    last = writer.variable(source, "widget") if then else writer.value(source, is_last=True)
    body = [*map(writer.expression, then), last]
    widgets = [f"from compoundlab_widgets import {source.callee}"] * source.callee.isidentifier()
    imports = [line for name, line in _IMPORTS.items() if name in writer.modules] + widgets
    return "\n".join([*imports, "", *writer.needs, *writer.lines, *body])


def is_written_out(table: Any) -> bool:
    plain = (
        kind.is_integer() or kind.is_float() or str(kind) in ("String", "Boolean", "Null") for kind in table.dtypes
    )
    return len(table) <= MAX_ROWS and all(plain)


class _Writer:
    def __init__(self, kept: Mapping[Source, str]) -> None:
        self.lines: list[str] = []
        self.needs: list[str] = []
        self.modules: set[str] = set()
        self._kept, self._taken = kept, set(_IMPORTS)
        self._variables: dict[str, str] = {}  # by their expression
        self._written: dict[Source, str] = {}

    def expression(self, call: Source) -> str:
        parts = [self.value(value) for value in call.positional]
        start = parts.pop(0) + call.callee if call.callee[0] in ".[" else call.callee
        self.modules.add(call.callee.partition(".")[0])
        if call.keywords is None:
            return start
        parts += [f"{name}={self.value(value)}" for name, value in call.keywords.items()]
        line = f"{start}({', '.join(parts)})"
        return line if len(line) <= WIDTH else "\n    ".join([f"{start}(", *(f"{part}," for part in parts)]) + "\n)"

    def variable(self, call: Source, name: str) -> str:
        self._written[call] = self._assigned(name, self.expression(call))
        return self._written[call]

    def value(self, value: Any, is_last: bool = False) -> str:
        if isinstance(value := literal(value), Source):
            if value not in self._written:
                self._written[value] = self._call(value, is_last) if value.callee else self._users(value)
            return self._written[value]
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.value(key)}: {self.value(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.value, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)

    def _call(self, call: Source, is_last: bool) -> str:
        last = call.callee.rpartition(".")[2]
        if is_last or call.keywords is None or (last[0].isupper() and last not in _NAMES):  # a part, or settings
            return self.expression(call)
        return self.variable(call, _NAMES.get(last, last[5:] if last.startswith("load_") else "result"))

    def _users(self, given: Source) -> str:
        if given in self._kept:
            self.modules.add("cl")
            return self._assigned(given.name, self._kept[given])
        if given.table is not None and is_written_out(given.table):
            self.modules.add("pl")
            return self._assigned(given.name, f"pl.DataFrame({self.value(given.table.to_dict(as_series=False))})")
        if given.identity not in self._variables:
            name = self._variables[given.identity] = self._free(given.name)
            self.needs.append(f"# {name} is yours: {given.about}")
        return self._variables[given.identity]

    def _assigned(self, name: str, text: str) -> str:
        if text not in self._variables:
            self._variables[text] = self._free(name)
            self.lines.append(f"{self._variables[text]} = {text}")
        return self._variables[text]

    def _free(self, name: str) -> str:
        names = (name + f"_{n + 1}" * bool(n) for n in range(len(self._taken) + 1))
        self._taken.add(found := next(own for own in names if own not in self._taken))
        return found
