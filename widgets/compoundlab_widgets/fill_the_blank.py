"""Three boxes for a paraphrase, of which the model fills the blank one."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.datasets.catalogue import load_space
from compoundlab.paraphrases.filler import SLOTS, Paraphraser, paraphraser_for
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.study import Drawn, Study


class FillTheBlank(Study):
    """Three boxes for a paraphrase such as *cake made of apple*. The model fills the one that you leave blank.

    Parameters
    ----------
    modifier, head, pattern
        Two texts and an empty one. They are traits.
    paraphraser : Paraphraser, optional
        Default: one that is trained on en-wiki's paraphrases.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import FillTheBlank
    >>> paraphraser = cl.Paraphraser(cl.load_paraphrases().head(1000), epochs=1)
    >>> FillTheBlank("stone", "wall", paraphraser=paraphraser).result.title
    'wall ___ stone'
    """

    modifier, head, pattern = traitlets.Unicode(), traitlets.Unicode(), traitlets.Unicode()

    def __init__(
        self, modifier: str = "", head: str = "", pattern: str = "", paraphraser: Paraphraser | None = None
    ) -> None:
        super().__init__()
        self._paraphraser = paraphraser
        self.modifier, self.head, self.pattern = (
            (modifier, head, pattern) if modifier or head or pattern else ("apple", "cake", "")
        )
        boxes = {
            slot: labelled(w.Text, slot.capitalize(), "220px", placeholder="___", continuous_update=False)
            for slot in SLOTS
        }
        self._start(boxes, [w.HTML("Leave one box blank, and press Enter."), row(*boxes.values())])

    def _arguments(self) -> dict[str, Any]:
        return self._now(*SLOTS) | {"paraphraser": self._paraphraser}

    def _work(self) -> Callable[[], Drawn]:
        slots = self.modifier, self.head, self.pattern

        def work() -> Drawn:
            found = (self._paraphraser or paraphraser_for(load_space("en-wiki"))).fill(*slots)
            return found, found.specs()

        return work

    def _title(self) -> str:
        return f"{self.head} {self.pattern} {self.modifier}"
