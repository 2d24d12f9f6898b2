import pytest

import compoundlab as cl

LINES = ["The tax cuts and the tax rate, but no budget cuts.", "A big house, the health care system, a five-year plan."]


def test_two_nouns_are_a_candidate():
    found = cl.Corpus.of(LINES * 10).discover()
    assert set(found.select("compound", "frequency", "modifier_family", "head_family").rows()) == {
        ("tax_cut", 10, 2, 2),
        ("tax_rate", 10, 2, 1),
        ("budget_cut", 10, 1, 2),
    }
    assert cl.Corpus.of(LINES * 10).discover("adjective")["compound"].to_list() == ["big_house"]


def test_a_family_counts_the_compounds_that_are_not_listed():
    corpus = cl.Corpus.of([*LINES * 10, "one tax"], compounds=["tax cut", "oil lamp"])
    counts = {"frequency": 10, "modifier_frequency": 11, "head_frequency": 0, "modifier_family": 2, "head_family": 2}
    assert corpus.compounds.to_dicts() == [{"modifier": "tax", "head": "cut", "compound": "tax_cut", **counts}]


def test_a_head_may_come_first(tmp_path):
    (tmp_path / "a.vert").write_text("un\tDET\tun\ntimbres\tNOM\ttimbre\nposte\tNOM\tposte\n.\tSENT\t.\n" * 9)
    found = cl.Corpus(tmp_path / "a.vert", language="fr").discover(head_first=True)
    assert found.select("modifier", "head", "compound").rows() == [("poste", "timbre", "timbre_poste")]
    assert cl.Corpus(tmp_path / "a.vert", language="fr", compounds=found).compounds["frequency"].to_list() == [9]


def test_without_word_classes_a_list_is_needed():
    with pytest.raises(cl.InputError, match="no word classes.*list of compounds"):
        cl.build_space(cl.Corpus.of(["hyvää päivää"], language="fi"))


def test_the_state_of_the_union(sotu):
    assert sotu.compounds["compound"][0] == "health_care"
    lines = sotu.concordance("post offices", n=5)
    assert lines["year"].is_sorted() and lines["year"][0] < 1850 and len(lines) == 5
    assert lines["match"].str.contains("(?i)^post[- ]offices?$").all()
    assert sotu.concordance("parsley cake").is_empty()


def test_text_in_another_language_is_not_taken_for_english(german):
    with pytest.raises(cl.InputError, match="doesn't seem to be English"):
        cl.Corpus.of(german.words[:2000]).discover()
