"""The explorer: a compound's composed and observed neighbourhoods, as lists and on a map."""

from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.charts.maps import draw_map
from compoundlab.charts.neighbours import draw_lists
from compoundlab.composition.registry import COMPOSERS, DEFAULT_COMPOSER, PHRASE_ENCODERS, composer_class
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.sources import Source
from compoundlab.datasets.ratings import Ratings, load_ratings
from compoundlab.errors import InputError
from compoundlab.exploration.compounds import compound_index
from compoundlab.exploration.exploring import MAX_K, check_k
from compoundlab.exploration.languages import complete, space_for
from compoundlab.exploration.result import Exploration
from compoundlab.spaces.projection import Projection
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab.spelling import readable
from compoundlab_widgets.concordance import Concordance
from compoundlab_widgets.layout import button, labelled, row
from compoundlab_widgets.live import LiveExploration, Settings
from compoundlab_widgets.own_sentences import OwnSentences
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.save_bar import SaveBar
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.space_picker import SpacePicker, SpaceTrait
from compoundlab_widgets.status import Status
from compoundlab_widgets.view import View

_STATE = [field.name for field in fields(Settings)]
_TRAITS = [name for name in _STATE if name != "ratings"]
# To a dropdown, None means that nothing is chosen.
_NONE_AS_TEXT = (lambda name: name or "none", lambda text: None if text == "none" else text)


class Explorer(View):
    """Pick a compound and compare what its parts predict with what the corpus shows.

    The arguments are those of `compoundlab.explore`, and a ``corpus`` from which the compound is quoted.
    Each but ``ratings`` is also a trait that can be read, set and observed.
    `result`, `table`, `scores`, `map`, `error`, `chart` and `save` wait for work that is still under way.
    """

    compound = traitlets.Unicode()
    space = SpaceTrait()
    composer = traitlets.Unicode(DEFAULT_COMPOSER)
    compare = traitlets.Unicode(None, allow_none=True)
    k = traitlets.Int(10)
    hide_shared = traitlets.Bool(False)
    corpus = traitlets.Any(None)
    sentences = traitlets.Any(())

    def __init__(
        self,
        compound: str | None = None,
        space: str | Path | Space | None = None,
        composer: str = DEFAULT_COMPOSER,
        compare: str | None = None,
        k: int = 10,
        hide_shared: bool = False,
        corpus: Corpus | Source | None = None,
        ratings: Ratings | None = None,
        sentences: Sequence[str] = (),
    ) -> None:
        self._status = Status(on_stop=lambda: self._live.stop(), on_resume=self._refresh)
        self._live = LiveExploration(self._status, self._show, self._show_map)
        self._concordance = Concordance()
        self._shown: str | None = None
        super().__init__()
        self.space = space_for(compound or "") if space is None else space
        self.composer, self.compare = composer, compare
        self.k, self.hide_shared, self.corpus, self.sentences = k, hide_shared, corpus, sentences
        self.compound = compound or next(iter(compound_index(self.space).examples()), "")
        self.ratings = None if ratings is None else load_ratings(ratings, language=self.space.language)
        self._lay_out()
        self.observe(self._quote, "corpus")
        self.observe(self._refresh, _TRAITS)
        self._refresh()

    @traitlets.validate("composer", "compare", "k")
    def _check(self, proposal: Any) -> Any:
        if proposal.value is not None:
            (check_k if proposal.trait.name == "k" else composer_class)(proposal.value)
        return proposal.value

    @traitlets.validate("corpus")
    def _open(self, proposal: Any) -> Corpus | None:
        source = proposal.value
        return source if source is None or isinstance(source, Corpus) else Corpus(source, language=self.space.language)

    @traitlets.validate("sentences")
    def _as_lines(self, proposal: Any) -> tuple[str, ...]:
        lines = proposal.value.splitlines() if isinstance(proposal.value, str) else proposal.value
        return tuple(line for line in lines if str(line).strip())

    @property
    def judgement(self) -> dict[str, Any]:
        """The compound's row of `compoundlab.judge`."""
        return self.result.judgement

    @property
    def concordance(self) -> pl.DataFrame | None:
        """The lines of ``corpus`` that are shown, if there is one."""
        self._live.wait()
        return None if self.corpus is None else self._concordance.table

    @property
    def result(self) -> Exploration:
        self._live.wait()
        if self._live.found is None:
            raise InputError(self._status.error)
        return self._live.found

    @property
    def error(self) -> str | None:
        """The message that the widget shows in place of a result, if any."""
        self._live.wait()
        return self._status.error

    @property
    def table(self) -> pl.DataFrame:
        """The neighbours, one a row."""
        return self.result.table

    @property
    def scores(self) -> pl.DataFrame:
        """Cosine, rank and overlap, one row a composer."""
        return self.result.scores

    @property
    def map(self) -> Projection:
        self._live.wait(for_map=True)
        return self.result.map(self._live.method)

    def chart(self) -> Figure:
        return self.result.chart(self.map.method)

    def show(self, compound: str, space: str | Path | Space, composer: str) -> None:
        """Change all three at once, so that nothing is fitted for a state in between. Pasted sentences are dropped."""
        self.unobserve(self._refresh, _TRAITS)
        try:
            self.sentences = ()
            self.space, self.composer, self.compound = space, composer, compound
        finally:
            self.observe(self._refresh, _TRAITS)
            self._refresh()

    def close(self) -> None:
        self._live.close()
        self._concordance.close()
        super().close()

    def _arguments(self) -> dict[str, Any]:
        return self._now(*_STATE, "corpus")

    def _title(self) -> str:
        return self.result.compound.label

    def _lay_out(self) -> None:
        controls = {
            "compound": SearchBox(lambda text: complete(text, self.space), label="Type a compound"),
            "space": SpacePicker(self.space),
            "composer": labelled(w.Dropdown, "Composer", "185px", options=[*COMPOSERS, *PHRASE_ENCODERS]),
            "compare": labelled(w.Dropdown, "Compare", "180px", options=["none", *COMPOSERS, *PHRASE_ENCODERS]),
            "k": labelled(w.IntSlider, "k", "270px", min=1, max=MAX_K, continuous_update=False),
            "hide_shared": labelled(w.Checkbox, "Hide words that share a constituent", indent=False),
        }
        for name, control in controls.items():
            traitlets.link((self, name), (control, "value"), _NONE_AS_TEXT if name == "compare" else None)
        search, *settings = controls.values()
        self._examples, self._heading, self._panels = row(), w.HTML(), Panels(on_click=self._go_to)
        self._save, self._own = SaveBar(self), OwnSentences()
        traitlets.link((self, "sentences"), (self._own, "value"))
        self.children = [
            row(search, self._examples),
            row(*settings),
            self._status,
            self._heading,
            self._panels,
            self._own,
            self._concordance,
            self._save,
        ]
        self.layout.min_height = "300px"  # room for the suggestions
        self.observe(self._show_examples, "space")
        self._show_examples()

    def _show_examples(self, change: Any = None) -> None:
        examples = compound_index(self.space).examples()
        self._examples.children = [button(text, partial(self._go_to, text)) for text in examples]

    def _go_to(self, word: str) -> None:
        self.compound = readable(word)

    def _refresh(self, change: Any = None) -> None:
        """A compound of the other language brings its space, and a space that lacks the compound one of its own."""
        index = compound_index(self.space)
        if change and change.name == "compound":
            self.show(self.compound, space_for(self.compound, self.space), self.composer)
            return
        is_new_space = change and change.name == "space" and change.old.fingerprint != change.new.fingerprint
        if is_new_space and (
            space_for(self.compound, self.space) is not self.space or not index.read_or_none(self.compound)
        ):
            self.compound = next(iter(index.examples()), self.compound)
        self._live.follow(Settings(*(getattr(self, name) for name in _STATE)))

    def _show(self, found: Exploration | None) -> None:
        self._save.disabled, self._shown = found is None, None if found is None else found.compound.label
        if self.corpus is not None:
            self._quote()
        self._own.offer(found is not None and found.compound.word is None)
        if found is None:
            self._heading.value, self._panels.specs = "", {}
            return
        self._heading.value = _heading(found)
        specs = {**self._panels.specs, "lists": draw_lists(found).spec()}
        # Once UMAP has compiled it takes a blink, and a PCA map in between would only flicker.
        if not UMAP_PROCESS.is_warm:
            specs["map"] = draw_map(found, "pca", note="UMAP follows when it has compiled").spec()
        self._panels.specs = specs

    def _quote(self, change: Any = None) -> None:
        self._concordance.follow(self.corpus, self._shown)

    def _show_map(self, found: Exploration, trouble: str) -> None:
        self._panels.specs = {**self._panels.specs, "map": draw_map(found, self._live.method, trouble).spec()}


def _heading(found: Exploration) -> str:
    reading = found.reading
    lines = [
        (found.headline, "font-size: 20px; font-weight: 600"),
        (found.about.get("gloss"), "opacity: 0.75"),
        (found.rating, "font-weight: 600; white-space: pre-wrap"),
        (" ".join(reading.sentences), ""),
        (" ".join(reading.cautions), "border-left: 3px solid #5e4599; padding-left: 8px"),
        *((line, "") for line in found.literalness),
        (found.figures, "opacity: 0.75; white-space: pre-wrap"),
    ]
    body = "".join(f'<div style="margin: 3px 0; {style}">{escape(text)}</div>' for text, style in lines if text)
    return f'<div aria-live="polite" style="line-height: 1.4; font-size: 14px; max-width: 960px">{body}</div>'
