"""Two passes over a corpus: count the compounds, then write the text with them joined."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from tqdm.auto import tqdm

from compoundlab.corpus.joining import Joiner
from compoundlab.corpus.reading import line_batches
from compoundlab.storage import atomic

# A word is kept apart from the name that is spelled like it only if it has enough uses of its own.
ORDINARY_USES = 20
NAME_SHARE = 0.98


@dataclass(frozen=True)
class JoinedCorpus:
    text: Path  # tokens between spaces, a line of the corpus a line
    counts: pl.DataFrame  # word, occurrences, named (how many look like a name); commonest first


def prepared(files: list[Path], settings: object, write: Callable[[Path], pl.DataFrame], work: Path) -> JoinedCorpus:
    """The text that ``write`` makes of the files, and its counts. A finished result in ``work`` is reused."""
    state = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    key = hashlib.sha256(repr((state, settings)).encode()).hexdigest()[:16]
    text, table = work / f"joined-{key}.txt", work / f"counts-{key}.parquet"
    if not (text.exists() and table.exists()):
        counts = write(text).sort("occurrences", "word", descending=[True, False])
        with atomic(table) as temporary:
            counts.write_parquet(temporary)
    return JoinedCorpus(text, pl.read_parquet(table))


def write_joined(files: list[Path], compounds: pl.DataFrame, min_count: int, text: Path) -> pl.DataFrame:
    """Join the English compounds that occur ``min_count`` times."""
    finder = Joiner(compounds)
    words, pairs = Tally("named"), Tally("overlapping")
    found = pl.col("compound").is_not_null()
    for lines in batches(files, "Finding compounds"):
        marked = finder.mark(lines)
        words.add(marked.drop_nulls("word"))
        overlapping = found.shift(1, fill_value=False) | found.shift(-1, fill_value=False)
        pairs.add(marked.select(word="compound", overlapping=overlapping).drop_nulls())

    occurrences, named = pl.col("occurrences"), pl.col("named")
    attested = pairs.total().filter(occurrences >= min_count)
    needy = attested.filter(occurrences - pl.col("overlapping") < min_count)["word"].to_list()
    has_ordinary_use = (occurrences - named >= ORDINARY_USES) & (named < NAME_SHARE * occurrences)
    names = words.total().filter(has_ordinary_use)["word"].to_list()
    is_open = pl.col("compound").str.contains("_")
    joiner = Joiner(compounds.filter(~is_open | pl.col("compound").is_in(attested["word"].implode())))

    counts = write_sentences((joiner.join(lines, needy, names) for lines in batches(files, "Joining compounds")), text)
    # A compound that lost an overlap or two still gets its vector.
    return counts.filter((occurrences >= min_count) | pl.col("word").is_in(attested["word"].implode()))


def write_sentences(parts: Iterable[pl.DataFrame], text: Path) -> pl.DataFrame:
    """Write tables of tokens (line, word, named) as text, and count the words."""
    tally = Tally("named")
    with atomic(text) as temporary, temporary.open("wb") as out:
        for tokens in parts:
            tally.add(tokens)
            sentences = tokens.group_by("line", maintain_order=True).agg("word").select(pl.col("word").list.join(" "))
            sentences.write_csv(out, include_header=False, quote_style="never")
    return tally.total()


def batches(files: list[Path], task: str) -> Iterator[list[str]]:
    with tqdm(desc=task, unit=" lines", unit_scale=True) as bar:
        for number, file in enumerate(files, 1):
            bar.set_postfix_str(f"file {number} of {len(files)}")
            for lines in line_batches(file):
                yield lines
                bar.update(len(lines))


class Tally:
    """Word counts that are merged as they come, so that memory follows the vocabulary and not the text."""

    def __init__(self, flag: str) -> None:
        self._flag = flag
        self._parts = [pl.DataFrame(schema={"word": pl.String, "occurrences": pl.Int64, flag: pl.Int64})]

    def add(self, tokens: pl.DataFrame) -> None:
        counts = tokens.group_by("word").agg(pl.len().alias("occurrences"), pl.col(self._flag).sum())
        self._parts.append(counts.cast(self._parts[0].schema))
        if len(self._parts) > 32:
            self._parts = [self.total()]

    def total(self) -> pl.DataFrame:
        return pl.concat(self._parts).group_by("word").sum()
