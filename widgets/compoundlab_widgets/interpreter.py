"""Type a compound or two words, and see their likely relations."""

from collections.abc import Callable
from typing import Any

import traitlets

from compoundlab.errors import InputError
from compoundlab.relations.classifier import Classifier
from compoundlab.spaces.lookup import compound_index
from compoundlab_widgets.layout import row
from compoundlab_widgets.search_box import SearchBox
from compoundlab_widgets.study import Drawn, Study


class Interpreter(Study):
    """Type a compound or two words, and see their likely relations beside the nearest labelled examples.

    Parameters
    ----------
    classifier : Classifier
        From `compoundlab.fit_relations`.
    text : str, optional
        What is typed. It is a trait.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab_widgets import Interpreter
    >>> classifier = cl.fit_relations(cl.relation_split("wordnet").train, model="knn")
    >>> Interpreter(classifier, "piano, instrument").table.columns
    ['relation', 'probability']
    """

    text = traitlets.Unicode()

    def __init__(self, classifier: Classifier, text: str | None = None) -> None:
        if not isinstance(classifier, Classifier):
            raise InputError("Interpreter takes what fit_relations returns.")
        super().__init__(on_click=lambda text: setattr(self, "text", text))
        self.classifier, is_compound = classifier, "head" in classifier.train.columns[:2]
        self.text = text or classifier.gap.join(classifier.train.row(0)[:2])
        index = compound_index(classifier.space)
        box = SearchBox(
            lambda typed: index.starting_with(typed) if is_compound else [],
            label="Type a compound" if is_compound else "Type two words",
        )
        self._start({"text": box}, [row(box)])

    def _arguments(self) -> dict[str, Any]:
        return self._now("classifier", "text")

    def _work(self) -> Callable[[], Drawn]:
        text = self.text

        def work() -> Drawn:
            found = self.classifier.interpret(text)
            return found, found.specs()

        return work

    def _title(self) -> str:
        return self.result.label
