"""A space from a corpus."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

import polars as pl

from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.languages import NAME_MARK
from compoundlab.corpus.methods.blend import Blend
from compoundlab.corpus.methods.contextual import Contextual
from compoundlab.corpus.methods.counts import Counts
from compoundlab.corpus.methods.glove import GloVe
from compoundlab.corpus.methods.induced import Induced
from compoundlab.corpus.methods.masked import Masked
from compoundlab.corpus.methods.method import Method
from compoundlab.corpus.methods.word2vec import CBOW, FastText, SkipGram
from compoundlab.corpus.sources import Texts
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.source import called
from compoundlab.spaces.space import Space

METHODS: dict[str, Any] = {
    kind.name: kind for kind in (Counts, SkipGram, CBOW, FastText, GloVe, Induced, Contextual, Masked, Blend)
}
GERMAN_SKIP_GRAM = {"dimensions": 180, "epochs": 20, "sample": 1e-4, "add_contexts": True}  # de-wiki's
NAME_WEIGHT = 0.05  # what a capitalised occurrence counts when the vocabulary is cut: ordinary words come first


def build_space(
    corpus: Corpus | Texts,
    method: Method | str = "counts",
    *,
    name: str | None = None,
    max_words: int | None = None,
    keep: Collection[str] = (),
    frequencies: pl.DataFrame | None = None,
    provenance: dict[str, Any] | None = None,
) -> Space:
    """Make vectors for the words and compounds of a corpus. After an interrupt, the same call goes on.

    Parameters
    ----------
    corpus : Corpus, str, Path or list
        A `Corpus`, or what one is made from.
    method : Method or str
        Such as ``Counts(window=2)``, or the name of a method with its defaults.
    name : str, optional
        What figures call the space.
    max_words : int, optional
        Cut the rarest words beyond so many. Compounds and their parts stay.
    keep : list of str
        Further words that are not cut.
    frequencies : DataFrame, optional
        Columns word and count, for the full corpus of which this one is a sample.
    provenance : dict, optional
        More to record, such as credits.

    Returns
    -------
    Space
        With the corpus's compounds and counts.

    Examples
    --------
    >>> import compoundlab as cl
    >>> corpus = cl.Corpus.of(["cats drink milk", "dogs drink milk", "cars need fuel"])
    >>> cl.build_space(corpus, cl.Counts(reduction="sparse")).neighbours("cats", 1)["word"][0]
    'dogs'
    """
    source, corpus = called(build_space, locals()), corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    method = method_named(method, corpus.language) if isinstance(method, str) else method
    if not isinstance(method, Method):
        raise InputError(f"method is one such as cl.Counts(), or one of these names: {', '.join(METHODS)}.")
    method.require()
    if max_words is not None:
        check_whole("max_words", max_words, 1)
    space = method.build(
        corpus, _chosen(corpus, max_words or method.max_words, [keep] if isinstance(keep, str) else keep)
    )

    word = pl.col("word")
    counted = corpus.joined.words.select("word", frequency="occurrences", occurrences="occurrences")
    lexicon = space.word_table()
    if "occurrences" not in lexicon:
        lexicon = (
            lexicon.select("word").join(counted, "word", "left", maintain_order="left").hstack(lexicon.drop("word"))
        )
    if frequencies is not None:
        whole = word.replace_strict(frequencies["word"], frequencies["count"], default=0)
        lexicon = lexicon.with_columns(frequency=pl.max_horizontal(whole, "occurrences"))
    found = corpus.attested.filter(pl.col("compound").is_in(lexicon["word"].implode()))
    if corpus.wordnet is not None:
        has_parts = set(found["compound"])
        glosses = [corpus.wordnet.gloss(w, senses=2 if w in has_parts else 1) for w in lexicon["word"]]
        lexicon = lexicon.with_columns(gloss=pl.Series(glosses, dtype=pl.String))
    about = {"corpus": corpus.name, "language": corpus.language, "tokens": corpus.size, "min_count": corpus.min_count}
    about |= {"corpus_sha256": corpus.tokens.sha256} | method.settings | space.provenance | (provenance or {})
    name, listed = name or f"{corpus.name} ({method.name})", found if len(found) else None
    return space.changed(source, name=name, lexicon=lexicon, compounds=listed, provenance=about)


def method_named(name: str, language: str, **settings: Any) -> Method:
    """Skip-gram has the settings of en-wiki, or in German of de-wiki."""
    check_choice("method", name, list(METHODS))
    for setting in settings:
        check_choice(f"setting of {name}", setting, [field.name for field in fields(METHODS[name])])
    return METHODS[name](**(GERMAN_SKIP_GRAM if (name, language) == ("skip-gram", "de") else {}) | settings)


def _chosen(corpus: Corpus, max_words: int | None, keep: Collection[str]) -> Any:
    word, found = pl.col("word"), corpus.attested
    chosen = corpus.joined.words.head(corpus.joined.size).with_row_index("row").filter(~word.str.ends_with(NAME_MARK))
    if max_words is not None:
        needed = word.is_in([*keep, *found["compound"], *found["modifier"], *found["head"]])
        weight = pl.col("occurrences") - (1 - NAME_WEIGHT) * pl.col("named")
        chosen = chosen.sort(needed, weight, descending=True, maintain_order=True)
        chosen = chosen.filter(needed | (pl.int_range(pl.len()) < max_words)).sort("row")
    return chosen["row"].cast(int).to_numpy(writable=True)
