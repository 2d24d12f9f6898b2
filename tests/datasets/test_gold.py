import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import compoundlab as cl
from compoundlab.datasets.downloads import Download

TEXT = "huhn_+=er_käfig\t1\nerde_-e_öl\t2\nmaus_+=e_falle\t3\nhaus_tür\t4\n".encode()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A gold set of our own on a server on loopback, and the file behind it."""
    monkeypatch.delenv("COMPOUNDLAB_MIRROR", raising=False)
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "set.tsv").write_bytes(TEXT)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/set.tsv"
        file = Download("sets/ours.tsv", url, hashlib.sha256(TEXT).hexdigest())
        yield replace(cl.GOLD_SETS["gecodb-dev"], files=[file]), tmp_path / "set.tsv"
        server.shutdown()


def test_a_set_is_downloaded_once(served):
    gold, source = served
    assert gold.load()["compound"].to_list() == ["Hühnerkäfig", "Erdöl", "Mäusefalle", "Haustür"]
    source.unlink()
    assert gold.load().row(0) == ("Huhn", "Käfig", "Hühnerkäfig")


@pytest.mark.parametrize("content", [TEXT[:10], None])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(served, content):
    gold, source = served
    source.unlink() if content is None else source.write_bytes(content)
    with pytest.raises(cl.InputError, match="could not be downloaded.*save http"):
        gold.load()
    assert [file for file in (source.parent / "cache").rglob("*") if file.is_file()] == []


def test_a_changed_mirror_is_refused(served, monkeypatch):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(served[1].parent))
    with pytest.raises(cl.InputError, match="missing or changed"):
        served[0].load()


def test_the_registry_follows_the_manifest(mirror):
    listed = {
        line.split("\t")[0]: line.split("\t") for line in (mirror / "manifest.tsv").read_text("utf-8").splitlines()
    }
    used = [(file, gold) for gold in cl.GOLD_SETS.values() for file in gold.files]
    assert {file.name for file, _ in used} == listed.keys() - {"file", "semeval2022/train_one_shot.csv"}
    for file, gold in used:
        assert [file.name, file.sha256, file.url, gold.terms] == listed[file.name][:4]
        assert listed[file.name][4] in gold.credit
    ratings = cl.load_gold("mitchell-lapata")
    assert len(ratings) == 108 * 18 and "interest" in ratings.filter(head_1="rate")["modifier_1"]


def test_the_sets_have_their_published_sizes(mirror):
    tables = {name: cl.load_gold(name) for name in cl.gold_sets()["name"]}
    sizes = {"reddy": 90, "the-280": 280, "farahmand": 1042, "brysbaert": 39_954, "oseaghdha": 1443, "fares": 10_596}
    assert {name: len(tables[name]) for name in sizes} == sizes and len(tables["tratz-fine-random"]) == 19_158
    # As printed in Schulte im Walde 2022.
    rated = tables["reddy"].filter(compound="melting_pot").select("modifier_rating", "head_rating", "compound_rating")
    assert rated.row(0) == pytest.approx((1.0, 0.48, 0.54), abs=0.01)
    assert tables["farahmand"]["compound_rating"].median() == 1
