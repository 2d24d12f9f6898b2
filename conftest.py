"""For the tests and for the examples in docstrings."""

import os
from pathlib import Path

import pytest

if "PYTEST_XDIST_WORKER" in os.environ:  # several threads in each would spin while they wait for a core
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, and so a process. The notebooks take longest, and so go first."""
    items.sort(key=lambda item: item.path.parent.name != "notebooks")
    for item in items:
        if item.path.parent.name != "notebooks":
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}.{item.path.stem}"))
        # The examples of public names work on the embedded data.
        if isinstance(item, pytest.DoctestItem) and "compoundlab" in item.dtest.docstring.partition(">>>")[2]:
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPOUNDLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("COMPOUNDLAB_DEVICE", "cpu")
        if mirror := os.environ.get("COMPOUNDLAB_MIRROR"):  # tests change their folder
            patch.setenv("COMPOUNDLAB_MIRROR", str(Path(mirror).resolve()))
        yield


@pytest.fixture(autouse=True)
def examples_write_to_a_folder_of_their_own(request, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
