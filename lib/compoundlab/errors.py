"""Errors whose message is written for the user."""

import traceback
from collections.abc import Sequence
from itertools import takewhile
from numbers import Integral
from pathlib import Path


class InputError(ValueError):
    """A file, word or setting that can't be used. The message names the cause.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.load_space("en-wiki").neighbours("oil", k=0)
    Traceback (most recent call last):
    compoundlab.errors.InputError: k is a whole number, at least 1.
    """

    def _render_traceback_(self) -> list[str]:
        """In a notebook, the user's own lines and the message, without the library's frames between them."""
        frames = traceback.extract_tb(self.__traceback__)[1:]  # the first is IPython's
        own = takewhile(lambda frame: not Path(frame.filename).is_relative_to(Path(__file__).parent), frames)
        return [*(f"line {frame.lineno}: {frame.line}" for frame in own), f"InputError: {self}"]


class UnknownWord(InputError, LookupError):
    """A word that has no vector in the space."""

    def __init__(self, word: str, space: str, suggestions: Sequence[str] = ()) -> None:
        self.word, self.suggestions = word, list(suggestions)
        hint = f" Did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        shown = word if len(word) <= 60 else word[:60] + "…"
        super().__init__(f"“{shown}” is not in the space {space}.{hint}")


class Unavailable(InputError):
    """Data, a pretrained model or a package that can't be had here."""


class TooLarge(InputError, MemoryError):
    """A job that is refused before it starts, because it would not fit in memory."""


def check_choice(what: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}. The choices are: {', '.join(choices) or 'none'}.")


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, TypeError, UnicodeError) as error:
        raise InputError(f"Unknown encoding {encoding!r}. Common ones are utf-8, cp1252 and utf-16.") from error


def check_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        bounds = f", at least {least}" if most is None else f" between {least} and {most:,}"
        raise InputError(f"{name} is a whole number{bounds}.")
