"""Composition in a toy space of two dimensions, with sliders."""

from dataclasses import fields
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.laboratory.plane import PARAMETERS, Plane
from compoundlab_widgets.layout import labelled, reveal
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.view import View

_STATE = [field.name for field in fields(Plane)]


class ToyPlane(View):
    """Made-up vectors in two dimensions, with sliders for their angles and for a composer's weights.

    Parameters
    ----------
    composer : str
        Its name.
    **traits : float
        Any of modifier, head, a, b and turn, as for `compoundlab.Plane`.

    Examples
    --------
    >>> from compoundlab_widgets import ToyPlane
    >>> ToyPlane("w_addition", b=2).plane.composed[0]
    tensor([1., 2.])
    """

    composer = traitlets.Enum(list(PARAMETERS), Plane.composer)
    modifier = traitlets.Float(Plane.modifier, min=-180, max=180)
    head = traitlets.Float(Plane.head, min=-180, max=180)
    a = traitlets.Float(Plane.a, min=-1, max=3)
    b = traitlets.Float(Plane.b, min=-1, max=3)
    turn = traitlets.Float(Plane.turn, min=-180, max=180)

    def __init__(self, composer: str = Plane.composer, **traits: float) -> None:
        Plane(composer, **traits)
        super().__init__(composer=composer, **traits)

        def slider(name: str, description: str = "") -> w.FloatSlider:
            trait, is_angle = self.traits()[name], name not in ("a", "b")
            steps = {"step": 1, "readout_format": ".0f"} if is_angle else {"step": 0.05}
            made = labelled(w.FloatSlider, description, "600px", min=trait.min, max=trait.max, **steps)
            made.style.description_width = "190px"
            return made

        self._controls = {
            "composer": labelled(w.Dropdown, "Composer", "200px", options=list(PARAMETERS)),
            "modifier": slider("modifier", "angle of car"),
            "head": slider("head", "angle of factory"),
            **{name: slider(name) for name in ("a", "b", "turn")},
        }
        for name, control in self._controls.items():
            traitlets.link((self, name), (control, "value"))
        self._panels = Panels()
        save = SaveBar(self)
        self.children = [w.VBox(list(self._controls.values())), self._panels, save]
        self.observe(self._refresh, _STATE)
        self._refresh()

    @property
    def plane(self) -> Plane:
        """Its ``composed`` vectors and their ``scores``."""
        return Plane(*(getattr(self, name) for name in _STATE))

    @property
    def table(self) -> pl.DataFrame:
        return self.plane.table

    def chart(self) -> Figure:
        return self.plane.chart()

    def _arguments(self) -> dict[str, Any]:
        return self._changed(*_STATE)

    def _title(self) -> str:
        return f"toy {self.composer}"

    def _refresh(self, change: Any = None) -> None:
        meanings = PARAMETERS[self.composer]
        for name in ("a", "b", "turn"):
            self._controls[name].description = meanings.get(name, "")
            reveal(self._controls[name], name in meanings)
        self._panels.specs = self.plane.specs()
