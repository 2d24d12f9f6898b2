"""How a result was made. A figure's provenance and a widget's lines of Python are both read from it.

The function that makes a result says so, and gives the result that ``source``::

    source = called(fit, locals()).stating(models={"composer": name})

An argument that has a source of its own becomes a branch, so a source is a tree of calls.
"""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any

MAX_ITEMS = 200  # of a list that is written out
_BY_NAME = ("cl.load_space", "cl.load_timeline")  # needless where a name or a path is taken too
_NO_SETTINGS = ("cls", "progress", "on_epoch", "executor", "work")  # they don't change a result
_signature = cache(inspect.signature)


@dataclass(frozen=True, eq=False)
class Source:
    """A call such as ``cl.fit`` or ``.evaluate``, or a part such as ``.train``, which has no ``keywords``.

    Without a ``callee`` it stands for something that the user made, and that we know only by its ``about``.
    """

    callee: str = ""
    positional: tuple[Any, ...] = ()  # plain values and sources, also inside lists and dicts
    keywords: Mapping[str, Any] | None = None  # those that differ from their defaults
    settings: Mapping[str, Any] = field(default_factory=dict)  # all arguments by name
    facts: tuple[tuple[str, Any], ...] = ()  # such as ("spaces", {"name": ...}), without those of the arguments
    name: str = "value"  # of the parameter that the user's own object was passed as
    about: str = "of unknown origin"
    table: Any = None  # the user's own table, which a bundle keeps

    def stating(self, *used: Any, **facts: Any) -> Source:
        """This source with more facts: all those of the objects ``used``, and one of each kind that is named."""
        more = [fact for value in used if value is not None for fact in all_facts(source_of(value))]
        return replace(self, facts=(*self.facts, *more, *((kind, fact) for kind, fact in facts.items() if fact)))

    @cached_property
    def identity(self) -> str:
        """What tells the user's objects apart: for a table, a hash of its cells."""
        if self.table is None:
            return self.about
        cells = self.table.serialize(format="json") if "Object" not in str(self.table.schema) else str(self.table)
        return hashlib.sha256(cells.encode()).hexdigest()

    def renaming(self, old: str, new: str) -> Source:
        """This call with another text in place of an argument."""
        keywords, settings = (
            {k: new if v == old else v for k, v in (own or {}).items()} for own in (self.keywords, self.settings)
        )
        return replace(
            self,
            positional=tuple(new if v == old else v for v in self.positional),
            keywords=keywords,
            settings=settings,
        )

    def part(self, path: str) -> Source:
        """The source of an attribute or an item of the result, such as ``.train`` or ``[0]``."""
        return Source(path, (self,))


def called(function: Callable[..., Any], values: Mapping[str, Any], callee: str | None = None) -> Source:
    """The shortest call of ``function`` with the arguments that it has in ``values``, usually its ``locals()``."""
    callee, positional = callee or _public_name(function), list[Any]()
    keywords, settings = dict[str, Any](), dict[str, Any]()
    for name, parameter in _signature(function).parameters.items():
        if name in _NO_SETTINGS or (name == "self" and callee[0] != "."):
            continue
        value = _described(values[name], type(values[name]).__name__.lower() if name == "self" else name)
        if getattr(value, "callee", "") in _BY_NAME and not value.keywords and "Path" in str(parameter.annotation):
            value = replace(value, callee="name")
        if parameter.kind is parameter.VAR_KEYWORD:
            value = {key: item for key, item in value.items() if key not in _NO_SETTINGS}
            keywords |= value
        elif parameter.kind is parameter.VAR_POSITIONAL:
            positional += value
        elif parameter.default is parameter.empty or not (settings or value is None or is_dataclass(function)):
            positional.append(value)
        elif literal(value) != parameter.default:
            keywords[name] = value
        settings |= value if parameter.kind is parameter.VAR_KEYWORD else {name: value}
    return Source(callee, tuple(positional), keywords, settings)


def literal(value: Any) -> Any:
    """A space that was loaded by its name is written as that name."""
    return value.positional[0] if isinstance(value, Source) and value.callee == "name" else value


def source_of(value: Any, name: str = "value") -> Source:
    """What an object says of its making. A table that was changed since is the user's own."""
    if isinstance(value, Source):
        return value
    if hasattr(value, "hash_rows"):  # a polars table
        source, as_made = vars(value).get("_source", (None, None))
        if source is not None and value.schema == as_made.schema and value.equals(as_made):
            return source
        return Source(name=name, about=f"a table of {len(value):,} rows", table=value.clone())
    if isinstance(source := getattr(value, "source", None), Source):
        return source
    return Source(name=name, about=f"a {type(value).__name__}")


def with_source[Table](table: Table, source: Source) -> Table:
    """The table, which now knows its source. Any table that is made from it doesn't. Cloning copies no data."""
    found, as_made = table.clone(), table.clone()  # type: ignore[attr-defined]
    vars(found)["_source"] = source, as_made
    return found


def steps(value: Any, seen: set[Source] | None = None) -> Iterator[Source]:
    """All sources within a value, each once and after those that it needs."""
    seen = set() if seen is None else seen
    if isinstance(value, Source) and value not in seen:
        seen.add(value)
        yield from steps([value.positional, value.keywords, value.settings], seen)
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from steps(item, seen)


def all_facts(source: Source) -> list[tuple[str, Any]]:
    return list({repr(fact): fact for step in steps(source) for fact in step.facts}.values())


def _described(value: Any, name: str) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, PurePath):
        return str(value)
    if getattr(value, "shape", None) == ():  # one of NumPy's numbers
        return value.item()
    if type(value) in (list, tuple) and len(value) <= MAX_ITEMS:
        return type(value)(_described(item, name) for item in value)
    if type(value) is dict and len(value) <= MAX_ITEMS:
        return {str(key): _described(item, name) for key, item in value.items()}
    return source_of(value, name)


def _public_name(function: Callable[..., Any]) -> str:
    name = function.__qualname__.removesuffix(".__init__")
    if "." in name and "self" in _signature(function).parameters:
        return f".{function.__name__}"
    return f"lab.{name}" if ".laboratory." in function.__module__ and name.islower() else f"cl.{name}"
