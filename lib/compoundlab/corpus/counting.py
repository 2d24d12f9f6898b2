"""Which contexts each word occurs with, and how often."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from compoundlab.cache import Part, Step
from compoundlab.corpus import pairs
from compoundlab.corpus.encoding import Ints, distinct
from compoundlab.corpus.joining import CLASS_NAMES, Joined, Text
from compoundlab.corpus.languages import NAME_MARK
from compoundlab.errors import InputError, UnknownWord, check_choice, check_whole
from compoundlab.spaces.vocabulary import Vocabulary

CLASSES_OF = {
    "nouns": ("noun",),
    "verbs": ("verb",),
    "adjectives": ("adjective",),
    "content": ("noun", "verb", "adjective", "adverb"),
}
CONTEXTS = ("all", *CLASSES_OF, "dependencies")
SIDES = ("both", "before", "after")
WEIGHTINGS = ("raw", "ppmi", "lmi")
MAX_WINDOW = 10_000


@dataclass(frozen=True)
class Contexts:
    """What counts as a word's context. A window ends with its line, and passes over punctuation."""

    window: int = 5  # words on each side
    contexts: str = "all"
    most_frequent: int | None = None  # keep only so many contexts
    side: str = "both"
    harmonic: bool = False  # a context that stands d words away counts 1/d

    def __post_init__(self) -> None:
        check_whole("window", self.window, 1, MAX_WINDOW)
        check_choice("contexts", self.contexts, CONTEXTS)
        check_choice("side", self.side, SIDES)
        if self.most_frequent is not None:
            check_whole("most_frequent", self.most_frequent, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Cooccurrences:
    matrix: csr_array  # a row for each word, and a column for each context
    words: list[str]
    contexts: list[str]

    def weighted(self, weighting: str, *, copy: bool = True) -> Cooccurrences:
        """PMI = log₂ P(w, c) / (P(w) P(c)), and LMI = count · PMI. Of both, the negative values are dropped."""
        check_choice("weighting", weighting, WEIGHTINGS)
        matrix = self.matrix.copy() if copy else self.matrix
        if weighting != "raw" and matrix.nnz:
            blocks = [(first, matrix.indptr[first : first + 2001]) for first in range(0, matrix.shape[0], 2000)]
            by_row, by_column = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
            for first, _ in blocks:  # sums in single precision would stall
                block = matrix[first : first + 2000].astype(np.float64)
                by_row[first : first + 2000] = block.sum(1)
                by_column += block.sum(0)
            shares, totals = (by_row / by_row.sum()).astype(np.float32), by_column.astype(np.float32)
            for first, starts in blocks:
                cells = slice(starts[0], starts[-1])
                expected = np.repeat(shares[first : first + 2000], np.diff(starts)) * totals[matrix.indices[cells]]
                pmi = np.log2(matrix.data[cells] / expected)
                pmi[pmi < 1e-5] = 0
                matrix.data[cells] = pmi if weighting == "ppmi" else pmi * matrix.data[cells]
            matrix.eliminate_zeros()
        return replace(self, matrix=matrix)

    def table(self, words: Sequence[str] | None = None, n: int = 10) -> pl.DataFrame:
        """Some words, by default the ten commonest, with the ``n`` contexts that weigh most with them."""
        check_whole("n", n, 1, 1000)
        typed = [words] if isinstance(words, str) else self.words[:10] if words is None else words
        rows = [self._row(word) for word in typed]
        block = self.matrix[rows]
        sums = block.sum(0)
        chosen = np.argsort(-sums, kind="stable")[: min(n, np.count_nonzero(sums))]
        values = block[:, chosen].toarray().astype(float).round(2)
        columns = {self.contexts[at]: values[:, number] for number, at in enumerate(chosen)}
        return pl.DataFrame({"": [self.words[row] for row in rows], **columns})

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    def _row(self, word: str) -> int:
        if (row := self._vocabulary.find(word)) is None:
            raise UnknownWord(word, "of counts", self._vocabulary.suggest(word))
        return row

    def __repr__(self) -> str:
        return (
            f"<Cooccurrences: {len(self.words):,} words × {len(self.contexts):,} contexts, {self.matrix.nnz:,} filled>"
        )


def count(joined: Joined, settings: Contexts) -> Cooccurrences:
    """Each shard is counted by a worker and stored. Then they are added up."""
    words = joined.words["word"][: joined.size]
    if settings.contexts == "dependencies":
        matrix, contexts = _links(joined, settings)
    else:
        matrix, contexts = _window(joined, settings)
    labels = [label.replace(NAME_MARK, " (name)") for label in contexts]
    return Cooccurrences(matrix, words.to_list(), labels)


def _summed(
    joined: Joined, settings: Contexts, shape: tuple[int, int], job: Callable[[Text], partial[Part]]
) -> csr_array:
    step = Step(joined.work, "counts", joined.key, settings)
    step.make_room()
    parts = step.each("Counting", len(joined), lambda number: job(joined[number]), joined.workers)
    return pairs.total(pairs.as_matrix(part, shape) for part in parts)


def _window(joined: Joined, settings: Contexts) -> tuple[csr_array, pl.Series]:
    size = joined.size
    is_context = np.ones(len(CLASS_NAMES), bool)
    chosen = np.arange(size)
    if settings.contexts != "all":
        is_context = np.isin(CLASS_NAMES, CLASSES_OF[settings.contexts])
        uses = np.zeros(len(joined.words), np.int64)
        for text in joined.texts("Choosing contexts"):
            np.add.at(uses, text.words[is_context[text.classes]], 1)
        chosen = np.argsort(-uses[:size], kind="stable")[: np.count_nonzero(uses[:size] >= joined.min_count)]
        if not len(chosen):
            raise InputError(f"None of the {settings.contexts} in the corpus occurs {joined.min_count} times.")
    chosen = chosen[: settings.most_frequent]
    row, column = np.full((2, len(joined.words)), -1, np.int32)
    row[:size], column[chosen] = np.arange(size), np.arange(len(chosen))
    shape = size, len(chosen)

    # Where words and contexts are the same, the counts to the left are those to the right, transposed.
    is_mirrored = settings.side == "both" and settings.contexts == "all" and len(chosen) == size
    signs = [1] if is_mirrored else {"both": [1, -1], "before": [-1], "after": [1]}[settings.side]
    distances = [sign * distance for distance in range(1, settings.window + 1) for sign in signs]

    def job(text: Text) -> partial[Part]:
        words = row[text.words]
        contexts = words if is_mirrored else column[text.words]
        if not is_context.all():
            contexts[~is_context[text.classes]] = -1
        return partial(pairs.count_window, words, contexts, text.lines, shape, distances, settings.harmonic)

    matrix = _summed(joined, settings, shape, job)
    return pairs.add(matrix, matrix.T.tocsr()) if is_mirrored else matrix, joined.words["word"][chosen]


def _links(joined: Joined, settings: Contexts) -> tuple[csr_array, pl.Series]:
    """In *eat cake*, eat has the context ``obj→cake``, and cake has ``obj←eat``."""
    size, names = joined.size, joined.types["relation"].fill_null("dep")
    relation, firsts = distinct(names)
    shape = size, 2 * len(firsts) * size
    if shape[1] >= 2**31:
        raise InputError(f"{size:,} words in {len(firsts):,} relations are too many contexts. Raise min_count.")

    def job(text: Text) -> partial[Part]:
        governors, types = text.links()
        at = np.flatnonzero((governors >= 0) & (text.words < size) & (text.words[governors] < size))
        lower, upper, first = text.words[at], text.words[governors[at]], 2 * size * relation[types[at]]
        contexts = np.concatenate([first + lower, first + size + upper])
        return partial(pairs.count_links, np.concatenate([upper, lower]), contexts, shape)

    matrix = _summed(joined, replace(settings, most_frequent=None, window=1), shape, job)
    used, columns = np.unique(matrix.indices, return_inverse=True)
    uses = np.bincount(columns, matrix.data)
    order: Ints = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses >= joined.min_count)][
        : settings.most_frequent
    ]
    matrix = csr_array((matrix.data, columns.astype(np.int32), matrix.indptr), (size, len(used)))[:, order]
    matrix.sort_indices()
    kind, word = np.divmod(used[order], size)
    return matrix, names[firsts[kind // 2]] + pl.Series(["→", "←"])[kind % 2] + joined.words["word"][word]
