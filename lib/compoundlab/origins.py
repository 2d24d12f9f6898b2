"""Remembering how each result was made, for a figure's provenance and for the lines that make it again.

A public function is marked `recorded`. Its result then has an origin: the call, with the origins of its arguments,
and the facts that were noted while it ran. An origin keeps no large object alive.
"""

from __future__ import annotations

import inspect
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache, wraps
from pathlib import PurePath
from typing import Any

Facts = dict[str, tuple[str, Any]]  # a kind, such as "spaces", and an entry; each under its own text, so none repeats

MAX_ITEMS = 200  # of a list that is written out
MAX_ROWS = 30  # of a table that is written out
_BY_NAME = ("cl.load_space", "cl.load_timeline")  # needless where a name or path is taken too
_NO_SETTINGS = ("progress", "on_epoch", "executor", "work")  # they don't change a result

_origins: dict[int, Call] = {}
_noted: ContextVar[Facts | None] = ContextVar("noted", default=None)
_signature = cache(inspect.signature)


@dataclass(eq=False)
class Given:
    """An argument that no recorded call made, such as the user's own table."""

    name: str  # of its parameter
    about: str
    find: Callable[[], Any]  # gives the object, for as long as it lives
    is_small_table: bool = False


@dataclass(eq=False)
class Call:
    """``callee`` is such as ``cl.fit``, or for a method ``.evaluate``. A part, ``.train``, has no ``keywords``."""

    callee: str
    positional: list[Any]  # plain values, calls and givens, also inside lists and dicts
    keywords: dict[str, Any] | None  # those that differ from their defaults
    settings: dict[str, Any] = field(default_factory=dict)  # all arguments by name
    facts: Facts = field(default_factory=dict)
    find: Callable[[], Any] = lambda: None  # gives the result, for as long as it lives

    def rename(self, old: str, new: str) -> None:
        """Change an argument that is this text."""
        self.positional = [new if value == old else value for value in self.positional]
        for named in (self.keywords or {}, self.settings):
            named.update({name: new for name, value in named.items() if value == old})


def origin_of(value: object) -> Call | None:
    return _origins.get(id(value))


def set_origin[R](value: R, call: Call | None) -> R:
    if call is not None:
        key = id(value)
        with suppress(TypeError):  # a list or a dict can't be watched
            _origins[key] = replace(call, find=weakref.ref(value, lambda _: _origins.pop(key, None)))
    return value


def note(kind: str, entry: Any) -> None:
    """Add a fact to the provenance of whatever is being made."""
    if (facts := _noted.get()) is not None:
        facts[repr((kind, entry))] = kind, entry


def noted() -> Facts:
    """The facts of the call that is under way. Adding to them notes."""
    return {} if (facts := _noted.get()) is None else facts


@contextmanager
def unnoted() -> Iterator[None]:
    """For looking into spaces that may not be used, and for work that a cache may spare."""
    token = _noted.set(None)
    try:
        yield
    finally:
        _noted.reset(token)


def recorded[**P, R](function: Callable[P, R], callee: str | None = None) -> Callable[P, R]:
    """Marks a public function, method or ``__init__``."""
    is_new = function.__name__ == "__init__"

    @wraps(function)
    def recording(*args: P.args, **kwargs: P.kwargs) -> R:
        facts: Facts = {}
        token = _noted.set(facts)
        try:
            result = function(*args, **kwargs)
            made = args[0] if is_new else result
            call = call_of(function, callee or _public_name(function), args, kwargs)
        finally:
            _noted.reset(token)
        if is_new or not any(made is given for given in (*args, *kwargs.values())):
            call.facts = facts
            _name_parts(set_origin(made, call), origin_of(made) or call)
        if _noted.get() is not None:
            noted().update(facts)
            _note_space(made)
        return result

    return recording


def call_of(function: Callable[..., Any], callee: str, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Call:
    """The shortest way to write a call."""
    signature, keywords = _signature(function), dict[str, Any]()
    bound, call = signature.bind(*args, **kwargs), Call(callee, [], None)
    bound.apply_defaults()
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        if name in _NO_SETTINGS or name == "cls" or (name == "self" and callee[0] != "."):
            continue
        own = _described(value, type(value).__name__.lower() if name == "self" else name)
        if (
            isinstance(own, Call)
            and own.callee in _BY_NAME
            and not own.keywords
            and "Path" in str(parameter.annotation)
        ):
            own = own.positional[0]
        if parameter.kind is parameter.VAR_KEYWORD:
            own = {key: item for key, item in own.items() if key not in _NO_SETTINGS}
            keywords |= own
        elif parameter.kind is parameter.VAR_POSITIONAL:
            call.positional += own
        elif parameter.default is parameter.empty or not (call.settings or own is None or is_dataclass(function)):
            call.positional.append(own)
        elif own != parameter.default:
            keywords[name] = own
        call.settings |= own if parameter.kind is parameter.VAR_KEYWORD else {name: own}
    call.keywords = keywords
    return call


def _described(value: Any, name: str) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, PurePath):
        return str(value)
    _note_space(value)
    if (origin := origin_of(value)) is not None:
        noted().update(origin.facts)
        return origin
    if type(value) in (list, tuple) and len(value) <= MAX_ITEMS:
        return type(value)(_described(item, name) for item in value)
    if type(value) is dict and len(value) <= MAX_ITEMS:
        return {str(key): _described(item, name) for key, item in value.items()}
    if getattr(value, "shape", None) == ():  # one of NumPy's numbers
        return value.item()
    kind = type(value)
    if is_dataclass(value) and kind.__name__ in _public_names():  # settings, such as Counts(window=2)
        return call_of(kind, f"cl.{kind.__name__}", (), {own.name: getattr(value, own.name) for own in fields(value)})
    is_table = kind.__name__ == "DataFrame"
    about = f"a table of {len(value):,} rows" if is_table else f"a {kind.__name__}"
    if is_table and len(value) <= MAX_ROWS:
        return Given(name, about, lambda: value, is_small_table=True)
    return Given(name, about, weakref.ref(value) if kind.__weakrefoffset__ else lambda: value)


def _note_space(value: object) -> None:
    if _noted.get() is not None and hasattr(type(value), "identity"):
        note("spaces", value.identity)  # type: ignore[attr-defined]


def _name_parts(whole: Any, call: Call) -> None:
    """A split's tables, and the items of a list or dict, are passed on by themselves."""
    if isinstance(whole, list | dict):
        items = whole.items() if isinstance(whole, dict) else enumerate(whole)
        parts = {f"[{key!r}]": item for key, item in items}
    else:
        parts = {f".{name}": getattr(whole, name) for name in getattr(type(whole), "PARTS", ())}
    for callee, part in parts.items():
        facts = own.facts if (own := origin_of(part)) and callee[0] == "[" else call.facts
        set_origin(part, Call(callee, [call], None, facts=facts))


def _public_name(function: Callable[..., Any]) -> str:
    name = function.__qualname__.removesuffix(".__init__")
    if "." in name and "self" in _signature(function).parameters:
        return f".{function.__name__}"
    return (
        f"cl.{name}" if "." in name or ".laboratory." not in function.__module__ or name[0].isupper() else f"lab.{name}"
    )


def _public_names() -> list[str]:
    import compoundlab

    return dir(compoundlab)
