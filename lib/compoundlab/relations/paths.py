"""The dependency paths of many word pairs, and the forms in which classifiers and people read them."""

from functools import cache, cached_property, lru_cache

import polars as pl

from compoundlab.errors import InputError
from compoundlab.source import Source, called
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.words.derived import derived

MOST = 16  # paths of one pair
_COLUMNS = ("x", "y", "path", "count")
BETWEEN = {"path": pl.String, "count": pl.Int64, "reads": pl.String, "hearst": pl.String}
_X, _Y = r"(?:^| )X/\w+/", r"Y/\w+/[\w:]+/"
# Hearst's patterns (1992) say that X is a kind of Y. Each is given with spaCy's labels, then Universal Dependencies'.
HEARST = {
    "Y such as X": rf"{_X}pobj/↑ as/\w+/prep/↑ Y/noun/|^such/\w+/case/↑ X/\w+/nmod/↑ Y/",
    "Y including X": rf"{_X}pobj/↑ includ(?:e|ing)/\w+/prep/↑ Y/",
    "Y like X": rf"{_X}pobj/↑ like/\w+/prep/↑ Y/noun/",
    "X and other Y": rf"{_X}[\w:]+/• Y/\w+/conj/↓ other/",
    "Y, especially X": rf"^(?:especially|particularly)/\w+/\w+/↑ X/\w+/(?:appos|conj)/↑ {_Y}•",
    "X is a Y": rf"{_X}nsubj/↑ (?:be/\w+/\w+/• Y/noun/attr/↓|Y/noun/root/•)",
    "X is a kind of Y": rf"{_X}nsubj/↑ (?:be/\w+/\w+/• )?(?:kind|type|form|sort)/\S+ (?:of/\S+ )?{_Y}↓",
}


class PathTable:
    """Paths as `Corpus.paths` gives them. A pair is kept in one order, with its commonest paths."""

    def __init__(self, table: pl.DataFrame, source: Source | None = None) -> None:
        self.source = source
        if not isinstance(table, pl.DataFrame) or not set(_COLUMNS) <= set(table.columns):
            raise InputError("Paths come as a table with x, y, path and count, such as corpus.paths(pairs) gives.")
        table, is_ordered = table.select(_COLUMNS), pl.col("x") <= pl.col("y")
        table = pl.concat([table.filter(is_ordered), _turned(table.filter(~is_ordered))])
        self.table = (
            table.unique(["x", "y", "path"], keep="first", maintain_order=True)
            .sort("x", "y", "count", pl.len().over("path"), "path", descending=[False, False, True, True, False])
            .filter(pl.int_range(pl.len()).over("x", "y") < MOST)
        )

    def __repr__(self) -> str:
        return f"<PathTable: {len(self.table):,} paths of {self.table.select('x', 'y').n_unique():,} pairs>"

    @cached_property
    def _words(self) -> Vocabulary:
        return Vocabulary(pl.concat([self.table["x"], self.table["y"]]).unique().sort().to_list())

    def of(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """``row``, path and count for the pairs in a table's first two columns, the first of which is X."""
        words = self._words
        spelled = {
            word: words.words[at] for word in {*pairs[:, 0], *pairs[:, 1]} if (at := words.find(word)) is not None
        }
        sides = {
            name: pl.nth(at).replace_strict(spelled, default=None, return_dtype=pl.String)
            for at, name in enumerate("xy")
        }
        asked = pairs.select(**sides).with_row_index("row")
        turned = asked.filter(pl.col("x") != pl.col("y")).rename({"x": "y", "y": "x"})
        near = self.table.filter(pl.col("x").is_in(list(set(spelled.values()))))  # quicker than joining it all
        found = [asked.join(near, ["x", "y"]), _turned(turned.join(near, ["x", "y"]))]
        return pl.concat(part.select("row", "path", "count") for part in found).sort(
            "row", "count", "path", descending=[False, True, False]
        )

    def between(self, x: str, y: str) -> pl.DataFrame:
        """The paths of one pair: path, count, ``reads`` in short, and the ``hearst`` pattern if it is one."""
        found = self.of(pl.DataFrame({"x": [x], "y": [y]})).drop("row")
        return found.with_columns(reads=pl.Series(map(readable_path, found["path"]), dtype=pl.String), hearst=hearst())

    def hearst(self) -> pl.DataFrame:
        """The pairs for which Hearst's patterns say that x is a kind of y: x, y, count, patterns."""
        found = pl.concat([self.table, _turned(self.table)]).with_columns(patterns=hearst()).drop_nulls("patterns")
        found = found.group_by("x", "y").agg(pl.sum("count"), pl.col("patterns").unique().sort().str.join("; "))
        return found.sort("count", "x", "y", descending=[True, False, False])


def load_paths(source: PathTable | pl.DataFrame | None = None) -> PathTable:
    """Get the ways in which pairs of words are connected in sentences.

    Parameters
    ----------
    source : PathTable or DataFrame, optional
        What ``corpus.paths(pairs, satellites=True)`` found. Default: the paths of en-wiki's corpus.

    Returns
    -------
    PathTable
        ``between(x, y)`` lists those of one pair.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.load_paths().between("piano", "instrument").columns
    ['path', 'count', 'reads', 'hearst']
    """
    return (
        _embedded()
        if source is None
        else source
        if isinstance(source, PathTable)
        else PathTable(source, called(load_paths, locals()))
    )


@cache
def _embedded() -> PathTable:
    return PathTable(derived("paths"), called(load_paths, {"source": None}))


def hearst() -> pl.Expr:
    """The name of the pattern that a ``path`` is, or null."""
    return pl.coalesce(pl.when(pl.col("path").str.contains(form)).then(pl.lit(name)) for name, form in HEARST.items())


def _turned(table: pl.DataFrame) -> pl.DataFrame:
    """The same paths, read from the other end."""
    backwards = " " + pl.col("path").str.split(" ").list.reverse().list.join(" ")
    path = backwards.str.replace_many([" X/", " Y/", "/↑", "/↓"], [" Y/", " X/", "/↓", "/↑"]).str.slice(1)
    return table.with_columns(x="y", y="x", path=path)


def nodes(path: str) -> list[list[str]]:
    """Lemma, class, relation and direction of each word."""
    return [node.rsplit("/", 3) for node in path.split(" ")]


def readable_path(path: str) -> str:
    """Arrows point from a governor to its dependent.

    >>> readable_path("X/noun/nsubj/↑ be/other/ROOT/• Y/noun/attr/↓")
    'X ←nsubj be attr→ Y'
    """
    forms = {"↑": "{0} ←{1}", "•": "{0}", "↓": "{1}→ {0}"}
    return " ".join(forms[way].format(lemma.removesuffix("/name"), link) for lemma, _, link, way in nodes(path))


def snow_form(path: str) -> list[str]:
    """A path as a feature of Snow et al. 2004. How its highest word hangs in the sentence is left out."""
    return [readable_path(path)]


@lru_cache(maxsize=200_000)
def generalised(path: str) -> list[str]:
    """The path, and as in PATTY its forms with one or all inner words replaced by their class or by ``*``.

    >>> generalised("X/noun/nsubj/↑ eat/verb/ROOT/• Y/noun/dobj/↓")
    ['X ←nsubj * dobj→ Y', 'X ←nsubj VERB dobj→ Y', 'X ←nsubj eat dobj→ Y']
    """
    words = nodes(path)
    inner = [at for at, (lemma, *_) in enumerate(words) if lemma not in ("X", "Y")]

    def replaced(places: list[int], wildcard: bool) -> str:
        changed = (
            ["*" if wildcard else word[1].upper(), *word[1:]] if at in places else word for at, word in enumerate(words)
        )
        return readable_path(" ".join(map("/".join, changed)))

    choices = [[], inner, *([at] for at in inner)]
    return sorted({replaced(places, wildcard) for places in choices for wildcard in (False, True)})
