"""The list of a corpus's compounds: from what the user gives to what is counted."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from compoundlab.corpus.languages import Rules
from compoundlab.errors import InputError
from compoundlab.words.english import wordnet_compounds
from compoundlab.words.german.splitting import noun_lemma, split_compound
from compoundlab.words.spelling import pieces, singulars, token
from compoundlab.words.tables import COLUMNS, check_table
from compoundlab.words.wordnet import WordNet

Listed = str | Path | pl.DataFrame | Sequence[str]
MAX_WORDS = 5
_SCHEMA = dict.fromkeys(COLUMNS, pl.String)


def given(compounds: Listed | None, wordnet: WordNet | None, language: Rules) -> pl.DataFrame | None:
    """One row a compound, spelled as the joined text spells it."""
    if isinstance(compounds, str | Path):
        if len(str(compounds).split()) == 2 and not Path(compounds).suffix:
            raise InputError(f"compounds is a file, a table or a list, such as [{str(compounds)!r}].")
        from compoundlab.datasets.catalogue import load_compounds  # it imports torch

        compounds = load_compounds(compounds, 0, language=language.code)
    elif isinstance(compounds, Sequence):
        compounds = pl.DataFrame([_parts(text, language) for text in compounds], _SCHEMA, orient="row")
    tables = [] if compounds is None else [check_table(compounds).select(COLUMNS)]
    tables += [] if wordnet is None else [wordnet_compounds(wordnet)]
    if not tables:
        return None
    rows = [[token(cell) for cell in row] for table in tables for row in table.iter_rows()]
    if long := [compound for *_, compound in rows if compound.count("_") >= MAX_WORDS]:
        raise InputError(f"A compound has at most {MAX_WORDS} words, and {len(long)} have more: {long[0][:80]}.")
    table = pl.DataFrame(rows, _SCHEMA, orient="row").filter(pl.col("compound") != "")
    if language.code == "de":  # a pair stands for its closed spelling, which the splitter finds
        table = table.filter(pl.col("compound") != pl.col("modifier") + "_" + pl.col("head"))
    return merged([table.select(language.cased(pl.all())).with_columns(pl.col("modifier").str.strip_suffix("'s"))])


def merged(tables: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tables, how="diagonal").unique("compound", keep="first").sort("compound")


def _parts(text: str, language: Rules) -> tuple[str, str, str]:
    words = pieces(text) if isinstance(text, str) else []
    parts = split_compound(words[0]) if language.code == "de" and len(words) == 1 else words
    if parts is None or len(parts) != 2:
        raise InputError(f"{text!r} is not two words. Give a table with modifier, head and compound.")
    return parts[0], parts[1], text


def spelled(text: str, types: pl.DataFrame, language: Rules) -> pl.DataFrame:
    """A typed word or compound, and its citation form if it may be inflected, as rows of a compound table."""
    forms = [text]
    if language.code == "de":
        forms += [noun_lemma(text.replace("_", "").capitalize())]
    elif language.code == "en":
        last = pieces(text)[-1].lower()
        nouns = types.filter(key=last, pos="noun")["singular"].to_list()
        forms += [text[: -len(last)] + one for one in singulars(last) if one in nouns]
    return pl.DataFrame([("", "", form) for form in forms], _SCHEMA, orient="row")


def with_frequencies(compounds: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Commonest first. A constituent's frequency leaves out its uses inside joined compounds."""
    names = {"compound": "frequency", "modifier": "modifier_frequency", "head": "head_frequency"}
    counts = {
        new: pl.col(old).replace_strict(words["word"], words["occurrences"], default=0) for old, new in names.items()
    }
    return compounds.with_columns(**counts).sort("frequency", "compound", descending=[True, False])


def with_families(compounds: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """A word's family is the compounds, of these and the ``others``, that have it in the same position."""
    family = merged([table.select(COLUMNS) for table in (compounds, *others)])
    for side in ("modifier", "head"):
        sizes = family.group_by(side).agg(pl.len().cast(pl.Int64).alias(f"{side}_family"))
        compounds = compounds.drop(f"{side}_family", strict=False).join(sizes, side, "left", maintain_order="left")
    return compounds
