"""The explorer: a compound's composed and observed neighbourhoods, as lists and on a map."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.charts.result import Result
from compoundlab.composition.held_out import held_out, usable_composer
from compoundlab.composition.registry import COMPOSERS, DEFAULT_COMPOSER, PHRASE_ENCODERS, composer_class
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.sources import Texts
from compoundlab.datasets.catalogue import embedded_spaces, load_space
from compoundlab.datasets.ratings import Ratings, load_ratings
from compoundlab.errors import InputError
from compoundlab.exploration.exploring import MAX_K, check_k, explore
from compoundlab.exploration.languages import complete, space_for
from compoundlab.exploration.result import Exploration
from compoundlab.exploration.side_by_side import MAX_COMPOUNDS, side_by_side
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.projection import Projection
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab.words.spelling import readable
from compoundlab_widgets.concordance import Concordance
from compoundlab_widgets.layout import button, labelled, row
from compoundlab_widgets.own_sentences import OwnSentences, SentencesTrait
from compoundlab_widgets.panels import Panels
from compoundlab_widgets.pins import Pins
from compoundlab_widgets.runner import Runner
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.sharing import shared
from compoundlab_widgets.space_picker import SpacePicker, SpaceTrait
from compoundlab_widgets.study import Drawn, Study

_TRAITS = ["compound", "space", "composer", "compare", "k", "hide_shared", "sentences"]
# To a dropdown, None means that nothing is chosen.
_NONE_AS_TEXT = (lambda name: name or "none", lambda text: None if text == "none" else text)


class Explorer(Study):
    """Pick a compound, and compare what its parts predict with what the corpus shows.

    Each argument but `ratings` is also a trait that can be read, set and observed. `result`, `table`, `scores`, `map`,
    `error`, `chart` and `save` wait for work that is still under way.

    Parameters
    ----------
    compound, space, composer, compare, k, hide_shared, ratings, sentences
        As for `compoundlab.explore`.
    corpus : Corpus, str, Path or list, optional
        A corpus from which the compound is quoted.
    beside : list of str
        Compounds that are shown side by side with the present one. The button Pin adds to them.

    Examples
    --------
    >>> from compoundlab_widgets import Explorer
    >>> explorer = Explorer("olive oil")
    >>> explorer.k = 3
    >>> len(explorer.table)
    6
    """

    compound = traitlets.Unicode()
    space = SpaceTrait()
    composer = traitlets.Unicode(DEFAULT_COMPOSER)
    compare = traitlets.Unicode(None, allow_none=True)
    k = traitlets.Int(10)
    hide_shared = traitlets.Bool(False)
    corpus = traitlets.Any(None)
    sentences = SentencesTrait()
    beside = traitlets.Any(())

    def __init__(
        self,
        compound: str | None = None,
        space: str | Path | Space | None = None,
        composer: str | None = None,
        compare: str | None = None,
        k: int = 10,
        hide_shared: bool = False,
        corpus: Corpus | Texts | None = None,
        ratings: Ratings | None = None,
        sentences: Sequence[str] = (),
        beside: Sequence[str] = (),
    ) -> None:
        self._mapper: Runner[Drawn] = Runner(self._show_map, UMAP_PROCESS.interrupt)
        self._mapper.status.stop = lambda: None  # an interrupt meant for a cell shouldn't undo UMAP's compiling
        self._fitter: Runner[None] = Runner(lambda _: None)  # of the folds that other compounds will need
        self._concordance, self._map = Concordance(), Panels(on_click=self._go_to)
        self._shown: str | None = None
        self._needs: object = None
        super().__init__(on_click=self._go_to)
        self._owned += (self._fitter, self._concordance)
        self.space = space_for(compound or "") if space is None else space
        self.composer, self.compare = composer or usable_composer(self.space), compare
        self.k, self.hide_shared, self.corpus, self.sentences = k, hide_shared, corpus, sentences
        self.beside = beside
        self.compound = compound or next(iter(compound_index(self.space).examples()), "")
        self.ratings = None if ratings is None else load_ratings(ratings, language=self.space.language)
        self._lay_out()
        self.observe(self._quote, "corpus")
        self.observe(self._refresh, _TRAITS)
        self.observe(self._refresh, "beside")
        self._refresh()

    @staticmethod
    def check(settings: Mapping[str, Any]) -> None:
        """Raise the error that these arguments would."""
        for name, check in {"composer": composer_class, "compare": composer_class, "k": check_k}.items():
            if settings.get(name) is not None:
                check(settings[name])  # type: ignore[operator]
        if isinstance(beside := settings.get("beside", ()), str) or len(beside) >= MAX_COMPOUNDS:
            raise InputError(f"beside is a list of at most {MAX_COMPOUNDS - 1} compounds.")

    @traitlets.validate("composer", "compare", "k", "beside")
    def _check(self, proposal: Any) -> Any:
        self.check({proposal.trait.name: proposal.value})
        return tuple(dict.fromkeys(proposal.value)) if proposal.trait.name == "beside" else proposal.value

    @traitlets.validate("corpus")
    def _open(self, proposal: Any) -> Corpus | None:
        source = proposal.value
        return source if source is None or isinstance(source, Corpus) else Corpus(source, language=self.space.language)

    @property
    def judgement(self) -> dict[str, Any]:
        """The compound's row of `compoundlab.judge`."""
        return self.result.judgement

    @property
    def concordance(self) -> pl.DataFrame | None:
        """The lines of ``corpus`` that are shown, if there is one."""
        self._runner.wait()
        return None if self.corpus is None else self._concordance.table

    @property
    def scores(self) -> pl.DataFrame:
        """Cosine, rank and overlap, one row a composer."""
        return self.result.scores

    @property
    def map(self) -> Projection:
        found = self.result
        return found.map("pca") if self._mapper.error else self._mapper.result[0]

    def chart(self) -> Figure:
        return self.result.chart(self.map.method) if self._together is None else self._together.chart()

    @property
    def table(self) -> pl.DataFrame:
        """The neighbours; or the scores, if compounds are side by side."""
        return (self._together or self.result).table

    @property
    def has_embedded_space(self) -> bool:
        return self.space.name in embedded_spaces() and self.space.is_same(load_space(self.space.name))

    @property
    def _together(self) -> Result | None:
        return self._runner.result[2]  # type: ignore[misc]

    def show(self, compound: str, space: str | Path | Space, composer: str) -> None:
        """Change all three at once, so that nothing is fitted for a state in between. Pasted sentences are dropped."""
        self.unobserve(self._refresh, _TRAITS)
        try:
            self.sentences = ()
            self.space, self.composer, self.compound = space, composer, compound
        finally:
            self.observe(self._refresh, _TRAITS)
            self._refresh()

    def _arguments(self) -> dict[str, Any]:
        return self._now(*_TRAITS, "ratings", "corpus", "beside") | {
            "composer": None if self.composer == usable_composer(self.space) else self.composer
        }

    def _title(self) -> str:
        return self.result.compound.label if self._together is None else "side by side"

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
        self._examples, self._heading, self._own = row(), w.HTML(), OwnSentences()
        search.on_repeat, self._pins = self._refresh, Pins(self._pin)
        traitlets.link((self, "beside"), (self._pins, "value"))
        for panels in (self._panels, self._map):
            panels.layout.max_width = "100%"
        traitlets.link((self, "sentences"), (self._own, "value"))
        self.children = [
            row(search, self._examples, self._pins),
            row(*settings),
            self._runner.status,
            self._fitter.status,
            self._heading,
            w.Box([self._panels, self._map], layout={"flex_flow": "row wrap"}),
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

    def _pin(self) -> None:
        if self._shown is not None and len(self.beside) < MAX_COMPOUNDS - 1:
            self.beside = (*self.beside, self.compound)

    def _go_to(self, word: str) -> None:
        self.compound = readable(word)

    def _refresh(self, change: Any = None) -> None:
        """A compound of the other language brings its space, and a space that lacks the compound one of its own."""
        index = compound_index(self.space)
        if change and change.name == "compound":
            self.show(self.compound, space_for(self.compound, self.space), self.composer)
            return
        is_new_space = change and change.name == "space" and change.old.fingerprint != change.new.fingerprint
        if is_new_space and self.composer == usable_composer(change.old) != usable_composer(self.space):
            self.show(self.compound, self.space, usable_composer(self.space))
        if is_new_space and (
            not space_for(self.compound, self.space).is_same(self.space) or not index.read_or_none(self.compound)
        ):
            self.compound = next(iter(index.examples()), self.compound)
        settings, ratings = self._now(*_TRAITS), self.ratings
        compounds = list(dict.fromkeys((*self.beside, self.compound)))

        def work() -> Any:
            key = *(own for name, own in settings.items() if name != "space"), *compounds
            return shared(settings["space"], key, partial(_listed, settings | {"ratings": ratings}, compounds))

        needs = self.space.fingerprint, self.composer, self.compare
        if needs != self._needs:
            self._fitter.request(lambda: None)
        self._needs = needs
        self._runner.request(work, needs)

    def _show(self, drawn: Drawn | None) -> None:
        super()._show(drawn)
        found: Exploration | None = drawn and drawn[0]
        self._shown, self._heading.value = (None, "") if found is None else (found.compound.label, _heading(found))
        if self.corpus is not None:
            self._quote()
        self._own.offer(found is not None and found.compound.word is None)
        if found is None or drawn[2] is not None:  # type: ignore[index, misc]
            self._heading.value, self._map.specs = "", {}
            self._mapper.request(lambda: (None, {}))
            return
        # Once UMAP has compiled it takes a blink, and a PCA map in between would only flicker.
        if not UMAP_PROCESS.is_warm:
            self._map.specs = shared(found.space, (found, "pca"), partial(_first_map, found))
        self._mapper.request(partial(shared, found.space, (found, "umap"), partial(_mapped, found)))
        self._fitter.request(partial(_fit_the_rest, found), self._needs)

    def _quote(self, change: Any = None) -> None:
        self._concordance.follow(self.corpus, self._shown)

    def _show_map(self, drawn: Drawn | None) -> None:
        self._map.specs = {} if drawn is None else drawn[1]


def _listed(settings: dict[str, Any], compounds: list[str]) -> tuple[Exploration, dict[str, Any], Result | None]:
    found = explore(**settings)
    if len(compounds) == 1:
        return found, {"lists": found.lists_panel().spec(found.config)}, None
    together = side_by_side(
        compounds, *(settings[name] for name in ("space", "composer", "compare", "k", "hide_shared"))
    )
    return found, together.specs(), together


def _first_map(found: Exploration) -> dict[str, Any]:
    return {"map": found.map_panel("pca", "UMAP follows when it has compiled").spec(found.config)}


def _mapped(found: Exploration) -> Drawn:
    try:
        method, trouble = found.map().method, ""
    except (RuntimeError, OSError) as error:
        method, trouble = "pca", str(error)
    return found.map(method), {"map": found.map_panel(method, trouble).spec(found.config)}


def _fit_the_rest(found: Exploration) -> None:
    for name in found.composers:
        while held_out(name, found.space).fit_next():
            pass


def _heading(found: Exploration) -> str:
    reading = found.reading
    lines = [
        (found.title, "font-size: 20px; font-weight: 600"),
        (found.about.get("gloss"), "opacity: 0.75"),
        (found.rating, "font-weight: 600; white-space: pre-wrap"),
        (" ".join(reading.sentences), ""),
        (" ".join(reading.cautions), "border-left: 3px solid #5e4599; padding-left: 8px"),
        *((line, "") for line in found.literalness),
        (found.figures, "opacity: 0.75; white-space: pre-wrap"),
    ]
    body = "".join(f'<div style="margin: 3px 0; {style}">{escape(text)}</div>' for text, style in lines if text)
    return f'<div aria-live="polite" style="line-height: 1.4; font-size: 14px; max-width: 960px">{body}</div>'
