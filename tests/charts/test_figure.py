from itertools import combinations
from xml.etree import ElementTree

import pytest
import torch

import compoundlab as cl
from compoundlab.charts.labels import text_width


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("method", ["umap", "pca"])
@pytest.mark.parametrize(("k", "compare"), [(1, None), (10, None), (30, "addition")])
def test_labels_stay_inside_the_map_and_clear_of_each_other(method, k, compare):
    for compound in cl.load_compounds("en-wiki")["compound"][::2000]:
        found = cl.explore(compound, k=k, compare=compare)
        panel = found.map_panel(method)
        (left, right, low, high), size = panel.data["map-frame"].row(0), panel.size
        boxes = [
            (
                (x - left) / (right - left) * size["width"],
                (y - low) / (high - low) * size["height"],
                text_width(text, 12, bold),
            )
            for x, y, text, bold in panel.data["map"]["label_x", "label_y", "label", "is_main"].rows()
        ]
        assert len(boxes) == len(found.map(method).table)
        assert all(width / 2 - 1 <= x <= size["width"] - width / 2 + 1 for x, _, width in boxes)
        for (x, y, width), (x2, y2, width2) in combinations(boxes, 2):
            assert abs(x - x2) >= (width + width2) / 2 or abs(y - y2) >= 12, compound


def test_each_shared_word_has_a_link():
    found = cl.explore("railway station")
    assert found.lists_panel().data["lists"]["next_position"].count() == found.scores["overlap"][0] > 0


def test_a_new_compound_changes_only_a_widgets_data():
    first, second = (cl.explore(text).lists_panel().spec() for text in ("olive oil", "red herring"))
    assert {key for key in first if first[key] != second[key]} <= {"datasets", "params"}


@pytest.mark.parametrize("column", [False, True])
def test_altairs_own_methods_restyle_a_figure(toy, column):
    figure = cl.leaderboard(["addition", "matrix"], toy).chart()
    before = figure.bundle(column).svg
    changed = figure.configure_mark(color="#aa0000").configure_text(fontSize=17).configure_range(category=["#00aa00"])
    svg = changed.properties(title="Mine").bundle(column).svg
    for mark in ("#aa0000", 'font-size="17px"', "#00aa00", ">Mine<"):
        assert mark in svg and mark not in before
    assert figure.bundle(column).svg == before


def test_a_change_to_a_panel_stays_within_its_figure():
    figure = cl.explore("olive oil").chart("pca")
    figure.panels["lists"].layer[0].mark.fontSize = 23
    assert 'font-size="23px"' in figure.bundle().svg
    assert 'font-size="23px"' not in cl.explore("olive oil").chart("pca").bundle().svg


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
