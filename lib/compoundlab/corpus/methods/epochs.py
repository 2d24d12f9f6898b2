"""Training that resumes after its last finished epoch."""

from collections.abc import Iterator

from torch import Tensor

from compoundlab.cache import Step
from compoundlab.progress import tracked
from compoundlab.storage import read_container, write_container


def resumed(step: Step, weights: dict[str, Tensor], epochs: int) -> Iterator[int]:
    """The epochs that are still to do. ``weights`` are restored first, and stored after each."""
    checkpoint, done = step.folder / "checkpoint", 0
    step.make_room()
    if step.has("checkpoint"):
        saved, header = read_container(checkpoint, "checkpoint")
        done = header["done"]
        for name, tensor in weights.items():
            tensor.copy_(saved[name])
        del saved
    for epoch in tracked(range(epochs), "Training", epochs):
        if epoch >= done:
            yield epoch
            write_container(checkpoint, "checkpoint", weights, {"done": epoch + 1})
