"""Going on without a download."""

from collections.abc import Iterator
from contextlib import contextmanager

from compoundlab.errors import Unavailable


@contextmanager
def if_available() -> Iterator[None]:
    """If the block needs data or a model that can't be had here, it says so and is skipped."""
    try:
        yield
    except Unavailable as error:
        print(f"This cell is skipped. {error}")
