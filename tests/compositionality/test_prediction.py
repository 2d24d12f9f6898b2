import numpy as np
import polars as pl
import pytest

import compoundlab as cl
from compoundlab.datasets.gold import GoldSet

SCORES = ["modifier_score", "head_score", "compound_score"]


def table(*compounds):
    return pl.DataFrame([text.split() for text in compounds], ["modifier", "head"], orient="row")


def rho(predicted, side="compound"):
    return cl.evaluate_compositionality(predicted, side).table.row(0, named=True)


@pytest.fixture(scope="module")
def rated(english):
    """Made-up ratings, which are noise."""
    compounds = cl.load_compounds(english).select("modifier", "head", "compound").sample(200, seed=0)
    return compounds.with_columns(compound_rating=np.random.default_rng(0).uniform(0, 5, 200))


@pytest.mark.parametrize(
    ("method", "whole"),
    {"MOD": 0.6, "HEAD": 0.8, "ADD": 1.4, "MULT": 0.48, "COMB": 1.88, "addition": 1.4 / 2**0.5}.items(),
)
def test_the_functions_by_hand(method, whole):
    space = cl.Space(["a", "b", "a_b", "c_b"], [[1, 0], [0, 1], [3, 4], [0, 1]])
    found = cl.predict_compositionality(space, table("a b", "b a", "c b", "A B"), method).select(SCORES)
    assert found.row(0) == pytest.approx((0.6, 0.8, whole)) and found.row(3) == found.row(0)
    assert found.row(1) == (None, None, None) and found.row(2)[:2] == (None, 1)


def test_the_default_tells_idioms_and_sides_apart(english):
    asked = table("olive oil", "melting pot", "night owl", "polo shirt", "parsley cake", "olive oils", "Olive Oil")
    oil, pot, owl, shirt, cake, *others = cl.predict_compositionality(english, asked).select(SCORES).rows()
    assert oil[2] > 3.5 > 1.5 > pot[2] and shirt[1] > shirt[0]
    assert "night owl" not in english and owl[0] > owl[1]
    assert cake[2] > 3 and others == [pytest.approx(oil)] * 2


def test_a_score_does_not_depend_on_the_rest_of_the_table(english, rated):
    whole, alone = (cl.predict_compositionality(english, part)["compound_score"][0] for part in (rated, rated[:1]))
    assert whole == pytest.approx(alone, abs=1e-5)
    assert cl.predict_compositionality(english, rated.clear()).columns == [
        *rated.columns,
        *SCORES,
        "evidence",
        "scored_by",
    ]


def test_every_kind_of_space_is_scored(sotu, german, toy):
    for space in (cl.build_space(sotu, cl.Counts(reduction="sparse")), german, toy):
        compounds = cl.cover(space, cl.load_compounds(space)).table[:30]
        assert cl.predict_compositionality(space, compounds)["compound_score"].is_between(0, 5).sum() == 30


def test_a_learned_score_never_comes_from_its_own_rating(english, rated):
    changed = rated.with_columns(compound_rating=rated["compound_rating"].clone().scatter(0, 1000.0))
    respelled = rated[:1].with_columns(pl.col("modifier", "compound").str.to_uppercase())
    before, after = (
        cl.predict_compositionality(english, pl.concat([rated, respelled]), learn_from=t) for t in (rated, changed)
    )
    offset = changed["compound_rating"].mean() - rated["compound_rating"].mean()  # the same for all
    moved = (after["compound_score"] - before["compound_score"] - offset).abs() > 1e-6
    assert not moved[0] and not moved[-1] and moved.mean() > 0.8
    assert before["head_score"].null_count() == 201 and rho(before)["rho"] < 0.15


def test_learning_from_noise_finds_no_correlation(english, rated):
    noise = (rated[:60].with_columns(compound_rating=row) for row in np.random.default_rng(1).random((20, 60)))
    found = [rho(cl.predict_compositionality(english, table, learn_from=table))["rho"] for table in noise]
    assert -0.2 < np.mean(found) < 0.05  # cross-validation is slightly pessimistic


def test_a_row_for_each_judge_counts_once_and_nan_not_at_all(english, rated):
    judges = pl.concat([rated.with_columns(pl.col("compound_rating") + shift) for shift in (-1, 1)])
    assert cl.load_ratings(judges)["compound_rating"].to_list() == pytest.approx(rated["compound_rating"].to_list())
    each, once = (cl.predict_compositionality(english, table, "ADD") for table in (judges, rated))
    assert rho(each) == pytest.approx(rho(once))
    assert rho(once.with_columns(once["compound_score"].clone().scatter(0, float("nan"))))["n"] == rho(once)["n"] - 1
    with pytest.raises(cl.InputError, match="such as '#DIV/0!'"):
        cl.load_ratings(rated[:2].with_columns(r=pl.Series(["1,5", "#DIV/0!"])), head="r")


def test_automatic_labels_are_not_predicted_from_wordnet(english):
    labels = cl.load_ratings("wordnet")[:300]
    assert "automatic" in labels["rated_by"][0] and set(labels["head_rating"]) == {0, 1}
    assert cl.predict_compositionality(english, labels).equals(cl.predict_compositionality(english, labels, "corpus"))


def test_a_failed_download_is_replaced_only_on_request(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(tmp_path))
    with pytest.raises(cl.InputError, match="missing or changed"):
        cl.load_ratings("reddy")
    assert len(cl.load_ratings("reddy", or_automatic=True)) == 300 and "automatic" in capsys.readouterr().out


def test_ghost_nn_with_the_users_columns(tmp_path, german):
    rows = [
        "Compound\tModifier\tHead\tFreqComp\tRatingMod\tNote",
        "Löwenzahn\tLöwe\tZahn\t9\t2,1\tx",
        "Apfelbaum\tApfel\tBaum\t9\t5,5\ty",
    ]
    (tmp_path / "ghost.tsv").write_text("\n".join(rows), encoding="utf-8")
    with pytest.raises(cl.InputError, match="Say which columns.*FreqComp, RatingMod"):
        cl.load_ratings(tmp_path / "ghost.tsv")
    ratings = cl.load_ratings(tmp_path / "ghost.tsv", modifier="RatingMod")
    assert ratings["modifier_rating"].to_list() == [2.1, 5.5]
    assert cl.predict_compositionality(german, ratings)["modifier_score"].is_sorted()
    assert "Rated (2 to 6): modifier 2.10. From ghost.tsv" in repr(
        cl.explore("Löwenzahn", german, "addition", ratings=ratings)
    )


def test_the_explorer_shows_ratings_at_hand_and_downloads_none(monkeypatch, tmp_path):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(tmp_path))
    monkeypatch.setattr(GoldSet, "load", lambda self: pytest.fail("downloaded") if self.files else self.parse())
    assert cl.explore("melting pot", composer="addition").compositionality["source"].to_list() == ["predicted"]
    assert cl.explore("Löwenzahn", composer="addition").compositionality["compound"][1] == 1.66


def test_two_predictors_are_compared_on_what_both_cover():
    base = pl.DataFrame({"compound": list("abcdefgh"), "compound_rating": [1, 2, 3, 4, 5, 6, 7, None]})
    scores = {"good": [1, 2, 3, 4, 5, 7, 6, 0], "bad": [None, 5, 1, 4, 2, 3, 0, 0]}
    found = cl.evaluate_compositionality(
        {name: base.with_columns(compound_score=pl.Series(s)) for name, s in scores.items()}
    )
    assert found.table.select("n", "coverage").rows() == [(7, 1), (6, 6 / 7)] and found.skipped.rows() == [("bad", "a")]
    assert found.compare("good", "bad")["n"] == 6 and found.table["p"].to_list() == [
        None,
        found.compare("bad", "good")["p"],
    ]


@pytest.mark.parametrize(("name", "covered"), [("reddy", 88), ("the-280", 265)])
def test_the_targets(mirror, name, covered):
    ratings = cl.load_ratings(name)
    default, learned = (rho(cl.predict_compositionality("en-wiki", ratings, learn_from=t)) for t in (None, "the-280"))
    assert default["rho"] >= 0.72 and learned["rho"] >= 0.78 and min(default["n"], learned["n"]) >= covered


def test_the_variants_follow_their_compounds(english):
    found = cl.space_variants(cl.load_ratings("wordnet").sample(200, seed=0))
    assert (
        len(found.table) == 55
        and found.table["n"].n_unique() == 1
        and found.table.filter(function="ADD")["rho"].min() > 0.1
    )
    assert b"automatic" in found.chart().bundle().svg.encode()


def test_the_printed_german_ratings_are_all_there():
    names = ("concrete-nn-printed", "ghost-nn-printed", "hypernymy-printed", "concreteness-printed")
    assert [cl.load_gold(name)["compound"].n_unique() for name in names] == [10, 13, 75, 25]


def test_a_column_of_text_is_no_rating_in_the_explorer(toy):
    space = cl.load_space(toy, compounds=toy.compounds.with_columns(head_rating=pl.lit("high")))
    assert len(cl.explore(toy.compounds["compound"][0], space, "addition").compositionality) == 1


def test_wordnets_labels_are_known_by_their_values():
    table = cl.load_ratings("wordnet").sample(300, seed=0)
    disguised = table.with_columns(pl.col("^.*_rating$") * 4 + 1, rated_by=pl.lit("WordNet"))
    plain, other = (cl.predict_compositionality("en-everyday", own) for own in (table, disguised))
    assert plain["compound_score"].equals(other["compound_score"]) and other["scored_by"][0].startswith("corpus, ")
    assert not other["evidence"].str.contains("definitions").any()
    shuffled = disguised.with_columns(pl.col("^.*_rating$").shuffle(0))
    assert cl.predict_compositionality("en-everyday", shuffled)["evidence"].str.contains("definitions").any()


def test_scores_say_what_made_them(english):
    table = cl.load_ratings("wordnet").head(200)
    added, _ = (cl.predict_compositionality(english, table, method) for method in ("ADD", "MULT"))
    assert cl.against_ratings(added.head(100), "head").predictor == "ADD, en-wiki"
    assert "predict_compositionality" in cl.against_ratings(added).chart().provenance["python"]
    added[0, "compound_score"] = 0.0
    assert "predict_compositionality" not in cl.against_ratings(added).chart().provenance["python"]
