"""An observed vector from a few of a user's own sentences: the mean of the words around the compound."""

import re
import unicodedata
from collections.abc import Sequence

import torch
from torch.nn.functional import normalize

from compoundlab.compositionality.evidence import Observed
from compoundlab.errors import InputError
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.spaces.weighting import usual_words
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import pieces
from compoundlab.words.uses import use_pattern

MAX_CHARACTERS = 1_000_000
WINDOW = 12  # words on each side


def observe(compound: Compound, sentences: Sequence[str], space: Space) -> Observed:
    """Rare words weigh most. The compound's own words are left out, so that its spelling doesn't reach the vector."""
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    if not all(isinstance(text, str) for text in texts) or sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"sentences is a list of texts, of {MAX_CHARACTERS:,} characters at most. For more, build a space."
        )
    written = pieces(compound.label)
    is_closed = space.language != "de" and "".join(compound.words).lower() == written[-1].lower()
    pattern = use_pattern(compound.words if is_closed else tuple(written), space.language)
    index, contexts = compound_index(space), []
    for line in unicodedata.normalize("NFC", "\n".join(texts)).splitlines():
        between = [re.findall(r"[^\W\d_]+", text) for text in pattern.split(line)[:: pattern.groups + 1]]
        contexts += [before[-WINDOW:] + after[:WINDOW] for before, after in zip(between, between[1:], strict=False)]
    if not contexts:
        raise InputError(f"None of the sentences has “{compound.label}”. Paste some that do, one to a line.")
    found = (index.word(word if space.language == "de" else word.lower()) for words in contexts for word in words)
    if not (rows := [space.vocabulary.rows[word] for word in found if word is not None]):
        raise InputError(f"Apart from “{compound.label}”, the sentences have no word of the space {space.name}.")
    (weights, usual), at = space.kept(usual_words), torch.tensor(rows, device=space.device)
    # What is usual in any text says nothing of this one. The space's own mean puts the vector among its words.
    own, mean = normalize(weights[at] @ (space.take(at) - usual), dim=0), space.vectors.mean(0)
    return Observed(normalize(mean + own * (1 - mean @ mean).sqrt(), dim=0), len(contexts))
