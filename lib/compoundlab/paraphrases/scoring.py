"""A reimplementation of the scorer of SemEval-2013 task 4 (Hendrickx et al. 2013), from its description."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product, takewhile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from compoundlab.datasets.paraphrases import load_paraphrases
from compoundlab.errors import InputError
from compoundlab.paraphrases.words import DETERMINERS

Scores = NDArray[np.float32]
Rows = NDArray[np.int64]
MODES = ("isomorphic", "non-isomorphic")
RANK_HALVES = 8  # a gold paraphrase of this rank counts half
MIN_WORDS = 3  # modifier and head match anyway
MIN_PREFIX = 3
MAX_WORDS, MAX_PARAPHRASES = 50, 1000


def tokens(paraphrase: str) -> list[str]:
    return [word for word in paraphrase.lower().split() if word not in DETERMINERS]


@lru_cache(maxsize=2**18)
def word_match(first: str, second: str) -> float:
    """
    >>> word_match("oil", "oil"), round(word_match("olive", "olives"), 3), word_match("of", "off")
    (1.0, 0.826, 0.0)
    """
    shared = sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))
    return 1.0 if first == second else (2 * shared / (len(first) + len(second))) ** 2 * (shared >= MIN_PREFIX)


def overlaps(system: Sequence[str], gold: Sequence[str]) -> Scores:
    """For each system paraphrase and each gold one, their n-gram overlap over the larger self-overlap."""
    (ours, own_words, own_lengths), (theirs, gold_words, gold_lengths) = _numbered(system), _numbered(gold)
    matches, starts = np.zeros((len(own_words) + 1, len(gold_words) + 1), np.float32), dict[str, list[int]]()
    for column, word in enumerate(gold_words):
        starts.setdefault(word[:MIN_PREFIX], []).append(column)
    for row, word in enumerate(own_words):
        for column in starts.get(word[:MIN_PREFIX], ()):
            matches[row, column] = word_match(word, gold_words[column])
    total = np.zeros((len(ours), len(theirs)), np.float32)
    for (rows, left), (columns, right) in product(_by_length(ours, own_lengths), _by_length(theirs, gold_lengths)):
        total[np.ix_(rows, columns)] = _matching(matches[left.T][:, :, right.T].transpose(0, 2, 1, 3).copy())
    longer = np.maximum.outer(own_lengths, gold_lengths)
    self_overlap = longer * (longer + 1) * (longer + 2) / 6  # the words in all n-grams
    return (total / np.maximum(self_overlap, 1)).astype(np.float32)


def _by_length(words: Rows, lengths: Rows) -> list[tuple[Rows, Rows]]:
    """Phrases in groups, so that a few long ones don't pad all the others."""
    bands = np.digitize(lengths, (4, 5, 7))
    groups = (np.flatnonzero(bands == band) for band in np.unique(bands))
    return [(rows, words[rows, : max(lengths[rows].max(), 1)]) for rows in groups]


def _matching(words: Scores) -> Scores:
    """The sum of each n-gram's best match. The axes are our word, their word, our phrase and their phrase."""
    total, ngrams, n = np.zeros(words.shape[2:], np.float32), words, 1
    while ngrams.any():
        total += ngrams.max(1).sum(0)
        shorter, last = ngrams[:-1, :-1], words[n:, n:]
        ngrams, n = (shorter + last) * (np.minimum(shorter, last) > 0), n + 1
    return total * ((words.max(1) > 0).sum(0) >= MIN_WORDS)


def _numbered(paraphrases: Sequence[str]) -> tuple[Rows, list[str], Rows]:
    phrases = list(map(tokens, paraphrases))
    lengths = np.array(list(map(len, phrases)))
    if lengths.max() > MAX_WORDS:
        raise InputError(f"A paraphrase has at most {MAX_WORDS} words, and one has {lengths.max():,}.")
    rows = {word: at for at, word in enumerate(dict.fromkeys(word for phrase in phrases for word in phrase))}
    padded = [[rows[word] for word in phrase] + [-1] * (max(lengths.max(), 1) - len(phrase)) for phrase in phrases]
    return np.array(padded), list(rows), lengths


def against_gold(system: Sequence[str], gold: Sequence[str], counts: Sequence[int]) -> Scores:
    """`overlaps`, lowered by the gold paraphrases' ranks. Those that were given equally often share a rank."""
    ranks = np.unique(-np.array(counts), return_inverse=True)[1]
    return overlaps(system, gold) * (RANK_HALVES / (RANK_HALVES + ranks)).astype(np.float32)


def isomorphic(scores: Scores) -> float:
    """Each system paraphrase in turn takes the best gold one that is left."""
    total, is_free = 0.0, np.ones(scores.shape[1], bool)
    for row in scores:
        if (best := (left := row * is_free).max()) > 0:
            total, is_free[left.argmax()] = total + float(best), False
    return total / np.mean(scores.shape).item()


def non_isomorphic(scores: Scores) -> float:
    return float(scores.max(1).mean())


SCORERS = dict(zip(MODES, (isomorphic, non_isomorphic), strict=True))


def gold_lists(gold: pl.DataFrame) -> dict[tuple[str, str], tuple[list[str], list[int]]]:
    """The paraphrases of each modifier and head, in the table's order, and how often each was given."""
    table = load_paraphrases(gold)
    table = table if "count" in table else table.with_columns(count=1)
    lists = table.group_by("modifier", "head", maintain_order=True).agg("paraphrase", "count")
    if lists.is_empty() or max(lists["count"].list.len()) > MAX_PARAPHRASES:
        raise InputError(f"The table must have compounds, each with at most {MAX_PARAPHRASES:,} paraphrases.")
    return {(modifier, head): (texts, counts) for modifier, head, texts, counts in lists.iter_rows()}


def score_paraphrases(system: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    """Score lists of paraphrases against people's, as SemEval-2013 task 4 does.

    Parameters
    ----------
    system : DataFrame
        Columns modifier, head and paraphrase, the best first.
    gold : DataFrame
        The same, with a count of the people who gave each.

    Returns
    -------
    DataFrame
        For each gold compound, both scores from 0 to 100, and the length of the system's list.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> gold = pl.DataFrame({"modifier": ["olive"], "head": ["oil"], "paraphrase": ["oil from olive"], "count": [3]})
    >>> round(cl.score_paraphrases(gold, gold)["isomorphic"][0])
    100
    """
    given, rows = gold_lists(system), []
    for pair, (texts, counts) in gold_lists(gold).items():
        own = list({" ".join(tokens(text)): None for text in given.get(pair, ([], []))[0]})  # a repeat earns nothing
        scores = against_gold(own, texts, counts) if own else np.zeros((1, 1), np.float32)
        rows.append((*pair, 100 * isomorphic(scores), 100 * non_isomorphic(scores), len(own)))
    return pl.DataFrame(rows, ["modifier", "head", *MODES, "length"], orient="row")
