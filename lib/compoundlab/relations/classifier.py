"""A fitted classifier of relations, and what it can be asked."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl
import torch
from torch import Tensor

from compoundlab import charts
from compoundlab.charts.result import Result, Rows
from compoundlab.datasets.catalogue import EVERYDAY, load_space
from compoundlab.errors import InputError, UnknownWord, check_choice, check_whole
from compoundlab.relations.calibration import sharpened
from compoundlab.relations.inputs import Features, Inputs
from compoundlab.relations.learners import Learner, Nearest
from compoundlab.relations.pairs import COMPOUND, labels_of, sides, words_of
from compoundlab.relations.paths import BETWEEN, load_paths
from compoundlab.relations.report import Classification
from compoundlab.source import Source, called
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.words.spelling import pieces

SURE = 0.5  # the probability below which an answer is called unsure
SHOWN = 8  # relations and paths in a figure


@dataclass(eq=False, repr=False)
class Classifier:
    """What `fit_relations` returns. ``label`` picks one of several outputs."""

    name: str
    learner: Learner
    inputs: Inputs
    train: pl.DataFrame  # the two words, and the labels
    features: Features  # of the training pairs
    classes: dict[str, pl.Series]  # the labels of each output
    source: Source
    exponent: float = 1.0  # that calibrates the first output

    def __repr__(self) -> str:
        relations = " and ".join(str(len(own)) for own in self.classes.values())
        return f"<Classifier {self.name} on {self.space.name}: {len(self.train):,} pairs, {relations} relations>"

    @property
    def space(self) -> Space:
        return self.inputs.space

    @property
    def gap(self) -> str:
        """How two words are joined in writing: *olive oil*, *Stein + Brücke*, or *cat, animal*."""
        return ", " if sides(self.train) != COMPOUND else " + " if self.space.language == "de" else " "

    def predict(self, table: pl.DataFrame, label: str | None = None) -> pl.Series:
        """One relation a row. A word without a vector counts as an average one; `evaluate` lists those."""
        classes, found, _ = self._ask(words_of(table), label)
        return classes[found.argmax(1).numpy()]

    def probabilities(self, table: pl.DataFrame, label: str | None = None) -> pl.DataFrame:
        """One column a relation."""
        classes, found, _ = self._ask(words_of(table), label)
        return pl.DataFrame(found.numpy(), [str(name) for name in classes], orient="row")

    def evaluate(self, table: pl.DataFrame, label: str | None = None) -> Classification:
        """Score the labelled rows, except those that were trained on with the same label."""
        name, own_sides = self._output(label).name, sides(self.train)
        train = self.train.select(*own_sides, relation=name).drop_nulls()
        gold = labels_of(table, name).cast(train["relation"].dtype, strict=False)
        given = words_of(table).rename(dict(zip(COMPOUND, own_sides, strict=True))).with_columns(relation=gold)
        key = pl.concat_str(pl.col(own_sides).str.to_lowercase(), pl.col("relation").cast(pl.String), separator="\t")
        is_new = given.select(~key.is_in(train.select(key).to_series().implode())).to_series().fill_null(False)
        if (scored := given.filter(is_new)).is_empty():
            raise InputError("There is nothing to score: every row was trained on or has no label. Use the test part.")
        classes, found, covered = self._ask(words := words_of(scored), label)
        best = found.max(1)
        scored = scored.with_columns(predicted=classes[best.indices.numpy()], probability=best.values.double().numpy())
        scored = scored.with_columns(correct=pl.col("relation") == pl.col("predicted"), covered=covered.numpy())
        return Classification(
            self.name,
            scored,
            train,
            self.inputs.missing(words),
            given.filter(~is_new),
            called(Classifier.evaluate, locals()),
        )

    def interpret(self, text: str, k: int = 8, label: str | None = None) -> Result:
        """The likely relations of a typed compound or pair of words, and the ``k`` training pairs most like it."""
        check_whole("k", k, 1)
        words = words_of(pl.DataFrame([self._typed(text)], COMPOUND, orient="row"))
        if lacking := self.inputs.missing(words) or [word for word in words.row(0) if not self._is_word(word)]:
            raise UnknownWord(lacking[0], self.space.name, self.space.vocabulary.suggest(lacking[0]))
        if len({word.casefold() for word in words.row(0)}) == 1:
            raise InputError("The classifier doesn't know how a word relates to itself. Type two different words.")
        classes, found, _ = self._ask(words, label)
        table = pl.DataFrame({"relation": classes, "probability": found[0].double().numpy()})
        train, (inputs, search) = self.train.select(*sides(self.train), relation=classes.name), self._search
        is_same = pl.all_horizontal(
            pl.nth(at).str.to_lowercase() == word.lower() for at, word in enumerate(words.row(0))
        )
        cosines, rows = search(inputs(words), k + 1)
        nearest = train[rows[0].cpu().numpy()].with_columns(cosine=cosines[0].double().cpu().numpy())
        paths = self.inputs.paths or (load_paths() if self.space.language == "en" else None)
        table = table.sort("probability", descending=True, maintain_order=True)
        trained_as, named = train.filter(is_same)["relation"].drop_nulls().to_list(), self.gap.join(words.row(0))
        recall = f" It was trained on this pair, as {' and '.join(map(str, trained_as))}, so this is partly recall."
        return Result(
            table,
            f"{named}: {'unsure, perhaps ' * (table['probability'][0] < SURE)}{table['relation'][0]}",
            "",
            self._draw,
            called(Classifier.interpret, locals()),
            lead=[f"By {self.name}." + recall * bool(trained_as)],
            label=named,
            words=words.row(0),
            nearest=nearest.filter(~is_same, pl.col("cosine") > 0).head(k),
            paths=pl.DataFrame(schema=BETWEEN) if paths is None else paths.between(*words.row(0)),
            trained_as=trained_as,
        )

    def _is_word(self, word: str) -> bool:
        """An encoder gives any run of letters a vector, and so the classifier would give it a relation."""
        spaces = (load_space(own) for own in (self.space, EVERYDAY.get(self.space.language, self.space)))
        is_trained = any(word in self.train[side] for side in sides(self.train))
        return is_trained or any(all(piece in space for piece in pieces(word)) for space in spaces)

    def _draw(self, found: Result) -> Rows:
        relation, pair = pl.col("relation").cast(pl.String), pl.concat_str(pl.nth(0, 1), separator=self.gap)
        likely = found.table.head(SHOWN).select("probability", label=relation)
        near = found.nearest.select("cosine", label=pair + ": " + relation.fill_null(""), target=pair)
        paths = found.paths.group_by(label="reads").agg(pl.sum("count")).sort("count", "label", descending=True)
        title = f"Paths from X = {found.words[0]} to Y = {found.words[1]}"
        return [
            [
                charts.bars("relations", likely, "probability", ".2f", "Likely relations", 320),
                charts.bars("nearest", near, "cosine", ".2f", "Nearest labelled examples", 420),
            ],
            *[[charts.bars("paths", paths.head(SHOWN), "count", "d", title, 420, None)]] * bool(len(paths)),
        ]

    def _typed(self, text: str) -> tuple[str, ...]:
        text = text[:1000] if isinstance(text, str) else ""
        parts = tuple(
            part.strip() for part in re.split(r",| \+ " if re.search(r",| \+ ", text) else r"\s+", text.strip())
        )
        if len(parts) == 1 and sides(self.train) == COMPOUND:
            found = compound_index(self.space).read_or_none(text)
            parts = found.pair if found and found.words else tuple(pieces(text))
        if len(parts) != 2 or not all(parts):
            example = (
                "a compound, such as “olive oil”"
                if sides(self.train) == COMPOUND
                else "two words, such as “cat, animal”"
            )
            raise InputError(f"Type {example}. Put a space or a comma between its two parts.")
        return parts

    @cached_property
    def _search(self) -> tuple[Inputs, Nearest]:
        """Pairs are alike by the classifier's own vectors, or where it has none, by those of their words."""
        if self.features.dense.shape[1]:
            return self.inputs, Nearest(self.features)
        inputs = Inputs(COMPOUND, self.space, None, True, False)
        return inputs, Nearest(inputs(self.features.words))

    def _output(self, label: str | None) -> pl.Series:
        check_choice("label", label := label or next(iter(self.classes)), list(self.classes))
        return self.classes[label]

    def _ask(self, words: pl.DataFrame, label: str | None) -> tuple[pl.Series, Tensor, Tensor]:
        """The labels, their probabilities for each pair, and which pairs had all their vectors."""
        classes = self._output(label)
        output, found, known = (
            list(self.classes).index(classes.name),
            [torch.zeros(0, len(classes))],
            [torch.zeros(0, dtype=torch.bool)],
        )
        for part in words.iter_slices(50_000):
            features = self.inputs(part)
            found.append(sharpened(self.learner.probabilities(features, output).cpu(), 1 if output else self.exponent))
            known.append(features.known.cpu())
        return classes, torch.cat(found), torch.cat(known)
