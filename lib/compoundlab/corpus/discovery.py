"""Candidate compounds: neighbouring words of the right classes that occur together more often than by chance."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from compoundlab.corpus.encoding import distinct
from compoundlab.corpus.languages import NAME_MARK
from compoundlab.corpus.tokens import Shard, Tokens
from compoundlab.words.tables import summed

MEASURES = ("log_likelihood", "pmi", "lmi")
SIGNIFICANT = 10.83  # the log-likelihood ratio at p = 0.001


def discover(
    tokens: Tokens, types: pl.DataFrame, modifiers: Sequence[str], head_first: bool, min_count: int, least: float | None
) -> pl.DataFrame:
    """Pairs inside a longer run of nouns are not counted: *oil production* in *olive oil production* is no unit."""
    is_word = (types["word"].str.len_chars() > 1).fill_null(False).to_numpy()
    is_noun = (types["pos"] == "noun").fill_null(False).to_numpy() & is_word
    is_modifier = types["pos"].is_in(list(modifiers)).fill_null(False).to_numpy() & is_word
    continues = is_noun | (types["key"] == "-").fill_null(False).to_numpy()  # a five-year plan
    can_lead, can_follow = (is_noun, is_modifier) if head_first else (is_modifier, is_noun)
    # A modifier is taken as it is written (sports car), and a head in the singular.
    written, singular = types["key"].fill_null(""), types["singular"].fill_null("")
    sides = (singular, types["word"].fill_null("")) if head_first else (written, singular)
    numbers, firsts = zip(*map(distinct, sides), strict=True)

    def pairs_in(shard: Shard) -> pl.DataFrame:
        ids = shard.ids
        linked = np.ones(len(ids) + 1, bool)  # to the token before
        linked[shard.lines] = False
        goes_on = np.append(continues[ids], False)
        at = np.flatnonzero(can_lead[ids[:-1]] & can_follow[ids[1:]] & linked[1:-1])
        at = at[~(linked[at] & goes_on[at - 1] & goes_on[at]) & ~(linked[at + 2] & goes_on[at + 2])]
        pairs = pl.DataFrame(
            {"first": numbers[0][ids[at]], "second": numbers[1][ids[at + 1]], "frequency": np.ones(len(at), int)}
        )
        return pairs.group_by("first", "second").sum()

    pairs = summed(map(pairs_in, tokens.shards("Finding candidates")), "first", "second")
    pairs = pairs.filter(pl.col("frequency") >= min_count)

    occurrences = types["occurrences"].to_numpy()
    found = [pairs[side].to_numpy() for side in ("first", "second")]
    alone = [np.bincount(number, occurrences)[rows] for number, rows in zip(numbers, found, strict=True)]
    first, second = (side[at[rows]] for side, at, rows in zip(sides, firsts, found, strict=True))
    # The modifier's column names its lemma, under which a space will have it.
    lemmas = types.select("key", "word", "occurrences").filter(is_modifier)
    lemmas = lemmas.sort("occurrences", descending=True, maintain_order=True).unique("key", keep="first")
    modifier = second if head_first else first.replace(lemmas["key"], lemmas["word"].str.strip_suffix(NAME_MARK))
    table = pl.DataFrame(
        {
            "modifier": modifier,
            "head": first if head_first else second,
            "compound": (first + "_" + second).str.replace_all("-", "_"),
            "frequency": pairs["frequency"],
            **association(pairs["frequency"].to_numpy(), alone[0], alone[1], occurrences.sum()),
        }
    )
    return table if least is None else table.filter(pl.col("pmi") > 0, pl.col("log_likelihood") >= least)


def association(both: np.ndarray, first: np.ndarray, second: np.ndarray, total: int) -> dict[str, np.ndarray]:
    """Pointwise and local mutual information in bits, and the log-likelihood ratio G² of the 2 × 2 table.

    >>> {name: round(float(value), 1) for name, value in association(*np.array([8, 16, 16]), 256).items()}
    {'log_likelihood': 27.4, 'pmi': 3.0, 'lmi': 24.0}
    """
    observed = np.array([both, first - both, second - both, total - first - second + both], float)
    rest = total - first, total - second
    expected = np.array([first * second, first * rest[1], rest[0] * second, rest[0] * rest[1]]) / total
    ratio = np.divide(observed, expected, out=np.ones_like(observed), where=(observed > 0) & (expected > 0))
    pmi = np.log2(ratio[0])
    return {"log_likelihood": 2 * (observed * np.log(ratio)).sum(0), "pmi": pmi, "lmi": both * pmi}
