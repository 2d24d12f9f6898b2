"""How a pair of words becomes the numbers that a classifier reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array
from torch import Tensor

from compoundlab.composition.held_out import HeldOut, held_out
from compoundlab.composition.model import Model
from compoundlab.composition.registry import COMPOSERS, DEFAULT_COMPOSER, PHRASE_ENCODERS
from compoundlab.datasets.catalogue import WIKI, load_space
from compoundlab.errors import InputError, check_choice
from compoundlab.paraphrases.filler import paraphraser_for
from compoundlab.relations import paths as dependency
from compoundlab.relations.paths import PathTable, load_paths
from compoundlab.relations.prompts import Prompt, encoders
from compoundlab.spaces.coverage import locate, word_rows
from compoundlab.spaces.space import Space

Input = str | Model | Prompt
MIN_PAIRS = 3  # training pairs that have a path, for it to be a feature
_OF_WORDS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "modifier": lambda u, v: u,
    "head": lambda u, v: v,
    "difference": lambda u, v: v - u,
    "product": lambda u, v: u * v,
}
_ALIASES = {"x": "modifier", "y": "head", "composed": DEFAULT_COMPOSER}
_OF_PATHS = ("paths", "generalised", "hearst")


@dataclass(frozen=True)
class Features:
    words: pl.DataFrame  # modifier and head
    dense: Tensor  # standardised; where a vector is missing, the training mean
    bags: csr_array  # weights of path features, in rows of length 1
    shares: csr_array  # for a path LSTM, the share of each of ``paths`` in a pair's occurrences
    paths: list[str]
    known: Tensor  # whether the pair had all its vectors

    def __len__(self) -> int:
        return len(self.words)


def input_names() -> list[str]:
    return [*_OF_WORDS, *_ALIASES, "observed", "patterns", *_OF_PATHS, "encoders", *COMPOSERS, *PHRASE_ENCODERS]


def space_for_words(words: pl.DataFrame, space: str | Path | Space | None, inputs: Sequence[Input]) -> Space:
    """The space named; else that of a fitted composer among the inputs; else the embedded one that knows the words."""
    if (space := space or next((own.space for own in inputs if isinstance(own, Model)), None)) is not None:
        return load_space(space)
    sample = pl.concat([words["modifier"], words["head"]]).unique(maintain_order=True).head(300)

    def share(name: str) -> float:
        known = load_space(name)
        return float(np.mean([word in known for word in sample]))

    first, *others = WIKI.values()
    return load_space(first if share(first) > 0.7 else max([first, *others], key=share))


class Inputs:
    """Made from the training pairs, whose statistics it then applies to any others.

    With ``reads_paths``, the input ``"paths"`` goes to an LSTM, and otherwise each path is a feature.
    """

    def __init__(
        self,
        inputs: Sequence[Input],
        space: Space,
        paths: PathTable | pl.DataFrame | None,
        compounds: bool,
        reads_paths: bool,
    ) -> None:
        for name in (own for own in inputs if not isinstance(own, Model | Prompt)):
            check_choice("input", name, input_names())
        named = [_ALIASES.get(own, own) if isinstance(own, str) else own for own in inputs]
        prompts = encoders(space.language, compounds)
        self._vectors = [
            each for own in named if own not in _OF_PATHS for each in (prompts if own == "encoders" else [own])
        ]
        self.reads_paths = reads_paths and "paths" in named
        self._bags = [name for name in _OF_PATHS if name in named and not (name == "paths" and reads_paths)]
        self.space, self.paths = space, load_paths(paths) if self._bags or self.reads_paths else None
        if space.is_sparse and self._vectors:
            raise InputError(f"A classifier needs a dense space. Take {space.name}'s reduced(300).")
        self._scales: list[tuple[Tensor, Tensor]] = []
        self._columns: pl.DataFrame | None = None

    def __call__(self, words: pl.DataFrame, paths: pl.DataFrame | None = None) -> Features:
        """Given ``paths`` (row, path, count) stand in for the pairs' own, and the words are then left out."""
        blocks, known = [], torch.ones(len(words), dtype=torch.bool, device=self.space.device)
        is_wide = any(isinstance(own, Prompt) for own in self._vectors)
        for at, own in enumerate(self._vectors):
            if paths is not None:
                blocks.append(self._scales[at][0].new_zeros(len(words), len(self._scales[at][0])))
                continue
            vectors, has = self._block(own, words)
            if at == len(self._scales):
                self._scales.append(_scale(vectors[has], own, self.space))
            mean, spread = self._scales[at]
            block = vectors.float().sub(mean).div_(spread).masked_fill_(~has[:, None], 0)
            blocks.append(block.bfloat16() if is_wide else block)
            known &= has
        dense = torch.cat(blocks, 1) if blocks else self.space.vectors.new_zeros(len(words), 0)
        if paths is None:
            schema = {"row": pl.UInt32, "path": pl.String, "count": pl.Int64}
            paths = pl.DataFrame(schema=schema) if self.paths is None else self.paths.of(words)
        return Features(words, dense, self._bagged(paths, len(words)), *self._shares(paths, len(words)), known)

    @property
    def models(self) -> list[HeldOut]:
        """The composers that are cross-fitted for the inputs."""
        names = (own for own in self._vectors if isinstance(own, str) and own in COMPOSERS | PHRASE_ENCODERS)
        return [held_out(name, self.space) for name in names]

    def missing(self, words: pl.DataFrame) -> list[str]:
        """The words and compounds that these inputs need a vector of, and the space lacks."""
        lacking = set[str]()
        for own in (own for own in self._vectors if not isinstance(own, Prompt)):
            if own == "observed":
                is_absent = pl.Series((locate(self.space, words, singular=True)[:, 2] < 0).cpu().numpy())
                lacking.update(map(" ".join, words.filter(is_absent).rows()))
            else:
                space = own.space if isinstance(own, Model) else self.space
                needed = [own] if isinstance(own, str) and own in words.columns else words.columns
                lacking.update(word for side in needed for word in words[side].unique() if word not in space)
        return sorted(lacking)

    def _block(self, own: Input, words: pl.DataFrame) -> tuple[Tensor, Tensor]:
        """A vector for each pair, and whether it means anything."""
        if isinstance(own, Prompt):
            vectors = own.vectors(words.rows()).to(self.space.device)
            return vectors, vectors.new_ones(len(words), dtype=torch.bool)
        space = own.space if isinstance(own, Model) else self.space
        if own == "observed":
            rows = locate(space, words, singular=True)[:, 2]
            return space.vectors[rows], rows >= 0
        rows = word_rows(space, words)
        has = (
            rows[:, words.columns.index(own)] >= 0
            if isinstance(own, str) and own in words.columns
            else (rows >= 0).all(1)
        )
        if isinstance(own, str) and own in _OF_WORDS:
            return _OF_WORDS[own](*space.vectors[rows].unbind(1)), has
        rows = rows.clamp_min(0)
        if isinstance(own, Model):
            vectors = own.compose_rows(rows)
        elif own == "patterns":
            vectors = paraphraser_for(space).pattern_vectors(rows)
        else:  # held out, so that pairs on which the composer was trained look like any others
            vectors = held_out(own, space).compose_rows(torch.column_stack([rows, torch.full_like(rows[:, 0], -1)]))
        return torch.nn.functional.normalize(vectors), has

    def _bagged(self, paths: pl.DataFrame, n: int) -> csr_array:
        distinct = paths.select(pl.col("path").unique())
        forms: dict[str, Callable[[str], list[str]]] = {
            "paths": dependency.snow_form,
            "generalised": dependency.generalised,
        }
        tables = [distinct.clear().with_columns(feature=pl.lit(""))]
        for name in self._bags:
            if name == "hearst":
                tables.append(distinct.with_columns(feature=dependency.hearst()).drop_nulls())
            else:
                features = pl.Series(list(map(forms[name], distinct["path"])), dtype=pl.List(pl.String))
                tables.append(distinct.with_columns(feature=features).explode("feature"))
        found = paths.join(pl.concat(tables).unique(), "path").group_by("row", "feature").agg(pl.sum("count"))
        if self._columns is None:
            common = found.group_by("feature").len().filter(pl.col("len") >= MIN_PAIRS)
            self._columns = common.select("feature").sort("feature").with_row_index("column")
        weight = pl.col("count").log1p()
        found = found.join(self._columns, "feature").with_columns(
            weight=weight / weight.pow(2).sum().sqrt().over("row")
        )
        return _sparse(found, (n, len(self._columns)))

    def _shares(self, paths: pl.DataFrame, n: int) -> tuple[csr_array, list[str]]:
        paths = paths if self.reads_paths else paths.clear()
        distinct = paths.select(pl.col("path").unique().sort()).with_row_index("column")
        found = paths.join(distinct, "path").with_columns(weight=pl.col("count") / pl.sum("count").over("row"))
        return _sparse(found, (n, len(distinct))), distinct["path"].to_list()


def _scale(vectors: Tensor, own: Input, space: Space) -> tuple[Tensor, Tensor]:
    if len(vectors) < 2:
        raise InputError(f"Fewer than two training pairs have the input {own} in the space {space.name}.")
    spread, mean = torch.std_mean(vectors[:: 1 + len(vectors) // 5000].float(), 0)
    return mean, spread.clamp_min(0.1 * spread.mean() + 1e-9)


def _sparse(found: pl.DataFrame, shape: tuple[int, int]) -> csr_array:
    weights, *places = (found[name].to_numpy() for name in ("weight", "row", "column"))
    return csr_array((weights.astype(np.float32), tuple(places)), shape)


def times(matrix: csr_array, table: Tensor) -> Tensor:
    """``matrix @ table``, on the table's device and with its gradient."""
    if not matrix.nnz:
        return table.new_zeros(matrix.shape[0], table.shape[1])
    columns, starts = (torch.from_numpy(part).long().to(table.device) for part in (matrix.indices, matrix.indptr))
    weights = torch.from_numpy(matrix.data).to(table)
    return torch.nn.functional.embedding_bag(columns, table, starts[:-1], mode="sum", per_sample_weights=weights)
