"""Counting the pairs of one shard, which is what workers do, and adding up the shards."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import csr_array

from compoundlab.cache import Part
from compoundlab.corpus.encoding import Ints
from compoundlab.memory import check_room, free_main_memory

PAIRS_AT_ONCE = 2**25


def count_window(
    words: Ints, contexts: Ints, lines: Ints, shape: tuple[int, int], distances: list[int], harmonic: bool
) -> Part:
    """How often each context stands at one of these distances from each word. -1 is no word, or no context.

    A pair is packed into one integer, since sorting those is far quicker than any hash table.
    """
    rows, columns = np.left_shift(words, 32, dtype=np.int64), contexts.astype(np.int64)  # either one makes it negative
    lengths = np.diff(lines)
    line = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    distances = [distance for distance in distances if abs(distance) < lengths.max(initial=0)]
    step = 1 if harmonic else max(PAIRS_AT_ONCE // max(len(words), 1), 1)

    def batches() -> Iterator[csr_array]:
        yield csr_array(shape, dtype=np.float32)
        for first in range(0, len(distances), step):
            batch = distances[first : first + step]
            keys, filled = np.empty(len(batch) * len(words), np.int64), 0
            for distance in batch:
                near, far = slice(None, -abs(distance)), slice(abs(distance), None)
                here, there = (near, far) if distance > 0 else (far, near)
                out = keys[filled : filled + len(words) - abs(distance)]
                np.bitwise_or(rows[here], columns[there], out=out)
                np.putmask(out, line[near] != line[far], -1)
                filled += len(out)
            counts = _tally(keys[:filled], shape)
            yield counts / np.float32(abs(batch[0])) if harmonic else counts

    return as_part(total(batches()))


def count_links(words: Ints, contexts: Ints, shape: tuple[int, int]) -> Part:
    return as_part(_tally(np.left_shift(words, 32, dtype=np.int64) | contexts, shape))


def _tally(keys: Ints, shape: tuple[int, int]) -> csr_array:
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]
    is_new = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:-1])
    starts = np.flatnonzero(is_new)
    keys = keys[starts[:-1]]
    counts = np.subtract(starts[1:], starts[:-1], out=np.empty(len(keys), np.float32), casting="unsafe")
    rows = np.searchsorted(keys, np.arange(shape[0] + 1) << 32).astype(np.int32)
    return as_matrix({"counts": counts, "columns": keys.astype(np.int32), "rows": rows}, shape)


def as_part(matrix: csr_array) -> Part:
    return {"counts": matrix.data, "columns": matrix.indices, "rows": matrix.indptr}


def as_matrix(part: Part, shape: tuple[int, int]) -> csr_array:
    matrix = csr_array((part["counts"], part["columns"], part["rows"]), shape)
    matrix.has_canonical_format = True
    return matrix


def total(matrices: Iterable[csr_array]) -> csr_array:
    """The sum. Matrices of like size are added first, so that a large one is not copied for every small one."""
    stack: list[csr_array] = []
    for matrix in matrices:
        stack.append(matrix)
        while len(stack) > 1 and 2 * stack[-1].nnz >= stack[-2].nnz:
            stack.append(add(stack.pop(), stack.pop()))
    while len(stack) > 1:
        stack.append(add(stack.pop(), stack.pop()))
    return stack[0]


def add(first: csr_array, second: csr_array) -> csr_array:
    if not (first.nnz and second.nnz):
        return first if first.nnz else second
    advice = "Take fewer contexts with most_frequent, a smaller window, or a higher min_count."
    check_room(12 * (first.nnz + second.nnz), free_main_memory(), "this machine", "Counting", advice)
    return first + second
