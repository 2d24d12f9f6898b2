"""Whether a compound is meant literally in a sentence."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from compoundlab.errors import InputError
from compoundlab.sentences import weights
from compoundlab.sentences.evidence import Encoder, encoder_for, features_of, gather, substitutes
from compoundlab.sentences.finding import Found, Sentences, find_all, sentence_table
from compoundlab.source import called, with_source
from compoundlab.words.tables import with_results

EMBEDDED = "semeval2022"
READINGS = "idiomatic", "unsure", "literal", "name", "not found"
UNSURE = 0.4, 0.6
MIN_COMPOUNDS = 10  # in a table to learn from, for its folds to be of compounds
_SCHEMA: Any = {"literal": float, "reading": str, "written": str, "substitutes": pl.List(str)}
_LABELS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def judge_sentences(table: Sentences, learn_from: Sentences | None = None, language: str | None = None) -> pl.DataFrame:
    """Tell for each sentence whether its compound is meant literally there. An encoder is downloaded on first use.

    Parameters
    ----------
    table : DataFrame, str or Path
        A table, a file or a gold set with the columns compound and sentence. The compound may be inflected,
        hyphenated or capitalised in its sentence. Of several uses, the first is judged.
    learn_from : DataFrame, str or Path, optional
        Such a table with a true or false column literal. Default: weights that were fitted to "semeval2022".
    language : str, optional
        A code such as "pt". Default: the table's column language, or else it is told from each sentence.

    Returns
    -------
    DataFrame
        The table with literal, a probability; reading, which is "literal", "idiomatic", "unsure", "name" or "not
        found"; the compound as it is written; and substitutes, words that could stand in its place. A name gets a
        high probability, since it is no idiom. A column literal of your own becomes given_literal.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> table = pl.DataFrame({"compound": "gold mine", "sentence": ["The archive is a gold mine for historians."]})
    >>> cl.judge_sentences(table)["reading"][0]  # doctest: +SKIP
    'idiomatic'
    """
    source, given = called(judge_sentences, locals()), sentence_table(table)
    found = find_all(given, language)
    rows: list[tuple[Any, ...]] = [(None, "not found", None, None)] * len(given)
    is_embedded = learn_from is None or (isinstance(learn_from, str) and learn_from == EMBEDDED)
    taught = None if learn_from is None or is_embedded else _labelled(learn_from, language)
    for code in dict.fromkeys(own.language for own in found if own):
        places = {at: own for at, own in enumerate(found) if own and own.language == code}
        evidence = gather(uses := list(places.values()), code, encoder := encoder_for(code))
        chosen = _learned(*taught, uses, encoder) if taught else weights.embedded(encoder)[weights.folds(uses)]
        literal = weights.probabilities(evidence.features, chosen).tolist()
        for n, ((at, own), chance) in enumerate(zip(places.items(), literal, strict=True)):
            reading = "name" if own.is_name else READINGS[int(np.searchsorted(UNSURE, chance))]
            words = [] if own.is_name else substitutes(own, evidence, n, chance, code)
            rows[at] = chance, reading, own.use.written, words
        source = source.stating(models={"sentences": encoder.model, "layer": encoder.layer})
    judged = with_results(given, **pl.DataFrame(rows, _SCHEMA, orient="row").to_dict())
    return with_source(judged, source.stating(given))


def labels_in(column: pl.Series) -> pl.Series:
    """True and false, however a file has written them."""
    text = column.cast(pl.String).str.strip_chars().str.to_lowercase().str.strip_suffix(".0")
    if odd := text.filter(~text.is_in(list(_LABELS))).to_list():
        raise InputError(f"The column {column.name} holds true and false, or 1 and 0, and not {odd[0]!r}.")
    return text.replace_strict(_LABELS, return_dtype=pl.Boolean)


def _labelled(source: Sentences, language: str | None) -> tuple[list[Found], np.ndarray]:
    if "literal" not in (table := sentence_table(source)):
        raise InputError("learn_from needs a column literal, which is true or false.")
    table = table.with_columns(labels_in(table["literal"])).drop_nulls("literal")
    found = find_all(table, language)
    return [own for own in found if own], table["literal"].to_numpy()[[own is not None for own in found]]


def _learned(taught: Sequence[Found], literal: np.ndarray, asked: Sequence[Found], encoder: Encoder) -> np.ndarray:
    """A row of weights for each asked sentence. One that is among the taught gets those of a fit without its fold."""
    if not (usable := [at for at, own in enumerate(taught) if encoder_for(own.language) == encoder]):
        raise InputError(f"learn_from has no sentence with its compound in the language {asked[0].language}.")
    taught, literal = [taught[at] for at in usable], literal[usable]
    features = features_of(taught, encoder)
    if len({own.compound.lower() for own in taught}) >= MIN_COMPOUNDS:
        folds = weights.folds(taught)
    else:
        folds = np.array([zlib.crc32(own.use.text.encode(errors="replace")) % weights.FOLDS for own in taught])
    fold_of = {(own.use.text, own.use.span): fold for own, fold in zip(taught, folds.tolist(), strict=True)}
    needed = [fold_of.get((own.use.text, own.use.span), -1) for own in asked]
    fits = {}
    for fold in set(needed):
        kept = np.flatnonzero(folds != fold)
        fits[fold] = weights.fitted(features[kept], literal[kept], [taught[at] for at in kept])
    return np.array([fits[fold] for fold in needed])
