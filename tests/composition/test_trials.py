import multiprocessing
import pickle
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab import cache
from compoundlab.composition import ranks, trials


@pytest.fixture(autouse=True)
def fits(monkeypatch, tmp_path):
    """The names that are fitted in this process, with an empty cache."""
    names = []

    def fit(name, *arguments, **settings):
        names.append(name)
        return cl.fit(name, *arguments, **settings)

    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(trials, "fit", fit)
    return names


def test_a_leaderboard_gives_what_fit_and_evaluate_give(toy, toy_split):
    board = cl.leaderboard(["addition", "kernel", "wmask"], toy)
    assert board.table["top5"].is_sorted(descending=True) and board.names[-1] == "addition"
    for run, row in zip(board.runs, board.table.to_dicts(), strict=True):
        model = cl.fit(row["composer"], toy, toy_split)
        expected = cl.evaluate(model, toy, toy_split.test)
        assert run.report.table.equals(expected.table) and expected.summary.items() <= row.items()
        assert (row["top5_low"], row["top5_high"]) == expected.intervals["top5"]
        assert row["parameters"] == model.composer.parameter_count()
    assert board.table["p"].null_count() == 1 and board.table["p"][-1] < 0.01
    assert board.compounds.group_by("name").len()["len"].to_list() == [100] * 3


def test_the_observed_side_is_computed_once(make_toy, monkeypatch):
    made, original = [], ranks.ObservedSide
    monkeypatch.setattr(ranks, "ObservedSide", lambda *sides: made.append(1) or original(*sides))
    space = make_toy()
    split = cl.make_split(space.compounds)
    first = [cl.evaluate(cl.fit(name, space, split), space, split.test) for name in ("head", "addition", "mul")]
    assert len(made) == 1
    fewer = cl.evaluate(cl.fit("mul", space, split), space, split.test, space.words[:40])
    assert len(made) == 2 and fewer.scores["rank"].sum() < first[2].scores["rank"].sum()


def test_a_sweep_scores_every_combination_on_dev(toy, toy_split):
    board = cl.sweep("kernel", {"ridge": np.array([0.1, 1000]), "max_exact": [100, 1000]}, toy)
    assert board.table.select("ridge", "max_exact").rows() == [(0.1, 100), (0.1, 1000), (1000, 100), (1000, 1000)]
    assert board.best.trial.settings == {"ridge": 0.1, "max_exact": 1000}
    assert set(board.compounds["compound"]) == set(toy_split.dev["compound"])


@pytest.mark.parametrize(
    ("grid", "cause"),
    [({"ridge": 1}, "list of values"), ({"ridge": []}, "0 combinations"), ({"dropout": [0]}, "Unknown setting")],
)
def test_a_bad_grid_is_refused_before_any_fit(toy, fits, grid, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.sweep("kernel", grid, toy)
    assert fits == []


def test_cross_validation_scores_each_compound_once_and_held_out(toy):
    odd = pl.DataFrame({"modifier": ["w1"], "head": ["none"], "compound": ["w1_none"]})
    compounds = pl.concat([toy.compounds, odd])
    report = cl.cross_validate("matrix", toy, compounds, folds=4, by="head")
    assert sorted(report.table["compound"]) == sorted(toy.compounds["compound"])
    assert report.skipped["compound"].to_list() == ["w1_none"]
    assert report.table.group_by("head").agg(pl.n_unique("fold"))["fold"].max() == 1
    split = cl.make_folds(compounds, 4, "head")[2]
    expected = cl.evaluate(cl.fit("matrix", toy, split), toy, split.test).table
    assert report.table.filter(fold=2).drop("fold").equals(expected)


@pytest.mark.slow
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_workers_give_the_same_results(toy, pool, tmp_path, monkeypatch):
    grid = {"dropout": [0, 0.5]}
    here = cl.sweep("wmask", grid, toy, max_epochs=3)
    monkeypatch.setenv("COMPOUNDLAB_CACHE", str(tmp_path / "empty"))
    options = {"mp_context": multiprocessing.get_context("spawn")} if pool is ProcessPoolExecutor else {}
    with pool(2, **options) as executor:
        there = cl.sweep("wmask", grid, toy, max_epochs=3, executor=executor)
    assert there.table["cosine_distance"].to_list() == pytest.approx(here.table["cosine_distance"].to_list(), abs=1e-6)
    assert there.table["q2"].equals(here.table["q2"])


def test_an_interrupted_call_resumes(toy, fits):
    def interrupt(share, text):
        if "matrix" in text:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cl.leaderboard(["kernel", "matrix"], toy, progress=interrupt)
    assert len(cl.leaderboard(["kernel", "matrix"], toy).runs) == 2 and fits == ["kernel", "matrix"]


def test_a_stopped_fit_is_scored_by_its_best_state_and_not_cached(toy, toy_split, fits):
    def stop(share, text):
        if "epoch 4" in text:
            raise cl.Stop

    wanted = [cl.Trial("addmask", toy, toy_split, {"recipe": "thesis"}, "dev"), cl.Trial("kernel", toy, toy_split)]
    (run,) = cl.run_trials(wanted, progress=stop)
    assert run.stopped and len(run.history) == 3 and cl.Leaderboard([run]).names == ["addmask · stopped"]
    assert run.report.summary["cosine_distance"] == pytest.approx(min(h["dev_loss"] for h in run.history), abs=1e-5)
    assert [run.stopped for run in cl.run_trials(wanted)] == [False, False] and fits.count("addmask") == 2


def test_the_cache_keeps_to_its_size(toy, tmp_path, monkeypatch):
    cl.leaderboard(["head", "mul", "addition"], toy)
    monkeypatch.setattr(cache, "MAX_BYTES", 15_000)  # room for two beside the newest
    cl.leaderboard(["modifier"], toy)
    assert len(list(tmp_path.glob("results/*/trial"))) == 3


def test_a_setting_goes_to_the_composers_that_have_it(toy):
    board = cl.leaderboard(["addition", "matrix"], toy, max_epochs=2)
    assert sorted(len(run.history) for run in board.runs) == [0, 2]
    with pytest.raises(cl.InputError, match="Unknown setting 'max_epoch'"):
        cl.leaderboard(["addition", "matrix"], toy, max_epoch=2)


def test_a_report_can_be_pickled(toy):
    report = cl.cross_validate("addition", toy).where(pl.col("head") == "w3")
    assert pickle.loads(pickle.dumps(report)).table.equals(report.table)


def test_a_worker_finds_german_pairs_as_this_process_does(german):
    pairs = cl.load_compounds(german).select("modifier", "head").head(200)
    with ThreadPoolExecutor(1) as executor:
        report = cl.cross_validate("addition", german, pairs, folds=2, executor=executor)
    assert report.summary["coverage"] == 1


def test_a_users_composer_is_never_taken_from_the_cache(toy, monkeypatch):
    share = [0]

    class Mix(cl.Composer):
        def forward(self, u, v, words):
            return share[0] * u + (1 - share[0]) * v

    monkeypatch.setitem(cl.COMPOSERS, "mix", Mix)
    for share[0], same in ((0, "head"), (1, "modifier")):
        assert cl.leaderboard(["mix", same], toy).table["cosine_distance"].n_unique() == 1


@pytest.mark.parametrize("fault", ["raises", "wrong shape", "can't be built"])
def test_one_bad_composer_ends_nothing(toy, monkeypatch, fault):
    class Bad(cl.Composer):
        def build(self, d):
            assert fault != "can't be built"

        def forward(self, u, v, words):
            return u[:, :1] if fault == "wrong shape" else 1 / 0

    monkeypatch.setitem(cl.COMPOSERS, "bad", Bad)
    board = cl.leaderboard(["addition", "bad", "matrix"], toy)
    assert board.table["name"].to_list() == ["matrix", "addition", "bad"] and board.best.trial.composer == "matrix"
    assert board.table["top5"].count() == 2 and "bad failed" in board.table["error"][2]
    assert "bad failed" in board.chart().bundle().svg
    with pytest.raises(cl.InputError, match="bad failed"):
        cl.cross_validate("bad", toy)


def test_the_best_run_is_chosen_on_the_compounds_that_all_scored(toy, toy_split):
    ranks = cl.evaluate(cl.fit("head", toy, toy_split), toy, toy_split.test).scores
    easy = replace(toy_split, test=toy_split.test.filter(ranks["rank"] <= 5))
    board = cl.Leaderboard(cl.run_trials([cl.Trial("head", toy, easy), cl.Trial("dilation", toy, toy_split)]))
    assert board.table["top5"][0] == 1 > board.table["top5"][1]
    assert board.table["n_shared"].to_list() == [len(easy.test)] * 2 and board.table["p"].drop_nulls()[0] > 0.05


def test_the_solver_is_chosen_by_name_and_is_named(toy, toy_split):
    for settings, solver in (
        ({}, "least squares"),
        ({"dropout": 0.0}, "least squares"),
        ({"solver": "descent"}, "descent"),
        ({"dropout": 0.5}, "descent"),
    ):
        model = cl.fit("fulladd", toy, toy_split, **settings)
        assert model.solver == solver and solver in repr(model)
        assert cl.evaluate(model, toy, toy_split.test).chart().provenance["models"][0]["solver"] == solver
    assert cl.sweep("fulladd", {"dropout": [0, 0.5]}, toy).table["solver"].to_list() == ["descent"] * 2
    assert set(cl.leaderboard(["addition", "fulladd", "kernel"], toy, solver="descent").table["solver"]) == {
        "none",
        "descent",
        "least squares",
    }
    with pytest.raises(cl.InputError, match="no use for dropout"):
        cl.fit("fulladd", toy, toy_split, solver="least squares", dropout=0.5)


def test_the_chosen_device_travels_with_a_job(toy):
    class Here(Executor):
        def submit(self, job):
            devices.append(job.args[2][2]["device"])
            (future := Future()).set_result(job())
            return future

    devices = []
    cl.leaderboard(["addition"], toy, executor=Here())
    assert devices == [torch.device("cpu")]
