"""Tables of labelled pairs, which are compounds (modifier, head) or any two words (x, y), and their splits."""

from pathlib import Path

import polars as pl

from compoundlab.datasets.catalogue import load_compounds
from compoundlab.datasets.gold import load_gold
from compoundlab.datasets.splits import SPLIT_KINDS, Split, make_split
from compoundlab.datasets.table_files import read_as_written
from compoundlab.errors import InputError, check_choice
from compoundlab.relations.annotation import is_labels_file, load_labels
from compoundlab.source import Source, called, source_of, with_source
from compoundlab.words.derived import from_wordnet

Labelled = str | Path | pl.DataFrame | Split
COMPOUND, WORDS = ("modifier", "head"), ("x", "y")
COMPOUND_SETS = ("tratz-fine", "tratz-coarse", "oseaghdha", "fares")
WORD_SETS = ("wordnet", "bless", "evalution", "khn", "root09")
WORDNET_CREDIT = "Pairs from WordNet 3.0, © 2006 Princeton University."
MAX_PAIRS = 500_000
MAX_LETTERS = 200


def sides(table: pl.DataFrame) -> tuple[str, str]:
    """The names of the two columns of words."""
    if not isinstance(table, pl.DataFrame):
        hint = " Pass split.train and split.dev." if isinstance(table, Split) else ""
        raise InputError(f"Pairs come as a polars table with modifier and head, or with x and y.{hint}")
    for names in (COMPOUND, WORDS):
        if set(names) <= set(table.columns):
            return names
    raise InputError(f"A table of pairs has modifier and head, or x and y. This one has {table.columns}.")


def words_of(table: pl.DataFrame) -> pl.DataFrame:
    """The two columns of words, checked, as modifier and head whatever their names."""
    first, second = sides(table)
    if len(table) > MAX_PAIRS:
        raise InputError(f"{len(table):,} pairs are more than the limit of {MAX_PAIRS:,}.")
    words = table.select(modifier=first, head=second).select(pl.all().cast(pl.String).str.strip_chars())
    is_bad = pl.any_horizontal(~pl.all().str.len_chars().fill_null(0).is_between(1, MAX_LETTERS))
    if bad := words.select(pl.arg_where(is_bad)).rows():
        raise InputError(f"Row {bad[0][0] + 1} needs a {first} and a {second}, each of at most {MAX_LETTERS} letters.")
    return words


def labels_of(table: pl.DataFrame, name: str) -> pl.Series:
    """A column of labels, whatever the case of its name. Stray spaces are dropped, and an empty label is null."""
    found = [name] if name in table else [own for own in table.columns if own.casefold() == name.casefold()]
    if len(found) != 1:
        raise InputError(f"The table has no column {name} with the labels. It has {', '.join(table.columns)}.")
    labels = table[found[0]].alias(name)
    if labels.dtype.is_nested():
        raise InputError(f"{name} must hold one label a row.")
    is_text = labels.dtype in (pl.String, pl.Categorical, pl.Enum)
    return labels.cast(pl.String).str.strip_chars().replace("", None) if is_text else labels


def relation_split(source: Labelled, by: str = "random", seed: int = 0) -> Split:
    """Divide labelled compounds or word pairs into train, dev and test.

    Parameters
    ----------
    source : str, Path, DataFrame or Split
        A gold set, "wordnet", a table, or a file. A split that was published with a set is taken as it is.
    by : str
        "random"; "modifier" or "head", so that the parts share no such word; or "both", so that they share no word at
        all.
    seed : int
        Decides what is random, so that a run can be repeated.

    Returns
    -------
    Split
        Its tables are `train`, `dev` and `test`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.relation_split("wordnet").train.columns
    ['x', 'y', 'relation']
    """
    check_choice("kind of split", by, SPLIT_KINDS)
    if isinstance(source, Split):
        return source
    table = labelled_table(source, by)
    call = called(relation_split, locals()).stating(table)
    if is_published(source, by):
        train, dev, test = (table.filter(part=name).drop("part") for name in ("train", "dev", "test"))
        split = Split(train, dev, test, test.clear())
        return split.made_by(call.stating(splits={"by": by, "published with": source, **split.sizes}))
    table = (
        table.drop("part", strict=False) if isinstance(source, str) and source in COMPOUND_SETS + WORD_SETS else table
    )
    if sides(table) == COMPOUND:
        return (split := make_split(table, by, seed)).made_by(call.stating(split))
    split = make_split(table.drop("compound", strict=False).rename(dict(zip(WORDS, COMPOUND, strict=True))), by, seed)
    back = dict(zip(COMPOUND, WORDS, strict=True))
    return Split(*(part.drop("compound").rename(back) for part in split.tables.values())).made_by(call.stating(split))


def is_published(source: Labelled, by: str) -> bool:
    if not isinstance(source, str) or source not in COMPOUND_SETS + WORD_SETS or source in ("fares", "wordnet"):
        return False
    return by == "random" or (by == "both" and source.startswith("tratz"))


def labelled_table(source: str | Path | pl.DataFrame, by: str = "random") -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    if source == "wordnet":
        return with_source(from_wordnet("pairs"), Source().stating(credits=WORDNET_CREDIT))
    if isinstance(source, str) and source in COMPOUND_SETS + WORD_SETS:
        return load_gold(source + ("-lexical" if by == "both" else "-random") * source.startswith("tratz"))
    if is_labels_file(source):
        return load_labels(source)
    if not Path(source).expanduser().is_file():
        raise InputError(f"{source} is neither a file nor one of {', '.join(COMPOUND_SETS + WORD_SETS)}.")
    table = load_compounds(source)
    if any(kind.is_numeric() for kind in table.dtypes):  # any column may hold the labels, and 1.10 is not 1.1
        return with_source(read_as_written(Path(source).expanduser()), source_of(table))
    return table
