"""How a result shows in a notebook, and is saved."""

from pathlib import Path
from typing import Any


class ShownAsChart:
    P_TESTS = ""  # what follows "p" in the header of an exported table

    def chart(self) -> Any:
        raise NotImplementedError

    def save(self, path: str | Path, **options: Any) -> Path:
        """Export the chart."""
        return self.chart().export(path, **options)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return {**self.chart()._repr_mimebundle_(**options), "text/plain": repr(self)}
