"""The pretended GPU must catch the mistakes that a real one would, and let pass what that allows."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from pretended_gpu import second_device

import compoundlab as cl
from compoundlab.composition.kernel import Kernel

MISTAKES = {
    "a sum": lambda x: x + torch.ones(3),
    "a product of a view": lambda x: x[None].T @ torch.ones(1, 3),
    "a list of tensors": lambda x: torch.cat([x, torch.ones(1)]),
    "numpy": lambda x: (2 * x).numpy(),
    "positions from the GPU": lambda x: torch.ones(3)[x.long()],
    "values for positions": lambda x: x.__setitem__([0, 1], torch.ones(2)),
    "a layer left behind": lambda x: torch.nn.Linear(3, 1)(x),
    "a generator left behind": lambda x: x.normal_(generator=torch.Generator()),
    "a copy that went back": lambda x: x.cpu() * x,
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_it_catches(mistake):
    with second_device(), pytest.raises((RuntimeError, TypeError), match="GPU|device"):
        MISTAKES[mistake](torch.ones(3, device="cuda"))


def test_it_allows_what_cuda_allows():
    with second_device():
        x = torch.ones(3).to("cuda")
        x[:2] = torch.zeros(2)
        y = torch.nn.Linear(2, 2).to(x.device)(x[torch.tensor([0, 2])] * torch.tensor(2.0))
        assert y.is_cuda and x.new_zeros(1).is_cuda and torch.zeros(1).to(x).is_cuda
        assert x.cpu().numpy().tolist() == [0, 0, 1] and x.is_cuda


def test_it_catches_a_mistake_planted_in_a_composer(make_toy, toy_split, monkeypatch):
    monkeypatch.setattr(Kernel, "prior", lambda self, u, v: torch.zeros(u.shape) + u + v)
    cl.fit("kernel", make_toy(), toy_split)
    with second_device(), pytest.raises(RuntimeError, match="GPU|device"):
        monkeypatch.setenv("COMPOUNDLAB_DEVICE", "cuda")
        cl.fit("kernel", make_toy(), toy_split)


def test_the_tensor_code_runs_with_torch_and_numpy_alone():
    script = Path(__file__).with_name("tensors_alone.py")
    assert "results agree" in subprocess.check_output([sys.executable, script], text=True)
