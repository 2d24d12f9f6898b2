"""Joining and counting against their peers, and from 5 to 50 million tokens: python corpus.py CORPORA/en-wiki"""

import re
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

import psutil
import smart_open
from gensim.models.phrases import FrozenPhrases, Phrases

import compoundlab as cl
from compoundlab.progress import reporting_to

WINDOW = 5
LINES_A_MILLION = 39_000


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def with_peak(work):
    """The result, and the most memory that this process and its workers held together, in GB."""
    me, peak, done = psutil.Process(), [0], threading.Event()

    def watch():
        while not done.wait(0.05):
            with suppress(psutil.Error):
                peak.append(sum(process.memory_info().rss for process in [me, *me.children(recursive=True)]))

    threading.Thread(target=watch, daemon=True).start()
    result = work()
    done.set()
    return result, max(peak) / 1e9


def first_lines(folder, millions, file):
    lines = (line for part in sorted(Path(folder).iterdir()) for line in smart_open.open(part, encoding="utf-8"))
    with file.open("w", encoding="utf-8") as out:
        out.writelines(islice(lines, millions * LINES_A_MILLION))
    return file


def join_with_gensim(file, compounds):
    """It knows no plurals, hyphens or names, and its result is not even stored."""
    phrases = FrozenPhrases(Phrases())
    phrases.phrasegrams = dict.fromkeys(compounds["compound"], 1000.0)
    words = re.compile(r"\w+").findall
    with file.open(encoding="utf-8") as lines:
        return sum(len(phrases[words(line.lower())]) for line in lines)


def count_in_python(corpus):
    """The time for the same counts. Turning the shards into lists of words is not included."""
    counts, seconds = defaultdict(Counter), 0
    words = [*corpus.words["word"], *[None] * len(corpus.joined.words)]
    for text in corpus.joined.texts("Reading"):
        lines = [[words[row] for row in text.words[a:b].tolist()] for a, b in pairwise(text.lines)]
        start = time.perf_counter()
        for line in lines:
            for at, word in enumerate(line):
                counts[word].update(line[max(at - WINDOW, 0) : at] + line[at + 1 : at + 1 + WINDOW])
        seconds += time.perf_counter() - start
    counts.pop(None)
    return sum(len(row) - (None in row) for row in counts.values()), seconds


if __name__ == "__main__":
    compounds = cl.load_compounds("en-wiki", 0)
    with tempfile.TemporaryDirectory() as folder, reporting_to(False):
        for window in (WINDOW, 10):
            corpus = cl.Corpus(sys.argv[1], compounds=compounds, work=Path(folder, "whole"))
            (cells, seconds), peak = with_peak(lambda c=corpus, w=window: timed(lambda: c.count(w).matrix.nnz))
            disk = sum(file.stat().st_size for file in corpus.work.rglob("*")) / 1e9
            print(f"All, window {window}: {seconds:.1f} s, {peak:.1f} GB, {disk:.1f} GB on disk, {cells:,} cells")
            corpus.clear()
        print("| words | joining | gensim | | counting | Python | | cells |")
        for millions in (5, 15, 50):
            file = first_lines(sys.argv[1], millions, Path(folder, "text.txt"))
            corpus = cl.Corpus(file, compounds=compounds, work=Path(folder, "part"))
            size, joining = timed(lambda c=corpus: c.size)
            cells, counting = timed(lambda c=corpus: c.count(WINDOW).matrix.nnz)
            _, gensim = timed(lambda f=file: join_with_gensim(f, compounds))
            theirs, python = count_in_python(corpus)
            assert theirs == cells
            print(
                f"| {size / 1e6:.1f} M | {joining:.1f} s | {gensim:.1f} s | {gensim / joining:.1f}× "
                f"| {counting:.1f} s | {python:.0f} s | {python / counting:.0f}× | {cells / 1e6:.0f} M |",
                flush=True,
            )
            corpus.clear()
