"""Linked scatter plots on canvases. Vega redraws tens of thousands of marks too slowly to zoom."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from numpy.typing import NDArray

from compoundlab_widgets.layout import styles


class Scatter(anywidget.AnyWidget):
    """Arrays travel as bytes: positions as float32 pairs within 0 and 1, codes as uint8, rows as int32."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = styles(__file__)
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    prominence = traitlets.Bytes().tag(sync=True)  # the rows in the order in which they claim a label
    umap = traitlets.Bytes().tag(sync=True)
    pca = traitlets.Bytes().tag(sync=True)
    captions = traitlets.Dict().tag(sync=True)
    codes = traitlets.Bytes().tag(sync=True)
    legend = traitlets.Dict().tag(sync=True)  # title, labels, colours
    selected = traitlets.Bytes().tag(sync=True)
    views = traitlets.Dict().tag(sync=True)  # of each map that isn't shown whole: x and y of its centre, and its zoom

    def __init__(self, on_select: Callable[[NDArray[np.int32]], None], **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(lambda _, message, buffers: on_select(np.array(message["rows"], np.int32)))

    def zoom_to_selection(self) -> None:
        self.send({"zoom": True})
