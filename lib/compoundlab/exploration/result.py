"""What `explore` finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab import charts
from compoundlab.charts import theme
from compoundlab.charts.labels import shortened
from compoundlab.charts.result import Result, Rows
from compoundlab.composition.held_out import MIN_TRAINING, held_out
from compoundlab.composition.ranks import CUTOFF
from compoundlab.composition.registry import composer_class
from compoundlab.exploration.ratings import described
from compoundlab.source import Source, called
from compoundlab.spaces.projection import Projection, project
from compoundlab.spaces.space import Space
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import readable
from compoundlab.words.tables import MIN_OCCURRENCES

OBSERVED = "observed"


@dataclass(frozen=True, eq=False, repr=False)
class Exploration(Result):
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
    source: Source
    _maps: dict[str, Projection] = field(default_factory=dict)

    palette = theme.ROLE_COLOURS

    @property
    def composers(self) -> list[str]:
        return self.scores["composer"].to_list()

    @cached_property
    def about(self) -> dict[str, Any]:
        """The compound's frequency, occurrences and gloss, as far as they are known."""
        return {} if self.compound.word is None else self.space.about(self.compound.word)

    @cached_property
    def reading(self) -> Reading:
        """What the numbers suggest, in plain words."""
        uses = self.own_uses or (self.about.get("occurrences") or None if self.compound.word else 0)
        found = read(self.compound, self.space.language, self.judgement, self.scores, uses)
        for name in self.composers:
            if composer_class(name).learns() and (n := len(held_out(name, self.space).split.train)) < MIN_TRAINING // 2:
                found.cautions.append(f"{name} learned from only {n} compounds, so its list says little.")
        return found

    @property
    def title(self) -> str:  # type: ignore[override]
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

    @property
    def subtitle(self) -> str:  # type: ignore[override]
        return "" if theme.in_column() else self.about.get("gloss") or ""

    @property
    def lead(self) -> list[str]:  # type: ignore[override]
        """A paper's column has its caption for the sentences."""
        reading, told = self.reading, not theme.in_column()
        return list(
            filter(None, (self.rating, " ".join(reading.sentences) * told, *reading.cautions, *self.literalness * told))
        )

    @property
    def note(self) -> str:  # type: ignore[override]
        space = self.space
        return (
            f"{self.figures}\nSpace {space.name} ({space.kind}, {len(space):,} words, {space.dimensions} dimensions, "
            f"{space.fingerprint[:8]}). "
            + "Composed by a model that never saw this compound. " * bool(self.composers)
            + space.provenance.get("credits", "")
        )

    def panels(self, method: str = "umap") -> Rows:  # type: ignore[override]
        return [[self.lists_panel(), self.map_panel(method)]]

    def lists_panel(self, name: str = "lists") -> charts.Panel:
        """The observed list stands between two composed ones, so that both can be linked to it."""
        compound, roles = self.compound, self._roles
        observed = "Observed in your sentences" if self.own_uses else "Observed in the corpus"
        headers = [
            (source, observed, compound.label)
            if source == OBSERVED
            else (source, f"Composed by {source}", compound.bracketed(self.space.language))
            for source in (*self.composers[:1], OBSERVED, *self.composers[1:])
            if source in self.vectors
        ]
        table = self.table[:, :6].with_columns(tip=pl.Series(map(_tip, self.table.to_dicts()), dtype=pl.String))
        shared = "Hidden: words that share a constituent" if self.hide_shared else "* shares a constituent"
        notes = ["Linked: a neighbour of both"] * table["in_other_list"].any() + [shared] * bool(compound.words)
        notes += ["Rare words and repeated forms are left out."] * self.hides_rare
        return charts.lists(table, [(*header, "cosine", roles[header[0]]) for header in headers], notes, name)

    def map_panel(self, method: str = "umap", remark: str = "") -> charts.Panel:
        placed, roles, rows = self.map(method), self._roles, []
        known = {row["word"]: row for row in self.table.to_dicts()}
        for word, part, source, x, y in placed.table.iter_rows():
            is_main, is_word = part != "neighbour", part != "composed" and (part != OBSERVED or self.compound.word)
            named = source if part == "composed" and len(self.composers) > 1 else part
            label = shortened(readable(word), 170, 12) + f" ({named})" * is_main
            area, tip = 36 if not is_main else 64 if source is None else 190, label
            if is_word:
                tip = _tip(known.get(word) or self.space.about(word))
            rows.append((word, x, y, roles[source], label, is_main, area, tip, word if is_word else None))
        table = pl.DataFrame(
            rows, ["word", "x", "y", "role", "label", "is_main", "area", "tip", "target"], orient="row"
        )
        growth = max(1, (len(rows) / 30) ** 0.5)
        size = (width := theme.room(500 * growth), round(350 * growth * max(1, 500 * growth / width * 0.8)))
        legend = {"composed": "near composed", OBSERVED: "near observed", "both": "near both"}
        if len(self.composers) > 1:
            legend = {"composed": self.composers[0], "second": self.composers[1], "other": "both composers"}
            legend |= {OBSERVED: OBSERVED, "both": "linked"}
        legend = {
            role: text
            for role, text in legend.items()
            if role in map(roles.get, self.vectors) or len(self.vectors) > 1 and role in ("both", "other")
        }
        title = f"{placed.method.upper()} map" + f" ({remark[:45]})" * bool(remark)
        return charts.word_map("map", table, title, [f"Faithfulness: {placed.caption}"], size, legend)

    @property
    def _roles(self) -> dict[str | None, str]:
        """The colour and shape of each source of neighbours."""
        composed: dict[str | None, str] = dict(zip(self.composers, ("composed", "second"), strict=False))
        return {OBSERVED: OBSERVED, "both": "both", "composers": "other", None: "word", **composed}

    def chart(self, method: str = "umap") -> charts.Figure:
        """The whole figure: reading, lists and map."""
        source, placed = called(Exploration.chart, locals()), self.map(method)
        tables = {"neighbours": self.table, "scores": self.scores, "map": placed.table}
        tables |= {"judgement": pl.DataFrame([self.judgement]), "compositionality": self.compositionality}
        return self.figure(source.stating(maps=placed.settings), tables, method=method)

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
            [self.title, *filter(None, told), "", *lists, "", "= in another list   * shares a constituent"]
        )


def _tip(row: dict[str, Any]) -> str:
    tip = readable(row["word"]) + (f" (frequency {row['frequency']:,})" if row.get("frequency") else "")
    return tip + (f": {row['gloss']}" if row.get("gloss") else "")


def _cell(row: dict[str, Any]) -> str:
    marks = " =" * row["in_other_list"] + " *" * row["shares_constituent"]
    return f"{row['cosine']:.2f} {readable(row['word'])}{marks} "


_WEAK = 100  # a composer whose median rank is worse than this misses compounds of every kind


@dataclass(frozen=True)
class Reading:
    verdict: str
    sentences: list[str]
    cautions: list[str]


def shown_rank(rank: float) -> str:
    return f"{CUTOFF:,}+" if rank >= CUTOFF else f"{rank:g}"


def read(
    compound: Compound, language: str, judgement: Mapping[str, Any], scores: pl.DataFrame, uses: int | None
) -> Reading:
    """``uses`` is how often the observed vector's compound was seen: 0 without one, and None if that isn't known."""
    sentences, cautions = [judgement["basis"]], []
    if uses == 0:
        sentences.append(f"There is no observed vector. This is what {compound.bracketed(language)} would mean.")
    elif uses is not None and uses < MIN_OCCURRENCES:
        times = "once" if uses == 1 else f"{uses} times"
        cautions.append(f"It was seen only {times}, so its observed vector is less sure.")
    if compound.missing:
        cautions.append(f"It can't be composed, since “{readable(compound.missing)}” has no vector.")
    cautions += [
        f"{name} misses most compounds (median rank {shown_rank(rank)}), so its list says little about this one."
        for name, rank in scores.filter(pl.col("usual_rank") > _WEAK).select("composer", "usual_rank").rows()
    ]
    return Reading(judgement["verdict"] or ("no verdict" if compound.words else "no compound"), sentences, cautions)
