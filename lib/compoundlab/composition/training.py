"""Gradient descent on the cosine loss, with early stopping."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from compoundlab.composition.composer import ClosedForm, Composer, Examples, Stop
from compoundlab.device import has_fast_bfloat16
from compoundlab.errors import InputError, check_choice
from compoundlab.progress import Progress

if TYPE_CHECKING:
    from compoundlab.composition.checkpoint import Checkpoint

RECIPES = ("quick", "thesis")
LEAST_SQUARES, DESCENT = "least squares", "descent"
History = list[dict[str, float]]  # epoch, train_loss, dev_loss, seconds


@dataclass(frozen=True)
class Recipe:
    """Adagrad's settings. The defaults are those of Dima 2019 §5.4."""

    learning_rate: float = 0.01
    dropout: float = 0.0
    batch_size: int = 100
    patience: int = 5  # epochs without a better dev loss, after which the best state is restored
    tolerance: float = 0.0  # by how much a dev loss must be better to count for the patience
    max_epochs: int = 1000
    fresh_start: bool = False  # forget the first step's gradient, see `_epoch`
    mixed_precision: bool = False  # multiply in bfloat16, on hardware that does so quickly
    warm_start: bool = False  # start from the least-squares solution, as epoch 0

    def __post_init__(self) -> None:
        if not 0 <= self.dropout < 1:
            raise InputError("dropout is at least 0 and less than 1.")
        for name in ("learning_rate", "batch_size", "patience"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be greater than 0.")
        if not self.max_epochs >= (not self.warm_start):
            raise InputError("max_epochs must be greater than 0, or 0 with warm_start.")

    @staticmethod
    def named(name: str, composer: type[Composer], solver: str | None = None, **changes: float) -> "Recipe":
        """Without a ``solver``, the quick recipe takes least squares unless a change has no meaning there."""
        check_choice("recipe", name, RECIPES)
        if changes.get("warm_start") and LEAST_SQUARES not in solvers(composer):
            raise InputError("This composer has no least-squares solution to start from.")
        if solver is not None:
            check_choice("solver for this composer", solver := re.sub("[-_]", " ", str(solver)), solvers(composer))
        for_descent = [key for key, value in changes.items() if (key, value) != ("dropout", 0)]
        for_descent += ["the thesis's recipe"] * (name == "thesis" and DESCENT in solvers(composer))
        if solver == LEAST_SQUARES and for_descent:
            raise InputError(
                f"Least squares has no use for {for_descent[0]}. Leave that out, or pass solver='descent'."
            )
        if solver != DESCENT and not for_descent and LEAST_SQUARES in solvers(composer):
            return Recipe(warm_start=True, max_epochs=0)
        quick = {"fresh_start": True, "tolerance": 2e-4, "patience": 2, **composer.quick}
        return Recipe(**{**composer.thesis, **(quick if name == "quick" else {}), **changes})  # type: ignore[arg-type]


def solvers(composer: type[Composer]) -> list[str]:
    if not composer.learns() or issubclass(composer, ClosedForm):
        return [LEAST_SQUARES] * composer.learns()
    # A parent class's least-squares solution is one for another formula.
    return [LEAST_SQUARES] * ("warm_start" in vars(composer)) + [DESCENT]


def solver_of(composer: type[Composer], max_epochs: int) -> str:
    """What finds the parameters, under a recipe with so many epochs."""
    return DESCENT if DESCENT in (known := solvers(composer)) and max_epochs else known[0] if known else "none"


def cosine_loss(composed: Tensor, observed: Tensor) -> Tensor:
    return 1 - cosine_similarity(composed, observed, eps=1e-12).mean()


def memory_needed(composer: Composer, recipe: Recipe) -> int:
    """Bytes for the parameters, Adagrad's sums, the best state so far, and the gradients of a batch."""
    tables = composer.word_tables()
    sparse = sum(table.weight.numel() for table in tables)
    dense = sum(parameter.numel() for parameter in composer.parameters()) - sparse
    batch = 20 * recipe.batch_size * sum(table.embedding_dim for table in tables)
    return 4 * ((3 if recipe.max_epochs else 1) * sparse + 5 * dense + batch)


def train(
    composer: Composer,
    examples: Examples,
    dev: Examples,
    recipe: Recipe,
    seed: int,
    progress: Progress,
    on_epoch: Callable[[History], None] | None = None,
    checkpoint: "Checkpoint | None" = None,
) -> History:
    """Train until the dev loss stops falling, leave the best state in place, and return each epoch's losses.

    With a ``checkpoint``, a long run that was interrupted goes on from where it was last saved.
    """
    history: History = []
    start = time.perf_counter()

    def loss_on(part: Examples) -> float:
        return float(cosine_loss(composer.predict(part.u, part.v, part.words), part.observed))

    def record(epoch: int, train_loss: float) -> float:
        dev_loss = loss_on(dev)
        seconds = time.perf_counter() - start
        history.append({"epoch": epoch, "train_loss": train_loss, "dev_loss": dev_loss, "seconds": seconds})
        if on_epoch is not None:
            on_epoch(history)
        return dev_loss

    best_loss = torch.inf
    if recipe.warm_start:
        progress(None, "least squares")
        with torch.no_grad():
            composer.warm_start(examples, dev)
        best_loss = record(0, loss_on(examples[:: 1 + len(examples) // 500]))
        if not recipe.max_epochs:
            return history
    # Generators of its own keep a fit repeatable while a widget fits another model in the background.
    composer.dropout, composer.generator = recipe.dropout, torch.Generator(examples.u.device).manual_seed(seed)
    for table in () if recipe.warm_start else composer.word_tables():
        table.perturb(composer.generator)
    best = {name: value.clone() for name, value in composer.state_dict().items()}
    to_beat, waited = best_loss, 0
    optimiser, shuffler = Adagrad(composer, recipe.learning_rate), torch.Generator().manual_seed(seed)
    tensors = [*composer.state_dict().values(), *best.values(), *optimiser.state()]
    if checkpoint and (saved := checkpoint.attach(tensors, [composer.generator, shuffler])):
        history[:], best_loss, to_beat, waited = saved
        start = time.perf_counter() - history[-1]["seconds"]

    def report(epoch: int) -> None:
        progress(None, f"epoch {epoch}" + (f", dev loss {best_loss:.4f}" if history else ""))

    try:
        for epoch in range(int(history[-1]["epoch"]) + 1 if history else 1, recipe.max_epochs + 1):
            dev_loss = record(epoch, _epoch(composer, examples, recipe, optimiser, shuffler, epoch, report))
            if dev_loss < best_loss:
                best_loss = dev_loss
                for name, value in composer.state_dict().items():
                    best[name].copy_(value)
            to_beat, waited = (dev_loss - recipe.tolerance, 0) if dev_loss < to_beat else (to_beat, waited + 1)
            if waited == recipe.patience:
                break
            if checkpoint:
                checkpoint.save_if_due([history, best_loss, to_beat, waited])
    except Stop:
        if not history:
            raise
    if checkpoint:
        checkpoint.delete()
    composer.load_state_dict(best)
    composer.generator = None
    return history


def _epoch(
    composer: Composer,
    examples: Examples,
    recipe: Recipe,
    optimiser: "Adagrad",
    shuffler: torch.Generator,
    epoch: int,
    report: Callable[[int], None],
) -> float:
    """One pass over the examples, and its mean loss."""
    device, total = examples.u.device, examples.u.new_zeros(())
    mixed = recipe.mixed_precision and has_fast_bfloat16(device)
    composer.train()
    for step, rows in enumerate(torch.randperm(len(examples), generator=shuffler).to(device).split(recipe.batch_size)):
        batch = examples[rows]
        with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
            composed = composer(batch.u, batch.v, batch.words)
        loss = cosine_loss(composed.float(), batch.observed)
        loss.backward()
        optimiser.step()
        if recipe.fresh_start and (epoch, step) == (1, 0) and not recipe.warm_start:
            # The cosine's gradient grows as the vector shrinks. From weights near zero the first one is
            # huge, and Adagrad, which divides by all past gradients, would crawl ever after.
            optimiser.forget()
        total += loss.detach() * len(rows)
        if step % 4 == 0:
            report(epoch)
    return float(total) / len(examples)


class Adagrad:
    """Adagrad (Duchi et al. 2011) that touches only the rows of a word table that the batch used.

    torch's own makes several sparse copies of every row, which dominates the time where a row is a matrix.
    """

    def __init__(self, composer: Composer, learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.sums = {table.weight: torch.zeros_like(table.weight) for table in composer.word_tables()}
        dense = [parameter for parameter in composer.parameters() if parameter not in self.sums]
        on_cpu = all(parameter.is_cpu for parameter in dense)
        self.dense = torch.optim.Adagrad([{"params": dense}], learning_rate, fused=on_cpu or None)

    def state(self) -> list[Tensor]:
        """The sums of the squared gradients."""
        return [*self.sums.values(), *(state["sum"] for state in self.dense.state.values())]

    def forget(self) -> None:
        for squares in self.state():
            squares.zero_()

    @torch.no_grad()
    def step(self) -> None:
        self.dense.step()
        self.dense.zero_grad()
        for table, squares in self.sums.items():
            gradient, table.grad = table.grad, None
            assert gradient is not None
            rows, where = gradient._indices()[0].unique(return_inverse=True)
            summed = table.new_zeros(len(rows), table.shape[1]).index_add_(0, where, gradient._values())
            touched = squares.index_select(0, rows).addcmul_(summed, summed)
            squares.index_copy_(0, rows, touched)
            table.index_add_(0, rows, summed.div_(touched.sqrt_().add_(1e-10)), alpha=-self.learning_rate)
