import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score

import compoundlab as cl
from compoundlab.sentences import weights
from compoundlab_widgets import InSentences

SENTENCES = ["A gold mine of silver.", "We ate at the Gold Mine.", "Nothing here.", "Two gold-mines.", "The mine fell."]


def table(sentences=SENTENCES, **more):
    return pl.DataFrame({"compound": "gold mine", "sentence": sentences, **more})


def test_each_row_gets_its_reading_and_keeps_its_columns(tiny_judge):
    judged = cl.judge_sentences(table([*SENTENCES[:4], None], literal=[1, 0, 1, 0, 1]))
    assert judged["reading"].to_list() == ["idiomatic", "name", "not found", "idiomatic", "not found"]
    assert judged["literal"].is_null().to_list() == [False, False, True, False, True]
    assert judged["given_literal"].to_list() == [1, 0, 1, 0, 1] and judged["written"][3] == "gold-mines"
    assert len(judged["substitutes"][0]) and not {"gold", "mine"} & set(judged["substitutes"][0])
    assert cl.judge_sentences(table().clear())["literal"].dtype == pl.Float64


def test_a_file_as_excel_saves_it(tiny_judge, tmp_path):
    (file := tmp_path / "uses.csv").write_text(
        'Compound;Sentence\r\ngold mine;"A gold mine; a ""big"" one"\r\n', "utf-8-sig"
    )
    assert cl.judge_sentences(file)["sentence", "written"].rows() == [('A gold mine; a "big" one', "gold mine")]


def test_it_learns_from_a_table_of_ones_own(tiny_judge):
    taught = table([f"{n} {own}" for n in range(12) for own in ("gold-mine", "gold mine")], literal=["yes", "no"] * 12)
    first, second = cl.judge_sentences(table(["The gold-mine", "The gold mine"]), taught)["literal"]
    assert first > 0.5 > second


def test_no_sentence_is_judged_by_weights_that_learned_it(tiny_judge, monkeypatch):
    taught = table([f"{n} gold mine" for n in range(30)], literal=[True, False] * 15)
    seen, fit = [], weights.fitted
    monkeypatch.setattr(weights, "fitted", lambda x, y, found: seen.extend(found) or fit(x, y, found))
    cl.judge_sentences(taught.head(1), taught)
    assert seen and taught["sentence"][0] not in [own.use.text for own in seen]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((pl.DataFrame({"text": ["a"]}),), "columns compound and sentence"),
        ((table(), table()), "needs a column literal"),
        ((table(), table(literal=["maybe"] * 5)), "not 'maybe'"),
        ((table(), table(literal=[True] * 5)), "at least 3 literal and 3 idiomatic"),
    ],
)
def test_bad_input(tiny_judge, given, message):
    with pytest.raises(cl.InputError, match=message):
        cl.judge_sentences(*given)


def test_the_score_is_scikit_learns():
    random = np.random.default_rng(0)
    said, truth = random.random(200), random.random(200) > 0.7
    judged = pl.DataFrame(
        {"compound": np.arange(200) % 20, "literal": said, "given_literal": truth, "reading": "unsure"}
    )
    row = cl.evaluate_sentences(judged).table.row(0, named=True)
    assert row["low"] < row["f1"] == pytest.approx(f1_score(truth, said > 0.5, average="macro")) and row["n"] == 200


def test_the_map_has_the_compound_and_its_words_and_its_bundle_opens(tiny_judge, sotu, tmp_path):
    found = cl.map_uses("gold mine", [*SENTENCES, "<b>'A' gold mine</b>"], sotu, n=4, method="pca")
    assert dict(found.points["word"].value_counts().rows()) == {"gold mine": 4, "gold": 4, "mine": 5}
    assert "Nothing here." in found.lead[1]
    assert cl.load_figure(found.save(tmp_path / "uses.svg")).spec


def test_the_widget_follows_its_sentences(tiny_judge):
    widget = InSentences("gold mine", SENTENCES[:1], method="pca")
    widget.sentences = "\n".join(SENTENCES)
    assert widget.table["reading"].to_list() == ["idiomatic", "name", "not found", "idiomatic", "not found"]
    widget.close()


@pytest.mark.slow
def test_the_real_encoder_tells_senses_apart(real_encoder):
    pairs = {
        "hot potato": ["She burned her fingers on a hot potato from the oven.", "Pension reform is a hot potato."],
        "red flag": ["The lifeguard raised a red flag on the beach.", "His refusal to answer was a red flag."],
    }
    rows = pl.DataFrame({"compound": list(pairs), "sentence": list(pairs.values())}).explode("sentence")
    assert cl.judge_sentences(rows)["reading"].to_list() == ["literal", "idiomatic"] * 2
