"""From a dated corpus to its timeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from compoundlab.change import measures
from compoundlab.change.periods import Periods, plan_periods
from compoundlab.change.timeline import Timeline
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.counting import Contexts, Cooccurrences
from compoundlab.corpus.sources import Texts
from compoundlab.errors import InputError, UnknownWord, check_whole
from compoundlab.progress import tracked
from compoundlab.source import called
from compoundlab.spaces.sparse import SparseSpace
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.words.spelling import pieces

WINDOW = 10
TOO_COMMON = 50  # the commonest words are no contexts
MAX_CONTEXTS = 10_000
LANDMARKS = 500  # frequent nouns, among which a word is placed
MODIFIERS = 100  # of each head in each period
DIMENSIONS = 100
MAX_TRACED = 5000


def trace(
    corpus: Corpus | Texts,
    periods: Periods = 5,
    words: Sequence[str] = (),
    *,
    most_frequent: int = 300,
    equal_size: bool = True,
    min_occurrences: int = 20,
    min_words: int = 50_000,
) -> Timeline:
    """Follow compounds and their heads through the periods of a dated corpus.

    Parameters
    ----------
    corpus : Corpus, str, Path or list
        A `Corpus`, or what one is made from.
    periods : int or list
        A number of periods of like size, or pairs of years.
    words : list of str
        Words or compounds to follow.
    most_frequent : int
        Also follow so many of the commonest compounds.
    equal_size : bool
        Sample each period down to the smallest.
    min_occurrences : int
        A word that is rarer in a period has a gap there.
    min_words : int
        A period with less text is a gap.

    Returns
    -------
    Timeline
        ``of(word)`` gives a word's measures, and ``chart(word)`` its figure.

    Examples
    --------
    >>> import compoundlab as cl
    >>> timeline = cl.trace("sotu", 2, ["tax"], most_frequent=5)
    >>> len(timeline.of("tax"))
    2
    """
    source, corpus = called(trace, locals()), corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    check_whole("most_frequent", most_frequent, 0, MAX_TRACED)
    check_whole("min_occurrences", min_occurrences, 1)
    check_whole("min_words", min_words, 1)
    plan = plan_periods(corpus.years, periods, equal_size, min_words)
    words = [words] if isinstance(words, str) else words
    if len(words) > MAX_TRACED:
        raise InputError(f"At most {MAX_TRACED:,} words are traced.")
    vocabulary = Vocabulary(corpus.words["word"].to_list(), corpus.language)
    if unlisted := [word for word in words if vocabulary.find(word) is None and len(pieces(word)) == 2]:
        corpus = corpus.joining(unlisted)
    targets = _targets(corpus, words, most_frequent)
    everything = corpus.counted(Contexts(WINDOW, "content" if corpus.has_classes else "all", MAX_CONTEXTS))
    common = set(corpus.words["word"][: min(TOO_COMMON, len(everything.contexts) // 20)])
    known = set(everything.words)
    contexts = [context for context in everything.contexts if context not in common and context in known]
    # The contexts come first among the rows, so that a context's column is also its row.
    nouns = corpus.types.filter(pl.col("pos").fill_null("noun") == "noun", pl.col("word") == pl.col("singular"))
    is_noun = set(nouns.filter(pl.sum("occurrences").over("word") > 0)["word"])
    landmarks = [context for context in contexts if context in is_noun and context.isalpha()][:LANDMARKS]
    followed = list(dict.fromkeys([*targets["word"], *landmarks]))
    rows = list(dict.fromkeys([*contexts, *followed, *targets["modifier"].drop_nulls()]))

    used = plan.filter(pl.col("share") > 0).select("period", "first", "last", "share").rows()
    found = {
        label: _Period.of(corpus.between(*span), rows, contexts, targets)
        for label, *span in tracked(used, "Periods", len(used))
    }
    plan = plan.with_columns(used=pl.Series([found[label].size if label in found else 0 for label in plan["period"]]))
    table = _measured(targets, plan, found, min_occurrences)
    families = pl.concat(period.families.with_columns(period=pl.lit(label)) for label, period in found.items())
    families = families.group_by("head", "period", maintain_order=True).head(MODIFIERS)

    placed = list(dict.fromkeys([*followed, *families["modifier"]]))
    blocks = [(None, placed, _aligned(everything, everything.words, contexts).weighted("ppmi"))]
    blocks += [
        (label, [word for word in followed if period.alone.get(word, 0) >= min_occurrences], period.ppmi)
        for label, period in found.items()
    ]
    points, vectors = _reduced(blocks, contexts)
    about = {"name": corpus.name, "equal_size": equal_size, "min_occurrences": min_occurrences, "credits": ""}
    about["language"] = corpus.language
    points = points.with_columns(is_landmark=pl.col("word").is_in(landmarks))
    return Timeline(about, plan.drop("share"), targets, table, families, points, vectors, source)


@dataclass(frozen=True)
class _Period:
    size: int
    alone: dict[str, int]  # each word's occurrences outside compounds
    as_head: dict[str, int]
    families: pl.DataFrame  # head, modifier, frequency; commonest first
    counts: Cooccurrences

    @classmethod
    def of(cls, part: Corpus, rows: list[str], contexts: list[str], targets: pl.DataFrame) -> _Period:
        part.min_count = 1  # so that every period joins the same compounds
        joined = part.attested.join(part.words, left_on="compound", right_on="word")
        pairs = [joined, part.discover(significant=False)] if part.has_classes else [joined]
        families = pl.concat(table.select("head", "modifier", "frequency") for table in pairs)
        families = families.unique(["head", "modifier"], keep="first").filter(
            pl.col("head").is_in(targets["word"].implode())
        )
        counts = _aligned(part.counted(Contexts(WINDOW, "content" if part.has_classes else "all")), rows, contexts)
        return cls(
            part.size,
            dict(part.words.iter_rows()),
            dict(joined.group_by("head").agg(pl.sum("frequency")).iter_rows()),
            families.sort("head", "frequency", "modifier", descending=[False, True, False]),
            counts,
        )

    @cached_property
    def ppmi(self) -> Cooccurrences:
        return self.counts.weighted("ppmi")

    @cached_property
    def unit_ppmi(self) -> csr_array:
        return measures.unit_rows(self.ppmi.matrix)

    @cached_property
    def unit_lmi(self) -> csr_array:
        return measures.unit_rows(self.counts.weighted("lmi").matrix)

    @cached_property
    def shares(self) -> np.ndarray:
        return (sums := self.counts.matrix.astype(float).sum(0)) / sums.sum()


def _targets(corpus: Corpus, words: Sequence[str], most_frequent: int) -> pl.DataFrame:
    """Word, modifier and head: first those asked for, then the commonest compounds, then their heads."""
    vocabulary, asked = Vocabulary(corpus.words["word"].to_list(), corpus.language), []
    for word in words:
        if (row := vocabulary.find(word)) is None:
            hint = f" It needs {corpus.min_count} occurrences that aren't names."
            raise InputError(
                str(UnknownWord(word, corpus.name, vocabulary.suggest(word))).replace("space", "corpus") + hint
            )
        asked.append(vocabulary.words[row])
    listed = corpus.compounds.select(word="compound", modifier="modifier", head="head")
    chosen = pl.Series("word", [*asked, *listed["word"][:most_frequent]], pl.String).to_frame()
    chosen = chosen.join(listed, "word", "left", maintain_order="left")
    found = pl.concat([chosen, chosen.select(word="head").drop_nulls()], how="diagonal").unique(
        "word", keep="first", maintain_order=True
    )
    if found.is_empty():
        raise InputError(f"{corpus.name} has no compounds to trace. Name some words.")
    return found


def _aligned(found: Cooccurrences, words: list[str], contexts: list[str]) -> Cooccurrences:
    """The counts for these words and contexts, with zeros for those that it lacks."""

    def picker(wanted: list[str], known: list[str]) -> csr_array:
        places = dict(zip(known, range(len(known)), strict=True))
        cells = np.array([(at, places[word]) for at, word in enumerate(wanted) if word in places], np.int32)
        return csr_array((np.ones(len(cells), np.float32), tuple(cells.reshape(-1, 2).T)), (len(wanted), len(known)))

    matrix = csr_array(picker(words, found.words) @ found.matrix @ picker(contexts, found.contexts).T)
    matrix.sort_indices()
    return Cooccurrences(matrix, words, contexts)


def _measured(targets: pl.DataFrame, plan: pl.DataFrame, found: dict[str, _Period], least: int) -> pl.DataFrame:
    some = next(iter(found.values())).counts
    row_of, records = dict(zip(some.words, range(len(some.words)), strict=True)), []
    sizes = {label: dict(period.families["head"].value_counts().iter_rows()) for label, period in found.items()}
    for word, modifier, head in tracked(targets.iter_rows(), "Measuring", len(targets)):
        own = {label: p.counts.matrix[[row_of[word]]] for label, p in found.items() if p.alone.get(word, 0) >= least}
        fewest = int(min((row.sum() for row in own.values()), default=0))
        for label in plan["period"]:
            record: dict[str, Any] = {"word": word, "period": label}
            if (period := found.get(label)) is not None:
                frequency = period.alone.get(word, 0) + period.as_head.get(word, 0)
                record |= {"frequency": frequency, "per_million": 1e6 * frequency / period.size}
                record["family"] = sizes[label].get(word, 0) if head is None else None
            if period is not None and label in own:
                best = measures.strongest(period.unit_lmi, row_of[word])
                record["density"] = measures.semantic_density(period.unit_lmi[best])
                record["contexts"] = [some.contexts[at] for at in best]
                if fewest and all(period.alone.get(part, 0) >= least for part in (modifier, head)):
                    parts = period.unit_ppmi[[row_of[modifier], row_of[head]]]
                    cosines = measures.thinned_cosines(own[label], fewest, period.shares, parts, row_of[word])
                    record |= dict(zip(("modifier_score", "head_score", "compound_score"), cosines, strict=True))
            records.append(record)
    numbers = dict.fromkeys(("per_million", "density", "modifier_score", "head_score", "compound_score"), pl.Float32)
    schema: Any = {"word": str, "period": str, "frequency": int, "family": int, **numbers, "contexts": pl.List(str)}
    return pl.DataFrame(records, schema).fill_nan(None)


def _reduced(
    blocks: Sequence[tuple[str | None, list[str], Cooccurrences]], contexts: list[str]
) -> tuple[pl.DataFrame, Any]:
    """All periods' vectors along the same axes: word and period, which is null for the whole corpus."""
    keys, matrices = [], []
    for label, words, ppmi in blocks:
        part = _aligned(ppmi, words, contexts).matrix
        filled = np.flatnonzero(np.diff(part.indptr))
        keys += [(words[at], label) for at in filled]
        matrices.append(part[filled])
    if len(keys) < 3:
        raise InputError("The corpus is too small: hardly any word has contexts.")
    stacked = SparseSpace([str(at) for at in range(len(keys))], vstack(matrices, "csr"), contexts, copy=False)
    space = stacked.reduced(min(DIMENSIONS, len(keys), len(contexts)), centre=True)
    return pl.DataFrame(
        [keys[int(at)] for at in space.words], {"word": str, "period": str}, orient="row"
    ), space.vectors.cpu()
