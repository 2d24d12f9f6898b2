import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import compoundlab as cl
from compoundlab.relations import inputs, measures, prompts
from compoundlab.relations.calibration import best_exponent, sharpened
from compoundlab.relations.published import PUBLISHED


def table(*rows, columns=("modifier", "head", "relation")):
    return pl.DataFrame([row.split() for row in rows], columns, orient="row")


@pytest.mark.parametrize(
    ("number", "expected"), list(enumerate(["AAAA", "BBBA", "CCAA", "BAAA", "BBBA", "BCAA", "BCBA"], 2))
)
def test_the_baselines_by_hand(number, expected):
    train = table("m a B", "m b B", "m c A", "n h C", "o h C", "p h B", "q d A", "q e A", "q f A", "q g A", "r i B")
    test = table("m h ?", "r h ?", "r new ?", "new new ?")
    if number in (5, 6, 7, 8):
        test = table("m h ?", "r j ?", "r new ?", "new new ?")
        train = pl.concat([train, table("s j C")])
    assert "".join(cl.fit_relations(train, None, f"baseline-{number}").predict(test)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("by", ["random", "both"])
def test_the_baselines_reproduce_table_7_11(mirror, by):
    found = cl.compare_relations("tratz-fine", [f"baseline-{n}" for n in range(1, 9)], by, seeds=10).table
    assert found["f1"].to_list() == pytest.approx(
        [PUBLISHED["tratz-fine", by, name][0] for name in found["name"]], abs=0.01
    )


@pytest.mark.parametrize(
    "name", ["logistic", "svm", "smlp", "dmlp", "snow", "snow-generalised", "path-lstm", "integrated"]
)
def test_each_model_learns_a_relation_that_its_input_shows(toy, labelled, toy_paths, name):
    given = "head" if name == "smlp" else None
    classifier = cl.fit_relations(labelled.train, labelled.dev, name, given, space=toy, paths=toy_paths)
    assert classifier.evaluate(labelled.test).summary["f1"] > (0.6 if name in ("logistic", "svm") else 0.7)
    assert classifier.probabilities(labelled.test).sum_horizontal().to_list() == pytest.approx([1] * 100, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        ("knn", {}, KNeighborsClassifier(12, weights="distance")),
        ("logistic", {"C": 3}, LogisticRegression(alpha=1 / 3)),
        ("svm", {"C": 3}, LinearSVC(C=3)),
    ],
)
def test_the_shallow_models_agree_with_scikit_learn(toy, labelled, name, settings, peer):
    ours = cl.fit_relations(labelled.train, None, name, space=toy, **settings)
    train, test = (ours.inputs(part[:, :2]).dense / 32**0.5 for part in (labelled.train, labelled.test))
    if name == "knn":
        train, test = map(torch.nn.functional.normalize, (train, test))
    theirs = peer.fit(train, labelled.train["relation"]).predict(test)
    assert (ours.predict(labelled.test).to_numpy() == theirs).mean() >= 0.97


def test_two_outputs_and_a_seed(toy, labelled):
    first, second = (
        cl.fit_relations(labelled.train, labelled.dev, "dmlp", labels=["relation", "side"], space=toy, width=16)
        for _ in "12"
    )
    assert first.evaluate(labelled.test, "side").summary["accuracy"] > 0.7
    assert first.probabilities(labelled.test).equals(second.probabilities(labelled.test))


def test_nothing_is_scored_on_what_it_was_trained_on(toy, labelled):
    classifier = cl.fit_relations(labelled.train, None, "knn", space=toy)
    with pytest.raises(cl.InputError, match="trained on"):
        classifier.evaluate(labelled.train)
    summary = classifier.evaluate(pl.concat([labelled.train.head(7), labelled.test])).summary
    assert (summary["n"], summary["skipped"]) == (100, 7)
    assert classifier.interpret(labelled.train["compound"][0]).trained_as == [labelled.train["relation"][0]]


def test_unknown_words_get_an_answer_and_are_listed(toy, labelled):
    classifier, test = cl.fit_relations(labelled.train, None, "knn", space=toy), table("w1 zork R0", "w39 w39 R1")
    report = classifier.evaluate(test)
    assert (len(classifier.predict(test)), report.missing, report.summary["coverage"]) == (2, ["zork"], 0.5)
    assert classifier.predict(test.clear()).is_empty()
    with pytest.raises(cl.InputError, match="zork"):
        classifier.interpret("w1 zork")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": "forest"}, "Unknown model"),
        ({"inputs": "tail"}, "Unknown input"),
        ({"labels": "sense"}, "no column sense"),
        ({"labels": ["relation", "side"]}, "one column"),
        ({"depth": 3}, "Unknown setting"),
    ],
)
def test_a_slip_is_named(toy, labelled, change, message):
    with pytest.raises(cl.InputError, match=message):
        cl.fit_relations(labelled.train, **{"model": "knn", "space": toy, **change})


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=60))
def test_f1_is_scikit_learns(pairs):
    gold, predicted = np.array(pairs).T
    found, counts = measures.cells(gold, predicted)
    assert measures.f1(*found, counts, 5) == pytest.approx(f1_score(gold, predicted, average="weighted"))


def test_a_report_and_its_studies(toy, labelled, toy_paths):
    good, poor = (
        cl.fit_relations(labelled.train, None, name, space=toy, paths=toy_paths).evaluate(labelled.test)
        for name in ("baseline-4", "baseline-2")
    )
    assert good.compare(poor)["p"][0] < 0.01 and poor.compare(poor).row(0)[1:5] == (0, 0, 0, 1)
    assert poor.intervals["f1"][0] < poor.summary["f1"] < poor.intervals["f1"][1]
    assert poor.confusion["n"].sum() == poor.relations["n"].sum() == 100
    assert cl.memorisation(good).table.select("name", "accuracy").row(0) == ("the head's usual relation", 1)
    assert cl.where_paths_help(poor, good, toy_paths).table["n"].sum() == 200
    curves = cl.learning_curves(labelled, "baseline-4", shares=[0.05, 1], space=toy)
    assert curves.table["f1"].is_sorted() and b"training pairs" in curves.chart().bundle().svg.encode()
    assert b"R0" in poor.chart().bundle().svg.encode()


@pytest.mark.parametrize("by", ["modifier", "head", "both"])
def test_lexical_splits_of_word_pairs_share_no_word(by):
    split = cl.relation_split("wordnet", by)
    columns = {"modifier": ["x"], "head": ["y"], "both": ["x", "y"]}[by]
    train, test = ({word for name in columns for word in part[name]} for part in (split.train, split.test))
    assert split.test.columns == ["x", "y", "relation"] and test and not train & test


def test_a_spreadsheet_of_labels(tmp_path):
    (file := tmp_path / "own.csv").write_text(
        "Modifier;Head;Relation\nolive;oil;from \nbaby;oil;for\npalm;oil;from\nlamp;oil;\n"
    )
    assert cl.fit_relations(cl.load_compounds(file), model="knn").classes["relation"].to_list() == ["for", "from"]


def test_encoded_pairs_are_kept_and_do_not_depend_on_their_batch(tiny_encoder, monkeypatch):
    prompt, pairs = (
        cl.Prompt(tiny_encoder, "the {x} {mask} {y}"),
        [(f"w{n}", "w1 w2"[: 2 + n % 2 * 3]) for n in range(40)],
    )
    together = prompt.vectors(pairs)
    assert together.shape == (40, 96) and (together[3] - prompt._encode(pairs[3:4])[0]).abs().max() < 0.1
    prompts._encoded.cache_clear()
    monkeypatch.delattr(cl.Prompt, "_encode")
    assert torch.equal(prompt.vectors(pairs[::-1]), together.flip(0))


def test_the_default_is_the_best_that_can_be_had(toy, labelled, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "encoders", lambda *_: [cl.Prompt(tiny_encoder)])
    classifier = cl.fit_relations(labelled.train, labelled.dev, space=toy)
    assert classifier.name == "best" and classifier.evaluate(labelled.test).summary["f1"] > 0.6
    monkeypatch.setattr(inputs, "encoders", lambda *_: [cl.Prompt(str(tmp_path))])
    with pytest.warns(UserWarning, match="needs no download"):
        assert cl.fit_relations(labelled.train, labelled.dev, space=toy).name == "integrated"
    with pytest.raises(cl.InputError, match="can't be loaded"):
        cl.fit_relations(labelled.train, labelled.dev, "best", space=toy)


def test_with_no_head_shared_the_published_baseline_5_is_baseline_2():
    assert PUBLISHED["tratz-fine", "head", "baseline-5"] == PUBLISHED["tratz-fine", "head", "baseline-2"]


@pytest.mark.parametrize("exponent", [0.5, 2])
def test_calibration_undoes_too_much_and_too_little_confidence(exponent):
    generator = torch.Generator().manual_seed(0)
    true = torch.randn(5000, 4, generator=generator).softmax(1)
    labels, said = torch.multinomial(true, 1, generator=generator)[:, 0], (true.log() * exponent).softmax(1)
    mended = sharpened(said, best_exponent(said, labels))
    assert (mended - true).abs().mean() < 0.015 and torch.equal(mended.argmax(1), said.argmax(1))
