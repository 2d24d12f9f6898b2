"""How far two people's labels agree (Dima 2019 §2.2.8)."""

from pathlib import Path

import numpy as np
import polars as pl

from compoundlab.charts.result import Result, scoreboard
from compoundlab.errors import InputError
from compoundlab.relations import measures
from compoundlab.relations.pairs import labelled_table, labels_of, sides, words_of
from compoundlab.source import called
from compoundlab.stats import interval
from compoundlab.words.tables import compound_key

_PAIR = ["modifier", "head"]
_KEY = [*_PAIR, "form"]


def agreement(
    first: str | Path | pl.DataFrame,
    second: str | Path | pl.DataFrame,
    label: str = "relation",
    suggested: bool = False,
) -> Result:
    """Measure how far two people's labels agree beyond chance, by Cohen's κ.

    Parameters
    ----------
    first : str, Path or DataFrame
        One person's table or file.
    second : str, Path or DataFrame
        The other's.
    label : str
        The column to compare.
    suggested : bool
        Also count labels that were given while the `Labeller` offered a suggestion, which people tend to accept.

    Returns
    -------
    Result
        κ for all labels, and for each against the rest. It also has a `summary` and the `disagreements`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> table = cl.load_labels("de-model-labelled")
    >>> cl.agreement(table, table).summary["kappa"]
    1.0
    """
    source, tables, names = called(agreement, locals()), [], []
    sources = {"first": labelled_table(first), "second": labelled_table(second)}
    given_tables, prompted = list(sources.values()), 0
    for name, table in sources.items():
        if "suggested" in table and table["suggested"].dtype == pl.String and not suggested:
            sources[name], prompted = table.filter(pl.col("suggested").is_null()), prompted + table["suggested"].count()
    left_out = f" Left out: {prompted:,} labels that were given beside a suggestion." * bool(prompted)
    spelled = [_spelled(table) for table in sources.values()]
    for (name, table), words, others in zip(sources.items(), spelled, reversed(spelled), strict=True):
        own = _keyed(words, others).with_columns(_as_text(labels_of(table, label)).alias(name))
        own = own.drop_nulls(name).unique([*_KEY, name], keep="first")
        if twice := own.filter(pl.struct(_KEY).is_duplicated()).sort(_KEY).rows():
            modifier, head, compound, *_ = twice[0]
            raise InputError(f"The {name} table gives “{compound or f'{modifier} {head}'}” more than one {label}.")
        tables.append(own)
        names.append(str(table["annotator"][0]) if "annotator" in table and len(table) else f"the {name}")
    both = tables[0].join(tables[1], _KEY).sort("head", "modifier", "form")
    compound = pl.coalesce("compound", "compound_right", pl.concat_str(_PAIR, separator="_"))
    both = both.select(*_PAIR, *[compound] * any("compound" in table for table in sources.values()), *sources)
    given = pl.concat([both["first"], both["second"]])
    if len(labels := given.unique().sort()) < 2:
        raise InputError(
            f"κ needs at least two different labels on pairs that both have labelled. They share {len(both)}."
            + left_out
        )
    codes, counts = measures.cells(*np.split(given.rank("dense").cast(pl.Int64).to_numpy() - 1, 2))
    ours, theirs, same = measures.margins(
        codes[0], codes[1], np.vstack([counts, measures.resampled(counts)]), len(labels)
    )
    n = len(both)

    def row(group: str, name: str, kappas: measures.Numbers, size: float) -> tuple[object, ...]:
        return group, name, kappas[0], *interval(kappas[np.isfinite(kappas)]), int(size)

    def alone(at: int) -> measures.Numbers:
        a, b, agreed = ours[:, at], theirs[:, at], same[:, at]
        return measures.kappa(np.c_[a, n - a], np.c_[b, n - b], np.c_[agreed, n - a - b + agreed])

    each = [row("each label", name, alone(at), (ours + theirs - same)[0, at]) for at, name in enumerate(labels)]
    rows = [row("", "all labels", measures.kappa(ours, theirs, same), n), *sorted(each, key=lambda own: -own[2])]  # type: ignore[operator]
    table = pl.DataFrame(rows, ["group", "name", "kappa", "low", "high", "n"], orient="row")
    summary = {
        "kappa": table["kappa"][0],
        "max_kappa": float(measures.kappa(ours[0], theirs[0], np.minimum(ours[0], theirs[0]))),
        "observed": float(same[0].sum() / n),
        "n": n,
        "unshared": sum(map(len, tables)) - 2 * n,
        "suggested": prompted,
    }
    about = (
        f"The {label} as given by {names[0]} and by {names[1]}. They agree on {summary['observed']:.0%} of {n:,} "
        f"pairs; {summary['unshared']:,} more have only one label. With these frequencies of the labels, κ could "
        f"reach {summary['max_kappa']:.2f}. Ranges are 95% bootstrap intervals.{left_out}"
    )
    different = both.filter(pl.col("first") != pl.col("second"))
    different = different.rename(dict(zip(("modifier", "head"), sides(sources["first"]), strict=True)))
    return scoreboard(
        table, "Cohen's κ", about, "kappa", source.stating(*given_tables), summary=summary, disagreements=different
    )


def _spelled(table: pl.DataFrame) -> pl.DataFrame:
    """The words, and the compound and its form where the table says more than modifier_head."""
    words = words_of(table).with_columns(compound=table.get_column("compound", default=None))
    compound = pl.col("compound").cast(pl.String)
    words = words.with_columns(pl.when(compound != pl.concat_str(_PAIR, separator="_")).then(compound))
    return words.with_columns(
        form=pl.Series([row[2] and compound_key(*row)[2] for row in words.rows()], dtype=pl.String)
    )


def _keyed(words: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """A bare pair stands for the compound that the other table makes of it, if that is only one."""
    only = others.select(_KEY).unique().filter(pl.struct(_PAIR).is_unique())
    plain = pl.Series([compound_key(m, h, m + h)[2] for m, h in words.select(_PAIR).rows()], dtype=pl.String)
    found = words.join(only, _PAIR, "left", maintain_order="left")
    return found.with_columns(pl.coalesce("form", "form_right", plain)).drop("form_right")


def _as_text(labels: pl.Series) -> pl.Series:
    """In a column of floats, the code 1 has become 1.0."""
    text = labels.cast(pl.String)
    return text.str.strip_suffix(".0") if labels.dtype.is_float() else text
