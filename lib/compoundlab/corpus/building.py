"""A space from a corpus."""

from collections.abc import Collection
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.corpus.german import write_lemmas
from compoundlab.corpus.joining import NAME_MARK
from compoundlab.corpus.preparing import JoinedCorpus, prepared, write_joined
from compoundlab.corpus.reading import corpus_files
from compoundlab.corpus.skipgram import SkipGram
from compoundlab.datasets.english import wordnet_compounds
from compoundlab.datasets.german.lexicon import embedded_lexicon
from compoundlab.datasets.german.splitting import find_compounds
from compoundlab.datasets.tables import COLUMNS, check_table
from compoundlab.datasets.wordnet import WordNet
from compoundlab.errors import InputError, check_choice
from compoundlab.spaces.space import Space
from compoundlab.spelling import token

TRAINING = {
    "en": SkipGram(),
    "de": SkipGram(dimensions=180, epochs=20, sample=1e-4, add_contexts=True),
}  # the embedded spaces'
NAME_WEIGHT = 0.05  # what a capitalised occurrence counts when the vocabulary is cut: ordinary words come first


def build_space(
    corpus: str | Path,
    work: str | Path,
    *,
    name: str = "unnamed",
    language: str = "en",
    compounds: pl.DataFrame | None = None,
    wordnet: WordNet | None = None,
    training: SkipGram | None = None,
    min_count: int = 5,
    max_words: int | None = None,
    keep: Collection[str] = (),
    frequencies: pl.DataFrame | None = None,
    provenance: dict[str, Any] | None = None,
) -> Space:
    """Train whole-word vectors on text files, with compounds joined into single tokens.

    The compounds are those of the table ``compounds`` and of ``wordnet``, which also gives glosses.
    German text is lemmatised instead, and the splitter finds the compounds that the table doesn't give.
    ``max_words`` cuts the rarest words, but no compound, constituent or word in ``keep``.
    ``frequencies`` (word, count) gives the counts in the full corpus where ``corpus`` is a sample of it.
    Finished steps are stored in the folder ``work``, and a second call resumes from them.
    """
    check_choice("language", language, list(TRAINING))
    training = training or TRAINING[language]
    if language == "de" and wordnet is not None:
        raise InputError("WordNet lists English compounds. For German, leave it out.")
    files = corpus_files(corpus)
    if language == "de":
        joined, candidates = _german(files, compounds, min_count, Path(work))
    else:
        candidates = _candidates(compounds, wordnet)
        write = partial(write_joined, files, candidates, min_count)
        joined = prepared(files, (candidates.rows(), min_count), write, Path(work))
    if joined.counts.is_empty():
        raise InputError(f"No word occurs {min_count} times in {corpus}.")
    vectors = training.train(joined)

    word = pl.col("word")
    found = candidates.filter(pl.col("compound").is_in(joined.counts["word"].implode()))
    found = found.with_columns(pl.col("modifier").str.strip_suffix("'s")).sort("compound")
    needed = word.is_in([*keep, *found["compound"], *found["modifier"], *found["head"]])
    weight = pl.col("occurrences") - (1 - NAME_WEIGHT) * pl.col("named")
    chosen = joined.counts.with_row_index("row").filter(~word.str.ends_with(NAME_MARK))
    if max_words is not None:
        chosen = chosen.sort(needed, weight, descending=True, maintain_order=True)
        chosen = chosen.filter(needed | (pl.int_range(pl.len()) < max_words)).sort("row")

    vectors = vectors[chosen["row"].to_list()]
    lengths = pl.Series(vectors.norm(dim=1).numpy()).round_sig_figs(3)
    lexicon = chosen.select("word", frequency="occurrences", occurrences="occurrences", length=lengths)
    if frequencies is not None:
        counted = word.replace_strict(frequencies["word"], frequencies["count"], default=0)
        lexicon = lexicon.with_columns(frequency=pl.max_horizontal(counted, "occurrences"))
    if wordnet is not None:
        has_parts = set(found["compound"])
        glosses = [wordnet.gloss(w, senses=2 if w in has_parts else 1) for w in lexicon["word"]]
        lexicon = lexicon.with_columns(gloss=pl.Series(glosses, dtype=pl.String))
    return Space(
        chosen["word"].to_list(),
        vectors,
        name=name,
        lexicon=lexicon,
        compounds=found,
        provenance={
            "corpus": Path(corpus).name,
            "language": language,
            "tokens": int(joined.counts["occurrences"].sum()),
            "method": "skip-gram",
            **asdict(training),
            "min_count": min_count,
            **(provenance or {}),
        },
    )


def clear_work(work: Path) -> None:
    """Delete what `build_space` stored, and the folder if nothing else is in it."""
    for file in (*work.glob("joined-*"), *work.glob("counts-*.parquet")):
        file.unlink()
    if not any(work.iterdir()):
        work.rmdir()


def _german(
    files: list[Path], compounds: pl.DataFrame | None, min_count: int, work: Path
) -> tuple[JoinedCorpus, pl.DataFrame]:
    whole = prepared(files, "de", partial(write_lemmas, files), work)
    listed = embedded_lexicon().words.filter(pos="noun")["lemma"].implode()
    word, occurrences = pl.col("word"), pl.col("occurrences")
    is_name = word.str.contains(r"^\p{Lu}") & ~word.is_in(listed) & (pl.col("named") > 0.75 * occurrences)
    counts = whole.counts.filter(occurrences >= min_count).with_columns(named=is_name * occurrences)
    names = counts.filter(pl.col("named") > 0)["word"].implode()
    found = find_compounds(counts["word"].to_list()).filter(~pl.col("compound").is_in(names))
    if compounds is not None:
        found = pl.concat([check_table(compounds).select(COLUMNS), found], how="diagonal")
    return JoinedCorpus(whole.text, counts), found.unique("compound", keep="first")


def _candidates(compounds: pl.DataFrame | None, wordnet: WordNet | None) -> pl.DataFrame:
    """One row a compound, spelled as the joined text spells it."""
    tables = [] if compounds is None else [check_table(compounds).select(COLUMNS)]
    tables += [] if wordnet is None else [wordnet_compounds(wordnet)]
    rows = [[token(cell).lower() for cell in row] for table in tables for row in table.iter_rows()]
    if long := [compound for *_, compound in rows if compound.count("_") > 1]:
        raise InputError(f"Only compounds of one or two words are joined, and {len(long)} have more: {long[0]}.")
    table = pl.DataFrame(rows, schema=dict.fromkeys(COLUMNS, pl.String), orient="row")
    return table.unique("compound", keep="first").sort("compound")
