"""What a sentence says about the compound in it, as numbers."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.datasets.catalogue import EVERYDAY, load_space
from compoundlab.encoding import encode_spans
from compoundlab.exploration.judging import judge
from compoundlab.pretrained import load_pretrained
from compoundlab.sentences.finding import Found
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.spaces.weighting import usual_words


class Encoder(NamedTuple):
    model: str
    layer: int  # that tells the senses apart best, by cross-validation
    last: int


ENGLISH, MULTILINGUAL = Encoder("distilbert/distilroberta-base", 5, 6), Encoder("FacebookAI/xlm-roberta-base", 8, 12)
WORDS = 14  # on each side, that the encoder reads
TOPIC_WORDS = 25  # on each side, whose vectors are averaged
USUAL_SCORE = 2.7
N_MARKS, N_COSINES = 6, 8  # the columns before the encoder's vector
CANDIDATES, SUBSTITUTES = 300, 5


class Evidence(NamedTuple):
    features: np.ndarray  # marks and the compound's own score; cosines; the encoder's vector
    candidates: Tensor  # the encoder's likeliest words for the gap, as its ids
    chances: Tensor  # their log probabilities


def encoder_for(language: str) -> Encoder:
    return ENGLISH if language == "en" else MULTILINGUAL


def vectors_of(found: Sequence[Found], encoder: Encoder) -> Tensor:
    uses = [own.use.cut(WORDS) for own in found]
    spans = [[use.span] for use in uses]
    return encode_spans(encoder.model, [use.text for use in uses], spans, [encoder.layer], fills=True)[:, 0]


def gather(found: Sequence[Found], language: str, encoder: Encoder) -> Evidence:
    """A language without a default space has zeros for what would come from one."""
    model, tokenizer = load_pretrained(encoder.model, "AutoTokenizer", fills=True)
    gaps = [own.use.cut(WORDS).replaced(tokenizer.mask_token) for own in found]
    gaps.append(gaps[0]._replace(text=tokenizer.mask_token, parts=((0, len(tokenizer.mask_token)),)))
    states = encode_spans(encoder.model, [gap.text for gap in gaps], [[gap.span] for gap in gaps], [encoder.last], True)
    ends = [f" {word}" for own in found for word in (own.words[0], own.words[-1])]
    firsts = torch.tensor([ids[0] for ids in tokenizer(ends, add_special_tokens=False)["input_ids"]]).view(-1, 2)

    @torch.no_grad()
    def chances(part: Tensor) -> Tensor:
        return model.lm_head(part[:, 0].to(model.device)).log_softmax(1).cpu()

    (ids, rows), anywhere = _whole_words(encoder.model, language), chances(states[-1:])[0]
    likeliest, gains = [], []
    for part, own in zip(states[:-1].split(200), firsts.split(200), strict=True):
        scores = chances(part)
        likeliest.append(scores[:, ids].topk(min(CANDIDATES, len(ids))))
        gains.append(scores.gather(1, own) - anywhere[own])  # how much the sentence calls for each of the two words
    values, places = (torch.cat(side) for side in zip(*likeliest, strict=True))
    priors, cosines = np.zeros((len(found), 2)), torch.zeros(len(found), N_COSINES - 2)
    if language in EVERYDAY:
        space = load_space(EVERYDAY[language])
        own_scores = np.array([_own_score(own.compound, language) for own in found])
        priors = np.c_[(own_scores - USUAL_SCORE).clip(-1, 1), np.ones(len(found))]
        cosines = _cosines(found, space, rows[places], values)
    marks = [(own.is_name, own.use.is_quoted, own.starts_with_capital, "-" in own.use.written) for own in found]
    features = np.hstack([np.array(marks), priors, cosines, torch.cat(gains), vectors_of(found, encoder)])
    return Evidence(features.astype(np.float32), places, values)


def features_of(found: Sequence[Found], encoder: Encoder) -> np.ndarray:
    """For uses in several languages."""
    languages = np.array([own.language for own in found])
    places = [np.flatnonzero(languages == code).tolist() for code in np.unique(languages)]
    parts = [gather([found[at] for at in own], found[own[0]].language, encoder).features for own in places]
    return np.vstack(parts)[np.concatenate(places).argsort()]


def substitutes(found: Found, evidence: Evidence, at: int, literal: float, language: str) -> list[str]:
    """The words that fit the gap, with a lead for those near the compound's parts or, in an idiom, near itself."""
    model = encoder_for(language).model
    (ids, rows), tokenizer = _whole_words(model, language), load_pretrained(model, "AutoTokenizer", fills=True)[1]
    places, scores = evidence.candidates[at], evidence.chances[at]
    if language in EVERYDAY:
        space = load_space(EVERYDAY[language])
        first, last, whole = _word_vectors(space, found)
        meant = literal * normalize(first + 2 * last, dim=0) + (1 - literal) * whole
        near = normalize(space.take(rows[places].to(space.device)) - space.kept(_mean)) @ meant
        scores = scores + 10 * near.cpu()
    words = (tokenizer.decode([own]).strip() for own in ids[places[scores.argsort(descending=True)[:40]]].tolist())
    own = [word.lower()[:5] for word in (*found.words, found.use.written)]
    kept: dict[str, str] = {}
    for word in (word for word in words if word.lower()[:5] not in own and word.lower().rstrip("s") not in own):
        kept.setdefault(word.lower().rstrip("s"), word)
    return list(kept.values())[:SUBSTITUTES]


@cache
def _whole_words(model: str, language: str) -> tuple[Tensor, Tensor]:
    """The encoder's pieces that can stand for a noun in a list, and their rows in the language's space."""
    tokenizer = load_pretrained(model, "AutoTokenizer", fills=True)[1]
    words = {at: piece[1:] for piece, at in tokenizer.get_vocab().items() if piece[0] in "Ġ▁" and piece[1:].isalpha()}
    if language not in EVERYDAY:
        ids = sorted(at for at, word in words.items() if len(word) > 3 and word.islower())
        return torch.tensor(ids), torch.zeros(len(ids), dtype=torch.int64)
    space = load_space(EVERYDAY[language])
    rows, hidden, (weights, _) = space.vocabulary.rows, compound_index(space).hidden, space.kept(usual_words)
    is_telling = (weights > 0.5).tolist()
    known = {at: rows[word] for at, word in sorted(words.items()) if word in rows and word not in hidden}
    known = {at: row for at, row in known.items() if is_telling[row] and len(words[at]) > 2}
    return torch.tensor(list(known)), torch.tensor(list(known.values()))


@cache
def _own_score(compound: str, language: str) -> float:
    """Of the compound out of context."""
    score = judge([compound], EVERYDAY[language])["score"][0]
    return USUAL_SCORE if score is None else score


def _mean(space: Space) -> Tensor:
    return space.vectors.mean(0)


def _word_vectors(space: Space, found: Found) -> Tensor:
    """Of the first word, the last and the compound, without what all words share. An unknown one is zero."""
    words = map(compound_index(space).word, (found.words[0], found.words[-1], found.compound))
    mean = space.kept(_mean)
    return normalize(torch.stack([(mean if word is None else space[word]) - mean for word in words]))


def _cosines(found: Sequence[Found], space: Space, rows: Tensor, chances: Tensor) -> Tensor:
    """How near the words that fit the gap, and the words around it, are to each of the three."""
    (weights, usual), mean, known, cosines = space.kept(usual_words), space.kept(_mean), space.vocabulary.rows, []
    for own, fitting, scores in zip(found, rows.to(space.device), chances.to(space.device), strict=True):
        text = own.use.cut(TOPIC_WORDS).replaced(" ").text
        words = re.findall(r"[^\W\d_]+", text if space.language == "de" else text.lower())
        around = torch.tensor([known[word] for word in words if word in known], dtype=torch.int64, device=space.device)
        sides = (0.7 * scores).softmax(0) @ (space.take(fitting) - mean), weights[around] @ (space.take(around) - usual)
        cosines.append((normalize(torch.stack(sides)) @ _word_vectors(space, own).T).flatten())
    return torch.stack(cosines).cpu()
