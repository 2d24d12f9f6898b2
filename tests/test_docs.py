import inspect
import re
from annotationlib import Format
from pathlib import Path

import pytest

import compoundlab as cl
import compoundlab_widgets
from compoundlab import laboratory

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_api_page_has_every_public_name():
    names = [*cl.__all__, *compoundlab_widgets.__all__]
    assert [name for name in names if not re.search(rf"[`.]{name}`", read("docs/api.md"))] == []


def test_the_page_of_terms_has_every_gold_set():
    for name, credit, terms in cl.gold_sets().rows():
        assert re.search(rf"`{name}`.* \| {re.escape(credit)} \| {re.escape(terms)} \|", read("docs/data.md")), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings], anchor


def test_the_example_of_a_new_widget_works():
    code = re.search(r"```python\n(import traitlets.*?)```", read("docs/architecture.md"), re.DOTALL)[1]
    exec(code, names := {})
    widget = names["Neighbours"]("olive oil")
    assert len(widget.table) == 10 and widget.code().endswith('Neighbours("olive oil")')


@pytest.mark.parametrize("module", [cl, laboratory, compoundlab_widgets], ids=lambda module: module.__name__)
def test_each_public_docstring_has_its_parameters_and_an_example(module):
    for thing in filter(callable, (getattr(module, name) for name in module.__all__)):
        assert ">>> " in thing.__doc__, thing
        if not (inspect.isclass(thing) and issubclass(thing, Exception)):
            listed = thing.__doc__.partition("Parameters")[2].partition("Examples")[0]
            own = inspect.signature(
                thing.__init__ if inspect.isclass(thing) else thing, annotation_format=Format.STRING
            )
            assert [name for name in own.parameters if name != "self" and name not in listed] == [], thing
