import polars as pl

import compoundlab as cl
from compoundlab_widgets import Labeller
from compoundlab_widgets.space_picker import SpacePicker
from compoundlab_widgets.upload import Upload


def test_an_upload_is_read_as_the_user_states():
    picker = SpacePicker(cl.Space(["Käse", "Brot", "Käsebrot"], [[1, 0], [0, 1], [1, 1]]))
    picker.children[1].value = True
    [upload] = (own for own in picker.children if isinstance(own, Upload) and own.label == "Compounds…")
    content = "Meine Liste\nA;B;n\nKäse;Brot;1.234\n".encode("cp1252")
    piece = {"name": "mine.csv", "size": len(content), "start": 0}
    upload._receive(piece, [content])
    assert 'role="alert"' in picker._note.value and "encoding" in picker._note.value
    picker._options["encoding"].value, picker._options["decimal"].value = "cp1252", ","
    picker._columns["modifier"].value, picker._columns["head"].value = "A", "B"
    upload._receive(piece, [content])
    assert picker.value.compounds.select("modifier", "head", "n").rows() == [("Käse", "Brot", 1234)]
    assert "mine.csv: Rows passed over" in picker._note.value
    read = picker.value.source.keywords["compounds"]
    assert read.positional == ("mine.csv",) and read.keywords["encoding"] == "cp1252"


def test_the_labeller_keeps_two_compounds_of_the_same_words_apart(tmp_path, monkeypatch):
    sent = []
    monkeypatch.setattr(Labeller, "send", lambda self, message: sent.append(message))
    table = pl.DataFrame({"modifier": "Land", "head": "Mann", "compound": ["Landsmann", "Landmann", "Landmann"]})
    labeller = Labeller(table, "me", ["from", "for"], tmp_path / "a.labels")
    for at, relation in enumerate(["for", "from"]):
        labeller._handle({"at": at, "decision": {"relation": relation}})
    labeller._handle({"view": 1})
    shown = [(item["compound"], item["decision"]["relation"]) for item in sent[-1]["items"]]
    assert shown == [("Landmann", "for"), ("Landsmann", "from")]
