"""A classifier's confusion matrix, from a cell to the pairs in it."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ipywidgets as w
import polars as pl
import traitlets

from compoundlab.charts.figure import Figure
from compoundlab.composition.held_out import usable_composer
from compoundlab.datasets.splits import SPLIT_KINDS, Split
from compoundlab.errors import check_choice
from compoundlab.relations.classifier import Classifier
from compoundlab.relations.models import RELATION_MODELS
from compoundlab.relations.pairs import Labelled, relation_split
from compoundlab.relations.report import Classification
from compoundlab.relations.studies import fit_named
from compoundlab_widgets.compound_list import CompoundList, TableTrait
from compoundlab_widgets.layout import labelled, row
from compoundlab_widgets.study import Drawn, Study

_MODEL_INPUTS = ("modifier", "head", "observed", "composed", "addition", "paraphrase", "patterns", "paths")
_INPUTS = [*_MODEL_INPUTS, "modifier + head", "modifier + composed", "composed + head", "modifier + paths + head"]
_OWN = "the model's own"


class Confusions(Study):
    """Which relations a classifier mixes up. A click on a cell lists its pairs as the trait `selection`.

    Parameters
    ----------
    source : str, Path, DataFrame or Split
        As for `compoundlab.relation_split`.
    model : str
        A key of `compoundlab.RELATION_MODELS`. It is a trait, like by and inputs.
    by : str
        The kind of split.
    inputs : str
        What the model reads, such as "modifier + head".
    **options
        Go to `compoundlab.fit_relations`.

    Examples
    --------
    >>> from compoundlab_widgets import Confusions
    >>> Confusions("wordnet", "baseline-8").result.model
    'baseline-8'
    """

    model = traitlets.Unicode("dmlp")
    inputs = traitlets.Unicode(_OWN)
    by = traitlets.Unicode("random")
    selection = TableTrait(read_only=True)

    def __init__(
        self,
        source: Labelled = "tratz-coarse",
        model: str = "dmlp",
        by: str = "random",
        inputs: str = _OWN,
        **options: Any,
    ) -> None:
        super().__init__(on_click=lambda cell: self.select(*json.loads(cell)))

        @lru_cache(maxsize=4)
        def fitted(model: str, by: str) -> tuple[Classifier, Classification]:
            classifier = fit_named(split := relation_split(source, by), model, **options)
            return classifier, classifier.evaluate(split.test)

        self._fitted, self._list, self._choices = fitted, CompoundList(), list(dict.fromkeys([_OWN, *_INPUTS, inputs]))
        self._given = {"source": source, **options}
        self.model, self.by, self.inputs = model, by, inputs
        models = {f"{name} ({design.about})": name for name, design in RELATION_MODELS.items()}
        controls = {
            "model": labelled(w.Dropdown, "Model", "330px", options=models),
            "inputs": labelled(w.Dropdown, "Inputs", "230px", options=self._choices),
            "by": labelled(w.Dropdown, "Split by", "170px", options=SPLIT_KINDS, disabled=isinstance(source, Split)),
        }
        self._start(controls, [row(*controls.values())], (self._list,))

    @traitlets.validate("model", "by", "inputs")
    def _check(self, proposal: Any) -> str:
        choices = {"model": list(RELATION_MODELS), "by": SPLIT_KINDS, "inputs": self._choices}
        check_choice(proposal.trait.name, proposal.value, choices[proposal.trait.name])
        return proposal.value

    @property
    def classifier(self) -> Classifier:
        _ = self.result  # waits for the fit, or raises its error
        return self._fitted(self._name(), self.by)[0]

    def select(self, relation: Any, predicted: Any) -> None:
        """List the test pairs of one relation that were taken for another, or for the same."""
        report, space = self.result, self.classifier.space
        for label in (relation, predicted):
            check_choice("relation", str(label), list(map(str, report.labels)))
        rows = report.table.filter(relation=relation, predicted=predicted).sort("probability", descending=True)
        self._steps = (("select", (relation, predicted), {}),)
        self.set_trait("selection", rows)
        self._panels.specs = report.specs(chosen=(relation, predicted))
        shown = rows.select(compound=pl.concat_str(pl.nth(0, 1), separator=" "), probability="probability")
        caption = f"{len(rows):,} of {relation} taken for {predicted}."
        if "head" in rows:
            self._list.show(shown, f"{caption} Click one to explore it.", lambda _: (space, usable_composer(space)))
        else:
            self._list.show(shown.rename({"compound": "pair"}), caption)
        self._list.reveal()

    def chart(self) -> Figure:
        return self.result.as_shown(chosen=self._steps[0][1]) if self._steps else self.result.chart()

    def _name(self) -> str:
        is_own = self.inputs == _OWN or not RELATION_MODELS[self.model].inputs
        return self.model if is_own else f"{self.model}: {self.inputs}"

    def _arguments(self) -> dict[str, Any]:
        return self._given | self._now("model", "by", "inputs")

    def _work(self) -> Callable[[], Drawn]:
        name, by = self._name(), self.by

        def work() -> Drawn:
            report = self._fitted(name, by)[1]
            return report, report.specs()

        return work

    def _show(self, found: Drawn | None) -> None:
        super()._show(found)
        self.set_trait("selection", pl.DataFrame())
        self._list.show(self.selection, "Click a cell to list its pairs." * (found is not None))
