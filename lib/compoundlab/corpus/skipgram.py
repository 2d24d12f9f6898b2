"""Training whole-word skip-gram vectors (Mikolov et al. 2013) with gensim."""

import os
from dataclasses import asdict, astuple, dataclass

import numpy as np
import torch
from tqdm.auto import tqdm

from compoundlab.corpus.preparing import JoinedCorpus
from compoundlab.errors import InputError
from compoundlab.storage import read_container, write_container


@dataclass(frozen=True)
class SkipGram:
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
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1.")

    def train(self, corpus: JoinedCorpus) -> torch.Tensor:
        """One row for each row of ``corpus.counts``. An interrupted run resumes after its last epoch."""
        from gensim.models import Word2Vec

        counts = dict(corpus.counts.select("word", "occurrences").iter_rows())
        model = Word2Vec(
            sg=1,
            vector_size=self.dimensions,
            window=self.window,
            negative=self.negative,
            # A small corpus has no words to spare: only those with hundreds of occurrences are thinned.
            sample=max(self.sample, min(200 / sum(counts.values()), 0.5)),
            alpha=self.learning_rate,
            seed=self.seed,
            min_count=1,
            sorted_vocab=0,
            workers=min(os.cpu_count() or 1, 32),
        )
        model.build_vocab_from_freq(counts)
        weights = {"words": torch.from_numpy(model.wv.vectors), "contexts": torch.from_numpy(model.syn1neg)}
        checkpoint = corpus.text.with_name("-".join(map(str, (corpus.text.stem, *astuple(self)[:-1], "checkpoint"))))
        done = 0
        if checkpoint.exists():
            saved, header = read_container(checkpoint, "checkpoint")
            done = header["done"]
            for name, tensor in weights.items():
                tensor.copy_(saved[name])

        rates = np.linspace(model.alpha, model.min_alpha, self.epochs + 1)
        for epoch in tqdm(range(done, self.epochs), "Training", self.epochs, initial=done, unit="epoch"):
            model.random.seed(self.seed + epoch)
            model.train(
                corpus_file=str(corpus.text),
                total_words=sum(counts.values()),
                epochs=1,
                start_alpha=rates[epoch],
                end_alpha=rates[epoch + 1],
            )
            write_container(checkpoint, "checkpoint", weights, {"done": epoch + 1, **asdict(self)})
        vectors = weights["words"] + weights["contexts"] if self.add_contexts else weights["words"]
        return vectors[[model.wv.key_to_index[word] for word in counts]]
