"""The page that `compoundlab app` serves. Each visitor has a kernel, and so a page, of their own."""

from typing import Any

import ipywidgets as w

from compoundlab.datasets.catalogue import DEFAULT_SPACE, load_space
from compoundlab.spaces.space import Space
from compoundlab_widgets.atlas import AtlasMap
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.status import Status

_ABOUT = """<h1 style="margin: 8px 0">compoundlab</h1><p style="line-height: 1.4; max-width: 960px">
Does a compound mean what its parts suggest? Its <b>composed</b> vector is predicted from its two words. Its
<b>observed</b> vector is learned from the sentences in which it occurs. Type an English or German compound to see the
words nearest to each, or open the atlas to see all compounds on one map.</p>"""


class App(w.VBox):
    def __init__(self, space: str = DEFAULT_SPACE) -> None:
        SaveBar.downloads = True
        first = load_space(space)
        start = "melting pot" if space == DEFAULT_SPACE else None
        self.explorer = Explorer(start, first)
        self.atlas: AtlasMap | None = None
        self._status = Status()
        self._atlas_page, self._mapped = w.VBox([self._status]), first
        self._pages = w.ToggleButtons(options=["Explorer", "Atlas"], style={"font_weight": "bold"})
        self._pages.observe(self._turn, "value")
        self._page = w.VBox([self.explorer])
        super().__init__([w.HTML(_ABOUT), self._pages, self._page])

    def _turn(self, change: Any) -> None:
        """The atlas is made when it is first asked for, of the space that the explorer is in."""
        self._page.children = [self.explorer if change.new == "Explorer" else self._atlas_page]
        if change.new == "Atlas" and (self.atlas is None or not self._mapped.is_same(self.explorer.space)):
            self._map(self.explorer.space)

    def _map(self, space: Space) -> None:
        if self.atlas is not None:
            self.atlas.close()
        self.atlas, self._mapped, self._atlas_page.children = None, space, [self._status]
        self._status.clear()
        self._status.work(f"Composing all compounds of {space.name}…", None)
        try:
            self.atlas = AtlasMap(space)
            self._atlas_page.children = [self.atlas]
        except Exception as error:
            self._status.fail(error)
        self._status.rest()
