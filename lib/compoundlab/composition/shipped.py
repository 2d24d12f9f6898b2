"""The default composer's fits on the default spaces, which come with the package so that no one waits for them."""

from pathlib import Path

import torch

from compoundlab.composition.kernel import Kernel
from compoundlab.composition.model import Model
from compoundlab.spaces.space import Space
from compoundlab.storage import read_container, write_container


def write_fit(model: Model, path: Path) -> None:
    """Only α is large, and it is kept in 8 bits. The leave-one-out vectors follow from it and its shares."""
    kernel = model.composer
    assert isinstance(kernel, Kernel)
    errors = model.space.vectors[model.trained_on[:, 2]] - kernel.left_out
    shares = torch.linalg.lstsq(kernel.alpha.permute(1, 2, 0), errors[..., None]).solution[..., 0].T
    # Rounding the running sums makes the errors of neighbouring rows cancel, and a prediction adds up thousands.
    step, codes = float(kernel.alpha.abs().max()) / 126, torch.zeros_like(kernel.alpha, dtype=torch.int8)
    for alpha, leaves, out in zip(kernel.alpha, kernel.leaves, codes, strict=True):
        order = leaves.argsort(stable=True)
        sums = (alpha[order].double() / step).cumsum(0).round()
        out[order] = sums.diff(dim=0, prepend=0 * sums[:1]).to(torch.int8)
    rows = {"trained_on": model.trained_on.int(), "dictionary": model.dictionary.int(), "leaves": kernel.leaves.byte()}
    write_container(
        path, "checkpoint", rows | {"codes": codes, "shares": shares, "trees": kernel.trees}, {"step": step}
    )


def read_fit(path: Path, space: Space) -> Model:
    stored, header = read_container(path, "checkpoint")
    stored = {name: value.to(space.device) for name, value in stored.items()}
    rows, kernel = stored["trained_on"].long(), Kernel(space.dimensions)
    kernel.pairs, kernel.alpha = space.vectors[rows[:, :2].T], stored["codes"] * header["step"]
    kernel.mean, kernel.trees, kernel.leaves = kernel.pairs.mean((0, 1)), stored["trees"], stored["leaves"].long()
    kernel.left_out = space.vectors[rows[:, 2]]
    for alpha, shares in zip(kernel.alpha, stored["shares"], strict=True):
        kernel.left_out.addcmul_(alpha, shares[:, None], value=-1)
    return Model("kernel", kernel, space, rows[:0, 0], rows, stored["dictionary"].long())
