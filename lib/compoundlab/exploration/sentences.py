"""An observed vector from a few of a user's own sentences: the mean of the words around the compound."""

import re
import unicodedata
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from compoundlab.compositionality.evidence import Observed
from compoundlab.errors import InputError
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.spaces.weighting import word_weights
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import pieces, plurals

MAX_CHARACTERS = 1_000_000
WINDOW = 12  # words on each side


def observe(compound: Compound, sentences: Sequence[str], space: Space) -> Observed:
    """Rare words weigh most. The compound's own words are left out, so that its spelling doesn't reach the vector."""
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    if not all(isinstance(text, str) for text in texts) or sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"sentences is a list of texts, of {MAX_CHARACTERS:,} characters at most. For more, build a space."
        )
    index, pattern, contexts = compound_index(space), _pattern(compound, space.language), []
    for line in unicodedata.normalize("NFC", "\n".join(texts)).splitlines():
        between = [re.findall(r"[^\W\d_]+", text) for text in pattern.split(line)]
        contexts += [before[-WINDOW:] + after[:WINDOW] for before, after in zip(between, between[1:], strict=False)]
    if not contexts:
        raise InputError(f"None of the sentences has “{compound.label}”. Paste some that do, one to a line.")
    found = (index.word(word if space.language == "de" else word.lower()) for words in contexts for word in words)
    if not (rows := [space.vocabulary.rows[word] for word in found if word is not None]):
        raise InputError(f"Apart from “{compound.label}”, the sentences have no word of the space {space.name}.")
    (weights, usual), at = space.kept(_weights), torch.tensor(rows, device=space.device)
    # What is usual in any text says nothing of this one. The space's own mean puts the vector among its words.
    own, mean = normalize(weights[at] @ (space.take(at) - usual), dim=0), space.vectors.mean(0)
    return Observed(normalize(mean + own * (1 - mean @ mean).sqrt(), dim=0), len(contexts))


def _pattern(compound: Compound, language: str) -> re.Pattern[str]:
    """Its words open, hyphenated or closed, and the last in any form."""
    *before, last = pieces(compound.label)
    if language == "de":  # a plural may have an umlaut
        last = (
            re.sub("[aou]", lambda vowel: f"[{vowel[0]}{'äöü'['aou'.index(vowel[0])]}]", re.escape(last)) + r"\w{0,3}"
        )
        return re.compile(r"\b" + r"\w{0,2}[\s-]*".join([*map(re.escape, before), last]) + r"\b", re.IGNORECASE)
    if "".join(compound.words).lower() == last.lower():
        *before, last = compound.words
    forms = "|".join(map(re.escape, [*plurals(last), last]))
    return re.compile(r"\b" + r"[\s_-]*".join([*map(re.escape, before), f"(?:{forms})"]) + r"\b", re.IGNORECASE)


def _weights(space: Space) -> tuple[Tensor, Tensor]:
    """Without counts, they follow from the order of the words."""
    known, counts = space.word_table(), 1 / torch.arange(1, len(space) + 1)
    if "occurrences" in known:
        counts = known["occurrences"].fill_null(1).to_torch().float()
    return word_weights(counts.to(space.device), space.vectors)
