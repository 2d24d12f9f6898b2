"""Rate a few compounds, then see yourself beside other people and the model."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as w
import polars as pl

from compoundlab.compositionality.scatter import SCALE, compare_ratings, compounds_to_rate
from compoundlab.errors import InputError
from compoundlab.words.spelling import readable, token
from compoundlab_widgets.layout import button, row
from compoundlab_widgets.study import Drawn, Study

_TASK = f"How far does each compound mean what its two words say? 0 is not at all, and {SCALE} is quite literally."


class RateYourself(Study):
    """Rate a few compounds, press Compare, and see yourself beside other people and a model.

    Parameters
    ----------
    predicted : DataFrame
        What `compoundlab.predict_compositionality` gives for a table of ratings.
    n : int
        How many compounds to rate.
    seed : int
        Decides what is random, so that a run can be repeated.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import RateYourself
    >>> quiz = RateYourself(cl.predict_compositionality("de-everyday", cl.load_ratings("concrete-nn-printed")), 3)
    >>> quiz.rate(dict(zip(quiz.compounds, (0, 2, 5))))
    >>> len(quiz.table)
    3
    """

    def __init__(self, predicted: pl.DataFrame, n: int = 8, seed: int = 0) -> None:
        self.compounds = compounds_to_rate(predicted, n, seed)
        super().__init__()
        self._predicted, self._seed, self._compared = predicted, seed, False
        style = {"button_width": "38px"}
        self._scales = {
            word: w.ToggleButtons(options=range(SCALE + 1), value=None, style=style) for word in self.compounds
        }
        rows = [
            row(w.HTML(escape(readable(word)), layout={"width": "170px"}), scale)
            for word, scale in self._scales.items()
        ]
        for scale in self._scales.values():
            scale.observe(self._refresh, "value")
        self._start({}, [w.HTML(_TASK), *rows, row(button("Compare", self.compare, button_style="primary"))])

    @property
    def answers(self) -> dict[str, int]:
        return {word: scale.value for word, scale in self._scales.items() if scale.value is not None}

    def rate(self, answers: Mapping[str, int]) -> None:
        """Press the buttons from Python, and compare."""
        scales = {token(word).casefold(): scale for word, scale in self._scales.items()}
        for text, rating in answers.items():
            if token(text).casefold() not in scales or rating not in range(SCALE + 1):
                raise InputError(f"Rate from 0 to {SCALE}, and only these: {', '.join(map(readable, self.compounds))}.")
            scales[token(text).casefold()].value = rating
        self.compare()

    def compare(self) -> None:
        self._compared = True
        self._refresh()

    def _refresh(self, change: object = None) -> None:
        self._save.disabled = True
        if self._compared:
            super()._refresh()

    def _arguments(self) -> dict[str, Any]:
        return {"predicted": self._predicted, "n": len(self.compounds), "seed": self._seed}

    def _work(self) -> Callable[[], Drawn]:
        answers = self.answers
        self._steps = (("rate", (answers,), {}),)

        def work() -> Drawn:
            found = compare_ratings(self._predicted, answers)
            return found, found.specs()

        return work
