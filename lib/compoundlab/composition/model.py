"""A fitted composer, together with its space and what it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from compoundlab.composition.composer import ClosedForm, Composer, PhraseEncoder, Words
from compoundlab.composition.registry import composer_class
from compoundlab.composition.training import solver_of
from compoundlab.datasets.catalogue import embedded_spaces, load_space
from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.spaces.space import Space
from compoundlab.storage import read_container, write_container
from compoundlab.words.spelling import pieces

MAX_PHRASE = 100  # words
_ROW_LISTS = ("vocabulary", "trained_on", "dictionary")


@dataclass(eq=False, repr=False)
class Model:
    """What `fit` returns. The three tensors hold rows of the space."""

    name: str
    composer: Composer
    space: Space
    vocabulary: Tensor  # the words that have parameters of their own
    trained_on: Tensor  # modifier, head and compound of each training example
    dictionary: Tensor  # the compounds and constituents of the whole data set, against which ranks are taken
    source: Source | None = None
    options: dict[str, Any] = field(default_factory=dict)  # the composer's own, such as multimatrix's k
    recipe: dict[str, Any] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)  # epoch, train_loss, dev_loss, seconds
    skipped: list[str] = field(default_factory=list)  # train and dev compounds that could not be used

    def __repr__(self) -> str:
        return (
            f"<Model {self.name} on {self.space.name}: {self.composer.parameter_count():,} parameters, "
            f"trained on {len(self.trained_on):,} compounds, {len(self.skipped):,} skipped, solver: {self.solver}>"
        )

    @property
    def solver(self) -> str:
        """What found the parameters: "least squares", "descent", or "none" for a fixed formula."""
        return solver_of(type(self.composer), self.recipe.get("max_epochs", 1))

    def compose(self, modifier: str | Sequence[str], head: str | Sequence[str]) -> Tensor:
        """The vector for a modifier and a head, or a matrix for two lists.

        For a training compound this is partly recall. To compare with an observed vector, use `held_out`.
        """
        composed = self.compose_rows(self._pairs(modifier, head))
        return composed[0] if isinstance(modifier, str) else composed

    def held_out(self, modifier: str | Sequence[str], head: str | Sequence[str]) -> Tensor:
        """Like `compose`, but as if the compound had been left out of training."""
        pairs, words = self._pairs(modifier, head), self.space.words
        # The compound may have been trained on under another analysis: Arbeit or Arbeits + Zimmer.
        known = self.space.vocabulary
        whole = (
            known.find(" ".join(known.language.in_order(words[m], words[h])), singular=False) for m, h in pairs.tolist()
        )
        compounds = pairs.new_tensor([-1 if row is None else row for row in whole])
        composed = self.held_out_rows(torch.column_stack([pairs, compounds]))
        return composed[0] if isinstance(modifier, str) else composed

    def encode(self, phrase: str | Sequence[str]) -> Tensor:
        """The paraphrase encoder's vector for a phrase of any length, or a matrix for a list of them."""
        if not isinstance(self.composer, PhraseEncoder):
            raise InputError(f"{self.name} composes a modifier and a head. The composer paraphrase takes any phrase.")
        phrases = [
            [self.space.row(word) for word in pieces(text)]
            for text in ([phrase] if isinstance(phrase, str) else phrase)
        ]
        if not phrases or not all(0 < len(rows) <= MAX_PHRASE for rows in phrases):
            raise InputError(f"A phrase has between 1 and {MAX_PHRASE} words.")
        rows = pad_sequence(list(map(torch.tensor, phrases)), batch_first=True, padding_value=-1).to(self.space.device)
        with torch.no_grad():
            vectors = torch.cat([self.composer.encode_rows(self.space, part) for part in rows.split(1024)])
        return vectors[0] if isinstance(phrase, str) else vectors

    def _pairs(self, modifier: str | Sequence[str], head: str | Sequence[str]) -> Tensor:
        modifiers, heads = ([side] if isinstance(side, str) else list(side) for side in (modifier, head))
        if len(modifiers) != len(heads) or isinstance(modifier, str) != isinstance(head, str):
            raise InputError("Give one modifier and one head, or two lists of the same length.")
        if not all(isinstance(word, str) for word in (*modifiers, *heads)):
            raise InputError("A model composes words of its space, not vectors.")
        rows = [[self.space.row(word) for word in side] for side in (modifiers, heads)]
        return torch.tensor(rows, dtype=torch.long, device=self.space.device).T

    @cached_property
    def _own_rows(self) -> Tensor:
        size = len(self.vocabulary)
        rows = self.vocabulary.new_full((len(self.space),), size)
        return rows.index_copy_(0, self.vocabulary, torch.arange(size, device=rows.device))

    def inputs(self, rows: Tensor) -> tuple[Tensor, Tensor, Words]:
        """The composer's arguments for rows of modifier and head."""
        modifiers, heads = rows[:, 0], rows[:, 1]
        words = Words(self._own_rows[modifiers], self._own_rows[heads])
        return self.space.inputs[modifiers], self.space.inputs[heads], words

    def compose_rows(self, rows: Tensor) -> Tensor:
        return self.composer.predict(*self.inputs(rows))

    @cached_property
    def _examples(self) -> tuple[dict[tuple[int, int], int], dict[int, int]]:
        rows = self.trained_on.tolist()
        return {(m, h): at for at, (m, h, _) in enumerate(rows)}, {c: at for at, (*_, c) in enumerate(rows)}

    def held_out_rows(self, rows: Tensor) -> Tensor:
        """Rows of modifier, head and compound (-1 for none). A training example is recognised by either."""
        by_pair, by_compound = self._examples
        found = [by_pair.get((m, h), by_compound.get(c, -1)) for m, h, c in rows.tolist()]
        example = torch.tensor(found, dtype=torch.long, device=rows.device)
        seen = example >= 0
        if not seen.any():
            return self.compose_rows(rows)
        if not isinstance(self.composer, ClosedForm):
            first = " ".join(self.space.words[row] for row in rows[seen][0, :2])
            raise InputError(
                f"{self.name} was trained on {int(seen.sum()):,} of these compounds, such as “{first}”, and "
                "would only recall them. Use the test part, or HeldOut, which fits a model for each fold."
            )
        composed = self.composer.left_out[example]
        composed[~seen] = self.compose_rows(rows[~seen])
        return composed

    def save(self, path: str | Path) -> None:
        """Write one file that `load_model` opens."""
        tensors = {f"composer.{name}": value for name, value in self.composer.state_dict().items()}
        header = {name: getattr(self, name) for name in ("name", "options", "recipe", "history", "skipped")}
        header["space"] = {"name": self.space.name, "fingerprint": self.space.fingerprint}
        write_container(path, "model", tensors | {name: getattr(self, name) for name in _ROW_LISTS}, header)


def load_model(path: str | Path, space: str | Path | Space | None = None) -> Model:
    """Open a model that ``model.save`` wrote.

    Parameters
    ----------
    path : str or Path
        Its file.
    space : str, Path or Space, optional
        The space that it was fitted on. An embedded one can be left out.

    Returns
    -------
    Model
        As it was saved.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.fit("addition", "de-wiki", cl.make_split(cl.load_compounds("de-wiki"))).save("my.model")
    >>> cl.load_model("my.model").name
    'addition'
    """
    tensors, header = read_container(path, "model")
    own = header["space"]
    if space is None and own["name"] not in embedded_spaces():
        raise InputError(f"{path} belongs to the space {own['name']}. Pass that space as well.")
    space = load_space(own["name"] if space is None else space)
    if not space.had_fingerprint(own["fingerprint"]):
        raise InputError(f"{path} was fitted on a space {own['name']} whose vectors differ from {space.name}'s.")
    tensors = {name: value.to(space.device) for name, value in tensors.items()}
    rows: dict[str, Any] = {name: tensors.pop(name) for name in _ROW_LISTS}
    state = {name.removeprefix("composer."): value for name, value in tensors.items()}
    composer = composer_class(header["name"]).outline(space.dimensions, len(rows["vocabulary"]), **header["options"])
    for name, _ in list(composer.named_buffers()):  # their size follows the training set
        setattr(composer, name, state[name])
    composer.load_state_dict(state, assign=True)
    record = {name: header[name] for name in ("options", "recipe", "history", "skipped")}
    model = Model(header["name"], composer, space, **rows, **record)
    facts = {"composer": model.name, "file": Path(path).name, "solver": model.solver, **model.options, **model.recipe}
    model.source = called(load_model, locals()).stating(models=facts)
    return model
