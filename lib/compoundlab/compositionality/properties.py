"""Properties of compounds and constituents that may bear on prediction (Schulte im Walde et al. 2016)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from compoundlab.corpus.listing import with_families
from compoundlab.datasets.catalogue import DEFAULT_SPACE, embedded_name, load_space
from compoundlab.datasets.ratings import is_automatic
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.source import called, with_source
from compoundlab.spaces.coverage import locate
from compoundlab.spaces.space import Space
from compoundlab.words.derived import derived, derived_for
from compoundlab.words.spelling import singulars
from compoundlab.words.tables import check_table, spelling_key, with_results

PROPERTIES = (
    *("frequency", "modifier_frequency", "head_frequency", "modifier_family", "head_family"),
    *("modifier_senses", "head_senses", "concreteness", "modifier_concreteness", "head_concreteness"),
    *("hypernymy", "relation"),
)
_PARTS = ("modifier", "head")


def add_properties(
    compounds: pl.DataFrame,
    space: str | Path | Space = DEFAULT_SPACE,
    *,
    concreteness: pl.DataFrame | None = None,
    relations: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """Add what may make a compound hard to judge: frequencies, family sizes, and in English WordNet's senses.

    Parameters
    ----------
    compounds : DataFrame
        Columns modifier and head. A column that it has already stays as it is.
    space : str, Path or Space
        Where frequencies and families are counted.
    concreteness : DataFrame, optional
        Two columns: words, and their ratings.
    relations : DataFrame, optional
        Compounds with a column relation.

    Returns
    -------
    DataFrame
        The table with the properties. What isn't known is null.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> cl.add_properties(pl.DataFrame({"modifier": ["olive"], "head": ["oil"]}))["head_family"][0] > 10
    True
    """
    table, space = check_table(compounds), load_space(space)
    source = called(add_properties, locals())
    columns = _of_space(table, space)
    if space.language == "en":
        words, known = derived("words"), derived_for(table)
        names = ("senses", "frequency", "family") if embedded_name(space) == "en-wiki" else ("senses",)
        nouns = set(words.drop_nulls("senses")["word"])
        for side in _PARTS:
            lemmas = known[side].fill_null(pl.Series([_lemma(word, nouns) for word in table[side]], dtype=pl.String))
            about = words.rename({f"{side}_family": "family"})
            columns |= {f"{side}_{name}": _looked_up(lemmas, about.select("word", name)) for name in names}
        if "frequency" in names:  # the table also has the compounds that are too rare for a vector
            columns["frequency"] = columns["frequency"].fill_null(known["frequency"])
        if not is_automatic(table):  # those labels are partly made from it
            columns["hypernymy"] = known["hypernymy"]
    if concreteness is not None:
        if not isinstance(concreteness, pl.DataFrame) or concreteness.width != 2:
            raise InputError("concreteness is a table of two columns: words, and their ratings.")
        columns |= {f"{side}_concreteness": _looked_up(table[side], concreteness) for side in _PARTS}
        columns["concreteness"] = _looked_up(table["compound"], concreteness)
    if relations is not None:
        check_choice("column", "relation", (labelled := check_table(relations)).columns)
        columns["relation"] = _looked_up(table["compound"], labelled.select("compound", "relation"))
    new = {name: columns[name] for name in PROPERTIES if name in columns and name not in table}
    return with_source(table.with_columns(**new), source)


def balanced_sample(
    compounds: pl.DataFrame, n: int = 20, by: Sequence[str] = ("modifier_family", "head_senses"), seed: int = 0
) -> pl.DataFrame:
    """Draw equally many compounds for each combination of low, middle and high properties, as in GhoSt-NN/S.

    Parameters
    ----------
    compounds : DataFrame
        From `add_properties`.
    n : int
        Compounds for each combination.
    by : list of str
        Columns of numbers. The levels of senses are 1, 2 and more, and those of any other its thirds.
    seed : int
        Decides what is random, so that a run can be repeated.

    Returns
    -------
    DataFrame
        The sample, with a column for each property's level.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.balanced_sample(cl.add_properties(cl.load_ratings("wordnet").head(2000)), n=2))
    18
    """
    check_whole("n", n, 1)
    source = called(balanced_sample, locals())
    by = [by] if isinstance(by, str) else list(by)
    table, levels = check_table(compounds), {}
    for name in by:
        check_choice("column of numbers", name, [column for column, kind in table.schema.items() if kind.is_numeric()])
    table = table.fill_nan(None).drop_nulls(by)
    for name in by:
        values, is_senses = table[name].to_numpy(), name.endswith("senses")
        bounds = [1, 2] if is_senses or not len(values) else np.quantile(values, [1 / 3, 2 / 3])
        labels = np.array(["1", "2", ">2"] if is_senses else ["low", "mid", "high"])
        levels[f"{name}_level"] = pl.Series(labels[np.searchsorted(bounds, values)], dtype=pl.Enum(labels.tolist()))
    table = with_results(table, **levels)
    sizes = table.group_by(list(levels)).len()["len"].to_list()
    if (smallest := min(sizes) if len(sizes) == 3 ** len(by) else 0) < n:
        raise InputError(f"One combination has only {smallest} compounds, and {n} are wanted of each.")
    shuffled = table[np.random.default_rng(seed).permutation(len(table))]
    drawn = shuffled.filter(pl.int_range(pl.len()).over(list(levels)) < n)
    return with_source(drawn.sort(list(levels), maintain_order=True), source)


def _of_space(table: pl.DataFrame, space: Space) -> dict[str, pl.Series]:
    rows = pl.DataFrame(
        locate(space, table, singular=True).cpu().numpy(), ["modifier", "head", "compound"], orient="row"
    )
    words, columns = space.word_table(), {}
    found = {side: words.select(pl.all().gather(rows[side].replace(-1, None))) for side in rows.columns}
    if "frequency" in words:
        columns = {f"{side}_frequency".removeprefix("compound_"): found[side]["frequency"] for side in found}
    if space.compounds is not None:
        listed = with_families(check_table(space.compounds).select("modifier", "head", "compound"))
        for side in _PARTS:
            sizes = _looked_up(found[side]["word"], listed.select(side, f"{side}_family"))
            columns[f"{side}_family"] = sizes.zip_with(
                sizes.is_not_null() | found[side]["word"].is_null(), pl.Series([0])
            )
    return columns


def _lemma(word: str, nouns: set[str]) -> str:
    return next((form for form in (word.lower(), *singulars(word.lower())) if form in nouns), word)


def _looked_up(words: pl.Series, table: pl.DataFrame) -> pl.Series:
    """The second column's value for each word, in any case and with any separator."""
    key = spelling_key(table.columns[0])
    keys, values = table.drop_nulls().with_columns(key).unique(table.columns[0], keep="first").get_columns()
    found = words.alias(table.columns[0]).to_frame().select(key).to_series()
    return found.replace_strict(keys, values, default=None, return_dtype=values.dtype)
