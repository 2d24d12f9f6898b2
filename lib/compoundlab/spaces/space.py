"""A vector space: words, their unit vectors, and what is known about them."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from compoundlab.device import get_device
from compoundlab.errors import InputError, UnknownWord, check_choice, check_whole
from compoundlab.origins import recorded
from compoundlab.spaces.directions import main_directions
from compoundlab.spaces.search import Index
from compoundlab.spaces.vocabulary import Vocabulary

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import ArrayLike

KINDS = ("whole-word", "subword", "contextual")


class Space:
    """Words and their vectors, which are scaled to length 1.

    ``lexicon`` has a ``word`` column and any of ``frequency``, ``occurrences`` and ``gloss``.
    ``compounds`` has ``modifier``, ``head`` and ``compound``, spelled as in ``words``.
    With ``copy=False`` the matrix is scaled in place, which spares its memory.

    >>> space = Space(["cat", "dog", "car"], [[3, 4], [4, 3], [-1, 0]])
    >>> space.neighbours("cat", k=1)["word"].to_list()
    ['dog']
    """

    is_sparse = False

    def __init__(
        self,
        words: Sequence[str],
        vectors: Tensor | ArrayLike,
        *,
        name: str = "unnamed",
        kind: str = "whole-word",
        lexicon: pl.DataFrame | None = None,
        compounds: pl.DataFrame | None = None,
        provenance: dict[str, Any] | None = None,
        copy: bool = True,
    ) -> None:
        check_choice("kind of space", kind, KINDS)
        if compounds is not None and not hasattr(compounds, "schema"):
            raise InputError("compounds is a polars DataFrame, such as load_compounds reads from a file.")
        self.words = list(words)
        self._set_vectors(vectors, copy)
        self.vocabulary = Vocabulary(self.words)
        if len(set(self.words)) < len(self.words):
            raise InputError(f"The word {Counter(self.words).most_common(1)[0][0]!r} is given twice.")
        self.name, self.kind, self.provenance = name, kind, provenance or {}
        self.lexicon, self.compounds = lexicon, compounds

    def _set_vectors(self, vectors: Any, copy: bool) -> None:
        matrix = _as_tensor(vectors).to(get_device(), torch.float32, copy=copy)
        if matrix.ndim != 2 or len(matrix) != len(self.words) or not matrix.numel():
            raise InputError(f"{len(self.words)} words need a vector each, not a matrix of {tuple(matrix.shape)}.")
        lengths = matrix.norm(dim=1, keepdim=True)
        self._refuse_lengths(lengths)
        # Rows that are of unit length already stay as they are, so that saving and loading changes no bit.
        is_unit = (lengths - 1).abs() < 1e-6
        self.vectors = (matrix if is_unit.all() else matrix.div_(lengths.masked_fill_(is_unit, 1))).contiguous()
        self.device = self.vectors.device

    def _refuse_lengths(self, lengths: Tensor, first: int = 0) -> None:
        if len(bad := (~(lengths.isfinite() & (lengths > 0))).nonzero()):
            raise InputError(f"The vector of {self.words[first + bad[0, 0]]!r} is zero, NaN or infinite.")

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self.vocabulary.find(word) is not None

    def __getitem__(self, word: str) -> Tensor:
        return self.take(torch.tensor([self.row(word)]))[0]

    def __repr__(self) -> str:
        compounds = "" if self.compounds is None else f", {len(self.compounds):,} listed compounds"
        return f"<Space {self.name}: {len(self):,} words{compounds}, {self.dimensions} dimensions, {self.kind}>"

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @property
    def language(self) -> str:
        return self.provenance.get("language", "en")

    @cached_property
    def inputs(self) -> Tensor:
        """What composers are given: the unit vectors, unless the space is `unnormalised`."""
        if self.lexicon is None or not self.provenance.get("unnormalised"):
            return self.vectors
        lengths = dict(self.lexicon.select("word", "length").rows())
        return self.vectors * self.vectors.new_tensor([lengths.get(word) or 1 for word in self.words])[:, None]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the words and vectors, by which a model recognises its space."""
        return fingerprint(self.words, self.vectors)

    @property
    def identity(self) -> dict[str, Any]:
        """What a figure's provenance says of the space."""
        size = {"words": len(self), "dimensions": self.dimensions}
        return {"name": self.name, "kind": self.kind, **size, "sha256": self.fingerprint, "made": self.provenance}

    def row(self, word: str) -> int:
        """Where ``word`` stands in ``words``, however it is typed."""
        row = self.vocabulary.find(word)
        if row is None:
            raise UnknownWord(word, self.name, self.vocabulary.suggest(word))
        return row

    def take(self, rows: Tensor) -> Tensor:
        """The vectors in these rows."""
        return self.vectors[rows]

    def cosines(self, first: Tensor, second: Tensor) -> Tensor:
        """The cosine of the words in each pair of rows."""
        return torch.linalg.vecdot(self.vectors[first], self.vectors[second])

    def about(self, word: str) -> dict[str, Any]:
        """What the lexicon says of a word, such as its frequency and gloss."""
        word = self.words[self.row(word)]
        found = [] if self.lexicon is None else self.lexicon.filter(word=word).to_dicts()
        return found[0] if found else {"word": word}

    def similarity(self, first: str | Tensor, second: str | Tensor) -> float:
        """The cosine of two words or vectors."""
        x, y = (self[item] if isinstance(item, str) else self._own(item) for item in (first, second))
        return float(torch.cosine_similarity(x, y, dim=0))

    def _own(self, values: Tensor | ArrayLike) -> Tensor:
        return _as_tensor(values).to(self.device, torch.float32)

    def _search(self, queries: Tensor, k: int) -> tuple[Tensor, Tensor]:
        return self._index.search(queries, k)

    @cached_property
    def _index(self) -> Index:
        return Index(self.vectors)

    def search(self, queries: Tensor | ArrayLike, k: int = 10) -> tuple[Tensor, Tensor]:
        """For each row of ``queries``, the cosines and rows of its ``k`` nearest words. The search is exact."""
        rows = self._own(queries)
        if rows.ndim != 2 or rows.shape[1] != self.dimensions:
            raise InputError(f"Vectors in {self.name} have {self.dimensions} dimensions, and the query doesn't.")
        check_whole("k", k, 1)
        rows = rows / rows.norm(dim=1, keepdim=True)
        if not rows.sum().isfinite():
            raise InputError("A zero, NaN or infinite vector has no neighbours.")
        return self._search(rows, min(k, len(self)))

    def neighbours(self, query: str | Tensor | ArrayLike, k: int = 10) -> pl.DataFrame:
        """The ``k`` words nearest to a word or a vector: word, cosine. A word is not its own neighbour."""
        import polars as pl

        own = self.row(query) if isinstance(query, str) else None
        vector = self[query] if isinstance(query, str) else _as_tensor(query)
        cosines, rows = self.search(vector[None], k + (own is not None and k > 0))
        found = [pair for pair in zip(rows[0].tolist(), cosines[0].tolist(), strict=True) if pair[0] != own][:k]
        word = pl.Series("word", [self.words[row] for row, _ in found], pl.String)
        return pl.DataFrame([word, pl.Series("cosine", [cosine for _, cosine in found], pl.Float64)])

    @recorded
    def centred(self) -> Space:
        """This space with the mean vector taken from every word."""
        return self._derived("centred", self.vectors - self.vectors.mean(0))

    @recorded
    def column_normalised(self) -> Space:
        """This space with every dimension scaled to the same length: L2-col in Dima 2019 §5.4.2."""
        return self._derived("column-normalised", self.vectors / self.vectors.norm(dim=0).clamp_min(1e-12))

    @recorded
    def unnormalised(self) -> Space:
        """This space with composers given the vectors at their original lengths. Cosines stay as they are."""
        if self.lexicon is None or "length" not in self.lexicon.columns:
            raise InputError(f"The space {self.name} has not kept the lengths of its vectors.")
        return self._derived("unnormalised", self.vectors)

    @recorded
    def reduced(self, dimensions: int) -> Space:
        """This space along its ``dimensions`` main directions, by a singular value decomposition."""
        check_whole("dimensions", dimensions, 1, self.dimensions)
        return self._derived(f"{dimensions} dimensions", self.vectors @ main_directions(self.vectors, dimensions))

    def _derived(self, step: str, vectors: Tensor) -> Space:
        space = Space(
            self.words,
            vectors,
            name=f"{self.name} ({step})",
            kind=self.kind,
            lexicon=self.lexicon,
            compounds=self.compounds,
            provenance={**self.provenance, step: True},
        )
        # Rounding differs between machines, and a model should recognise the space on all of them.
        space.fingerprint = hashlib.sha256((self.fingerprint + step).encode()).hexdigest()
        return space

    def subset(self, rows: Tensor) -> Space:
        """The words in these rows, with the compounds whose three words are among them."""
        words = [self.words[row] for row in rows.tolist()]
        tables = {"lexicon": (self.lexicon, ("word",)), "compounds": (self.compounds, ("modifier", "head", "compound"))}
        kept: dict[str, Any] = {
            name: table if table is None else table.filter(*(table[column].is_in(words) for column in columns))
            for name, (table, columns) in tables.items()
        }
        return self._with_rows(words, rows, name=self.name, kind=self.kind, provenance=self.provenance, **kept)

    def _with_rows(self, words: list[str], rows: Tensor, **about: Any) -> Space:
        return Space(words, self.vectors[rows], copy=False, **about)

    def save(self, path: str | Path, precision: str = "float32") -> None:
        """Write one file that `load_space` opens. ``"float16"`` and ``"int8"`` round the vectors to save room."""
        from compoundlab.spaces.files import save_space

        save_space(self, path, precision)

    def export(self, path: str | Path) -> list[Path]:
        """Write word2vec's text (.txt, .vec) or binary format (.bin), or TensorBoard Projector's two files (.tsv)."""
        from compoundlab.spaces.exports import export_space

        return export_space(self, path)


def _as_tensor(values: Tensor | ArrayLike) -> Tensor:
    if isinstance(values, Tensor):
        return values.detach()
    try:
        return torch.from_numpy(np.require(values, np.float32, ["C", "W"]))
    except (TypeError, ValueError) as error:
        raise InputError(f"A vector is made of numbers: {error}.") from error


def fingerprint(words: list[str], vectors: Tensor) -> str:
    digest = hashlib.sha256(json.dumps(words).encode())
    digest.update(vectors.cpu().contiguous().numpy().data)
    return digest.hexdigest()
