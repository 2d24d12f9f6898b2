"""Finding the compounds of a table in a space."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor

from compoundlab.errors import InputError
from compoundlab.spaces.space import Space
from compoundlab.words.tables import COLUMNS, check_table

Written = dict[tuple[int | None, int | None], int]


@dataclass(frozen=True, repr=False)
class Coverage:
    table: pl.DataFrame  # the compounds that have all three vectors
    rows: Tensor  # for each of them, the rows of modifier, head and compound in the space
    skipped: pl.DataFrame  # the others, with a reason
    spellings: dict[str, int]  # how many of the compounds the space writes like olive_oil, olive-oil or oliveoil

    def __repr__(self) -> str:
        total = len(self.table) + len(self.skipped)
        written = ", ".join(f"{count:,} like {style}" for style, count in self.spellings.items())
        lines = [
            f"{len(self.table):,} of {total:,} compounds have their three vectors."
            + f" Written: {written}." * bool(written)
        ]
        lines += [
            f"  {compound}: {reason}" for compound, reason in self.skipped.head(5).select("compound", "reason").rows()
        ]
        return "\n".join(lines + [f"  and {len(self.skipped) - 5:,} more"] * (len(self.skipped) > 5))

    def spelled_as_in(self, space: Space) -> pl.DataFrame:
        """All rows but repeats: the covered ones in the space's spelling, then the others."""
        if not len(self.rows):
            raise InputError(f"{space.name} and the table have nothing in common. {self}")
        words = {
            name: pl.Series([space.words[row] for row in rows])
            for name, rows in zip(COLUMNS, self.rows.T.tolist(), strict=True)
        }
        others = self.skipped.filter(pl.col("reason") != "repeated").drop("reason")
        return pl.concat([self.table.with_columns(**words), others], how="diagonal")


def cover(space: Space, compounds: pl.DataFrame) -> Coverage:
    """Find out which compounds of a table a space has vectors for.

    Parameters
    ----------
    space : Space
        From `load_space`.
    compounds : DataFrame
        Columns modifier and head, and maybe compound. Case and separators may differ from the space's.

    Returns
    -------
    Coverage
        `table` has the compounds with all three vectors, and `skipped` the others, each with a reason.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> table = pl.DataFrame({"modifier": ["olive", "parsley"], "head": ["oil", "cake"]})
    >>> cl.cover(cl.load_space("en-wiki"), table).skipped["reason"].to_list()
    ['no vector for parsley_cake']
    """
    if not isinstance(space, Space):
        raise InputError("cover takes a space, such as load_space gives, and a table.")
    table = check_table(compounds)
    spellings: list[str] = []
    found: list[list[int]] = []
    reasons: list[str | None] = []
    met: set[int] = set()
    for words, (rows, spelling) in zip(table.select(COLUMNS).iter_rows(), _located(space, table, False), strict=True):
        spellings.append(spelling)
        if -1 in rows:
            missing = (word for word, row in zip(words, rows, strict=True) if row < 0)
            reasons.append(f"no vector for {', '.join(missing)}")
        elif rows[2] in met:
            reasons.append("repeated")
        else:
            reasons.append(None)
            found.append(rows)
            met.add(rows[2])
    table = table.with_columns(compound=pl.Series(spellings, dtype=pl.String))
    reason = pl.Series("reason", reasons, pl.String)
    return Coverage(
        table.filter(reason.is_null()),
        torch.tensor(found, dtype=torch.long, device=space.device).view(-1, 3),
        table.with_columns(reason).filter(reason.is_not_null()),
        dict(Counter(_style(space.words[rows[2]]) for rows in found).most_common()),
    )


def listed_rows(space: Space) -> Tensor:
    """The rows of the space's own compounds that have all three vectors.

    Of two analyses the one that `make_split` keeps must win, or the compound would not be held out.
    """
    table = check_table(pl.DataFrame(schema=COLUMNS) if space.compounds is None else space.compounds)
    known = space.vocabulary.rows
    exact = np.array([[known.get(word, -1) for word in table[name].to_list()] for name in COLUMNS], int).T
    if (exact >= 0).all() and table["compound"].is_unique().all():  # as in every list that we made
        return torch.from_numpy(exact).to(space.device)
    return cover(space, table.sort(pl.col("modifier", "head").str.to_lowercase())).rows


def locate(space: Space, compounds: pl.DataFrame, singular: bool) -> Tensor:
    """The rows of modifier, head and compound for every row of the table, with -1 for a word that has no vector."""
    found = [rows for rows, _ in _located(space, check_table(compounds), singular)]
    return torch.tensor(found, dtype=torch.long, device=space.device).view(-1, 3)


def word_rows(space: Space, words: pl.DataFrame) -> Tensor:
    """The space's row of each word of a table, or -1."""
    rows = {word: space.vocabulary.find(word) for column in words for word in column.unique()}
    found = words.select(pl.all().replace_strict(rows, return_dtype=pl.Int64).fill_null(-1))
    return found.to_torch().to(space.device)


def _located(space: Space, table: pl.DataFrame, singular: bool) -> Iterator[tuple[list[int], str]]:
    language = space.vocabulary.language
    for words in table.select(COLUMNS).iter_rows():
        if is_pair := words[2] == f"{words[0]}_{words[1]}":  # as check_table joins them, in whatever language
            words = (*words[:2], "_".join(language.in_order(*words[:2])))
        rows, spelling = _rows(space, words, singular), words[2]
        if singular and rows[2] is not None and space.vocabulary.find(words[2], singular=False) is None:  # olive oils
            whole = space.words[rows[2]].lower()
            forms = (
                form for form in language.singulars(words[1].lower()) if whole.endswith(form)
            )  # lens, and not lense
            heads = (space.vocabulary.find(form, singular=False) for form in forms)
            rows[1] = next((row for row in heads if row is not None), rows[1])
        is_pair &= rows[2] is None or space.language == "de"
        if is_pair and (row := space.kept(_written).get((rows[0], rows[1]))) is not None:
            rows[2], spelling = row, space.words[row]
        yield [-1 if row is None else row for row in rows], spelling


def _rows(space: Space, words: tuple[str, ...], singular: bool) -> list[int | None]:
    """Spreadsheets capitalise, and in cased vectors Melting and Pot are names.

    So outside German a row is read in lower case, if the space has its compound so. A closed compound that is commoner
    as given keeps its capital, for it may be German in a space whose language no one has named.
    """
    given = [space.vocabulary.find(word, singular=singular) for word in words]
    if space.language == "de" or given[2] is None or "".join(words).islower():
        return given
    lower = [space.vocabulary.find(word.lower(), singular=singular) for word in words]
    word = "" if lower[2] is None else space.words[lower[2]]
    if not word.islower() or (word.isalpha() and space.vocabulary.rows[word] > given[2]):
        return given
    return (
        given if space.kept(_written).get((given[0], given[1])) == given[2] else lower
    )  # the space's own list is exact


def _style(word: str) -> str:
    return "olive_oil" if "_" in word else "olive-oil" if "-" in word else "olive oil" if " " in word else "oliveoil"


def _written(space: Space) -> Written:
    """The row of each listed pair's compound."""
    listed = [] if space.compounds is None else check_table(space.compounds).select(COLUMNS).rows()
    found = ([space.vocabulary.rows.get(word) for word in words] for words in listed)
    return {(modifier, head): row for modifier, head, row in found if row is not None and None not in (modifier, head)}
