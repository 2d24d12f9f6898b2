"""A vector space: words, their unit vectors, and what is known about them."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy as shallow_copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from compoundlab.device import get_device
from compoundlab.errors import InputError, UnknownWord, check_choice, check_whole
from compoundlab.source import Source, called
from compoundlab.spaces.directions import main_directions
from compoundlab.spaces.search import Index
from compoundlab.spaces.vocabulary import Vocabulary
from compoundlab.storage import inputs_of

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import ArrayLike

KINDS = ("whole-word", "subword", "contextual")


class Space:
    """Words and their vectors, which are scaled to length 1.

    ``space["olive oil"]`` is a word's vector, and ``space.vectors`` has them all, in the order of ``space.words``. Of a
    space that exists, only ``name`` and ``compounds`` can be set.

    Parameters
    ----------
    words : list of str
        Each word once, the commonest first. An open compound is written olive_oil.
    vectors : Tensor or array
        A row for each word.
    name : str
        What figures call the space.
    kind : str
        "whole-word", "subword" or "contextual".
    lexicon : DataFrame, optional
        A column word, and any of frequency, occurrences and gloss.
    compounds : DataFrame, optional
        Columns modifier, head and compound, spelled as in `words`.
    provenance : dict, optional
        How the vectors were made. Its keys language and credits are used.
    copy : bool
        With False the given matrix is scaled in place, which saves memory.
    device : device, optional
        Where the vectors live. Default: `get_device`.
    fingerprint : str, optional
        The hash of the words and vectors, if it is known already.

    Examples
    --------
    >>> import compoundlab as cl
    >>> space = cl.Space(["cat", "dog", "car"], [[3, 4], [4, 3], [-1, 0]])
    >>> space.neighbours("cat", k=1)["word"].to_list()
    ['dog']
    """

    is_sparse = False
    _SETTABLE = ("name", "compounds")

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
        device: torch.device | None = None,
        fingerprint: str | None = None,
    ) -> None:
        check_choice("kind of space", kind, KINDS)
        self.words, self.device = list(words), device or get_device()
        self._fingerprint = self._former_fingerprint = fingerprint
        with torch.inference_mode(False):  # in that mode a tensor doesn't count its edits
            self._set_vectors(vectors, copy)
        if len(set(self.words)) < len(self.words):
            raise InputError(f"The word {Counter(self.words).most_common(1)[0][0]!r} is given twice.")
        self.name, self.kind, self.provenance = name, kind, provenance or {}
        self.lexicon, self.compounds = lexicon, _checked(compounds)
        self.vocabulary = Vocabulary(self.words, self.language)
        self._teacher: Space | None = None
        self._source: Source | None = None
        self._files: tuple[str, ...] = ()  # that it was made from, which an edit doesn't make it forget
        self._first_edit = self._edits
        self._kept: dict[Any, Any] = {}  # from here on, the space is frozen

    def _set_vectors(self, vectors: Any, copy: bool) -> None:
        given = _as_tensor(vectors)
        matrix = given.to(self.device, torch.float32, copy=copy or given.is_inference()).contiguous()
        if matrix.ndim != 2 or len(matrix) != len(self.words) or not matrix.numel():
            raise InputError(f"{len(self.words)} words need a vector each, not a matrix of {tuple(matrix.shape)}.")
        lengths = matrix.norm(dim=1, keepdim=True)
        self._refuse_lengths(lengths)
        # Rows that are of unit length already stay as they are, so that saving and loading changes no bit.
        if not (is_unit := (lengths - 1).abs() < 1e-6).all():
            # Scaling rounds differently on each device, so the hash is of what was given.
            self._fingerprint = self._fingerprint or hash_of(self.words, given.float())
            matrix.div_(lengths.masked_fill_(is_unit, 1))
        self.vectors, self.device = matrix, matrix.device

    def __setattr__(self, name: str, value: Any) -> None:
        if "_kept" not in vars(self):
            vars(self)[name] = value
        elif name in self._SETTABLE:
            vars(self).update(vars(self.changed(**{name: value})))
        else:
            raise InputError(f"A space's {name} can't be set. Make a new one, as by cl.Space(space.words, vectors).")

    def changed(self, source: Source | None = None, **changes: Any) -> Space:
        """A space with the same vectors, but another name, kind, lexicon, compounds or provenance."""
        space = shallow_copy(self)
        vars(space).update(changes, _source=source, _files=tuple({*self._files, *inputs_of(source)}))
        if changes:
            teacher = shallow_copy(self.teacher)
            is_shorter = changes.keys() <= set(self._SETTABLE) and (
                space.compounds is self.compounds or _listed(space) < _listed(teacher)
            )
            vars(space).update(compounds=_checked(space.compounds), _kept={}, _teacher=teacher if is_shorter else None)
        if space.language != self.language:
            vars(space)["vocabulary"] = Vocabulary(self.words, space.language)
        return space

    @property
    def teacher(self) -> Space:
        """Where composers and the verdict learn what is usual. A list that replaces a longer one isn't learned from."""
        return self._teacher or self

    def kept[T](self, make: Callable[..., T], *arguments: Any) -> T:
        """``make(space, *arguments)``, worked out once and shared with the copies of this space, until it changes."""
        if self._kept.get("edits") != self._edits:
            self._kept.clear()
            self._kept["edits"] = self._edits
        if (key := (make, *arguments)) not in self._kept:
            self._kept.setdefault(key, make(shallow_copy(self), *arguments))
        return self._kept[key]

    def is_same(self, other: Space) -> bool:
        """Whether the two were loaded alike, and neither has been changed."""
        return self._kept is other._kept

    @property
    def _edits(self) -> int:
        """torch can't make a tensor read-only, but it counts the changes that are made in place."""
        return self.vectors._version

    @property
    def is_edited(self) -> bool:
        return self._edits != self._first_edit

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

    @property
    def inputs(self) -> Tensor:
        """What composers are given: the unit vectors, unless the space is `unnormalised`."""
        return self.kept(Space._at_own_lengths) if self.provenance.get("unnormalised") else self.vectors

    def _at_own_lengths(self) -> Tensor:
        lengths = {} if self.lexicon is None else dict(self.lexicon.select("word", "length").rows())
        return self.vectors * self.vectors.new_tensor([lengths.get(word) or 1 for word in self.words])[:, None]

    @property
    def fingerprint(self) -> str:
        """A hash of the words and vectors, by which a model recognises its space."""
        return self._fingerprint if self._fingerprint and not self.is_edited else self.kept(type(self)._hash)

    def _hash(self) -> str:
        return hash_of(self.words, self.vectors)

    def had_fingerprint(self, fingerprint: str) -> bool:
        """Models of version 0.5 and before know their space by a hash of its scaled vectors."""
        formers = () if self.is_edited else (self._former_fingerprint,)
        return fingerprint in (self.fingerprint, *formers) or fingerprint == self.kept(type(self)._hash)

    @property
    def source(self) -> Source:
        """How the space was made, and what a figure's provenance says of it."""
        size = {"words": len(self), "dimensions": self.dimensions}
        identity = {"name": self.name, "kind": self.kind, **size, "sha256": self.fingerprint, "made": self.provenance}
        unknown = Source(name="space", about=f"the space {self.name} ({self.fingerprint[:8]})")
        source = unknown if self._source is None or self.is_edited else self._source
        return source.stating(spaces=identity, inputs=self._files)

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
        return self.kept(Space._index).search(queries, k)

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
        """Find the words whose vectors are nearest to a word or a vector.

        Parameters
        ----------
        query : str, Tensor or array
            A word, which is not its own neighbour, or a vector.
        k : int
            How many.

        Returns
        -------
        DataFrame
            Columns word and cosine, the nearest first.

        Examples
        --------
        >>> import compoundlab as cl
        >>> cl.Space(["cat", "dog"], [[1, 0], [0, 1]]).neighbours([0, 2], k=1).rows()
        [('dog', 1.0)]
        """
        import polars as pl

        own = self.row(query) if isinstance(query, str) else None
        vector = self[query] if isinstance(query, str) else _as_tensor(query)
        cosines, rows = self.search(vector[None], k + (own is not None and k > 0))
        found = [pair for pair in zip(rows[0].tolist(), cosines[0].tolist(), strict=True) if pair[0] != own][:k]
        word = pl.Series("word", [self.words[row] for row, _ in found], pl.String)
        return pl.DataFrame([word, pl.Series("cosine", [cosine for _, cosine in found], pl.Float64)])

    def centred(self) -> Space:
        """This space with the mean vector taken from every word."""
        return self._derived(called(Space.centred, locals()), "centred", self.vectors - self.vectors.mean(0))

    def column_normalised(self) -> Space:
        """This space with every dimension scaled to the same length: L2-col in Dima 2019 §5.4.2."""
        vectors = self.vectors / self.vectors.norm(dim=0).clamp_min(1e-12)
        return self._derived(called(Space.column_normalised, locals()), "column-normalised", vectors)

    def unnormalised(self) -> Space:
        """This space with composers given the vectors at their original lengths. Cosines stay as they are."""
        if self.lexicon is None or "length" not in self.lexicon.columns:
            raise InputError(f"The space {self.name} has not kept the lengths of its vectors.")
        return self._derived(called(Space.unnormalised, locals()), "unnormalised", self.vectors)

    def reduced(self, dimensions: int) -> Space:
        """This space along its ``dimensions`` main directions, by a singular value decomposition."""
        check_whole("dimensions", dimensions, 1, self.dimensions)
        vectors = self.vectors @ main_directions(self.vectors, dimensions)
        return self._derived(called(Space.reduced, locals()), f"{dimensions} dimensions", vectors)

    def _derived(self, source: Source, step: str, vectors: Tensor) -> Space:
        # Rounding differs between machines, and a model should recognise the space on all of them.
        now, former = self.fingerprint, self._former_fingerprint or self.kept(type(self)._hash)
        space = Space(
            self.words,
            vectors,
            name=f"{self.name} ({step})",
            kind=self.kind,
            lexicon=self.lexicon,
            compounds=self.compounds,
            provenance={**self.provenance, step: True},
            device=self.device,
            fingerprint=hashlib.sha256((now + step).encode()).hexdigest(),
        )
        vars(space).update(_source=source, _former_fingerprint=hashlib.sha256((former + step).encode()).hexdigest())
        vars(space).update(_files=self._files)
        return space

    def subset(self, rows: Tensor) -> Space:
        """The words in these rows, with the compounds whose three words are among them."""
        words = [self.words[row] for row in rows.tolist()]
        tables = {"lexicon": (self.lexicon, ("word",)), "compounds": (self.compounds, ("modifier", "head", "compound"))}
        kept: dict[str, Any] = {
            name: table if table is None else table.filter(*(table[column].is_in(words) for column in columns))
            for name, (table, columns) in tables.items()
        }
        space = self._with_rows(words, rows, name=self.name, kind=self.kind, provenance=self.provenance, **kept)
        vars(space).update(_files=self._files)
        return space

    def _with_rows(self, words: list[str], rows: Tensor, **about: Any) -> Space:
        return Space(words, self.vectors[rows], copy=False, device=self.device, **about)

    def word_table(self) -> pl.DataFrame:
        """One row a word, in the space's order, with what the lexicon says of it."""
        import polars as pl

        words = pl.DataFrame({"word": self.words})
        if self.lexicon is None:
            return words
        return words.join(self.lexicon.unique("word", keep="first"), "word", "left", maintain_order="left")

    def save(self, path: str | Path, precision: str = "float32") -> None:
        """Write one file that `load_space` opens. Its name ends in .space."""
        from compoundlab.spaces import files

        files.check_space_path(path)
        files.check_precision(precision, self.is_sparse)
        stored = self._stored(files.rounded(self.vectors, precision) if precision != "float32" else None)
        fingerprint = self.fingerprint if precision == "float32" else hash_of(self.words, stored["vectors"])
        header = {"name": self.name, "kind": self.kind, "provenance": self.provenance, "fingerprint": fingerprint}
        parts = {"words": self.word_table(), "compounds": self.compounds, **stored}
        files.write_space(path, parts, header, self._files)

    def _stored(self, rounded: Tensor | None) -> dict[str, Any]:
        return {"vectors": self.vectors if rounded is None else rounded}

    def export(self, path: str | Path) -> list[Path]:
        """Write the vectors for other tools."""
        from compoundlab.spaces.exports import export_vectors

        return export_vectors(self.word_table(), self.vectors, path, self.kind, self._files)


def _checked(compounds: pl.DataFrame | None) -> pl.DataFrame | None:
    if compounds is not None and not hasattr(compounds, "schema"):
        raise InputError("compounds is a polars DataFrame, such as load_compounds reads from a file.")
    return None if compounds is None else compounds.clone()  # which an edit of the user's table doesn't reach


def _listed(space: Space) -> int:
    return 0 if space.compounds is None else len(space.compounds)


def _as_tensor(values: Tensor | ArrayLike) -> Tensor:
    if isinstance(values, Tensor):
        return values.detach()
    try:
        return torch.from_numpy(np.require(values, np.float32, ["C", "W"]))
    except (TypeError, ValueError) as error:
        raise InputError(f"A vector is made of numbers: {error}.") from error


def hash_of(words: list[str], vectors: Tensor) -> str:
    digest = hashlib.sha256(json.dumps(words).encode())
    digest.update(vectors.cpu().contiguous().numpy().data)
    return digest.hexdigest()
