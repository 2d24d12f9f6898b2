import os
import signal
import subprocess
import sys

import polars as pl
import pytest

import compoundlab as cl
from compoundlab.cli import main


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["compoundlab", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code

    return run


def test_explore_prints_and_saves(run, tmp_path, capsys):
    assert not run("explore", "melting pot", "--out", "figure.svg")
    assert "melting pot: idiomatic" in capsys.readouterr().out
    assert "UMAP map" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert not run("figure", "figure.svg.bundle.zip")
    assert "is identical to the stored one" in capsys.readouterr().out
    assert (tmp_path / "figure-redrawn.svg").read_bytes() == (tmp_path / "figure.svg").read_bytes()


def test_several_compounds_go_into_one_figure(run, tmp_path):
    assert not run("explore", "olive oil", "melting pot", "Löwenzahn", "-k", "3", "--out", "slide.svg")
    table = cl.load_figure(tmp_path / "slide.svg").tables["table"]
    assert table["space"].to_list() == ["en-everyday", "en-everyday", "de-everyday"]
    assert "melting pot: idiomatic" in (tmp_path / "slide.svg").read_text(encoding="utf-8")


def test_fetch_fills_a_folder_that_then_serves_the_downloads(mirror, run, tmp_path, monkeypatch):
    assert not run("fetch", "stick", "--no-models")
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(tmp_path / "stick"))
    assert all(file.is_in(tmp_path / "stick") for found in cl.GOLD_SETS.values() for file in found.files)
    assert len(cl.load_ratings("reddy")) == 90
    assert "still lacks" not in str(run("fetch", "stick", "--no-models"))
    (tmp_path / "stick/reddy/ratings.txt").unlink()
    assert "still lacks reddy, the-280" in run("fetch", "stick", "--no-models")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["explore", "meltng pot"], "Did you mean melting pot"),
        (["explore", "olive oil", "--out", "a.txt"], "ends in .svg"),
        (["explore", "olive oil", "--out", "a.png", "--dpi", "0"], "dpi is a whole number"),
        (["figure", "nothing.zip"], "There is no file"),
        (["app", "--space", "nothing"], "neither a file nor"),
        (["build", "nowhere", "--out", "a.space"], "does not exist"),
        (["build", "sotu", "--out", "a.space", "--epochs", "1"], "Unknown setting of counts"),
        (["build", "corpus.txt", "--out", "corpus.txt"], "ends in .space"),
        (["convert", "en-wiki", "--out", "a.txt", "--sheet", "Pairs"], "Name it with --compounds"),
        (["convert", "de-wiki", "--out", "a.txt", "--compounds", "a.csv", "--columns", "c1"], "modifier=NAME"),
    ],
)
def test_mistakes_get_one_line(run, arguments, cause):
    assert cause in run(*arguments)


def test_build_then_explore(run, tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text("Olive oils are made from the olive, and oil is good.\n" * 50)
    (tmp_path / "list.csv").write_text("modifier,head\nolive,oil\n")
    assert not run("build", "corpus.txt", "--compounds", "list.csv", "--out", "my.space")
    assert {file.name for file in tmp_path.iterdir()} == {"corpus.txt", "list.csv", "my.space"}
    assert cl.load_compounds(tmp_path / "my.space")["occurrences"].to_list() == [50]
    assert not run("explore", "olive oil", "--space", "my.space", "--composer", "addition")
    assert "addition: cosine" in capsys.readouterr().out


def test_discover_then_count_then_quote(run, tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text("The palm oils are made from the palm, and oil is good.\n" * 50)
    assert not run("discover", "corpus.txt", "--out", "found.csv")
    assert cl.load_compounds(tmp_path / "found.csv").select("compound", "frequency").rows() == [("palm_oil", 50)]
    assert not run("build", "corpus.txt", "--out", "my.space", "--method", "counts", "--reduction", "sparse")
    assert not run("explore", "palm oil", "--space", "my.space", "--composer", "addition", "--corpus", "corpus.txt")
    assert "The  palm oils  are made" in capsys.readouterr().out


def test_lab_keeps_a_users_changes_and_jupyters_defaults(run, tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.append)
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    run("lab", "course")
    (tmp_path / "course/01_explorer.ipynb").write_text("mine")
    run("lab", "course")
    assert (tmp_path / "course/01_explorer.ipynb").read_text() == "mine"
    assert launched[1] == ["--LabApp.default_url=/lab/tree/00_start.ipynb"]


def test_starting_up_loads_nothing_heavy():
    code = "import sys, compoundlab.cli; print({'torch', 'polars', 'altair', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_convert_brings_vectors_in_and_out(run, tmp_path, capsys):
    (tmp_path / "v.txt").write_text("olive 1 0\noil 0 1\noliveoil 1 1\n")
    (tmp_path / "list.csv").write_text("w1;w2\nolive;oil\nolive;tree\n")
    assert not run("convert", "v.txt", "--compounds", "list.csv", "--out", "mine.space")
    assert "1 of 2 compounds have their three vectors. Written: 1 like oliveoil" in capsys.readouterr().out
    assert not run("convert", "mine.space", "--limit", "2", "--out", "two.txt")
    assert (tmp_path / "two.txt").read_text() == "2 2\nolive 1.0 0.0\noil 0.0 1.0\n"
    assert "would replace" in run("convert", "v.txt", "--out", "v.txt")


@pytest.mark.parametrize(("table", "out"), [("list.tsv", "list.tsv"), ("a-metadata.tsv", "a.tsv")])
def test_convert_never_replaces_its_table(run, tmp_path, table, out):
    (tmp_path / "v.txt").write_text("olive 1 0\noil 0 1\noliveoil 1 1\n")
    (tmp_path / table).write_text("olive\toil\n")
    assert "would replace" in run("convert", "v.txt", "--compounds", table, "--out", out)
    assert (tmp_path / table).read_text() == "olive\toil\n" and len(list(tmp_path.iterdir())) == 2


def test_convert_hands_each_file_its_options(run, tmp_path, monkeypatch):
    def read_table(path, language, **options):
        given.append(options)
        return pl.DataFrame({"modifier": ["öl"], "head": ["fass"], "compound": ["ölfass"]})

    given = []
    monkeypatch.setattr("compoundlab.datasets.catalogue.read_table", read_table)
    (tmp_path / "v.txt").write_text("öl 1,5 0\nfass 0 1,5\nölfass 1,5 1\n", encoding="utf-16")
    (tmp_path / "list.csv").touch()
    common = "convert v.txt --compounds list.csv --out a.space --encoding utf-16 --decimal ,".split()
    assert not run(*common, "--columns", "modifier=First, left", "--columns", "head=b,compound=c", "--sheet", "S")
    assert not run(*common, "--compounds-encoding", "cp1252", "--compounds-decimal", ".")
    columns = {"modifier": "First, left", "head": "b", "compound": "c"}
    assert given == [
        {"columns": columns, "sheet": "S", "encoding": "utf-16", "decimal": ","},
        {"columns": None, "sheet": None, "encoding": "cp1252", "decimal": "."},
    ]
    assert cl.load_space(tmp_path / "a.space").words == ["öl", "fass", "ölfass"]


@pytest.mark.parametrize(
    "command",
    ["discover a.csv", "build a.csv --out a.space", "explore Apfelbaum --space de-wiki --composer head --corpus a.csv"],
)
def test_a_corpus_is_handed_its_options(run, monkeypatch, command):
    def corpus(source, **options):
        raise cl.InputError(" ".join(options[name] for name in ("format", "encoding", "text_field", "year_field")))

    monkeypatch.setattr(cl, "Corpus", corpus)
    monkeypatch.setattr("compoundlab.corpus.corpus.Corpus", corpus)
    options = "--format csv --encoding cp1252 --text-field body --year-field date"
    assert run(*command.split(), *options.split()) == "Error: csv cp1252 body date"


def test_the_app_starts_in_vectors_of_another_encoding(run, tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("compoundlab_widgets.app.server.serve", lambda space, *more: served.extend(space.words))
    (tmp_path / "v.txt").write_text("öl 1 0\n", encoding="cp1252")
    assert not run("app", "--space", "v.txt", "--encoding", "cp1252") and served == ["öl"]


def test_figure_fails_for_another_picture_and_replaces_none(run, tmp_path):
    picture = cl.Plane().save(tmp_path / "k.svg")
    assert "would replace" in run("figure", "k.svg", "--out", "k.svg")
    picture.write_text("<svg/>")
    assert "and its bundle differ" in run("figure", "k.svg")


def test_a_command_that_is_told_to_end_leaves_nothing(run, tmp_path, monkeypatch):
    (tmp_path / "v.txt").write_text("olive 1 0\noil 0 1\n")
    monkeypatch.setattr(pl, "from_numpy", lambda *given, **more: signal.raise_signal(signal.SIGTERM))
    assert run("convert", "v.txt", "--out", "a.txt.xz") == 128 + signal.SIGTERM
    assert [file.name for file in tmp_path.iterdir()] == ["v.txt"]


def test_benchmark_takes_files_and_functions(run, tmp_path, capsys):
    words = cl.load_ratings("concrete-nn-printed").select("compound", score="compound_rating")
    words.write_csv(tmp_path / "mine.csv")
    (tmp_path / "model.py").write_text("def length(table):\n    return table['compound'].str.len_chars()")
    options = "--ratings concrete-nn-printed --space de-wiki --out a.tex --out a.svg"
    assert not run("benchmark", "mine.csv", "model.py:length", *options.split())
    assert "1.000 (1.000 to 1.000)" in capsys.readouterr().out and "model.py:length" in (tmp_path / "a.tex").read_text(
        "utf-8"
    )
    assert "would replace" in run("benchmark", "mine.csv", *options.split()[:4], "--out", "mine.csv")
