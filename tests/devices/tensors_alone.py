"""The tensor code on a machine that has only Python 3.12, torch and NumPy, and not even pytest:

    PYTHONPATH=lib python3 tests/devices/tensors_alone.py

Every composer is fitted and ranked, and neighbours are searched, on the CPU and on the GPU.
"""

import sys

import torch
from pretended_gpu import second_device


def results(device):
    import compoundlab as cl
    from compoundlab.composition.composer import ClosedForm, Examples
    from compoundlab.composition.ranks import cosines, target_centric_ranks
    from compoundlab.composition.training import Recipe, train
    from compoundlab.networks import seeded

    cl.set_device(device)
    words = torch.randn(20, 8, generator=torch.Generator().manual_seed(0))
    modifier, head = torch.combinations(torch.arange(20)).T
    vectors = torch.cat([words, words[modifier] + 2 * words[head]])
    space = cl.Space(map(str, range(len(vectors))), vectors)
    x, modifier, head = space.vectors, modifier.to(device), head.to(device)
    examples = Examples(x[modifier], x[head], modifier, head, x[20:])
    found = {"search": space.search(x, 5)[0].mean()}
    for name, kind in cl.COMPOSERS.items():
        with seeded(0):
            composer = kind(8, 20).to(device)
        if isinstance(composer, ClosedForm):
            composer.solve(examples, lambda *_: None)
        elif kind.learns():
            train(composer, examples, examples, Recipe(0.1, max_epochs=10), 0, lambda *_: None)
        composed = composer.predict(examples.u, examples.v, examples.words)
        ranks = target_centric_ranks(composed, examples.observed, x, torch.arange(20, len(x), device=device))
        found |= {name: cosines(composed, examples.observed).mean(), f"{name}'s top 5": (ranks <= 5).float().mean()}
    return {name: float(value) for name, value in found.items()}


if __name__ == "__main__":
    sys.modules.update(dict.fromkeys("polars safetensors tqdm psutil platformdirs altair scipy sklearn".split()))
    cpu = results("cpu")
    with second_device():
        gpu = results("cuda")
    assert cpu["kernel's top 5"] > 0.9, cpu
    assert not (unlike := {name: (cpu[name], gpu[name]) for name in cpu if abs(cpu[name] - gpu[name]) > 0.05}), unlike
    print(
        f"{len(cpu)} results agree on", torch.cuda.get_device_name() if torch.cuda.is_available() else "a pretended GPU"
    )
