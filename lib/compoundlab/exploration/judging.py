"""One verdict on a compound: a rating from 0 to 5, its interval, and why."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from compoundlab.compositionality.evidence import FROM_CORPUS, Observed, witness
from compoundlab.compositionality.verdict import KINDS, TOP, Rated, folds_of, rate, verdicts
from compoundlab.datasets.catalogue import load_space
from compoundlab.errors import InputError
from compoundlab.exploration.languages import space_for
from compoundlab.source import called, with_source
from compoundlab.spaces.lookup import lookup
from compoundlab.spaces.space import Space
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import readable
from compoundlab.words.tables import COLUMNS, check_table

SCHEMA = {
    **dict.fromkeys(("compound", "modifier", "head"), pl.String),
    **dict.fromkeys(("score", "low", "high"), pl.Float64),
    **dict.fromkeys(("verdict", "basis"), pl.String),
    **dict.fromkeys(("modifier_score", "head_score"), pl.Float64),
}
_SIDES = ["modifier_score", "head_score"]
_LINKS = frozenset("a an and at by for from in of on or the to with".split())  # with one, it is a phrase


def judge(compounds: str | Sequence[str] | pl.DataFrame, space: str | Path | Space | None = None) -> pl.DataFrame:
    """Tell how literal compounds are, from 0 (an idiom) to 5 (the sum of its parts).

    Parameters
    ----------
    compounds : str, list of str or DataFrame
        Texts as people type them, or a table with compound, or with modifier and head.
    space : str, Path or Space, optional
        Default: for each compound, the everyday space of its language.

    Returns
    -------
    DataFrame
        A row for each, in order: compound, modifier, head, score, its 90% interval from low to high, verdict and basis.
        The verdict is "literal", "partly literal", "idiomatic", or null where the evidence can't tell. The basis names
        that evidence, or says why there is no score.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.judge(["apple juice", "red tape"])["verdict"].to_list()
    ['literal', 'idiomatic']
    """
    given, found = None if space is None else load_space(space), dict[Space, dict[int, Compound]]()
    failed, asked = [], _asked(compounds)
    for at, (text, parts) in enumerate(asked):
        home = given or space_for(text)
        home = next((known for known in found if known.is_same(home)), home)
        try:
            compound = lookup(text, home) if parts is None else Compound(*parts, None, text)
            found.setdefault(home, {})[at] = compound
        except InputError as error:
            failed.append({"at": at, "compound": text, "basis": str(error)})
    tables = [pl.DataFrame(failed, {"at": int, **SCHEMA})]
    tables += [judged(list(own.values()), home).with_columns(at=pl.Series(list(own))) for home, own in found.items()]
    source = called(judge, locals()).stating(*map(witness, found))
    return with_source(pl.concat(tables, how="diagonal").sort("at").drop("at", *_SIDES), source)


def _asked(compounds: str | Sequence[str] | pl.DataFrame) -> list[tuple[str, tuple[str, str] | None]]:
    """Each text, with its parts if they are given."""
    if isinstance(compounds, pl.DataFrame) and (
        "compound" not in compounds or {"modifier", "head"} <= {*compounds.columns}
    ):
        return [(compound, (modifier, head)) for modifier, head, compound in check_table(compounds)[:, :3].rows()]
    texts: Any = compounds["compound"] if isinstance(compounds, pl.DataFrame) else compounds
    texts = [texts] if isinstance(texts, str) or not hasattr(texts, "__iter__") else list(texts)
    if not all(text is None or isinstance(text, str) for text in texts):
        raise InputError("judge takes a list of texts, such as [“olive oil”], or a table of compounds.")
    return [(text or "", None) for text in texts]


def judged(compounds: Sequence[Compound], space: Space, observed: Observed | None = None) -> pl.DataFrame:
    """The rows of `judge`, with the scores of modifier and head too."""
    rows = [(*compound.pair, compound.word or compound.written or "_".join(compound.words)) for compound in compounds]
    table, source = pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String), orient="row"), witness(space)
    evidence = source.gather(table, observed=observed)
    rated = rate(evidence, folds_of(table), space.language)
    rated.scores[[not compound.words for compound in compounds]] = np.nan
    score, used = rated.scores[:, 2], {name: np.isfinite(push) for name, push in rated.pushes.items()}

    # The parts alone don't say what a compound means. That no dictionary has it does, unless it is a phrase.
    is_phrase = np.array([not _LINKS.isdisjoint(compound.words[1:-1]) for compound in compounds])
    tells = (
        used["neighbours"] & source.knows_the_usual
        | used.get("definitions", False)
        | used.get("unlisted", False) & ~is_phrase
    )
    columns = {
        "compound": [compound.label for compound in compounds],
        **{side: [readable(getattr(own, side)) or None for own in compounds] for side in ("modifier", "head")},
        "score": score,
        "low": (score - rated.margin).clip(0, TOP),
        "high": (score + rated.margin).clip(0, TOP),
        "verdict": verdicts(np.where(tells, score, np.nan)),
        "basis": [_basis(own, rated, at, evidence.seen[at], space, tells[at]) for at, own in enumerate(compounds)],
        **dict(zip(_SIDES, rated.scores.T, strict=False)),
    }
    return pl.DataFrame(columns, SCHEMA, nan_to_null=True)


def _basis(compound: Compound, rated: Rated, at: int, seen: float, space: Space, tells: bool) -> str:
    if not compound.words:
        return f"“{compound.label}” doesn't seem to be a compound. If it is one, type a space between its parts."
    pushes = {name: push[at] for name, push in rated.pushes.items() if np.isfinite(push[at])}
    if not pushes:
        missing = [f"“{readable(word)}”" for word in compound.words if word not in space]
        return f"The space {space.name} has no vector for {' and '.join(missing)}."
    strongest = sorted(pushes, key=lambda name: -abs(pushes[name]))
    text = ", ".join(
        f"{KINDS[name]} {pushes[name]:+z.1f}".replace(" -", " −").replace("+0.0", "0") for name in strongest
    )
    if pushes.keys().isdisjoint(FROM_CORPUS):
        uses = "No use of it was recorded"
    else:
        uses = "From the corpus" if np.isinf(seen) else f"From {seen:,.0f} use{'s' * int(seen != 1)}"
    doubt = "" if tells else " That is too little for a verdict."
    return f"{uses}. What moves the score: {text}.{doubt}"
