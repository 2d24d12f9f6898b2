"""The command line. Each command imports what it needs, so that --help answers at once."""

import os
import shutil
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from compoundlab.errors import InputError, check_choice
from compoundlab.storage import atomic, shipped

app = typer.Typer(
    help="Teach and explore what noun compounds mean.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def lab(
    folder: Annotated[Path, Argument(help="Where the notebooks are copied.")] = Path("compoundlab-notebooks"),
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
    port: Annotated[int | None, Option(help="JupyterLab's port.")] = None,
) -> None:
    """Copy the notebooks, never over your changes, and open JupyterLab on the first."""
    notebooks = sorted(shipped("notebooks").glob("*.ipynb"))
    for notebook in notebooks:
        if not (folder / notebook.name).exists():
            with atomic(folder / notebook.name) as temporary:
                shutil.copyfile(notebook, temporary)
    options = [] if browser else ["--no-browser"]
    options += [] if port is None else [f"--port={port}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{notebooks[0].name}", *options])


@app.command()
def explore(
    compound: Annotated[str, Argument(help='A compound, such as "melting pot".')],
    out: Annotated[Path | None, Option(help="Save the figure: a name that ends in .svg, .png or .pdf.")] = None,
    space: Annotated[str | None, Option(help="A space's name or path, if not the compound's language's.")] = None,
    composer: Annotated[str | None, Option(help="The composer, if not the default one.")] = None,
    compare: Annotated[str | None, Option(help="A second composer.")] = None,
    k: Annotated[int, Option("-k", "--k", help="Neighbours in each list.")] = 10,
    hide_shared: Annotated[bool, Option(help="Pass over neighbours that share a constituent.")] = False,
    projection: Annotated[str, Option(help="umap, or pca, which needs no compiling.")] = "umap",
) -> None:
    """Print a compound's composed and observed neighbours, and save their figure."""
    import compoundlab as cl
    from compoundlab.spaces.projection import METHODS

    check_choice("projection", projection, METHODS)
    if out is not None:
        from compoundlab.charts.theme import check_figure_path

        check_figure_path(out)
    found = cl.explore(compound, space, composer or cl.DEFAULT_COMPOSER, compare, k, hide_shared)
    print(found, flush=True)
    if out is not None:
        if projection == "umap":
            print("\nDrawing the map. UMAP compiles first, which can take a minute.", file=sys.stderr)
        print(f"Saved {found.save(out, projection)}")


@app.command()
def build(
    corpus: Annotated[Path, Argument(help="A .txt or .jsonl file, or a folder of them; .gz, .bz2 and .xz too.")],
    out: Annotated[Path, Option(help="The space to write, such as mine.space.")],
    language: Annotated[str, Option(help="en, or de, whose text is lemmatised and needs no list.")] = "en",
    compounds: Annotated[Path | None, Option(help="A table of compounds to join: modifier, head.")] = None,
    wordnet: Annotated[Path | None, Option(help="WordNet's folder, for English compounds and glosses.")] = None,
    dimensions: Annotated[int | None, Option(help="Length of a vector. By default as in the embedded space.")] = None,
    window: Annotated[
        int | None, Option(help="Context words on each side. By default as in the embedded space.")
    ] = None,
    epochs: Annotated[int | None, Option(help="Passes over the corpus. By default as in the embedded space.")] = None,
    min_count: Annotated[int, Option(min=1, help="Occurrences that a word needs.")] = 5,
    max_words: Annotated[int | None, Option(min=1, help="Cut the rarest words beyond this many.")] = None,
    precision: Annotated[str, Option(help="float32, float16 or int8.")] = "float32",
) -> None:
    """Train a space on a corpus, with compounds joined. Run it again to resume after an interrupt."""
    from compoundlab.corpus.building import TRAINING, build_space, clear_work
    from compoundlab.datasets.catalogue import load_compounds
    from compoundlab.datasets.wordnet import WordNet
    from compoundlab.spaces.files import PRECISIONS

    check_choice("precision", precision, PRECISIONS)
    if out.suffix != ".space" or out.is_dir():
        raise InputError(f"--out names a file that ends in .space, and {out} isn't one.")
    check_choice("language", language, list(TRAINING))
    if language == "en" and compounds is None and wordnet is None:
        raise InputError("Say which compounds to join, with --compounds, --wordnet or both.")
    settings: dict[str, Any] = {"dimensions": dimensions, "window": window, "epochs": epochs}
    work = out.with_suffix(".work")
    space = build_space(
        corpus,
        work,
        name=out.stem,
        language=language,
        compounds=None if compounds is None else load_compounds(compounds, language=language),
        wordnet=None if wordnet is None else WordNet(wordnet),
        training=replace(TRAINING[language], **{name: value for name, value in settings.items() if value is not None}),
        min_count=min_count,
        max_words=max_words,
    )
    space.save(out, precision)
    clear_work(work)
    print(f"Saved {out}: {space}")


@app.command()
def convert(
    source: Annotated[str, Argument(help="A vector file, a spaCy pipeline, or a saved or embedded space.")],
    out: Annotated[Path, Option(help="A .space to open quickly; or for other tools .txt, .vec, .bin or .tsv.")],
    compounds: Annotated[Path | None, Option(help="A table that becomes the space's list of compounds.")] = None,
    language: Annotated[str | None, Option(help="A code. With de, the splitter finds compounds.")] = None,
    kind: Annotated[str | None, Option(help="whole-word, subword or contextual.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Read only the first so many words.")] = None,
) -> None:
    """Bring vectors in with their compounds, or write a space for other tools."""
    import compoundlab as cl
    from compoundlab.spaces.exports import check_export_path

    if out.suffix != ".space":
        check_export_path(out)
    if out.exists() and Path(source).exists() and out.samefile(source):
        raise InputError(f"--out would replace {source}. Give another name.")
    space = cl.load_space(source, compounds=compounds, language=language, kind=kind, limit=limit)
    if space.compounds is not None:
        print(cl.cover(space, space.compounds))
    if out.suffix == ".space":
        space.save(out)
    files = [out] if out.suffix == ".space" else space.export(out)
    print(f"Saved {' and '.join(map(str, files))}: {space}")


def main() -> None:
    warnings.formatwarning = lambda message, *place, **more: f"Warning: {message}\n"
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
