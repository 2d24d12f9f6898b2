"""What `explore` finds."""

from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

import compoundlab
from compoundlab.composition.display import ShownAsChart
from compoundlab.compositionality.single import described
from compoundlab.exploration.compounds import Compound
from compoundlab.exploration.reading import Reading, read, shown_rank
from compoundlab.spaces.projection import Projection, project
from compoundlab.spaces.space import Space
from compoundlab.spelling import readable

OBSERVED = "observed"


@dataclass(frozen=True, eq=False, repr=False)
class Exploration(ShownAsChart):
    space: Space
    compound: Compound
    k: int
    hide_shared: bool
    hides_rare: bool
    vectors: dict[str, Tensor]  # under each composer's name, and "observed" if the space has the compound
    # One row a neighbour: source, position, word, cosine, in_other_list, shares_constituent, is_compound,
    # and the columns of the space's lexicon.
    table: pl.DataFrame
    # One row a composer: cosine, rank, overlap, the cosine's percentile among other compounds, and the
    # composer's usual_rank on those.
    scores: pl.DataFrame
    judgement: dict[str, Any]  # the compound's row of `judge`
    compositionality: pl.DataFrame  # the predicted scores, and people's: source, modifier, head, compound, scale
    dictionary_size: int  # the words among which a rank is counted
    own_uses: int | None  # how many of the user's sentences the observed vector is made from, if it is
    _maps: dict[str, Projection] = field(default_factory=dict)

    @property
    def composers(self) -> list[str]:
        return self.scores["composer"].to_list()

    @property
    def about(self) -> dict[str, Any]:
        """The compound's frequency, occurrences and gloss, as far as they are known."""
        return {} if self.compound.word is None else self.space.about(self.compound.word)

    @property
    def reading(self) -> Reading:
        """What the numbers suggest, in plain words."""
        uses = self.own_uses or (self.about.get("occurrences") or None if self.compound.word else 0)
        return read(self.compound, self.judgement, self.scores, uses)

    @property
    def headline(self) -> str:
        return f"{self.compound.label}: {self.reading.verdict}"

    @property
    def rating(self) -> str:
        """The score of the whole with its interval, and those of the parts."""
        if (score := self.judgement["score"]) is None:
            return ""
        low, high, (_, modifier, head, *_) = self.judgement["low"], self.judgement["high"], self.compositionality.row(0)
        parts = f"{self.judgement['modifier']} {modifier:.1f} · {self.judgement['head']} {head:.1f}"
        return f"{score:.1f} on a scale from 0 (idiom) to 5 (literal), likely {low:.1f} to {high:.1f}  |  {parts}"

    @property
    def figures(self) -> str:
        """The numbers as text: those of each composer, and the compound's frequency."""
        lines = [
            f"{name}: cosine {cosine:.2f} · rank {shown_rank(rank)} of {self.dictionary_size:,} · "
            f"overlap {overlap} of {self.k}"
            for name, cosine, rank, overlap, *_ in self.scores.drop_nulls("rank").iter_rows()
        ]
        if (frequency := self.about.get("frequency")) is not None:
            lines.append(f"frequency {frequency:,}")
        return "  |  ".join(lines)

    @property
    def literalness(self) -> list[str]:
        """People's ratings, as lines of text."""
        return described(self.compositionality)

    def map(self, method: str = "umap") -> Projection:
        """The compound, its constituents and all neighbours in two dimensions, by ``"umap"`` or ``"pca"``.

        The table has word, role, source, x and y. All points are fitted together.
        """
        if method not in self._maps:
            compound = self.compound
            points: list[tuple[str, str, str | None]] = [
                (compound.word or compound.label, OBSERVED if source == OBSERVED else "composed", source)
                for source in self.vectors
            ]
            words: dict[str, tuple[str, str | None]] = {}
            for at, word in enumerate(compound.words, 1):
                if word != compound.missing and word in self.space:
                    words.setdefault(word, ("head" if at == len(compound.words) else "modifier", None))
            near = self.table.select("word", "source", "in_other_list", twice=pl.col("word").is_duplicated())
            for word, source, linked, twice in near.iter_rows():
                words.setdefault(word, ("neighbour", "both" if linked else "composers" if twice else source))
            points += [(word, *role) for word, role in words.items()]
            vectors = torch.stack([*self.vectors.values(), *(self.space[word] for word in words)])
            table = pl.DataFrame(points, ["word", "role", "source"], orient="row")
            self._maps[method] = project(vectors, table, method)
        return self._maps[method]

    def chart(self, method: str = "umap") -> Any:
        """The whole figure: reading, lists and map."""
        return compoundlab.exploration_chart(self, method)

    def save(self, path: str | Path, method: str = "umap", **options: Any) -> Path:
        """Export the chart."""
        return self.chart(method).export(path, **options)

    def __repr__(self) -> str:
        reading = self.reading
        told = (
            self.about.get("gloss"),
            self.rating,
            *reading.sentences,
            *reading.cautions,
            *self.literalness,
            self.figures,
        )
        columns = [
            [source, *(_cell(row) for row in self.table.filter(source=source).to_dicts())] for source in self.vectors
        ]
        lists = ("".join(cell.ljust(34) for cell in cells).rstrip() for cells in zip_longest(*columns, fillvalue=""))
        return "\n".join(
            [self.headline, *filter(None, told), "", *lists, "", "= in another list   * shares a constituent"]
        )


def _cell(row: dict[str, Any]) -> str:
    marks = " =" * row["in_other_list"] + " *" * row["shares_constituent"]
    return f"{row['cosine']:.2f} {readable(row['word'])}{marks} "
