import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab import laboratory as lab
from compoundlab.laboratory.formulas import formula
from compoundlab.laboratory.plane import PARAMETERS, Plane


def top5(board, **labels):
    return board.table.filter(**labels)["top5"].item()


def test_normalisation_offers_raw_lengths_where_they_were_kept(toy, german):
    assert lab.normalisation(toy, ["addition"]).table["normalisation"].to_list() == ["L2-row", "L2-col", "centred"]
    board = lab.normalisation(german, ["head", "addition"])
    assert {run.trial.part for run in board.runs} == {"dev"}
    distance = dict(board.table.select("name", "cosine_distance").rows())
    assert distance["head · none"] == pytest.approx(distance["head · L2-row"])
    assert abs(distance["addition · none"] - distance["addition · L2-row"]) > 1e-4


def test_more_dimensions_give_better_ranks(german):
    table = lab.dimensions(german, ["matrix"]).table
    assert table["dimensions"].to_list() == [25, 50, 100, german.dimensions] and table["top5"].is_sorted()


def test_dropout_is_really_applied(toy):
    board = lab.dropout(toy, ["wmask"])
    assert board.table["cosine_distance"].n_unique() == 4 and "dropout" in board.chart().bundle().svg


def test_unseen_constituents_are_what_their_label_says(german):
    board = lab.unseen_constituents(german, ["lexfunc", "matrix"])
    train = board.runs[0].trial.split.train
    modifiers, heads = set(train["modifier"]), set(train["head"])
    found = {run.labels["subset"]: run.report.scores for run in board.runs}
    assert set(found["modifier seen only as head"]["modifier"]) <= heads - modifiers
    assert set(found["head unseen"]["head"]).isdisjoint(heads | modifiers)
    assert top5(board, composer="lexfunc", subset="modifier unseen") < top5(
        board, composer="lexfunc", subset="both seen"
    )
    assert board.table["p"].null_count() == 5


def test_mixed_training_is_scored_on_the_same_compounds_and_dictionary(german, toy):
    clean, mixed = lab.mixed_training(german, ["matrix"]).runs
    assert set(clean.trial.split.train["modifier_pos"]) == {"noun"} and len(mixed.trial.split.train) > len(
        clean.trial.split.train
    )
    assert clean.report.compare(mixed.report)["n"][0] == len(clean.report.scores) == len(mixed.report.scores)
    with pytest.raises(cl.InputError, match="modifier_pos"):
        lab.mixed_training(toy)


@pytest.mark.slow
def test_subword_vectors_leak_spelling(german, fasttext):
    whole, subword = lab.spelling_leakage(german, fasttext, ["addition"]).runs
    assert whole.report.scores["compound"].equals(subword.report.scores["compound"])
    assert subword.report.summary["top5"] > whole.report.summary["top5"] + 0.2


def test_failures_agree_with_the_explorer(german):
    found = lab.failures(german, ["löwenzahn"])
    assert found.table["cosine"].is_sorted() and len(found.table) == len(cl.load_compounds(german))
    row = found.table.filter(compound="Löwenzahn").row(0, named=True)
    assert row["cosine"] == pytest.approx(cl.explore("Löwenzahn", german).scores["cosine"][0], abs=1e-4)
    assert row["percentile"] < 10 and "Löwenzahn" in found.chart().bundle().svg


@pytest.mark.parametrize("full", [False, True])
def test_training_on_a_compound_raises_its_cosine(make_toy, full):
    space = make_toy(n=60)
    marked = cl.make_split(space.compounds).train["compound"][0]
    found = lab.memorisation(space, [marked], full=full)
    assert marked in found.table["compound"] and found.table["cosine_seen"].mean() > found.table["cosine"].mean() + 0.02


@pytest.mark.parametrize("full", [False, True])
def test_training_orders_differ_in_their_data_and_end_alike(make_toy, full):
    board = lab.training_order(make_toy(n=60, dimensions=4), full=full)
    first = {run.labels["order"]: set(run.trial.split.train["compound"]) for run in board.runs[:3]}
    assert first["most compositional first"].isdisjoint(first["least compositional first"])
    assert board.table.filter(percent=100)["cosine_distance"].n_unique() == 1


def test_formulas_and_word_order(toy, toy_split):
    compound = toy_split.train["compound"][0]
    models = lab.fit_all(toy, without=[compound])
    table = lab.formulas(models, compound)
    assert table["composer"].to_list() == list(cl.COMPOSERS) and table["rank"].null_count() == 0
    assert [formula(name) for name in ("mul", "matrix")] == ["p = u ⊙ v", "p = g(W[u; v] + b)"]
    cosines = dict(lab.word_order(models, compound).select("composer", "cosine").rows())
    assert cosines["addition"] == pytest.approx(1) == cosines["mul"] and cosines["matrix"] < 0.9
    with pytest.raises(cl.InputError, match="would only recall"):
        lab.formulas(models, toy_split.train["compound"][5])
    ranked = lab.rank_definitions(models["addition"])
    assert ranked.summary["value"][0] - ranked.summary["value"][1] == pytest.approx(
        ranked.summary["value"][2] - ranked.summary["value"][3]
    )


def test_mul_depends_on_the_axes_and_addition_does_not(german):
    turned = lab.re_embedding(german).filter(pl.col("measure").str.contains("turned"))
    assert turned.filter(composer="addition")["value"].item() == pytest.approx(1, abs=1e-4)
    assert abs(turned.filter(composer="mul")["value"].item()) < 0.2


def test_similarity_judgements(mirror, english):
    from scipy.stats import spearmanr

    found = lab.similarity_judgements(english, ["mul", "addition"])
    row = found.table.filter(composer="addition").row(0, named=True)
    assert row["rho"] == pytest.approx(spearmanr(found.pairs["addition"], found.pairs["rating"]).statistic)
    assert row["low"] < row["rho"] < row["high"] and row["n"] + len(found.skipped) == 108
    assert "Lapata" in found.chart().bundle().svg


@pytest.mark.parametrize(
    ("plane", "expected"),
    [
        (Plane("addition", 0, 90), [[1, 1], [1, 1]]),
        (Plane("w_addition", 0, 90, a=0.5, b=2), [[0.5, 2], [2, 0.5]]),
        (Plane("lexfunc", 0, 90, turn=90), [[-1, 0], [1, 0]]),
        (Plane("fulladd", 0, 90, a=2, turn=90), [[0, 3], [-1, 0]]),
    ],
)
def test_the_toy_plane_by_hand(plane, expected):
    torch.testing.assert_close(plane.composed, torch.tensor(expected, dtype=torch.float32))


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_toy_plane_ranks_every_composer(name):
    assert 1 <= Plane(name, modifier=20).scores["rank"] <= 8
