"""Install compoundlab into an empty environment outside the checkout, and use it: make wheel [ARGS=--git]"""

import hashlib
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/browser"))
from driver import serve  # noqa: E402


def contents(site):
    files = (file for folder in site.glob("compoundlab*") for file in folder.rglob("*") if file.is_file())
    return {file: hashlib.sha256(file.read_bytes()).digest() for file in files if file.suffix != ".pyc"}


def check(folder, from_git):
    def run(*command):
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    os.environ.pop("PYTHONPATH", None)
    os.environ.pop("COMPOUNDLAB_MIRROR", None)
    os.environ["COMPOUNDLAB_CACHE"] = str(folder / "cache")
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    if not from_git:
        run(programs / "pip", "wheel", "--quiet", "--no-deps", ROOT)
    run(
        programs / "pip",
        "install",
        "--quiet",
        f"git+{ROOT.as_uri()}" if from_git else next(folder.glob("*.whl")),
    )
    site = Path(run(programs / "python", "-c", "import compoundlab; print(compoundlab.__file__)").strip()).parents[1]
    assert site.is_relative_to(folder)
    before = contents(site)

    command = str(programs / "compoundlab")
    assert "idiomatic" in run(command, "explore", "melting pot", "--out", "figure.pdf")
    assert (folder / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert "is identical to the stored one" in run(command, "figure", "figure.pdf.bundle.zip")
    assert "Saved" in run(command, "build", "sotu", "--out", "mine.space")
    run(programs / "python", "-c", "from compoundlab_widgets import *; Explorer('Löwenzahn').table, TimeTravel().table")
    with serve(folder, [command, "lab", str(folder / "course")]) as address:
        start, token = address.split("/lab/")[0], address.split("?")[1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"What do noun compounds mean?" in direct.open(f"{start}/api/contents/00_start.ipynb?{token}").read()
    names = [sorted(file.name for file in own.glob("*.ipynb")) for own in (folder / "course", ROOT / "notebooks")]
    assert names[0] == names[1]
    assert contents(site) == before, "something wrote into the installed package"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        check(Path(name).resolve(), "--git" in sys.argv)
    print(f"The installed package works under Python {sys.version.split()[0]}.")
