import re
import tomllib
import warnings
from pathlib import Path

import pytest

import compoundlab as cl

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_conda_environment_follows_pyproject():
    python, *conda, pip, own = re.findall(r"^ +- (\S.*)$", (ROOT / "environment.yml").read_text(), re.MULTILINE)[2:-1]
    assert python == "python=" + (ROOT / ".python-version").read_text().strip()
    assert python.replace("=", ">=") == "python" + PROJECT["requires-python"]
    assert set(conda) <= {*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["gensim"]}
    assert (pip, own) == ("pip", "pip:") and "-e .[gensim]" in (ROOT / "environment.yml").read_text()


def test_every_public_name_loads():
    assert all(getattr(cl, name) is not None for name in cl.__all__)
    assert cl.__version__ == PROJECT["version"]


def test_a_deprecated_call_of_ours_is_an_error():
    def warn_in(module):
        warnings.warn_explicit("old", DeprecationWarning, "file.py", 1, module=module)

    for module in ("compoundlab.spaces.space", "compoundlab_widgets.explorer", __name__):
        with pytest.raises(DeprecationWarning):
            warn_in(module)
