"""Labelling compounds head by head, from the keyboard."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import polars as pl

from compoundlab.errors import InputError
from compoundlab.relations.annotation import ENDING, Annotation, OtherInventory
from compoundlab.relations.classifier import Classifier
from compoundlab.relations.inventories import Inventory
from compoundlab.relations.pairs import labelled_table
from compoundlab.words.spelling import readable
from compoundlab.words.tables import COLUMNS, check_table, compound_key
from compoundlab_widgets.layout import styles
from compoundlab_widgets.view import Scripted

MAX_COMPOUNDS = 50_000
SUGGESTIONS = 3


class Labeller(Scripted, anywidget.AnyWidget):
    """Label compounds with their relations, by keyboard. Each decision is saved at once.

    Parameters
    ----------
    compounds : DataFrame, str or Path
        A table or a file.
    annotator : str
        Your name.
    inventory : Inventory, dict, list of str or str
        "hybrid" or "collapsed" for the scheme of Dima 2019, a list of relations, or a `compoundlab.Inventory`.
    path : str or Path, optional
        A file that ends in .labels. Default: one of your name in the folder labels, and another for each inventory.
    suggest : Classifier, optional
        A classifier, whose likeliest relations are offered first.
    language : str, optional
        Of the prepositions. Default: German if the heads have capitals.

    Examples
    --------
    >>> import polars as pl
    >>> from compoundlab_widgets import Labeller
    >>> table = pl.DataFrame({"modifier": ["olive"], "head": ["oil"]})
    >>> len(Labeller(table, "me", ["from", "for"]).compounds)
    1
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = styles(__file__)

    def __init__(
        self,
        compounds: pl.DataFrame | str | Path,
        annotator: str,
        inventory: Inventory | Mapping[str, str] | Sequence[str] | str = "hybrid",
        path: str | Path | None = None,
        suggest: Classifier | None = None,
        language: str | None = None,
    ) -> None:
        self._given: dict[str, Any] = {
            "compounds": compounds,
            "annotator": annotator,
            "inventory": inventory,
            "path": path,
        }
        self._given |= {"suggest": suggest, "language": language}
        table = check_table(labelled_table(compounds)).select(COLUMNS)
        keys = pl.Series(["\t".join(compound_key(*words)) for words in table.iter_rows()], dtype=pl.String)
        table = table.filter(keys.is_first_distinct())
        if not 0 < len(table) <= MAX_COMPOUNDS:
            raise InputError(f"Give between 1 and {MAX_COMPOUNDS:,} compounds to label.")
        self.compounds = table.sort(pl.col("head", "modifier", "compound").str.to_lowercase())
        is_german = table["head"].str.contains(r"^\p{Lu}").sum() > len(table) / 2  # its nouns have capitals
        self._inventory = Inventory.of(inventory, language or ("de" if is_german else "en"))
        self._folder = Path("labels").absolute()
        self._annotation = self._opened()
        self._suggestions = self._suggested(suggest)
        super().__init__()
        self.on_msg(lambda _, message, buffers: self._handle(message))

    @property
    def annotation(self) -> Annotation:
        """Until its first decision, another labeller may begin the same file with other labels."""
        if not self._annotation.decisions and self._annotation.path.exists():
            self._annotation = self._opened()
        return self._annotation

    @property
    def table(self) -> pl.DataFrame:
        """All decisions in the file."""
        return self.annotation.table

    def __repr__(self) -> str:
        return f"<Labeller: {len(self.compounds):,} compounds, saved in {self.annotation.path.name}>"

    def _arguments(self) -> dict[str, Any]:
        return self._given

    def _opened(self) -> Annotation:
        """By default the annotator's first file that has no other labels: name.labels, name-2.labels and so on."""
        annotator = self._given["annotator"]
        if self._given["path"]:
            return Annotation(self._given["path"], annotator, self._inventory)
        stem, number = re.sub(r"\W+", "-", str(annotator)).strip("-")[:80] or "annotator", 1
        while True:
            try:
                return Annotation(
                    self._folder / f"{stem}{f'-{number}' * (number > 1)}{ENDING}", annotator, self._inventory
                )
            except OtherInventory:
                number += 1

    def _suggested(self, classifier: Classifier | None) -> list[list[str]]:
        if classifier is None:
            return [[] for _ in range(len(self.compounds))]
        found = classifier.probabilities(self.compounds)
        if not (names := [name for name in found.columns if name in self.annotation.inventory.relations]):
            raise InputError("The classifier knows none of the inventory's relations.")
        return [[names[at] for at in row] for row in (-found[names].to_numpy()).argsort(1)[:, :SUGGESTIONS]]

    def _handle(self, message: dict[str, Any]) -> None:
        """The browser asks for everything when it starts, and is told after each decision whether it was saved."""
        annotation = self.annotation
        if "at" not in message:
            items = [
                {
                    "compound": readable(word),
                    "modifier": m,
                    "head": h,
                    "suggested": own,
                    "decision": annotation.decisions.get(compound_key(m, h, word)),
                }
                for (m, h, word), own in zip(self.compounds.iter_rows(), self._suggestions, strict=True)
            ]
            inventory = {
                name: list(own.items()) if isinstance(own, dict) else own
                for name, own in vars(annotation.inventory).items()
            }
            self.send({"view": message["view"], "items": items, "file": annotation.path.name, **inventory})
            return
        words, error = self.compounds.row(at := message["at"]), None
        try:
            annotation.decide(*words, **message["decision"], suggested=next(iter(self._suggestions[at]), None))  # type: ignore[misc]
        except (InputError, OSError) as trouble:
            error = f"“{readable(words[2])}” was not saved. {trouble}"
        decision = annotation.decisions.get(compound_key(*words))
        self.send({"at": at, "decision": decision, "error": error, "file": annotation.path.name})
