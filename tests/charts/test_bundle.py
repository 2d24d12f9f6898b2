import gc
import hashlib
import json
import random
import re
import struct
import subprocess
import sys
import weakref
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

import compoundlab as cl
from compoundlab.charts.rendering import size

FIXTURE = Path(__file__).parents[1] / "fixtures/v1.bundle.zip"


def changed(tmp_path, bundle_file=FIXTURE, **files):
    with zipfile.ZipFile(bundle_file) as old, zipfile.ZipFile(tmp_path / "changed.zip", "w") as new:
        for name in old.namelist():
            content = files.get(name.split(".")[0] if name.endswith("json") else name, old.read(name))
            new.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return tmp_path / "changed.zip"


def test_version_1_opens_whole():
    found = cl.load_figure(FIXTURE)
    assert found.title == "A toy space of two dimensions"
    assert found.tables["table"].row(0) == ("car", 1.0, 0.0)
    assert "cl.Plane(" in found.provenance["python"] and "u = car" in found.svg and "u = car" in found.stored_svg


def test_a_png_has_the_resolution_asked_for_and_a_page_no_outside_script(tmp_path):
    figure = cl.Plane().chart()
    png = figure.export(tmp_path / "a.png", dpi=192).read_bytes()
    assert struct.unpack(">II", png[16:24]) == pytest.approx([2 * side for side in size(figure.bundle().svg)], abs=1)
    assert struct.unpack(">I", png.split(b"pHYs")[1][:4])[0] == pytest.approx(192 / 0.0254, abs=1)
    figure.export(tmp_path / "b.html", bundle=False)
    assert {file.name for file in tmp_path.iterdir()} == {"a.png", "a.png.bundle.zip", "b.html"}
    assert "<script src" not in (tmp_path / "b.html").read_text(encoding="utf-8")


def test_a_chart_that_the_user_changed_keeps_its_data_and_provenance(tmp_path):
    figure = cl.explore("Löwenzahn", composer="addition").chart("pca").properties(title="Mine")
    for column in (False, True):
        found = cl.load_figure(figure.export(tmp_path / "a.zip", column=column))
        assert (
            ">Mine<" in found.svg and found.provenance["spaces"][0]["name"] == "de-everyday" and "map" in found.tables
        )


def test_the_same_figure_gives_the_same_file():
    assert cl.Plane().chart().bundle().render("zip") == cl.Plane().chart().bundle().render("zip")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bundle": {"format": "figure", "version": 99, "tables": []}}, "newer compoundlab"),
        ({"bundle": []}, "damaged"),
        ({"provenance": {}}, "damaged"),
        ({"figure": b"{"}, "damaged"),
        ({"data/table.parquet": b"PAR1"}, "damaged"),
    ],
)
def test_a_damaged_bundle_is_refused(tmp_path, files, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.load_figure(changed(tmp_path, **files))


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    return cl.Plane().save(tmp_path_factory.mktemp("plane") / "plane.zip")


@pytest.mark.parametrize(
    "entry", ["data/table.csv", "data/table.parquet", "figure.svg", "figure.vl.json", "provenance.json"]
)
def test_an_edited_entry_is_named(tmp_path, plane, entry):
    edited = zipfile.Path(plane, entry).read_bytes() + b" "
    with pytest.raises(cl.InputError, match=f"differs from the original: {entry}.$"):
        cl.load_figure(changed(tmp_path, plane, **{entry.split(".")[0] if "json" in entry else entry: edited}))


def test_an_edited_table_shows_in_a_bundle_without_hashes(tmp_path):
    table = zipfile.Path(FIXTURE, "data/table.csv").read_bytes()
    assert cl.load_figure(changed(tmp_path, **{"data/table.csv": table.replace(b"1.0,", b"1.00,")})).tables
    with pytest.raises(cl.InputError, match="data/table.csv"):
        cl.load_figure(changed(tmp_path, **{"data/table.csv": table.replace(b"1.0,", b"2.0,")}))


@pytest.mark.parametrize("name", ["k.svg", "k.png", "k.pdf"])
def test_a_picture_that_is_not_its_bundles_is_refused(tmp_path, name):
    figure = cl.Plane().chart()
    assert cl.load_figure(figure.export(tmp_path / name, dpi=30)).tables
    figure.properties(title="Another").export(tmp_path / name, dpi=30, bundle=False)
    with pytest.raises(cl.InputError, match="and its bundle differ"):
        cl.load_figure(tmp_path / name)
    assert ">Another<" not in cl.load_figure(tmp_path / f"{name}.bundle.zip").stored_svg


def test_a_damaged_bundle_gives_an_error_and_never_other_data(tmp_path, plane):
    def read(path):
        found = cl.load_figure(path)
        return found.spec, found.provenance, found.stored_svg, {k: own.rows() for k, own in found.tables.items()}

    whole, rng, refused = read(plane), random.Random(0), 0
    for trial in range(400):
        damaged = bytearray(plane.read_bytes())
        damaged[-1 - rng.randrange(400 if trial % 2 else len(damaged))] ^= 1 << rng.randrange(8)
        (tmp_path / "damaged.zip").write_bytes(damaged)
        try:
            assert read(tmp_path / "damaged.zip") == whole
        except cl.InputError:
            refused += 1
    assert refused > 200


def test_text_that_xml_cannot_hold_is_replaced_everywhere(tmp_path):
    """In a process of its own, since the renderer would abort this one."""
    code = r"""
import json, polars as pl, compoundlab as cl
from compoundlab.charts.rendering import to_svg
labels = ["x\x0by", "x\x00y", "x\uffffy", "\U0001f600" * 60, "a" + "\U0001f600" * 60]
table = pl.DataFrame({"modifier": list("abcde"), "head": "h", "relation": labels})
figure = cl.agreement(table, table).chart().properties(title="t\x1b\ud800", description="d\x01")
for name in ("a.svg", "a.png", "a.pdf"):
    figure.export(name, dpi=30)
figure._repr_mimebundle_()
axis = {"labelExpr": json.dumps("e\x0c\x02\U0001f600\\b")}
encoding = {"x": {"field": "f\x03", "type": "nominal", "axis": axis}}
svg = to_svg({"data": {"values": [{"f\x03": "v"}]}, "mark": "point", "encoding": encoding})
open("b.svg", "w", encoding="utf-8").write(svg)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    texts = {text for name in ("a.svg", "b.svg") for text in ElementTree.parse(tmp_path / name).getroot().itertext()}
    assert {"x␋y", "x␀y", "x\ufffdy", "t␛\ufffd", "e␌␂\U0001f600\\b", "f␃"} <= texts


def test_a_cut_off_bundle_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(FIXTURE.read_bytes()[:-200])
    with pytest.raises(cl.InputError, match="damaged"):
        cl.load_figure(tmp_path / "cut.zip")


def test_a_bundle_reads_no_other_file(tmp_path):
    (tmp_path / "private.csv").write_text("word\nsecret\n")
    spec = {
        "data": {"url": (tmp_path / "private.csv").as_uri()},
        "mark": "text",
        "encoding": {"text": {"field": "word"}},
    }
    with pytest.raises(cl.InputError, match="refers to other files"):
        cl.load_figure(changed(tmp_path, figure=spec)).export(tmp_path / "a.svg")
    assert not (tmp_path / "a.svg").exists()


def test_a_result_keeps_none_of_its_arguments_alive(make_toy):
    space = make_toy()
    found, watched = cl.compare_neighbours("w1", space), weakref.ref(space)
    del space
    gc.collect()
    assert watched() is None and found.chart().provenance["spaces"][0]["name"] == "toy"


def test_a_cached_fit_has_the_same_provenance_as_a_new_one(make_toy):
    space = make_toy(seed=71)
    first, second = (cl.leaderboard(["matrix"], space, seed=3).chart().provenance for _ in range(2))
    assert first == second and first["models"] == [
        {"composer": "matrix", "recipe": "quick", "solver": "least squares", "seed": 3}
    ]


def test_from_a_spreadsheet_to_a_paper_s_column(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cl.load_ratings("wordnet").head(40).select("modifier", "head", mean="compound_rating").write_csv("mine.csv")
    with pytest.raises(cl.InputError, match="compound='…' for that of the whole.*numbers are: mean"):
        cl.load_ratings("mine.csv", compound="Compound")
    ratings = cl.load_ratings("mine.csv", compound="Mean", rated_by="our study")
    scatter = cl.against_ratings(cl.predict_compositionality("en-wiki", ratings, "ADD"))
    assert "Ratings: our study." in repr(scatter)

    found = cl.load_figure(scatter.save("a.pdf", column=True, heading=False))
    assert "score (ADD, en-wiki)" in found.svg and "Predicted and rated" not in found.svg
    points = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", Path("a.pdf").read_bytes())[1])
    assert points / 72 * 2.54 == pytest.approx(8, abs=0.3)
    assert struct.unpack(">I", found.render("png", 72)[16:20])[0] == pytest.approx(points, abs=1)
    digest = hashlib.sha256(Path("mine.csv").read_bytes()).hexdigest()
    assert found.provenance["files"] == [{"name": "mine.csv", "sha256": digest}]
    exec(found.provenance["python"], {})
    assert cl.load_figure("recreated.svg").svg == found.svg
    assert "| p vs. best |" in cl.export_table(scatter.correlation, "a.md").read_text(encoding="utf-8")
