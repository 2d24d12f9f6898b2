"""What the neural networks share: seeding, dropout, reading a sequence, and a training loop."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count

import torch
from torch import Tensor, nn

from compoundlab.device import has_fast_bfloat16
from compoundlab.errors import InputError, check_whole
from compoundlab.progress import tracked

MIN_STEPS = 150  # a small training set is gone through more often
_INITIALISING = threading.Lock()  # initial weights come from the one generator that all threads share


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Weights that are made within the block follow the seed. The user's random numbers are left alone."""
    with _INITIALISING, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def drop(x: Tensor, rate: float, generator: torch.Generator | None) -> Tensor:
    """Dropout, in steps of 1/256. One random number serves eight elements, which is far quicker on a CPU."""
    if not rate:
        return x
    cut = min(round(rate * 256), 255)
    bits = torch.empty((x.numel() + 7) // 8, dtype=torch.int64, device=x.device)
    bits.random_(-(2**63), None, generator=generator)
    kept = bits.view(torch.uint8)[: x.numel()].view(x.shape).ge_(cut)
    return x * kept.to(x.dtype).mul_(256 / (256 - cut))


class Reader(nn.LSTM):
    """An LSTM that gives its state after the last vector of each sequence. Sequences are padded on the right."""

    def __init__(self, inputs: int, states: int) -> None:
        super().__init__(inputs, states, batch_first=True)

    def read(self, vectors: Tensor, lengths: Tensor | None = None) -> Tensor:
        if lengths is None:
            return self(vectors)[0][:, -1]
        states = self(vectors[:, : int(lengths.max())])[0]
        return states[torch.arange(len(states), device=states.device), lengths - 1]


@dataclass(frozen=True)
class Schedule:
    """AdamW, with a learning rate that rises for the first tenth of the steps and then falls to zero."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.05

    def __post_init__(self) -> None:
        check_whole("epochs", self.epochs, 1)
        check_whole("batch_size", self.batch_size, 1)
        if not self.learning_rate > 0 or not self.weight_decay >= 0:
            raise InputError("learning_rate is greater than 0, and weight_decay at least 0.")


def descend(
    network: nn.Module,
    n: int,
    loss: Callable[[Tensor, torch.Generator], Tensor],
    dev_score: Callable[[], float] | None,
    schedule: Schedule,
    seed: int,
    task: str,
) -> list[dict[str, float]]:
    """Train on ``n`` examples, and leave in place the state with the highest dev score, or else the last.

    ``loss`` is given the rows of a batch and a generator. Returns epoch, train_loss, dev_score and seconds.
    """
    device, start = next(network.parameters()).device, time.perf_counter()
    generator, shuffler = torch.Generator(device).manual_seed(seed), torch.Generator().manual_seed(seed)
    batches = chain.from_iterable(
        torch.randperm(n, generator=shuffler).to(device).split(schedule.batch_size) for _ in count()
    )
    each = -(-max(-(-n // schedule.batch_size) * schedule.epochs, MIN_STEPS) // schedule.epochs)
    steps, rate = each * schedule.epochs, schedule.learning_rate
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=schedule.weight_decay, fused=True)
    mixed = device.type == "cpu" and has_fast_bfloat16(device)  # networks this small don't keep a GPU busy anyway
    history: list[dict[str, float]] = []
    best, total = None, torch.zeros((), device=device)
    for step, rows in zip(tracked(range(1, steps + 1), task, steps), batches, strict=False):
        optimiser.param_groups[0]["lr"] = rate * min(10 * step / steps, (steps + 1 - step) / (0.9 * steps))
        network.train()
        with torch.enable_grad(), torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            value = loss(rows, generator)
        value.backward()
        optimiser.step()
        optimiser.zero_grad()
        total += value.detach() / each
        if step % each:
            continue
        network.eval()
        with torch.no_grad():
            score = torch.nan if dev_score is None else dev_score()
        if score >= max((record["dev_score"] for record in history), default=-torch.inf):
            best = {name: state.clone() for name, state in network.state_dict().items()}
        seconds = time.perf_counter() - start
        history.append({"epoch": step // each, "train_loss": float(total), "dev_score": score, "seconds": seconds})
        total.zero_()
    if best is not None:
        network.load_state_dict(best)
    return history
