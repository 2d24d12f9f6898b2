"""How a result shows in a notebook."""

from typing import Any


class ShownAsChart:
    def chart(self) -> Any:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return {**self.chart()._repr_mimebundle_(**options), "text/plain": repr(self)}
