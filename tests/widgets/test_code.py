"""Each widget's lines of Python give the same view in a namespace that knows nothing."""

import polars as pl
import pytest

import compoundlab as cl
import compoundlab_widgets as widgets
from compoundlab import laboratory as lab


def predicted():
    return cl.add_properties(cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet"), "ADD"))


def after(widget, method=None, *given, **traits):
    for name, value in traits.items():
        setattr(widget, name, value)
    if method:
        getattr(widget, method)(*given)
    return widget


def selected(widget, **ranges):
    widget.select(**ranges)
    return widget


def rated():
    widget = widgets.RateYourself(predicted(), 3, seed=5)
    return after(widget, "rate", dict(zip(widget.compounds, (0, 2, 5), strict=True)))


VIEWS = {
    "Explorer": lambda: after(widgets.Explorer("Apfelbaum"), compound="Löwenzahn", compare="head", k=4),
    "AtlasMap": lambda: after(
        widgets.AtlasMap("de-wiki", cl.load_compounds("de-wiki", 300)), "family", "Spiel", positions="composed", seed=2
    ),
    "ToyPlane": lambda: after(widgets.ToyPlane(), composer="fulladd", turn=30),
    "Trainer": lambda: after(widgets.Trainer(["matrix"], "de-wiki"), "train", by="head"),
    "Results": lambda: selected(widgets.Results(lab.failures("de-wiki")), cosine=(0, 0.1)),
    "SpaceBuilder": lambda: after(widgets.SpaceBuilder("sotu"), "pin", word="navy", window=2),
    "RateYourself": rated,
    "Predictions": lambda: selected(widgets.Predictions("wordnet", method="MOD", side="head"), score=(0, 0.1)),
    "Hardness": lambda: after(widgets.Hardness(predicted(), ["frequency"]), "select", "frequency: low", n=20),
    "TimeTravel": lambda: after(widgets.TimeTravel("un-debates"), word="cold war", period="1985–1994"),
    "Confusions": lambda: after(widgets.Confusions("wordnet", "baseline-4"), "select", "part", "sibling", by="both"),
    "Interpreter": lambda: widgets.Interpreter(
        cl.fit_relations(cl.relation_split("de-model-labelled").train, model="knn", k=2), "Marmorbrücke"
    ),
    "InSentences": lambda: after(widgets.InSentences("red tape", ["Cut the red tape."], "sotu", 3, method="pca"), n=2),
    "Layers": lambda: after(widgets.Layers("concrete-nn-printed", sentences=None), "select", 2, "alone : parts"),
    "FillTheBlank": lambda: widgets.FillTheBlank(
        "olive", "oil", paraphraser=cl.Paraphraser(cl.mine_paraphrases(cl.Corpus("sotu")), epochs=1)
    ),
}


def again(widget, names=None):
    names = {} if names is None else names
    *lines, last = widget.code().replace("\n    ", "").replace("\n)", ")").splitlines()
    exec("\n".join(lines), names)
    return eval(last, names)


def test_every_widget_is_here():
    assert {*VIEWS, "Labeller"} == set(widgets.__all__)


@pytest.mark.slow
@pytest.mark.parametrize("name", VIEWS)
def test_the_lines_give_the_same_view(name, tmp_path, request):
    if name in ("InSentences", "Layers"):
        request.getfixturevalue("real_encoder")
    first = VIEWS[name]()
    table, second = first.table, again(first)
    assert type(second) is type(first) and table.equals(second.table)
    assert first.chart().to_dict() == second.chart().to_dict()
    if hasattr(first, "selection"):
        assert len(first.selection) and first.selection.equals(second.selection)
    shown = getattr(first, "selection", first.table)
    assert first.save(tmp_path / "table.tex").read_text(encoding="utf-8").count("\\\\\n") == len(shown) + 1
    first.close(), second.close()


def test_the_labeller(tmp_path):
    table = pl.DataFrame({"modifier": ['"olive', "baby"], "head": ["oil", "oil"]})
    first = widgets.Labeller(table, "me", ["from", "for"], tmp_path / "a.labels")
    assert again(first).compounds.equals(first.compounds)


def test_the_users_own_table_is_named_and_its_scores_keep_their_space(tmp_path, monkeypatch):
    mine = predicted().filter(pl.col("frequency") > 500)
    widget = widgets.Hardness(mine, ["head_senses"])
    assert "# predicted is yours" in widget.code()
    assert again(widget, {"predicted": mine}).table.equals(widget.table)
    monkeypatch.chdir(tmp_path)
    stored = cl.load_figure(widget.save("mine.svg"))
    assert stored.provenance["spaces"][0]["name"] == "en-wiki"
    assert stored.provenance["models"] == [{"scored by": "ADD, en-wiki"}]
    exec(stored.provenance["python"], {})  # it reads the table from the bundle
    assert cl.load_figure("recreated.svg").spec == stored.spec
