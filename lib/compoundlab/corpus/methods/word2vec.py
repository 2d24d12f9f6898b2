"""Skip-gram and CBOW (Mikolov et al. 2013) and fastText (Bojanowski et al. 2017), trained by gensim."""

import io
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loky
import numpy as np
import polars as pl
import torch

from compoundlab.cache import Step
from compoundlab.corpus.corpus import Corpus
from compoundlab.corpus.encoding import Ints
from compoundlab.corpus.methods.method import Method, resumed
from compoundlab.device import require_memory
from compoundlab.errors import Unavailable, check_whole
from compoundlab.spaces.space import Space
from compoundlab.storage import atomic

_TRAINING = threading.Lock()  # two threads that redirect stderr might not put it back


@dataclass(frozen=True)
class SkipGram(Method):
    """For `build_space`: word2vec, in which a word's vector is trained to predict its contexts. It needs gensim.

    Parameters
    ----------
    dimensions : int
        The length of a vector.
    window : int
        Context words on each side.
    epochs : int
        Passes over the corpus.
    negative : int
        Random words that are set against each true context.
    sample : float
        Words with a larger share of the corpus are thinned out.
    learning_rate : float
        At the start of training.
    seed : int
        Decides what is random, so that a run can be repeated.
    add_contexts : bool
        Add each word's vector as a context to its own.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.SkipGram(dimensions=100).settings["method"]
    'skip-gram'
    """

    name = "skip-gram"
    dimensions: int = 256
    window: int = 10
    epochs: int = 15
    negative: int = 5
    sample: float = 1e-5  # words with a larger share of the corpus are thinned out
    learning_rate: float = 0.05
    seed: int = 0
    add_contexts: bool = False  # give each word the sum of its two vectors, which helps in a small corpus

    def __post_init__(self) -> None:
        for name in ("dimensions", "window", "epochs", "negative"):
            check_whole(name, getattr(self, name), 1, 10_000)

    def require(self) -> None:
        _gensim(self.name)

    def build(self, corpus: Corpus, rows: Ints) -> Space:
        counts = dict(corpus.words.iter_rows())
        total = sum(counts.values())
        needed = 4 * self.dimensions * (4 * len(counts) + self._buckets(len(counts)))
        require_memory(needed, torch.device("cpu"), "Training", "Take fewer dimensions, or a higher min_count.")
        model = self._model(
            len(counts),
            vector_size=self.dimensions,
            window=self.window,
            negative=self.negative,
            # A small corpus has no words to spare: only those with hundreds of occurrences are thinned.
            sample=max(self.sample, min(200 / total, 0.5)),
            alpha=self.learning_rate,
            seed=self.seed,
            min_count=1,
            sorted_vocab=0,
            workers=min(loky.cpu_count(), 32),
        )
        model.build_vocab_from_freq(counts)
        weights = {name: torch.from_numpy(array) for name, array in self._weights(model).items()}
        rates = np.linspace(model.alpha, model.min_alpha, self.epochs + 1)
        settings = {**self.settings, "add_contexts": None}
        for epoch in resumed(Step(corpus.work, "training", corpus.joined.key, settings), weights, self.epochs):
            model.random.seed(self.seed + epoch)
            ends = {"start_alpha": rates[epoch], "end_alpha": rates[epoch + 1]}
            text = str(_text_file(corpus))
            with _without_false_alarms():
                model.train(corpus_file=text, total_words=total, epochs=1, **ends)
        vectors = self._vectors(model) + model.syn1neg if self.add_contexts else self._vectors(model)
        words = corpus.words["word"][rows].to_list()
        return self.space(words, torch.from_numpy(vectors[[model.wv.key_to_index[word] for word in words]]))

    def _model(self, words: int, **settings: Any) -> Any:
        return _gensim(self.name).Word2Vec(sg=1, **settings)

    def _weights(self, model: Any) -> dict[str, np.ndarray]:
        return {"words": model.wv.vectors, "contexts": model.syn1neg}

    def _vectors(self, model: Any) -> np.ndarray:
        return model.wv.vectors

    def _buckets(self, words: int) -> int:
        return 0


@dataclass(frozen=True)
class CBOW(SkipGram):
    """For `build_space`: word2vec, in which a word's contexts are trained to predict it. It needs gensim.

    Parameters
    ----------
    dimensions, window, epochs, negative, sample, learning_rate, seed, add_contexts
        As for `SkipGram`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.CBOW(window=5).window
    5
    """

    name = "cbow"

    def _model(self, words: int, **settings: Any) -> Any:
        return _gensim(self.name).Word2Vec(sg=0, **settings)


@dataclass(frozen=True)
class FastText(SkipGram):
    """For `build_space`: skip-gram in which a word also has vectors for its runs of 3 to 6 letters. It needs gensim.

    Parameters
    ----------
    dimensions, window, epochs, negative, sample, learning_rate, seed, add_contexts
        As for `SkipGram`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.FastText().kind
    'subword'
    """

    name = "fasttext"
    kind = "subword"

    def _model(self, words: int, **settings: Any) -> Any:
        return _gensim(self.name).FastText(sg=1, bucket=self._buckets(words), **settings)

    def _weights(self, model: Any) -> dict[str, np.ndarray]:
        return {"words": model.wv.vectors_vocab, "runs": model.wv.vectors_ngrams, "contexts": model.syn1neg}

    def _vectors(self, model: Any) -> np.ndarray:
        model.wv.adjust_vectors()
        return model.wv.vectors

    def _buckets(self, words: int) -> int:
        return min(20 * words, 2_000_000)


def _gensim(method: str) -> Any:
    try:
        import gensim.models
    except ImportError as error:
        raise Unavailable(
            f"The method {method} needs gensim, which is not installed. conda-forge has it for Python 3.14: in "
            "compoundlab's folder, run micromamba create -f environment.yml. The method counts works without it."
        ) from error
    return gensim.models


@contextmanager
def _without_false_alarms() -> Iterator[None]:
    """gensim 4.4 takes a dot product of exactly −1 for an error, and prints so. It changes that one update."""
    with _TRAINING, redirect_stderr(io.StringIO()) as printed:
        yield
    if rest := re.sub(r"Exception ignored in:? '[\w.]*our_dot_\w+':?\n", "", printed.getvalue()):
        sys.stderr.write(rest)


def _text_file(corpus: Corpus) -> Path:
    """The joined corpus as text, from which gensim trains on all cores."""
    file = Step(corpus.work, "text", corpus.joined.key).folder / "words.txt"
    if not file.exists():
        words = corpus.joined.words["word"]
        spelled = pl.concat([words + " ", words + "\n"])
        with atomic(file) as temporary, temporary.open("wb") as out:
            for text in corpus.joined.texts("Writing the text"):
                ends_line = np.zeros(len(text.words), bool)
                ends_line[text.lines[text.lines > 0] - 1] = True
                out.write(spelled[text.words + len(words) * ends_line].str.join("").item().encode())
    return file
