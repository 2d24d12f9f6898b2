"""From a paraphraser's guesses to lists like those that people write. Both rankers learn from such lists."""

from collections import Counter
from functools import cached_property

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.paraphrases.filler import Paraphraser
from compoundlab.paraphrases.scoring import MODES, SCORERS, against_gold, gold_lists, tokens, word_match
from compoundlab.paraphrases.words import PREPOSITIONS, RELATIVES
from compoundlab.progress import tracked
from compoundlab.spaces.coverage import word_rows
from compoundlab.words.tables import check_table

Pair = tuple[str, str]
HEAD, MODIFIER = "\0head", "\0modifier"
LONGEST_LIST = 40
MAX_COMPOUNDS = 5000  # to learn from
GUESSES = 40  # that the pairwise ranker sorts
TEMPLATES = 1000


class Ranker:
    """The paraphraser's own order. How long a list is, is chosen for each way of scoring on the ``gold`` lists."""

    def __init__(self, paraphraser: Paraphraser, gold: pl.DataFrame) -> None:
        self.paraphraser, self._gold = paraphraser, gold_lists(gold)
        if not 5 <= len(self._gold) <= MAX_COMPOUNDS:
            raise InputError(f"A ranker learns from the paraphrases of 5 to {MAX_COMPOUNDS:,} compounds.")

    def paraphrase(self, compounds: pl.DataFrame, mode: str = MODES[0], k: int | None = None) -> pl.DataFrame:
        """modifier, head and paraphrase, best first. Score it only on compounds that are not in ``gold``."""
        check_choice("mode", mode, MODES)
        check_whole("k", k := self.lengths[mode] if k is None else k, 1, LONGEST_LIST)
        pairs = check_table(compounds).select("modifier", "head").unique(maintain_order=True).rows()
        rows = [
            (*pair, text) for pair, texts in zip(pairs, self._lists(pairs, mode), strict=True) for text in texts[:k]
        ]
        return pl.DataFrame(rows, dict.fromkeys(("modifier", "head", "paraphrase"), pl.String), orient="row")

    @cached_property
    def lengths(self) -> dict[str, int]:
        def best(mode: str) -> int:
            lists = zip(self._lists(list(self._gold), mode), self._gold.values(), strict=True)
            scores = [against_gold(texts, *gold) for texts, gold in lists]
            return max(
                (1, 2, 3, *range(5, LONGEST_LIST + 1, 5)), key=lambda k: sum(SCORERS[mode](own[:k]) for own in scores)
            )

        return {mode: best(mode) for mode in MODES}

    def _lists(self, pairs: list[Pair], mode: str) -> list[list[str]]:
        return self._spelled(pairs, self._probabilities(pairs).argsort(1, descending=True)[:, :LONGEST_LIST])

    def _rows(self, pairs: list[Pair]) -> Tensor:
        return word_rows(self.paraphraser.space, pl.DataFrame(pairs, {"modifier": str, "head": str}, orient="row"))

    def _probabilities(self, pairs: list[Pair]) -> Tensor:
        """A pair with an unknown word gets the patterns' overall frequencies."""
        rows = self._rows(pairs)
        own = self.paraphraser.pattern_probabilities(rows).cpu()
        return torch.where((rows >= 0).all(1, keepdim=True).cpu(), own, self._overall)

    @cached_property
    def _overall(self) -> Tensor:
        counts = dict(self.paraphraser.table["pattern"].value_counts().rows())
        return normalize(torch.tensor([float(counts[pattern]) for pattern in self.paraphraser.patterns]), 1, 0)

    def _spelled(self, pairs: list[Pair], patterns: Tensor) -> list[list[str]]:
        texts = self.paraphraser.patterns.to_list()
        return [[f"{h} {texts[at]} {m}" for at in own] for (m, h), own in zip(pairs, patterns.tolist(), strict=True)]


class PairwiseRanker(Ranker):
    """A linear SVM learns which of two guesses scores higher (Shwartz 2018).

    It sees a pattern's probability, length, prepositions, and whether it has a relative pronoun or a participle.
    """

    @cached_property
    def _weights(self) -> Tensor:
        from sklearn.svm import LinearSVC

        pairs, rng = list(self._gold), np.random.default_rng(0)
        patterns, features = self._guesses(pairs)
        differences, signs = [], []  # of pairs that are drawn mostly from the top, where the order matters
        for own, texts, gold in zip(features.numpy(), self._spelled(pairs, patterns), self._gold.values(), strict=True):
            scores, (first, second) = (
                against_gold(texts, *gold).max(1),
                (len(texts) * rng.random((2, 200)) ** 3).astype(int),
            )
            gaps = scores[first] - scores[second]
            differences.append((own[first] - own[second])[abs(gaps) > 0.05])
            signs.append(gaps[abs(gaps) > 0.05] > 0)
        if len(set(np.concatenate(signs))) < 2:
            raise InputError("None of the paraphraser's guesses is near a gold paraphrase.")
        svm = LinearSVC(C=0.1, fit_intercept=False, dual=False).fit(np.concatenate(differences), np.concatenate(signs))
        return torch.from_numpy(svm.coef_[0]).float()

    def _guesses(self, pairs: list[Pair]) -> tuple[Tensor, Tensor]:
        def form(words: list[str]) -> list[float]:
            endings = (any(word.endswith(ending) for word in words) for ending in ("ed", "ing", "s"))
            lengths = (len(words) == n for n in (1, 2, 3))
            return [
                *lengths,
                not RELATIVES.isdisjoint(words),
                *endings,
                *(word in words for word in sorted(PREPOSITIONS)),
            ]

        forms = torch.tensor([form(pattern.split()) for pattern in self.paraphraser.patterns], dtype=torch.float32)
        best = self._probabilities(pairs).topk(min(GUESSES, len(forms)))
        return best.indices, torch.cat([best.values.log()[..., None], forms[best.indices]], 2)

    def _lists(self, pairs: list[Pair], mode: str) -> list[list[str]]:
        patterns, features = self._guesses(pairs)
        order = (features @ self._weights).argsort(1, descending=True)[:, :LONGEST_LIST]
        return self._spelled(pairs, patterns.gather(1, order))


class AnalogyRanker(Ranker):
    """Our best. It writes the list that would have scored highest for the most similar compounds in ``gold``.

    Its candidates are people's own wordings, such as *HEAD that is used for MODIFIER*. Compounds are similar by their
    heads, their modifiers and the paraphraser's guesses.
    """

    sharpness = 5.0  # chosen by leaving one out, on SemEval's training part

    @cached_property
    def _templates(self) -> list[list[str]]:
        def slotted(word: str, modifier: str, head: str) -> str:
            match, slot = max((word_match(word, head.lower()), HEAD), (word_match(word, modifier.lower()), MODIFIER))
            return slot if match > 0.7 else word

        counts = Counter[tuple[str, ...]]()
        for pair, (texts, _) in self._gold.items():
            own = (tuple(slotted(word, *pair) for word in tokens(text)) for text in texts)
            counts.update(dict.fromkeys((words for words in own if HEAD in words and MODIFIER in words), 1))
        if not counts:
            raise InputError("No gold paraphrase has both the modifier and the head in it.")
        return [list(words) for words, _ in counts.most_common(TEMPLATES)]

    def _filled(self, pair: Pair, chosen: list[int] | range) -> list[str]:
        words = {MODIFIER: pair[0], HEAD: pair[1]}
        return [" ".join(words.get(word, word) for word in self._templates[at]) for at in chosen]

    @cached_property
    def _scores(self) -> Tensor:
        """For each template, each gold compound and each of its paraphrases."""
        every = range(len(self._templates))
        scores = [
            torch.from_numpy(against_gold(self._filled(pair, every), *gold).T) for pair, gold in self._gold.items()
        ]
        return torch.nn.utils.rnn.pad_sequence(scores, batch_first=True).permute(2, 0, 1).contiguous()

    def _profiles(self, pairs: list[Pair]) -> Tensor:
        rows, space = self._rows(pairs), self.paraphraser.space
        words = normalize(space.vectors[rows] - space.vectors.mean(0), dim=2) * (rows >= 0)[..., None]
        guesses = self._probabilities(pairs).sqrt() - self._probabilities(list(self._gold)).sqrt().mean(0)
        return torch.cat([0.4 * words[:, 0].cpu(), 0.6 * words[:, 1].cpu(), 0.7 * normalize(guesses)], 1)

    def _lists(self, pairs: list[Pair], mode: str) -> list[list[str]]:
        known, peaks = {pair: at for at, pair in enumerate(self._gold)}, self._scores.amax(2)
        similar, lists = self._profiles(pairs) @ self._profiles(list(known)).T, []
        for pair, cosines in zip(tracked(pairs, "Paraphrasing", len(pairs)), similar, strict=True):
            if pair in known:
                cosines[known[pair]] = -torch.inf
            nearest = cosines.topk(min(100, len(cosines) - 1))
            weights = (self.sharpness * nearest.values).softmax(0)
            gains, length = peaks[:, nearest.indices] @ weights, min(LONGEST_LIST, len(peaks))
            if mode == MODES[0]:
                chosen = _using_up(self._scores, nearest.indices, weights, gains, length)
            else:
                chosen = gains.topk(length).indices.tolist()
            lists.append(self._filled(pair, chosen))
        return lists


def _using_up(scores: Tensor, compounds: Tensor, weights: Tensor, gains: Tensor, length: int) -> list[int]:
    """Templates are taken greedily, and each uses up a paraphrase of every compound, as in isomorphic scoring.

    A template's gain can only fall, so it is worked out anew only while it may still be the best.
    """
    is_free, chosen = scores.new_ones(len(compounds), scores.shape[2]), list[int]()
    flat = scores.flatten(0, 1)

    def left(templates: Tensor) -> Tensor:
        rows = (templates[:, None] * scores.shape[1] + compounds).flatten()
        return flat.index_select(0, rows).view(len(templates), *is_free.shape).mul_(is_free)

    for _ in range(length):
        is_old = gains > 0
        while is_old[best := int(gains.argmax())]:
            some = (gains * is_old).topk(min(32, int(is_old.sum()))).indices
            gains[some], is_old[some] = left(some).amax(2) @ weights, False
        chosen.append(best)
        taken, gains[best] = left(compounds.new_tensor([best]))[0].max(1), -1
        is_free[(taken.values > 0).nonzero()[:, 0], taken.indices[taken.values > 0]] = 0
    return chosen


RANKERS: dict[str, type[Ranker]] = {"none": Ranker, "pairwise": PairwiseRanker, "analogy": AnalogyRanker}


def fit_ranker(paraphraser: Paraphraser, gold: pl.DataFrame, method: str = "analogy") -> Ranker:
    """Learn to put a paraphraser's guesses in the order that people would.

    Parameters
    ----------
    paraphraser : Paraphraser
        A `Paraphraser`.
    gold : DataFrame
        People's paraphrases: modifier, head, paraphrase and count.
    method : str
        "analogy", "pairwise", or "none" to keep the paraphraser's order.

    Returns
    -------
    Ranker
        ``paraphrase(compounds)`` gives its lists.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> mined = cl.load_paraphrases().head(1000)
    >>> ranker = cl.fit_ranker(cl.Paraphraser(mined, epochs=1), mined.head(50), "none")
    >>> len(ranker.paraphrase(pl.DataFrame({"modifier": ["stone"], "head": ["wall"]}), k=2))
    2
    """
    check_choice("method", method, list(RANKERS))
    return RANKERS[method](paraphraser, gold)
