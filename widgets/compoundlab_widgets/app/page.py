"""The widgets that one visitor sees."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import ipywidgets as w
import traitlets

from compoundlab.datasets.catalogue import DEFAULT_SPACE, embedded_spaces
from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab_widgets.atlas import AtlasMap
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.status import Status

_ABOUT = """<h1>compoundlab</h1><p>Does a compound mean what its parts suggest? Its <b>composed</b> vector is predicted
from its two words. Its <b>observed</b> vector is learned from the sentences in which it occurs. Type an English or
German compound to see the words nearest to each, or open the atlas to see all compounds on one map.</p>"""
_IN_ADDRESS = ["compound", "space", "composer", "compare", "k", "hide_shared", "beside"]

Query = Mapping[str, Sequence[str]]


class Page(w.VBox):
    """The browser shows ``address`` after its token, and a page that is opened with it as ``query`` has that view."""

    address = traitlets.Unicode().tag(sync=True)

    def __init__(self, start: Space, query: Query) -> None:
        self._start, self._status, notice = start, Status(), Status()
        try:
            settings = self._settings(query)
        except InputError as error:
            settings = self._settings({})
            notice.fail(InputError(f"The link can't be followed. {error}"))
        self.explorer = Explorer(**settings)
        self.atlas: AtlasMap | None = None
        self._atlas_page, self._mapped = w.VBox([self._status]), start
        self._pages = w.ToggleButtons(options=["Explorer", "Atlas"])
        self._pages.observe(self._turn, "value")
        self._page = w.VBox([self.explorer])
        super().__init__([w.HTML(_ABOUT), notice, self._pages, self._page])
        self.explorer.observe(self._write_address, _IN_ADDRESS)
        self._write_address()

    def _settings(self, query: Query) -> dict[str, Any]:
        """All of a link is text. Its space is one of those on offer, and never a path."""
        last = {name: values[-1][:MAX_TYPED] for name, values in query.items()}
        check_choice("space", name := last.get("space", self._start.name), [self._start.name, *embedded_spaces()])
        if not (k := last.get("k", "10")).isdecimal():
            raise InputError("k is a whole number.")
        settings = {
            "compound": last.get("compound", "melting pot" if name == DEFAULT_SPACE else None),
            "space": self._start if name == self._start.name else name,
            "composer": last.get("composer"),
            "compare": last.get("compare"),
            "k": int(k),
            "hide_shared": last.get("hide_shared") == "1",
            "beside": [text[:MAX_TYPED] for text in query.get("beside", ())],
        }
        if "space" not in last and "compound" in last and name == DEFAULT_SPACE:
            settings["space"] = None  # that of the compound's language
        Explorer.check(settings)
        return settings

    def _write_address(self, change: Any = None) -> None:
        """No one else has an uploaded space, so it has no link."""
        view = {name: getattr(self.explorer, name) for name in _IN_ADDRESS}
        view |= {"space": view["space"].name, "hide_shared": int(view["hide_shared"])}
        is_shared = self.explorer.space.is_same(self._start) or self.explorer.has_embedded_space
        self.address = urlencode({name: own for name, own in view.items() if own and is_shared}, doseq=True)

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
