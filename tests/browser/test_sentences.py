"""The widgets of notebooks 15 and 16 in real JupyterLab."""

import pytest
from driver import run_cell, running

pytestmark = [pytest.mark.slow, pytest.mark.browser]

CELLS = [
    """from compoundlab_widgets import InSentences, Layers
InSentences("red flag", ["His refusal to answer was a red flag."], method="pca")""",
    'Layers("concrete-nn-printed", sentences=None)',
]


@pytest.fixture(scope="module")
def page(real_encoder, tmp_path_factory):
    with running(tmp_path_factory.mktemp("lab"), CELLS, 3000) as page:
        page.get_by_text("1 use: 1 idiomatic.").wait_for()
        yield page


def test_pasted_sentences_are_judged_and_hovering_shows_them(page):
    pasted = [
        "The lifeguard raised a <b>red flag</b> on the beach.",
        "We met at the Red Flag.",
        "Red flags flew.",
        "No.",
    ]
    page.get_by_placeholder("Paste a few sentences").fill("\n".join(pasted))
    page.get_by_role("button", name="Use these sentences").click()
    page.get_by_text("1 not scored").wait_for()
    page.locator("[data-panel=map] .mark-symbol.role-mark path").first.hover()
    page.locator(".vg-tooltip").get_by_text(pasted[0]).wait_for()


def test_a_cell_leads_to_its_compounds_and_the_explorer(page):
    cell = run_cell(page, 1)
    cell.locator("[data-panel=layers] .mark-text.role-mark text").last.click()
    cell.get_by_text("Layer 6, alone : parts").wait_for()
    cell.get_by_role("cell", name="Löwenzahn").first.click()
    cell.get_by_text("Composed by addition").wait_for()
