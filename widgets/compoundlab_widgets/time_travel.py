"""A compound or a head through the periods of a timeline."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.change.maps import METHODS
from compoundlab.change.timeline import Timeline, load_timeline
from compoundlab.charts.figure import Figure
from compoundlab.errors import check_choice
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab.words.spelling import readable, token
from compoundlab_widgets.layout import button, labelled, row
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.study import Drawn, Study


class TimeTravel(Study):
    """A compound or a head through the periods of a timeline. `table` has its measures.

    Parameters
    ----------
    timeline : str, Path or Timeline
        As for `compoundlab.load_timeline`.
    word : str, optional
        What is followed. It is a trait, like the following.
    period : str, optional
        Default: the last.
    method : str
        "mds" or "umap", for the maps.
    moving : bool
        Place all words by their vectors in that period, and not by those of the whole corpus.

    Examples
    --------
    >>> from compoundlab_widgets import TimeTravel
    >>> TimeTravel("novels", "living room").table["word"][0]
    'living_room'
    """

    word = traitlets.Unicode()
    period = traitlets.Unicode()
    method = traitlets.Unicode("mds")
    moving = traitlets.Bool(False)

    def __init__(
        self,
        timeline: str | Path | Timeline = "novels",
        word: str | None = None,
        period: str | None = None,
        method: str = "mds",
        moving: bool = False,
    ) -> None:
        self.timeline = load_timeline(timeline)
        super().__init__()
        examples, periods = [readable(word) for word in self.timeline.words["word"][:5]], self._periods()
        self.word, self.period, self.method, self.moving = word or examples[0], period or periods[-1], method, moving
        controls = {
            "word": SearchBox(self._complete, label="Type a compound or a head"),
            "period": labelled(w.SelectionSlider, "Period", "380px", options=periods),
            "method": labelled(w.Dropdown, "Map", "130px", options={name.upper(): name for name in METHODS}),
            "moving": labelled(w.Checkbox, "Moving space", indent=False),
        }
        search, *settings = controls.values()
        buttons = (button(text, partial(setattr, self, "word", text)) for text in examples)
        self._start(controls, [row(search, *buttons), row(*settings)])

    @traitlets.validate("period", "method")
    def _check(self, proposal: Any) -> str:
        check_choice(
            name := proposal.trait.name, proposal.value, self._periods() if name == "period" else list(METHODS)
        )
        return proposal.value

    def chart(self) -> Figure:
        return self.result.figure(self.result.source)

    def _periods(self) -> list[str]:
        return self.timeline.periods["period"].to_list()

    def _complete(self, text: str) -> list[str]:
        words, typed = self.timeline.words["word"], token(text).lower()
        found = words.filter(words.str.to_lowercase().str.contains(typed, literal=True)).to_list() if typed else []
        return [readable(word) for word in sorted(found, key=lambda word: not word.lower().startswith(typed))[:8]]

    def _title(self) -> str:
        return f"{self.word} {self.period}"

    def _arguments(self) -> dict[str, Any]:
        return self._now("timeline", "word", "period", "method", "moving")

    def _work(self) -> Callable[[], Drawn]:
        settings = self.word, self.period, self.method, self.moving

        def work() -> Drawn:
            if settings[2] == "umap" and not UMAP_PROCESS.is_warm:
                self._runner.status.work("UMAP is compiling, which can take a minute.", None)
            found = self.timeline.view(*settings)
            return found, found.specs()

        return work
