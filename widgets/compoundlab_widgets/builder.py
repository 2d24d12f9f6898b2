"""Change how a corpus is counted, and watch a word's neighbours change."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.corpus.building import build_space
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import CONTEXTS, WEIGHTINGS
from compoundlab.corpus.methods.counts import REDUCTIONS, Counts
from compoundlab.corpus.sources import Texts
from compoundlab.exploration.comparing import compare_neighbours
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import readable, token
from compoundlab_widgets.layout import button, labelled, row
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.study import Drawn, Study


class SpaceBuilder(Study):
    """Change how a corpus is counted, and watch a word's neighbours change. `space` is the present space.

    Parameters
    ----------
    corpus : Corpus, str, Path or list
        A `Corpus`, or what one is made from.
    word : str, optional
        Whose neighbours are shown. It is a trait, like the following.
    window, contexts, weighting, reduction
        As for `compoundlab.Counts`.
    pinned : Counts, optional
        The settings of the list on the left. Default: the same, with raw counts.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import SpaceBuilder
    >>> builder = SpaceBuilder(cl.Corpus.of(["cats drink milk", "dogs drink milk", "cars need fuel"]), "cats")
    >>> builder.table["word"][0]
    'dogs'
    """

    word = traitlets.Unicode()
    window = traitlets.Int(5, min=1)
    contexts = traitlets.Enum(CONTEXTS, "all")
    weighting = traitlets.Enum(WEIGHTINGS, "ppmi")
    reduction = traitlets.Enum(REDUCTIONS, "sparse")
    pinned = traitlets.Instance(Counts)

    def __init__(
        self,
        corpus: Corpus | Texts,
        word: str | None = None,
        window: int = 5,
        contexts: str = "all",
        weighting: str = "ppmi",
        reduction: str = "sparse",
        pinned: Counts | None = None,
    ) -> None:
        _counts(window, contexts, weighting, reduction)  # a slip gets its own message, and not a trait's
        super().__init__(on_click=self._go_to)
        self.corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
        self._words = self.corpus.words["word"]
        self._built = lru_cache(maxsize=3)(self._build)
        examples = [readable(word) for word in [*self.corpus.compounds["compound"][:5], *self._words[:1]][:5]]
        self.word, self.window, self.contexts = word or examples[0], window, contexts
        self.weighting, self.reduction = weighting, reduction
        self.pinned = pinned or replace(self.method, weighting="raw")
        self._lay_out(examples)

    @property
    def method(self) -> Counts:
        """The present settings, for `build_space`."""
        return _counts(self.window, self.contexts, self.weighting, self.reduction)

    @property
    def space(self) -> Space:
        self.result  # noqa: B018 (it waits for the counting)
        return self._built(self.method)

    def pin(self) -> None:
        self.pinned = self.method

    def _lay_out(self, examples: list[str]) -> None:
        controls = {
            "word": SearchBox(self._complete, label="Type a word or a compound"),
            "window": labelled(
                w.IntSlider, "Window", "315px", min=1, max=max(20, self.window), continuous_update=False
            ),
            "contexts": labelled(w.Dropdown, "Contexts", "190px", options=CONTEXTS),
            "weighting": labelled(w.Dropdown, "Weighting", "150px", options=WEIGHTINGS),
            "reduction": labelled(w.Dropdown, "Reduction", "170px", options=REDUCTIONS),
        }
        slider = controls["window"]
        traitlets.dlink((self, "window"), (slider, "max"), lambda window: max(window, slider.max))
        traitlets.dlink((self, "reduction"), (controls["weighting"], "disabled"), lambda name: name == "hellinger")
        search, *settings = controls.values()
        pin = button("Pin", self.pin, tooltip="Keep these settings on the left")
        buttons = (button(text, partial(self._go_to, text)) for text in examples)
        self._start({**controls, "pinned": None}, [row(search, *buttons), row(*settings, pin)])

    def _complete(self, text: str) -> list[str]:
        words = self._words.filter(self._words.str.to_lowercase().str.starts_with(token(text).lower()))
        return [readable(word) for word in words.head(16) if "/" not in word][:8] if token(text) else []

    def _go_to(self, word: str) -> None:
        self.word = readable(word)

    def _build(self, method: Counts) -> Space:
        steps = [method.contexts if method.contexts == "dependencies" else f"±{method.window} {method.contexts}"]
        steps += [str(method.weighting)] * (method.reduction != "hellinger") + [method.reduction]
        return build_space(self.corpus, method, name=", ".join(steps))

    def _title(self) -> str:
        return f"neighbours of {self.word}"

    def _arguments(self) -> dict[str, Any]:
        return self._now("corpus", "word", "window", "contexts", "weighting", "reduction", "pinned")

    def _work(self) -> Callable[[], Drawn]:
        word, methods = self.word, dict.fromkeys((self.pinned, self.method))

        def work() -> Drawn:
            found = compare_neighbours(word, *map(self._built, methods))
            return found, {"lists": found.specs()["lists"]}

        return work


def _counts(window: int, contexts: str, weighting: str, reduction: str) -> Counts:
    """Hellinger PCA takes no weighting, whatever its control says."""
    return Counts(window, contexts, None if reduction == "hellinger" else weighting, reduction)
