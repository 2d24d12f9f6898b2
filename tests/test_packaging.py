import re
import subprocess
import sys
import tomllib
from pathlib import Path

import compoundlab as cl

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_conda_environment_follows_pyproject():
    conda = set(re.findall(r"^ +- (\S+>=\S+)$", (ROOT / "environment.yml").read_text(), re.MULTILINE))
    pins = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["app"]
    renamed = {pin.replace("torch", "pytorch").replace("smart-open", "smart_open") for pin in pins}
    assert conda == renamed | {"python" + PROJECT["requires-python"]}


def test_every_public_name_loads():
    assert all(getattr(cl, name) is not None for name in cl.__all__)
    assert cl.__version__ == PROJECT["version"]


def test_the_tensor_code_runs_with_torch_and_numpy_alone():
    code = """
import sys
sys.modules.update(dict.fromkeys("polars safetensors tqdm psutil platformdirs altair scipy sklearn".split()))
import torch
import compoundlab as cl
from compoundlab.composition.composer import Examples
from compoundlab.composition.ranks import target_centric_ranks
from compoundlab.composition.training import Recipe, train

space = cl.Space(list("abcdefgh"), torch.eye(8) + 0.1)
x, ids = space.vectors, torch.arange(8)
examples = Examples(x, x.flip(0), ids, ids, x)
kernel, matrix = cl.COMPOSERS["kernel"](8), cl.COMPOSERS["matrix"](8)
kernel.solve(examples, lambda *_: None)
train(matrix, examples, examples, Recipe(max_epochs=30), 0, lambda *_: None)
for composer in (kernel, matrix):
    composed = composer.predict(examples.u, examples.v, examples.words)
    assert target_centric_ranks(composed, x, x, ids).tolist() == [1] * 8
print(space.search(x[2:3], 1)[1].item())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "2"
