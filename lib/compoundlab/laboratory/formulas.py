"""Each composer's formula at work on real vectors, and the two ways of ranking the result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.charts.result import Result
from compoundlab.composition.evaluation import evaluate
from compoundlab.composition.fitting import fit
from compoundlab.composition.model import Model
from compoundlab.composition.ranks import GOOD_RANK, cosines
from compoundlab.composition.registry import COMPOSERS, composer_class
from compoundlab.composition.sweeps import space_and_split
from compoundlab.exploration.exploring import neighbours
from compoundlab.laboratory.finding import finding
from compoundlab.laboratory.size import learns
from compoundlab.source import called
from compoundlab.spaces.coverage import cover
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.stats import means
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import readable

LESSON_DIMENSIONS = 128  # in 256, lexfunc and fulllex take 2.3 GB between them


def fit_all(space: str | Path | Space, without: Sequence[str] = (), *, full: bool = False) -> dict[str, Model]:
    """Fit every composer, for `formulas` and `word_order`.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.
    without : list of str
        Compounds that none of them may learn from, in either order of their words.
    full : bool
        Keep all dimensions. Otherwise the space is cut to 128, which saves memory.

    Returns
    -------
    dict
        Each model under its composer's name.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> models = lab.fit_all(cl.load_space("de-wiki", limit=4000).reduced(8))
    >>> list(models) == list(cl.COMPOSERS)
    True
    """
    source, (space, split) = called(fit_all, locals()), space_and_split(space)
    pairs = [compound_index(space).resolve(text) for text in ([without] if isinstance(without, str) else without)]
    either_way = [order for pair in pairs for order in ((pair.modifier, pair.head), (pair.head, pair.modifier))]
    split = split.holding_out(pl.DataFrame(either_way, {"modifier": str, "head": str}, orient="row"))
    if not full and space.dimensions > LESSON_DIMENSIONS:
        space = space.reduced(LESSON_DIMENSIONS)
    models = {name: fit(name, space, split) for name in COMPOSERS}
    return {name: replace(model, source=source.part(f"[{name!r}]").stating(model)) for name, model in models.items()}


def formula(name: str) -> str:
    """The formula with which a composer's docstring starts."""
    return re.split(r", w(?:here|ith) | \((?=[A-Z][a-z])|\n", composer_class(name).__doc__ or "")[0].strip()


def formulas(models: Mapping[str, Model], compound: str) -> pl.DataFrame:
    """Show each composer's formula at work on one compound.

    Parameters
    ----------
    models : dict
        Models under their composers' names, as from `fit_all`.
    compound : str
        One that they were not trained on.

    Returns
    -------
    DataFrame
        Columns composer, formula, cosine, rank, and the nearest words.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> model = cl.fit("addition", "de-wiki", cl.make_split(cl.load_compounds("de-wiki")))
    >>> lab.formulas({"addition": model}, "Apfelbaum")["formula"][0]
    'p = u + v'
    """
    rows = []
    for name, model in models.items():
        target = compound_index(model.space).resolve(compound)
        vector = model.held_out(target.modifier, target.head)
        scores = {"cosine": None, "rank": None}
        if target.word is not None:
            table = pl.DataFrame({"modifier": [target.modifier], "head": [target.head], "compound": [target.word]})
            scores = evaluate(model, model.space, table).scores.select(*scores).row(0, named=True)
        rows.append({"composer": name, "formula": formula(name), **scores, "nearest": _nearest(model, target, vector)})
    return pl.DataFrame(rows, schema_overrides={"cosine": pl.Float64, "rank": pl.Int64})


def word_order(models: Mapping[str, Model], compound: str) -> pl.DataFrame:
    """Show which composers can tell a compound from its reverse, such as *car factory* from *factory car*.

    Parameters
    ----------
    models : dict
        Models under their composers' names, as from `fit_all`.
    compound : str
        One that they were not trained on.

    Returns
    -------
    DataFrame
        For each composer, the cosine of the two vectors, and the nearest words of each.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> model = cl.fit("addition", "de-wiki", cl.make_split(cl.load_compounds("de-wiki")))
    >>> round(lab.word_order({"addition": model}, "Apfelbaum")["cosine"][0], 3)
    1.0
    """
    rows = []
    for name, model in models.items():
        target = compound_index(model.space).resolve(compound)
        orders = {"as given": target, "reversed": Compound(target.head, target.modifier, None)}
        vectors = {label: model.held_out(pair.modifier, pair.head) for label, pair in orders.items()}
        near = {label: _nearest(model, target, vector) for label, vector in vectors.items()}
        rows.append({"composer": name, "cosine": model.space.similarity(*vectors.values()), **near})
    return pl.DataFrame(rows)


def _nearest(model: Model, target: Compound, vector: Tensor) -> str:
    """The constituents are passed over, since they head most lists."""
    words = neighbours(compound_index(model.space), target, vector, 5, hide=False)
    return ", ".join([readable(word) for word in words if word not in (target.modifier, target.head)][:3])


def re_embedding(space: str | Path | Space) -> pl.DataFrame:
    """Measure whether adding and multiplying put a compound among the words, and whether they depend on the axes.

    Turning a space changes no cosine between words, so it should change nothing about a composed vector either.

    Parameters
    ----------
    space : str, Path or Space
        A space, or its name or path.

    Returns
    -------
    DataFrame
        Columns composer, measure, value, its interval, and n.

    Examples
    --------
    >>> from compoundlab import laboratory as lab
    >>> sorted(set(lab.re_embedding("de-wiki")["composer"]))
    ['addition', 'mul']
    """
    space, split = space_and_split(space)
    rows = cover(space, split.test).rows
    noise = torch.randn(space.dimensions, space.dimensions, generator=torch.Generator().manual_seed(0))
    turn = torch.linalg.qr(noise).Q.to(space.vectors)
    tables = []
    for name in (name for name in COMPOSERS if not learns(name) and name not in ("head", "modifier")):
        model = fit(name, space, split)
        u, v, words = model.inputs(rows)
        composed, turned = model.composer.predict(u, v, words), model.composer.predict(u @ turn, v @ turn, words)
        measures = {
            "cosine with the observed vector": cosines(composed, space.vectors[rows[:, 2]]),
            "cosine with the nearest word": space.search(composed, 1)[0][:, 0],
            "cosine with itself in a turned space": cosines(turned, normalize(composed @ turn)),
        }
        table = means({label: pl.Series(values.cpu().numpy()) for label, values in measures.items()})
        tables.append(table.select(pl.lit(name).alias("composer"), pl.all()))
    return pl.concat(tables).sort("measure", descending=True, maintain_order=True)


def rank_definitions(model: Model) -> Result:
    """Compare the two ways of ranking a composed vector (Dima 2019, Fig. 5.5).

    Parameters
    ----------
    model : Model
        From `fit`, on the random split of its space's compounds.

    Returns
    -------
    Result
        Both ranks of the test compounds, the widest disagreements first.

    Examples
    --------
    >>> import compoundlab as cl
    >>> from compoundlab import laboratory as lab
    >>> model = cl.fit("addition", "de-wiki", cl.make_split(cl.load_compounds("de-wiki")))
    >>> lab.rank_definitions(model).table.columns[:4]
    ['compound', 'rank', 'cosine', 'composition_centric_rank']
    """
    report = evaluate(model, model.space, space_and_split(model.space)[1].test)
    older = "composition_centric_rank"
    table = report.table.sort((pl.col("rank") / pl.col(older)).log().abs(), descending=True, maintain_order=True)
    good, good_before = table["rank"] <= GOOD_RANK, table[older] <= GOOD_RANK
    measures = {
        "share with rank ≤ 5, target-centric": good,
        "share with rank ≤ 5, composition-centric": good_before,
        "share good by the target-centric rank alone": good & ~good_before,
        "share good by the composition-centric rank alone": good_before & ~good,
    }
    axes = {"rank": "target-centric rank", older: "composition-centric rank"}
    return finding(
        "Two definitions of rank", report, model.space, table, measures, axes, called(rank_definitions, locals())
    )
