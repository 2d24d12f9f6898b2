"""A compound's uses, from literal to idiomatic, as a list and on a map."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as w
import traitlets

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.sources import Texts
from compoundlab.datasets.catalogue import load_space
from compoundlab.exploration.languages import complete
from compoundlab.sentences.mapping import map_uses
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.own_sentences import OwnSentences, SentencesTrait
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.study import Drawn, Study


class InSentences(Study):
    """Type a compound and some sentences, and see in which it is meant literally. It needs an encoder.

    Parameters
    ----------
    compound, sentences, corpus, n, language, method
        As for `compoundlab.map_uses`. All but corpus and language are traits.

    Examples
    --------
    >>> from compoundlab_widgets import InSentences
    >>> InSentences("red flag", ["His refusal to answer was a red flag."]).table["reading"][0]  # doctest: +SKIP
    'idiomatic'
    """

    compound = traitlets.Unicode()
    sentences = SentencesTrait()
    n = traitlets.Int(40, min=1)
    method = traitlets.Enum(["umap", "pca"], "umap")

    def __init__(
        self,
        compound: str = "gold mine",
        sentences: Sequence[str] = (),
        corpus: Corpus | Texts | None = None,
        n: int = 40,
        language: str | None = None,
        method: str = "umap",
    ) -> None:
        super().__init__()
        self.corpus = (
            corpus if corpus is None or isinstance(corpus, Corpus) else Corpus(corpus, language=language or "en")
        )
        self.compound, self.sentences, self.n, self.language, self.method = compound, sentences, n, language, method
        if method == "umap":
            UMAP_PROCESS.warm_up()  # while the encoder loads
        controls = {
            "compound": SearchBox(lambda text: complete(text, load_space()), label="Type a compound"),
            "method": labelled(w.Dropdown, "Map", "130px", options={"UMAP": "umap", "PCA": "pca"}),
            "n": labelled(
                w.IntSlider, "Uses from the corpus", "440px", min=1, max=max(200, n), continuous_update=False
            ),
            "sentences": OwnSentences(),
        }
        search, method_menu, uses, own = controls.values()
        self._start(controls, [row(search, method_menu, *[uses] * (corpus is not None)), own])
        own.offer(True)

    def _arguments(self) -> dict[str, Any]:
        return self._now("compound", "sentences", "corpus", "n", "language", "method")

    def _title(self) -> str:
        return f"uses of {self.compound}"

    def _work(self) -> Callable[[], Drawn]:
        settings = self._arguments()

        def work() -> Drawn:
            self._runner.status.work("Reading the sentences. The first time, the encoder is loaded.", None)
            found = map_uses(**settings)
            return found, found.specs()

        return work
