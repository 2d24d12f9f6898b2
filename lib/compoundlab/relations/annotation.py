"""One person's labels in a file, to which every decision is written at once."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from compoundlab.errors import InputError, check_choice
from compoundlab.relations.inventories import Inventory
from compoundlab.source import called, with_source
from compoundlab.storage import FORMAT_VERSIONS, atomic, check_version, shipped
from compoundlab.words.tables import compound_key

ENDING = ".labels"
EMBEDDED = ("de-model-labelled", "en-model-labelled")
MAX_BYTES = 50_000_000
Decisions = dict[tuple[str, str, str], dict[str, Any]]
_SCHEMA = {
    **dict.fromkeys(("modifier", "head", "compound", "relation", "preposition"), pl.String),
    "marks": pl.List(pl.String),
    "suggested": pl.String,
}


class OtherInventory(InputError):
    """A file of labels was begun with labels that this inventory lacks."""


def is_labels_file(source: str | Path) -> bool:
    return source in EMBEDDED or str(source).lower().endswith(ENDING)


def load_labels(source: str | Path, collapsed: bool = False) -> pl.DataFrame:
    """Read the labels that someone gave in the `Labeller`.

    Parameters
    ----------
    source : str or Path
        A file that ends in .labels, or the embedded "de-model-labelled" or "en-model-labelled".
    collapsed : bool
        Drop the star that gives a relation's direction.

    Returns
    -------
    DataFrame
        Columns modifier, head, compound, relation, preposition, marks, suggested and annotator.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.load_labels("de-model-labelled"))
    169
    """
    annotator, _, decisions = _read(
        shipped("data") / f"{source}{ENDING}" if source in EMBEDDED else Path(source).expanduser()
    )
    call = called(load_labels, locals()).stating(credits=f"Labels: {annotator}.")
    table = _table(decisions, annotator)
    return with_source(table.with_columns(pl.col("relation").str.strip_chars_end("*")) if collapsed else table, call)


class Annotation:
    """One person's file of labels, to which each decision is written at once.

    Parameters
    ----------
    path : str or Path
        A file that ends in .labels. Another person's is refused, and so is one with other labels.
    annotator : str
        The person's name.
    inventory : Inventory
        The labels to choose from.

    Examples
    --------
    >>> import compoundlab as cl
    >>> mine = cl.Annotation("mine.labels", "me", cl.Inventory({"from": "made from", "for": "meant for"}))
    >>> mine.decide("olive", "oil", "olive oil", "from")
    >>> mine.table["relation"].to_list()
    ['from']
    """

    def __init__(
        self, path: str | Path, annotator: str, inventory: Inventory | Mapping[str, str] | Sequence[str] | str
    ) -> None:
        if not isinstance(annotator, str) or not annotator.strip():
            raise InputError("Give your name as the annotator.")
        self.path, self.annotator = Path(path).expanduser().absolute(), annotator.strip()
        self.inventory = Inventory.of(inventory, "de")
        if not is_labels_file(self.path):
            raise InputError(f"The name of a file of labels ends in {ENDING}, and {self.path.name!r} doesn't.")
        self.decisions = self._stored()

    @property
    def table(self) -> pl.DataFrame:
        return _table(self._stored(), self.annotator)

    def decide(
        self,
        modifier: str,
        head: str,
        compound: str,
        relation: str | None,
        preposition: str | None = None,
        marks: Sequence[str] = (),
        suggested: str | None = None,
    ) -> None:
        """Store a compound's labels in place of its earlier ones. Without a relation, they are taken back."""
        inventory, marks = self.inventory, [marks] if isinstance(marks, str) else list(marks)
        given = {"relation": ([relation], inventory.relations), "preposition": ([preposition], inventory.prepositions)}
        for what, (values, choices) in (given | {"mark": (marks, inventory.marks)}).items():
            for value in (value for value in values if value is not None):
                check_choice(what, value, list(choices))
        record = dict(zip(_SCHEMA, (modifier, head, compound, relation, preposition, marks, suggested), strict=True))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The file is read again, so that what was decided in another window is kept.
        with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=10):
            decisions = self._stored() | {(key := compound_key(modifier, head, compound)): record}
            if relation is None:
                del decisions[key]
            header = {"format": "labels", "version": FORMAT_VERSIONS["labels"], "annotator": self.annotator}
            content = header | {"inventory": asdict(inventory), "decisions": list(decisions.values())}
            with atomic(self.path) as temporary:
                temporary.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
        self.decisions = decisions

    def _stored(self) -> Decisions:
        if not self.path.exists():
            return {}
        annotator, inventory, decisions = _read(self.path)
        if annotator != self.annotator:
            raise InputError(
                f"{self.path.name} holds the labels of {annotator}. Choose another file for {self.annotator}."
            )
        if not all(set(own) <= set(getattr(self.inventory, name)) for name, own in vars(inventory).items()):
            raise OtherInventory(f"{self.path.name} was begun with other labels. Use that inventory, or another file.")
        return decisions


def _read(path: Path) -> tuple[str, Inventory, Decisions]:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a file of labels.")
    try:
        content = json.loads(path.read_bytes())
        check_version(path, content, "labels")
        decisions = {
            compound_key(own["modifier"], own["head"], own["compound"] or ""): own for own in content["decisions"]
        }
        return content["annotator"], Inventory(**content["inventory"]), decisions
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        where = f" See line {error.lineno}." if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path} is not a file of compoundlab's labels, or it is cut off.{where}") from error


def _table(decisions: Decisions, annotator: str) -> pl.DataFrame:
    return pl.DataFrame(list(decisions.values()), _SCHEMA).with_columns(annotator=pl.lit(annotator))  # type: ignore[arg-type]
