from itertools import combinations
from xml.etree import ElementTree

import pytest
import torch

import compoundlab as cl
from compoundlab.charts.labels import text_width
from compoundlab.charts.maps import draw_map
from compoundlab.charts.neighbours import draw_lists


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("method", ["umap", "pca"])
@pytest.mark.parametrize(("k", "compare"), [(1, None), (10, None), (30, "addition")])
def test_labels_stay_inside_the_map_and_clear_of_each_other(method, k, compare):
    for compound in cl.load_compounds("en-wiki")["compound"][::2000]:
        found = cl.explore(compound, k=k, compare=compare)
        drawing = draw_map(found, method)
        labels = [mark for mark in drawing.marks if mark.get("align") == "center"]
        assert len(labels) == len(found.map(method).table)
        boxes = [(m["x"], m["y"], text_width(m["text"], m["size"], m["weight"] == "bold"), m["size"]) for m in labels]
        assert all(width / 2 - 1 <= x <= drawing.width - width / 2 + 1 for x, _, width, _ in boxes)
        for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
            assert abs(x - x2) >= (width + width2) / 2 or abs(y - y2) >= (height + height2) / 2, compound


def test_each_shared_word_has_a_link_and_every_word_is_a_target():
    found = cl.explore("railway station")
    marks = draw_lists(found).marks
    links = [mark for mark in marks if mark["kind"] == "line" and mark["x2"] - mark["x"] < 50]
    assert len(links) == found.scores["overlap"][0] > 0
    assert {mark.get("target") for mark in marks} - {None} == set(found.table["word"])


def test_the_figure_is_valid_and_exports(tmp_path):
    found = cl.explore("melting pot")
    found.chart().to_dict(validate=True)
    shown = texts(found.save(tmp_path / "a.svg").read_bytes())
    assert {
        "melting pot: idiomatic",
        "UMAP map",
        "melting pot (observed)",
        "pot (head)",
    } <= set(shown)
    assert found.save(tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert found.save(tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(cl.InputError, match="ends in .svg, .png, .pdf"):
        found.save(tmp_path / "a.doc")


def test_users_text_stays_text():
    words = ["<b>", "it's", '"+x+"', "=SUM(A1)", "&amp;", "<b>_it's"]
    space = cl.Space(words, torch.randn(6, 4, generator=torch.Generator().manual_seed(0)))
    shown = texts(cl.explore("<b> it's", space, "addition").chart("pca").bundle().svg)
    assert {'"+x+"', "=SUM(A1)", "&amp;", "<b> (modifier)"} <= set(shown)
