"""Change how a corpus is counted, and watch a word's neighbours change."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.comparisons import draw_neighbourhoods
from compoundlab.charts.theme import Figure
from compoundlab.corpus.building import build_space
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import CONTEXTS, WEIGHTINGS
from compoundlab.corpus.methods.counts import REDUCTIONS, Counts
from compoundlab.corpus.sources import Source
from compoundlab.exploration.comparing import Neighbourhoods, compare_neighbours
from compoundlab.spaces.space import Space
from compoundlab.spelling import readable, token
from compoundlab_widgets.latest import Latest
from compoundlab_widgets.layout import WithPicture, button, labelled, row
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.save_button import SaveButton
from compoundlab_widgets.search_box import SearchBox

_SETTINGS = ("window", "contexts", "weighting", "reduction")


class SpaceBuilder(WithPicture):
    """The neighbours of ``word`` under the present settings, beside those under the ``pinned`` ones.

    The arguments after the corpus are also traits. `space`, `result`, `table` and `error` wait for the counting.
    """

    word = traitlets.Unicode()
    window = traitlets.Int(5, min=1)
    contexts = traitlets.Enum(CONTEXTS, "all")
    weighting = traitlets.Enum(WEIGHTINGS, "ppmi")
    reduction = traitlets.Enum(REDUCTIONS, "sparse")
    pinned = traitlets.Instance(Counts)

    def __init__(
        self,
        corpus: Corpus | Source,
        word: str | None = None,
        window: int = 5,
        contexts: str = "all",
        weighting: str = "ppmi",
        reduction: str = "sparse",
        pinned: Counts | None = None,
    ) -> None:
        self._latest: Latest[tuple[Space, Neighbourhoods]] = Latest(self._show)
        Counts(window, contexts, None if reduction == "hellinger" else weighting, reduction)
        super().__init__()
        self.corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
        self._words = self.corpus.words["word"]
        self._built = lru_cache(maxsize=3)(self._build)
        examples = [readable(word) for word in [*self.corpus.compounds["compound"][:5], *self._words[:1]][:5]]
        self.word, self.window, self.contexts = word or examples[0], window, contexts
        self.weighting, self.reduction = weighting, reduction
        self.pinned = pinned or replace(self.method, weighting="raw")
        self._lay_out(examples)
        self.observe(self._refresh, ["word", "pinned", *_SETTINGS])
        self._refresh()

    @property
    def method(self) -> Counts:
        """The present settings, for `build_space`."""
        return Counts(
            self.window, self.contexts, None if self.reduction == "hellinger" else self.weighting, self.reduction
        )

    @property
    def space(self) -> Space:
        return self._latest.result[0]

    @property
    def result(self) -> Neighbourhoods:
        return self._latest.result[1]

    @property
    def table(self) -> pl.DataFrame:
        return self.result.table

    @property
    def error(self) -> str | None:
        return self._latest.error

    def chart(self) -> Figure:
        return self.result.chart()

    def pin(self) -> None:
        self.pinned = self.method

    def close(self) -> None:
        self._latest.close()
        super().close()

    def _lay_out(self, examples: list[str]) -> None:
        controls = {
            "word": SearchBox(self._complete, label="Type a word or a compound"),
            "window": labelled(
                w.IntSlider, "Window", "240px", min=1, max=max(20, self.window), continuous_update=False
            ),
            "contexts": labelled(w.Dropdown, "Contexts", "190px", options=CONTEXTS),
            "weighting": labelled(w.Dropdown, "Weighting", "150px", options=WEIGHTINGS),
            "reduction": labelled(w.Dropdown, "Reduction", "170px", options=REDUCTIONS),
        }
        slider = controls["window"]
        traitlets.dlink((self, "window"), (slider, "max"), lambda window: max(window, slider.max))
        for name, control in controls.items():
            traitlets.link((self, name), (control, "value"))
        traitlets.dlink((self, "reduction"), (controls["weighting"], "disabled"), lambda name: name == "hellinger")
        search, *settings = controls.values()
        self._panels = Panels(on_click=self._go_to)
        self._save = SaveButton(lambda: (f"neighbours of {self.word}", self.chart()))
        self.children = [
            row(search, *(button(text, partial(self._go_to, text)) for text in examples)),
            row(*settings, button("Pin", self.pin, tooltip="Keep these settings on the left")),
            self._panels,
            self._latest.status,
            self._save,
        ]

    def _complete(self, text: str) -> list[str]:
        words = self._words.filter(self._words.str.to_lowercase().str.starts_with(token(text).lower()))
        return [readable(word) for word in words.head(16) if "/" not in word][:8] if token(text) else []

    def _go_to(self, word: str) -> None:
        self.word = readable(word)

    def _build(self, method: Counts) -> Space:
        steps = [method.contexts if method.contexts == "dependencies" else f"±{method.window} {method.contexts}"]
        steps += [str(method.weighting)] * (method.reduction != "hellinger") + [method.reduction]
        return build_space(self.corpus, method, name=", ".join(steps))

    def _refresh(self, change: Any = None) -> None:
        word, pinned, method = self.word, self.pinned, self.method

        def work() -> tuple[Space, Neighbourhoods]:
            spaces = [self._built(settings) for settings in dict.fromkeys((pinned, method))]
            return spaces[-1], compare_neighbours(word, *spaces)

        self._latest.request(work)

    def _show(self, found: tuple[Space, Neighbourhoods] | None) -> None:
        self._save.disabled = found is None
        self._panels.specs = {} if found is None else {"lists": draw_neighbourhoods(found[1]).spec()}
