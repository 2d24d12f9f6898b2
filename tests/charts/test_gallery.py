"""Every kind of figure, from the embedded data. COMPOUNDLAB_GALLERY names a folder in which to look at them."""

import json
import os
import re
from contextlib import chdir
from functools import cache
from pathlib import Path

import pytest

import compoundlab as cl
from compoundlab import laboratory as lab
from compoundlab.charts import theme
from compoundlab.charts.rendering import size


@cache
def predicted():
    return cl.add_properties(cl.predict_compositionality("en-wiki", cl.load_ratings("wordnet"), "ADD"))


@cache
def classifier():
    split = cl.relation_split("wordnet")
    return cl.fit_relations(split.train, split.dev, "concatenation", C=1), split


def report(name):
    split = cl.make_split(cl.load_compounds("de-wiki"), "head", seed=3)
    return cl.evaluate(cl.fit(name, "de-wiki", split), "de-wiki", split.test)


def atlas():
    found = cl.Atlas("de-wiki", cl.load_compounds("de-wiki", 100), "addition")
    return found.chart("modifier_pos", select=found.family("Spiel"), seed=4)


def fillings():
    return cl.Paraphraser(cl.load_paraphrases().head(3000), epochs=1).fill("stone", "wall").chart()


FIGURES = {
    "exploration": lambda: cl.explore("melting pot").chart(),
    "comparison": lambda: cl.explore("Löwenzahn", compare="addition").chart("pca"),
    "atlas": atlas,
    "plane": lambda: cl.Plane("w_addition", b=2).chart(),
    "ranks": lambda: cl.rank_chart(report("addition"), report("matrix")),
    "leaderboard": lambda: cl.leaderboard(["head", "addition", "matrix", "addmask"], "de-wiki").chart(learning=True),
    "trend": lambda: lab.dimensions("de-wiki", ["addition", "matrix"]).chart(),
    "failures": lambda: lab.failures("de-wiki", ["Löwenzahn", "Apfelbaum"]).chart(),
    "memorisation": lambda: lab.memorisation("de-wiki", ["Löwenzahn"], "wmask").chart(),
    "neighbourhoods": lambda: cl.compare_neighbours("bank", "en-wiki", cl.load_space().reduced(20)).chart(),
    "frequency": lambda: cl.neighbour_quality(cl.load_space("de-wiki").reduced(50)).chart(),
    "correlations": lambda: cl.evaluate_compositionality({"ADD": predicted(), "again": predicted()}).chart(),
    "scatter": lambda: cl.against_ratings(predicted()).chart(),
    "distributions": lambda: cl.rating_distributions("ghost-nn-printed").chart(),
    "ratings": lambda: cl.compare_ratings(predicted(), {"olive oil": 5, "melting pot": 0, "gold mine": 3}).chart(),
    "variants": lambda: cl.space_variants(cl.balanced_sample(predicted(), 10)).chart(),
    "difficulty": lambda: cl.difficulty(predicted(), ["frequency", "head_senses"]).chart(),
    "properties": lambda: cl.property_correlations(predicted()).chart(),
    "timeline": lambda: cl.load_timeline("novels").chart("living room"),
    "classification": lambda: classifier()[0].evaluate(classifier()[1].test).chart(),
    "interpretation": lambda: classifier()[0].interpret("piano, instrument").chart(),
    "scoreboard": lambda: cl.compare_relations("wordnet", ["baseline-8", "hearst"], ["random", "both"]).chart(),
    "learning": lambda: cl.learning_curves("wordnet", ["baseline-8", "knn"], shares=(0.02, 0.1, 0.3)).chart(),
    "make-up": lambda: cl.Representations(["addition"], []).make_up().chart(),
    "fillings": fillings,
}
WITHOUT_A_SPACE = ("plane", "distributions", "timeline")
THREE_LISTS = ("comparison",)


@pytest.mark.parametrize("name", FIGURES)
def test_it_is_a_valid_chart_with_its_tables(name):
    figure = FIGURES[name]()
    spec = figure.to_dict(validate=True)
    assert any(map(len, figure.tables.values()))
    assert not re.search(r'"[xy]": \{[^{}]*"scale": null', json.dumps(spec)), "a position is given in pixels"


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_it_exports_redraws_and_is_made_again_by_its_own_lines(name, tmp_path):
    figure, folder = FIGURES[name](), Path(os.environ.get("COMPOUNDLAB_GALLERY", tmp_path))
    stored = cl.load_figure(figure.export(folder / f"{name}.png", 96))
    assert stored.svg == stored.stored_svg
    assert all(table.equals(stored.tables[own]) for own, table in figure.tables.items())

    assert stored.render("pdf").startswith(b"%PDF")

    provenance = stored.provenance
    assert bool(provenance["spaces"]) == (name not in WITHOUT_A_SPACE)
    assert provenance["credits"] or name == "plane"
    assert "is yours" not in provenance["python"]
    with chdir(folder):
        exec(provenance["python"], {})
        assert cl.load_figure("recreated.svg").spec == stored.spec

    narrow = cl.load_figure(figure.export(folder / f"{name}-column.png", 96, column=True))
    assert size(narrow.stored_svg)[0] <= theme.COLUMN * (1.35 if name in THREE_LISTS else 1.12)
