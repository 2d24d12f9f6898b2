"""Floors under the headline scores. Those of the splitters stand beside their other tests."""

import pytest

import compoundlab as cl

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "floor"), [("en-wiki", 0.84), ("de-wiki", 0.71)])
def test_the_default_composer(name, floor):
    assert cl.leaderboard([cl.DEFAULT_COMPOSER], name).table["top5"][0] >= floor


@pytest.mark.parametrize(("name", "floor"), [("the-280", 0.78), ("ladec", 0.56)])
def test_the_score_behind_the_verdict(mirror, name, floor):
    scores = cl.predict_compositionality("en-everyday", cl.load_ratings(name))
    assert cl.evaluate_compositionality(scores).table["rho"][0] >= floor


@pytest.mark.parametrize(("by", "floor"), [("random", 0.73), ("both", 0.31)])
def test_the_relation_classifier_that_needs_no_encoder(mirror, by, floor):
    split = cl.relation_split("tratz-fine", by=by)
    assert cl.fit_relations(split.train, split.dev, "dmlp").evaluate(split.test).summary["f1"] >= floor


def test_compounds_in_sentences(mirror, real_encoder):
    dev, rated = cl.load_gold("semeval2022").filter(part="dev"), cl.load_gold("nctti").gather_every(3)
    for table, measure, floor in ((dev, "f1", 0.77), (rated, "rho", 0.72)):
        assert cl.evaluate_sentences(cl.judge_sentences(table.filter(language="en"))).table[measure][0] >= floor
