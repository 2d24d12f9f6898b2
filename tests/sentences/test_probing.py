import numpy as np
import polars as pl
import pytest
import torch
from scipy.stats import spearmanr

import compoundlab as cl
from compoundlab.sentences.probing import COMPARISONS, _best
from compoundlab_widgets import Layers

WORDS = "gold silver copper treasure".split(), "mine quarry factory library".split()
RATED = pl.DataFrame([(a, b) for a in WORDS[0] for b in WORDS[1]], ["modifier", "head"], orient="row").with_columns(
    compound=pl.format("{} {}", "modifier", "head"), compound_rating=pl.int_range(16) / 4
)
USES = RATED.head(14).select("compound", sentence=pl.format("in the {}s of a {}", "compound", pl.col("head").reverse()))


def test_each_cell_is_the_correlation_of_its_compounds(tiny_filler):
    probe = cl.probe_layers(RATED, tiny_filler, USES)
    assert len(probe.table) == 4 * len(COMPARISONS) and len(probe.skipped) == 2 and set(probe.table["n"]) == {14}
    cell = probe.compounds(2, "used : context")
    expected = spearmanr(cell["cosine"], cell["rating"]).statistic
    assert probe.table.filter(layer=2, comparison="used : context")["rho"][0] == pytest.approx(expected)
    assert cl.explore("gold mine", probe.space(2)).compound.pair == ("gold", "mine")
    with pytest.raises(cl.InputError, match="layer"):
        probe.space(4)


def test_the_best_of_many_layers_of_noise_is_no_better_than_chance():
    random = np.random.default_rng(0)
    rated = pl.DataFrame({"modifier": [f"m{n}" for n in range(200)], "head": "h", "rating": random.random(200)})
    noise = {str(n): random.random((200, 40)) for n in range(5)}
    highest = [max(spearmanr(layer, rated["rating"]).statistic for layer in own.T) for own in noise.values()]
    assert _best(noise, rated, {})["rho"].mean() < 0.08 < min(highest)


def test_the_widget_leads_from_a_cell_to_its_compounds(tiny_filler):
    widget = Layers(RATED, tiny_filler, sentences=USES)
    widget._click('[1, "used : head"]')
    assert widget.selection.equals(widget.result.compounds(1, "used : head"))
    widget.close()


def test_portuguese_has_its_head_on_the_left(mirror, tiny_filler, tmp_path):
    rated = cl.load_ratings("nctti-pt")
    words = sorted({word.replace(" ", "_") for name in ("modifier", "head", "compound") for word in rated[name]})
    vectors = torch.randn(len(words), 8, generator=torch.Generator().manual_seed(0))
    cl.Space(words, vectors).export(tmp_path / "pt.txt")
    own = cl.load_space(tmp_path / "pt.txt", compounds=rated, language="pt")
    assert cl.evaluate_compositionality(cl.predict_compositionality(own, rated)).table["n"][0] == 180
    for space in (own, cl.probe_layers("nctti-pt", tiny_filler).space(1)):
        assert cl.explore("vinho tinto", space).compound.pair == ("tinto", "vinho")
        assert cl.explore("vinho duro", space).compound.bracketed("pt") == "vinho + duro"
