import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import compoundlab as cl

SCHEME = cl.Inventory.hybrid()
FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1.labels"


def test_the_hybrid_scheme_has_the_thesiss_sizes():
    assert [len(own) for own in vars(SCHEME).values()] == [57, 19, 5]
    assert (
        len(cl.Inventory.hybrid(collapsed=True).relations) == 43 and len(cl.Inventory.hybrid("en").prepositions) == 19
    )


def test_two_windows_lose_nothing_and_a_decision_can_be_taken_back(tmp_path):
    first, second = (cl.Annotation(tmp_path / "a.labels", "A", SCHEME) for _ in "12")
    first.decide("Holz", "Tür", "Holztür", "MATERIAL", "aus")
    second.decide("Haus", "Tür", "Haustür", "PART*", "von", ["lex_R"])
    assert cl.load_labels(first.path, collapsed=True)["relation"].to_list() == ["MATERIAL", "PART"]
    first.decide("Holz", "Tür", "Holztür", None)
    assert second.table.select("compound", "marks").rows() == [("Haustür", ["lex_R"])]


def test_anothers_file_is_never_written(tmp_path):
    mine, theirs = (cl.Annotation(tmp_path / "a.labels", name, SCHEME) for name in "AB")
    theirs.decide("Holz", "Tür", "Holztür", "MATERIAL")
    before = theirs.path.read_bytes()
    for attempt, message in (
        (lambda: mine.decide("Holz", "Tür", "Holztür", "PART"), "labels of B"),
        (lambda: cl.Annotation(theirs.path, "A", SCHEME), "labels of B"),
        (lambda: cl.Annotation(theirs.path, "B", cl.Inventory({"a": "", "b": ""})), "other labels"),
        (lambda: theirs.decide("Holz", "Tür", "Holztür", "WOOD"), "Unknown relation"),
    ):
        with pytest.raises(cl.InputError, match=message):
            attempt()
    assert theirs.path.read_bytes() == before


def test_version_1_opens_and_a_damaged_or_newer_file_is_refused(tmp_path):
    row = ("Kind", "Garten", "Kindergarten", "USER", "für", ["lex_H"], "MATERIAL", "a language model")
    assert cl.load_labels(file := shutil.copy(FIXTURE, tmp_path)).row(1) == row
    newer = json.dumps(json.loads(FIXTURE.read_bytes()) | {"version": 99})
    for text, message in ((newer, "newer"), (newer[:50], "cut off"), ("[]", "not a file of")):
        Path(file).write_text(text)
        with pytest.raises(cl.InputError, match=message):
            cl.Annotation(file, "A", SCHEME)


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_word_comes_back(tmp_path_factory, modifier, head):
    labels = cl.Annotation(tmp_path_factory.mktemp("any") / "a.labels", "A", SCHEME)
    labels.decide(modifier, head, modifier + head, "PART")
    assert cl.load_labels(labels.path).row(0)[:2] == (modifier, head)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), max_size=30))
def test_kappa_is_scikit_learns(pairs):
    first, second = zip(*[("a", "a"), ("b", "c"), *pairs], strict=True)
    tables = (pl.DataFrame({"modifier": range(len(own)), "head": "h", "relation": own}) for own in (first, second))
    found = cl.agreement(*tables)
    assert found.summary["kappa"] == pytest.approx(cohen_kappa_score(first, second))
    alone = cohen_kappa_score(*([label == "a" for label in own] for own in (first, second)))
    assert found.table.filter(name="a")["kappa"][0] == pytest.approx(alone)
    assert len(found.disagreements) == sum(a != b for a, b in zip(first, second, strict=True))


def test_german_labels_train_a_classifier_in_the_german_space():
    classifier = cl.fit_relations(cl.load_labels("de-model-labelled"), model="dmlp")
    found = classifier.interpret("Rindfleisch")
    assert (classifier.space.name, found.words, found.table["relation"][0]) == (
        "de-wiki",
        ("Rind", "Fleisch"),
        "RAW PRODUCT",
    )


def test_two_compounds_of_the_same_words_keep_their_labels(tmp_path):
    labels = cl.Annotation(tmp_path / "a.labels", "A", SCHEME)
    labels.decide("Land", "Mann", "Landsmann", "PART")
    labels.decide("Land", "Mann", "Landmann", "MATERIAL")
    assert cl.load_labels(labels.path)["relation"].to_list() == ["PART", "MATERIAL"]
    other = labels.table.with_columns(relation=pl.lit("PART"))
    assert cl.agreement(labels.path, other).disagreements.rows() == [("Land", "Mann", "Landmann", "MATERIAL", "PART")]
    labels.decide("Land", "Mann", "Land-Mann", None)
    assert labels.table["compound"].to_list() == ["Landsmann"]


def test_a_bare_pair_agrees_with_its_one_compound_and_another_compound_does_not():
    words = {"modifier": ["Kind", "Holz", "Land"], "head": ["Garten", "Tür", "Mann"], "relation": ["a", "b", "a"]}
    first = pl.DataFrame(words | {"compound": ["Kindergarten", "Holztür", "Landsmann"]})
    assert cl.agreement(first, pl.DataFrame(words)).summary["n"] == 3
    assert cl.agreement(first, first.with_columns(pl.col("compound").str.replace("ds", "d"))).summary["n"] == 2


@pytest.mark.parametrize("label", ["relation", "code"])
@pytest.mark.parametrize("read", [Path, cl.load_compounds])
@pytest.mark.parametrize(
    ("first", "second", "share"), [("1.1 1.10 2.1 2.1", "1.10 1.1 2.1 2.1", 0.5), ("1 2 1 2", "1 2 1 2.1", 0.75)]
)
def test_codes_are_text(tmp_path, label, read, first, second, share):
    for name, codes in (("a.csv", first), ("b.csv", second)):
        rows = (f"w{at},cup,{code}\n" for at, code in enumerate(codes.split()))
        (tmp_path / name).write_text(f"modifier,head,{label}\n" + "".join(rows))
    assert cl.agreement(read(tmp_path / "a.csv"), read(tmp_path / "b.csv"), label).summary["observed"] == share


def test_a_files_codes_are_text_even_if_all_look_like_numbers(tmp_path):
    (file := tmp_path / "a.csv").write_text("modifier,head,code\ntea,cup,1.10\nfire,door,2.20\n")
    found = cl.agreement(file, file, "code")
    assert set(found.table["name"]) == {"all labels", "1.10", "2.20"}
