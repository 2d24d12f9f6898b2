"""Each change that a notebook suggests to its reader."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

import compoundlab as cl

refresh = runpy.run_path(str(Path(__file__).with_name("refresh.py")))
COMMENTED = r"(?m)^# ([\w, ]+ = )", r"\1"
LONG = pytest.mark.long
VARIATIONS = {
    "03 in English": (('SPACE = "de-wiki"', 'SPACE = "en-wiki"'), LONG),
    "04 in English": (COMMENTED, LONG),
    "05 in German": (COMMENTED, LONG),
    "06 on a book": (COMMENTED, ()),
    "06 with GloVe": ((r'cl.Counts\(window=5, reduction="hellinger"\)', "cl.GloVe()"), LONG),
    "07 on own ratings": (COMMENTED, LONG),
    "07 on LADEC": (('"the-280"', '"ladec"'), LONG),
    "07 on Farahmand": (('"the-280"', '"farahmand"'), LONG),
    "08 on own ratings": (COMMENTED, LONG),
    "09 on own texts": (COMMENTED, LONG),
    "09 with periods of any size": (("most_frequent=50", "equal_size=False"), LONG),
    "11 in German": (COMMENTED, ()),
    "11 with other labels": ((r'"compound"\), ME\)', '"compound"), ME, ["made of", "other"])'), LONG),
}


def own_files(folder):
    speeches = [file.path for file in cl.Corpus("sotu").files]
    shutil.copy(max(speeches, key=lambda path: path.stat().st_size), folder / "book.txt")
    (folder / "texts").mkdir()
    for path in speeches[::3]:
        shutil.copy(path, folder / "texts")
    cl.load_gold("hypernymy-printed").select("compound", Rating="hypernymy").write_csv(
        folder / "mine.tsv", separator="\t"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", [pytest.param(name, marks=marks) for name, (_, marks) in VARIATIONS.items()])
def test_it_runs_to_the_end(name):
    def vary(notebook, folder):
        own_files(folder)
        del notebook.cells[len(notebook.cells) - len(refresh["solutions"](notebook)) :]  # they are for the usual data
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        assert any(re.search(VARIATIONS[name][0][0], cell.source) for cell in code)
        for cell in code:
            cell.source = re.sub(*VARIATIONS[name][0], cell.source)

    path = next(path for path in refresh["NOTEBOOKS"] if path.name[:2] == name[:2])
    notebook, _ = refresh["executed"](path, vary=vary)
    assert any(
        kind.startswith("image/")
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        for kind in out.get("data", {})
    )
