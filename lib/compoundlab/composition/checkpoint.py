"""Saving a long fit now and then, so that it can go on after an interrupt."""

import shutil
import time
from typing import Any

import torch
from torch import Tensor

from compoundlab.cache import Step

EVERY = 20.0  # seconds, at least


class Checkpoint:
    def __init__(self, step: Step) -> None:
        self._step, self._due = step, time.monotonic() + EVERY

    @torch.no_grad()
    def attach(self, tensors: list[Tensor], generators: list[torch.Generator]) -> Any:
        """These will be saved. If they have been, they are restored, and the facts of that moment are returned."""
        self._tensors, self._generators = tensors, generators
        if (saved := self._step.get("state")) is None:
            return None
        for at, tensor in enumerate(tensors):
            tensor.copy_(torch.from_numpy(saved[str(at)]).view(tensor.shape))
        for at, generator in enumerate(generators, len(tensors)):
            generator.set_state(torch.from_numpy(saved[str(at)]))
        return saved["facts"]

    def save_if_due(self, facts: Any) -> None:
        """Saving takes at most a twentieth of the time."""
        if (start := time.monotonic()) >= self._due:
            tensors = [*self._tensors, *(generator.get_state() for generator in self._generators)]
            arrays = {str(at): tensor.detach().cpu().numpy() for at, tensor in enumerate(tensors)}
            self._step.offer("state", {**arrays, "facts": facts})
            self._step.make_room()
            self._due = (now := time.monotonic()) + max(EVERY, 20 * (now - start))

    def delete(self) -> None:
        shutil.rmtree(self._step.folder, ignore_errors=True)
