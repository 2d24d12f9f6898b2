import polars as pl
import pytest

import compoundlab as cl
from compoundlab_widgets import Confusions, FillTheBlank, Interpreter, Labeller


def test_a_cell_lists_its_pairs_and_the_traits_refit(toy, labelled):
    widget = Confusions(labelled, "baseline-2", space=toy)
    true, predicted, n, _ = widget.result.confusion.row(-1)
    widget.select(true, predicted)
    assert len(widget.selection) == n
    widget.model, widget.inputs = "knn", "head"
    assert widget.result.model == widget.classifier.name == "knn: head" and widget.selection.is_empty()
    widget.close()


def test_the_interpreter_shows_an_error_and_recovers(toy, labelled):
    widget = Interpreter(cl.fit_relations(labelled.train, None, "baseline-4", space=toy), "<b>")
    assert "Type a compound" in widget.error
    widget.text = " W1  w5 "
    assert widget.table["relation"][0] == "R2" and len(widget.result.nearest) == 8
    widget.close()


def test_the_blank_moves(toy, toy_paraphrases):
    widget = FillTheBlank("w5", "w8", paraphraser=cl.Paraphraser(toy_paraphrases, toy))
    assert widget.result.slot == "pattern"
    widget.pattern = "w0"
    assert "two of the three" in widget.error
    widget.head = ""
    assert widget.result.slot == "head" and b"___ w0 w5" in widget.chart().bundle().svg.encode()
    widget.close()


def test_the_labeller_saves_resumes_and_reports_a_failure(toy, labelled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent, classifier = [], cl.fit_relations(labelled.train, None, "baseline-4", space=toy)
    monkeypatch.setattr(Labeller, "send", lambda self, message: sent.append(message))
    compounds, labels = pl.DataFrame({"modifier": ["w1", "w2"], "head": ["w5", "w3"]}), ["R0", "R1", "R2"]
    widget = Labeller(compounds, "A B", labels, suggest=classifier)
    widget._handle({"at": 0, "decision": {"relation": "R1"}})
    assert widget.table.select("head", "relation", "suggested").rows() == [("w3", "R1", "R0")]
    widget._handle({"at": 1, "decision": {"relation": "R9"}})
    assert "was not saved" in sent[-1]["error"] and sent[-1]["decision"] is None
    Labeller(compounds, "A B", labels)._handle({"view": "new"})
    assert [bool(item["decision"]) for item in sent[-1]["items"]] == [True, False]
    with pytest.raises(cl.InputError, match="labels of A B"):
        Labeller(compounds, "A-B", labels)
