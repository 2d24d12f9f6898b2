import json
import random
from pathlib import Path

import polars as pl
import pytest
import torch
from scipy.sparse import csr_array

import compoundlab as cl
from compoundlab.change.measures import semantic_density
from compoundlab.change.periods import plan_periods

FOOD = "bread butter cheese soup salt flour milk sugar honey pepper onion rice".split()
ROAD = "truck wheel engine highway bridge driver tyre petrol garage traffic motor lane".split()
PERIODS = [(1890, 1899), (1900, 1949), (1950, 1999)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Toy text that grows fourfold, in which pot stays with food and tea pot moves to the road."""
    rng, records = random.Random(0), [{"year": 1895, "text": "a tea pot"}, {"text": "an undated tea pot"}]
    for year, size, home in ((1900, 600, FOOD), (1950, 2400, ROAD)):
        kinds = [
            (FOOD, "pot"),
            (FOOD, "tea"),
            (ROAD, "car"),
            (home, "tea pot"),
            (FOOD, "soup pot" if year > 1900 else "pot"),
        ]
        lines = [", ".join([*rng.sample(words, 5), word]) for words, word in rng.choices(kinds, k=size)]
        records.append({"date": f"{year}-01-01", "text": "\n".join(lines)})
    file = tmp_path_factory.mktemp("dated") / "toy.jsonl"
    file.write_text("\n".join(map(json.dumps, records)))
    return cl.Corpus(file, compounds=["tea pot", "soup pot"])


@pytest.fixture(scope="module")
def timeline(corpus):
    return cl.trace(corpus, PERIODS, min_words=100)


def test_a_span_of_years_is_a_corpus(corpus):
    assert corpus.years["year"].to_list() == [1895, 1900, 1950, None]
    early = corpus.between(1900, 1949)
    assert early.size == 600 * 6 and early.compounds["compound"].to_list() == ["tea_pot"]
    assert set(early.concordance("tea pot")["year"]) == {1900}
    assert corpus.between(1950, 1950, 0.25).size == pytest.approx(3600, rel=0.15)
    with pytest.raises(cl.InputError, match="no text from 2000"):
        corpus.between(2000, 2010)


def test_growth_does_not_pass_for_change(corpus, timeline):
    _, early, late = timeline.of("tea pot")["frequency"]
    assert late == pytest.approx(early, rel=0.3)
    assert cl.trace(corpus, PERIODS, min_words=100, equal_size=False).of("tea pot")["frequency"][2] > 3 * early


def test_too_little_data_is_a_gap(timeline):
    assert timeline.of("tea pot").row(0)[2:] == (None,) * 8
    assert timeline.of("soup pot").select("frequency", "density", "compound_score").row(1) == (0, None, None)


def test_a_planted_change_shows(timeline):
    _, early, late = timeline.of("tea pot").to_dicts()
    assert set(early["contexts"]) <= set(FOOD) and set(late["contexts"]) <= set(ROAD)
    assert early["compound_score"] > 0.8 > 0.1 > late["compound_score"]
    assert timeline.of("pot")["family"].to_list() == [None, 1, 2]
    assert timeline.space("1950–1999").neighbours("tea pot", 1)["word"].item() in [*ROAD, "car"]
    fixed = timeline.view("tea_pot").progression.drop_nulls("period").group_by("word").agg(pl.col("x").std())
    assert fixed.sort("x")["word"].to_list() == ["pot", "tea_pot"]


def test_density_by_hand():
    assert semantic_density(csr_array([[1.0, 0]] * 5 + [[0, 1.0]] * 5)) == pytest.approx(20 / 45)
    assert semantic_density(csr_array([[1.0, 0]] * 9)) is None


def test_like_sized_periods_cover_all_years():
    years = pl.DataFrame({"year": [1900, 1910, 1920, 1990], "words": [10, 10, 10, 30]})
    assert plan_periods(years, 2, True, 1).select("period", "share").rows() == [("1900–1989", 1), ("1990", 1)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"periods": [(1900, 1950), (1950, 1999)]}, "overlap"),
        ({"periods": [1900, 1950]}, "pairs of years"),
        ({"min_words": 10**6}, "No period has"),
        ({"words": ["tee pot"]}, "Did you mean tea pot"),
    ],
)
def test_mistakes_are_explained(corpus, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.trace(corpus, **{"min_words": 100, **options})


def test_an_undated_corpus_is_refused(topics):
    with pytest.raises(cl.InputError, match="no dates"):
        cl.trace(topics)


def test_saving_and_the_stored_format(timeline, tmp_path):
    timeline.save(tmp_path / "a.timeline")
    again = cl.load_timeline(tmp_path / "a.timeline")
    assert again.table.equals(timeline.table) and torch.allclose(again.vectors, timeline.vectors, atol=0.02)
    stored = cl.load_timeline(Path(__file__).parents[1] / "fixtures/v1.timeline")
    assert (
        stored.of("pot")["family"].to_list() == [None, 1, 2]
        and b"tea pot" in stored.chart("tea pot").bundle().svg.encode()
    )


@pytest.mark.parametrize("moving", [False, True])
def test_every_period_can_be_drawn(timeline, moving):
    for word in timeline.words["word"]:
        for period in timeline.periods["period"]:
            assert period in str(timeline.chart(word, period, moving=moving).panels["lead"].title)


def test_the_embedded_timelines():
    novels, debates = cl.load_timeline("novels"), cl.load_timeline("un-debates")
    assert novels.of("living room")["frequency"][0] == 0 < novels.of("living room")["frequency"][-1]
    assert (novels.of("room")["density"] > novels.of("line")["density"]).all()
    assert debates.of("climate change")["frequency"].is_sorted() and "end" in debates.of("cold war")["contexts"][3]
