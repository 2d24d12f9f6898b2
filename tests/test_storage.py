import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import compoundlab as cl
from compoundlab import storage


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v.txt").write_text("tea 2 0 1\ncup 0 2 1\ntea_cup 1 1 3\n")
    Path("r.csv").write_text("modifier,head,rating\ntea,cup,5\ntea,cup,3\n")
    Path("list.tsv").write_text("modifier\thead\ntea\tcup\n")
    Path("p.tsv").write_text("2.0\t0.0\n")
    Path("p-metadata.tsv").write_text("tea\n")
    Path("link").symlink_to(tmp_path, target_is_directory=True)
    cl.Space(["a", "b"], [[1, 0], [0, 1]]).save("a.space")
    cl.Space(["a", "b"], [[1, 0], [0, 1]]).export("own.txt")
    cl.export_table(pl.DataFrame({"modifier": ["tea"], "head": ["cup"]}), "own.csv")


WRITERS = {
    "limit": lambda: cl.load_space("v.txt", limit=2).export("v.txt"),
    "another path": lambda: cl.load_space("v.txt").export("link/v.txt"),
    "a new space": lambda: cl.Space(["tea"], cl.load_space("v.txt").vectors[:1]).export("v.txt"),
    "from an export": lambda: cl.load_space("own.txt", limit=1).export("own.txt"),
    "derived": lambda: cl.load_space("own.txt").centred().changed(name="mine").export("own.txt"),
    "the list": lambda: cl.load_space("v.txt", compounds="list.tsv").export("list.tsv"),
    "the metadata": lambda: cl.load_space("p.tsv").export("p-metadata.tsv"),
    "part of a space": lambda: cl.load_space("a.space", limit=1).save("a.space"),
    "ratings": lambda: cl.export_table(cl.load_ratings("r.csv", compound="rating"), "r.csv"),
    "filtered": lambda: cl.export_table(cl.load_compounds("r.csv").head(1), "r.csv"),
    "from a table's export": lambda: cl.export_table(cl.load_compounds("own.csv"), "own.csv"),
    "a timeline": lambda: (cl.load_space("a.space"), cl.load_timeline().save("a.space")),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_no_writer_replaces_an_input(write):
    def files():
        return {file: file.read_bytes() for file in Path().iterdir() if file.is_file()}

    before = files()
    with pytest.raises(cl.InputError, match="would replace"):
        write()
    assert files() == before


def test_a_space_is_saved_again_under_its_name():
    space = cl.load_space("a.space")
    space.name = "mine"
    space.save("a.space")
    assert cl.load_space("a.space").name == "mine"


def test_an_export_is_replaced_until_the_user_has_edited_it():
    table = cl.load_compounds("own.csv")
    cl.export_table(table.with_columns(head=pl.lit("pot")), "own.csv")
    assert cl.load_compounds("own.csv")["head"].to_list() == ["pot"]
    Path("own.csv").write_text("modifier,head\ntea,cup\nfire,door\n")
    with pytest.raises(cl.InputError, match="delete the file first"):
        cl.export_table(cl.load_compounds("own.csv").head(1), "own.csv")
    Path("own.csv").unlink()
    assert cl.export_table(table, "own.csv").exists()


def test_a_figure_tells_no_full_path(toy, tmp_path):
    toy.export("toy.txt")
    assert tmp_path.name not in str(cl.compare_neighbours("w1", cl.load_space("toy.txt")).chart().provenance)


def test_what_a_killed_process_left_is_removed_by_the_next_write():
    code = "import os; from compoundlab.storage import atomic\nwith atomic('b') as part: part.touch(); os._exit(0)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert len(list(Path().glob(".*.part"))) == 1
    old, recent, foreign = Path(f".{'0' * 32}.part"), Path(f".{'1' * 32}.part"), Path(".notes.part")
    for file in (old, recent, foreign):
        file.touch()
    for file in (old, foreign):
        os.utime(file, (0, 0))
    with storage.atomic("c") as unfinished:
        unfinished.touch()
        storage.write_bytes("d", b"")
        assert set(Path().glob(".*.part")) == {recent, foreign, unfinished}
