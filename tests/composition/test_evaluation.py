import polars as pl
import pytest

import compoundlab as cl


@pytest.fixture(scope="module")
def reports(toy, toy_split):
    return [cl.evaluate(cl.fit(name, toy, toy_split), toy, toy_split.test) for name in ("kernel", "addition")]


def test_the_table_and_summary_equal_a_plain_loop(toy, toy_split, reports):
    expected = []
    for modifier, head, compound in toy_split.test.rows():
        composed = toy[modifier] + toy[head]
        cosine = float(composed @ toy[compound] / composed.norm())
        expected.append(
            (1 + sum(toy.similarity(w, compound) > cosine + 1e-6 for w in toy.words if w != compound), cosine)
        )
    ranks, cosines = zip(*expected, strict=True)
    report = reports[1]
    assert report.table["rank"].to_list() == list(ranks)
    assert report.table["cosine"].to_list() == pytest.approx(cosines, abs=1e-5)
    assert report.summary["top5"] == sum(rank <= 5 for rank in ranks) / 100
    assert report.summary["cosine_distance"] == pytest.approx(1 - sum(cosines) / 100, abs=1e-5)
    assert all(low <= report.summary[name] <= high for name, (low, high) in report.intervals.items())


def test_unusable_rows_are_counted_and_listed(toy, toy_split):
    odd = pl.DataFrame({"modifier": ["w1s"], "head": ["w2"], "compound": ["w1s_w2"]})
    table = pl.concat([toy_split.test, odd, toy_split.test[:1]])
    report = cl.evaluate(cl.fit("head", toy, toy_split), toy, table)
    assert report.skipped["reason"].to_list() == ["no vector for w1s, w1s_w2", "repeated"]
    assert (report.summary["n"], report.summary["skipped"], report.summary["coverage"]) == (100, 2, 100 / 102)


def test_the_dictionary_can_be_chosen(toy, toy_split):
    report = cl.evaluate(cl.fit("mul", toy, toy_split), toy, toy_split.test, dictionary=["w1", "w2"])
    assert report.dictionary_size == 2 and report.table["rank"].max() == 3


@pytest.mark.parametrize("dictionary", ["w1", []])
def test_a_dictionary_that_would_flatter_is_refused(toy, toy_split, dictionary):
    with pytest.raises(cl.InputError, match="list of words"):
        cl.evaluate(cl.fit("mul", toy, toy_split), toy, toy_split.test, dictionary)


def test_nothing_is_scored_on_what_it_was_trained_on(toy, toy_split):
    with pytest.raises(cl.InputError, match="trained on 350 of these"):
        cl.evaluate(cl.fit("matrix", toy, toy_split, max_epochs=1), toy, toy.compounds)
    model = cl.fit("kernel", toy, toy_split)
    modifier, head, compound = toy_split.train.row(0)
    held_out = model.held_out(modifier, head)
    scored = cl.evaluate(model, toy, toy_split.train).table["cosine"][0]
    assert scored == pytest.approx(float(held_out @ toy[compound] / held_out.norm()), abs=1e-5)


def test_the_paired_test(reports):
    better = reports[0].compare(reports[1]).filter(measure="cosine_distance").row(0, named=True)
    assert better["low"] < better["difference"] < better["high"] < 0 and better["p"] < 0.001
    assert reports[0].compare(reports[0]).select("difference", "p").rows() == [(0, 1), (0, 1)]


def test_a_report_shows_its_n_and_its_chart(reports):
    assert "n = 100" in repr(reports[0]) and "n = 100" in reports[0]._repr_html_()
    svg = cl.rank_chart(*reports).bundle().svg
    assert "kernel (n = 100)" in svg and "addition (n = 100)" in svg
    assert "image/svg+xml" in reports[0].chart()._repr_mimebundle_()
