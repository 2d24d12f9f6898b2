import polars as pl
import pytest

import compoundlab as cl

WORDS = ["olive oil", "honey moon", "couch potato", "tea cup", "fire door", "snow ball", "red herring", "lion's share"]
RATED = pl.DataFrame([text.split() for text in WORDS], ["modifier", "head"], orient="row").with_columns(
    compound_rating=pl.Series([4.8, 0.5, 1.0, 4.9, 4.0, 4.5, 0.1, 0.7])
)
TYPED = [
    "Olive-Oil",
    "honeymoon",
    "couch potatoes",
    "tea_cup",
    " fire  door",
    "snowballs",
    "RED HERRING",
    "lion’s share",
]


def run(**systems):
    return cl.benchmark(systems, RATED, "en-wiki", baselines=False)


def test_a_function_a_table_and_a_file_give_the_same_however_they_spell(tmp_path):
    scores = RATED["compound_rating"].to_list()
    lines = [f"{text};{str(score).replace('.', ',')}" for text, score in zip(TYPED, scores, strict=True)]
    (tmp_path / "mine.csv").write_text("\n".join(["Compound;Prediction", *reversed(lines), "moon pan;1"]), "utf-8")
    found = run(
        function=lambda table: scores,
        table=pl.DataFrame({"compound": TYPED, "score": scores}),
        file=tmp_path / "mine.csv",
        keyed=lambda table: dict(zip(TYPED, scores, strict=True)),
    )
    assert found.table.select("rho", "n", "coverage").rows() == [pytest.approx((1, 8, 1))] * 4
    assert found.unmatched.rows() == [("file", "moon pan")] and "moon pan" in found.lead[0]


def test_a_function_never_sees_the_ratings():
    seen = []
    run(mine=lambda table: seen.append(table) or range(8))
    assert seen[0].columns == ["modifier", "head", "compound"] and seen[0]["compound"][0] == "olive oil"


def test_systems_are_compared_on_the_compounds_that_all_cover(tmp_path):
    scores = RATED["compound_rating"].to_list()
    found = run(
        gaps=lambda table: [None, float("nan"), *scores[2:]],
        wrong_there=lambda table: [0, 9, *scores[2:]],
        hardly=pl.DataFrame({"compound": ["tea cup"], "score": [1]}),
    )
    assert found.table.select("rho", "n", "coverage").rows() == [pytest.approx((1, 6, own)) for own in (0.75, 1)]
    assert found.skipped.filter(name="gaps")["compound"].to_list() == ["olive_oil", "honey_moon"]
    assert "hardly is left out" in found.lead[0] and "left out" in found.chart().bundle().svg
    assert r"\toprule" in cl.export_table(found, tmp_path / "a.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        (lambda table: [1, 2], "2 scores for 8"),
        (lambda table: ["high"] * 8, "a number or None"),
        (lambda table: [1] * 8, "all the same"),
        (pl.DataFrame({"compound": TYPED, "a": 1, "b": 2}), "call the column"),
        (pl.DataFrame({"text": TYPED, "score": 1}), "needs a column compound"),
        ("nothing.csv", "neither a file"),
        (cl.COMPOSERS["matrix"], r'cl.COMPOSERS\["mine"\]'),
    ],
)
def test_mistakes_are_explained(system, cause):
    with pytest.raises(cl.InputError, match=cause):
        run(mine=system)


def test_a_composer_is_scored_by_its_name_and_judges_against_each_other(mirror):
    found = cl.benchmark({"sum": "addition"}, ["reddy", "farahmand"], "en-wiki", baselines=False).table
    assert found["name"].to_list() == ["sum", "sum", "one judge against the others"]
    assert found["rho"][0] > 0.6 and 0.5 < found["low"][2] < found["rho"][2] < found["high"][2] < 0.9
