import numpy as np
import polars as pl
import pytest

import compoundlab as cl
from compoundlab_widgets import Hardness, Predictions, RateYourself, TimeTravel


@pytest.fixture(scope="module")
def ratings(toy):
    """Made-up ratings that follow the cosines."""
    table = cl.predict_compositionality(toy, toy.compounds[:120], "ADD")
    noise = np.random.default_rng(0).random(120)
    return table.select(
        "modifier", "head", "compound", compound_rating=pl.col("compound_score").rank() / 30 + noise, head_rating=noise
    )


def test_others_ratings_show_only_after_your_own(toy, ratings):
    widget = RateYourself(cl.predict_compositionality(toy, ratings), 4)
    assert widget._panels.specs == {} and "image/svg+xml" not in widget._repr_mimebundle_()
    widget.compare()
    assert "at least two" in widget.error
    people = dict(ratings.select("compound", "compound_rating").rows())
    widget.rate({word: at for at, word in enumerate(sorted(widget.compounds, key=people.get))})
    assert widget.result.agreement["you"] == 1 and widget.table["compound"].to_list() == sorted(
        widget.compounds, key=people.get
    )


def test_from_an_outlier_to_the_explorer(toy, ratings):
    widget = Predictions(ratings, toy, "ADD")
    assert widget.result.correlation.table["rho"].item() > 0.9 and widget.table["gap"].abs().is_sorted(descending=True)
    widget.select(rating=(2, 1))
    assert 0 < len(widget.selection) < 60 and widget.selection["rating"].is_between(1, 2).all()
    widget.explore(widget.table["compound"][0])
    assert widget.explorer.result.compositionality["compound"][1] == widget.table["rating"][0]
    widget.side = "head"
    assert abs(widget.result.correlation.table["rho"].item()) < 0.3 and len(widget.selection) == 120
    with pytest.raises(cl.InputError, match="Unknown side"):
        widget.side = "modifier"
    widget.close()


def test_hardness_follows_its_controls(toy, ratings):
    widget = Hardness(cl.add_properties(cl.predict_compositionality(toy, ratings), toy), n=20, space=toy)
    assert set(widget.table["n"]) == {20}
    widget.thirds = True
    widget.select("head family: middle")
    assert len(widget.selection) == 40 and b"head family: middle" in widget.chart().bundle().svg.encode()


def test_time_travel(tmp_path):
    widget = TimeTravel("un-debates", "Cold-War")
    widget.period, widget.moving = "1946–1964", True
    assert "In the space of 1946–1964" in widget.save(tmp_path / "a.svg").read_text(encoding="utf-8")
    assert widget.table["word"][0] == "cold_war" and widget._complete("war")[0] == "war"
    widget.word = "cold wr"
    assert "Try cold war" in widget.error
