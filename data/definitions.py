"""What the dictionaries' definitions say of each compound, as numbers. No rating is read, and no text is kept."""

import re
from collections.abc import Callable

import polars as pl
import torch

from compoundlab.pretrained import embed_texts
from compoundlab.words.spelling import readable

ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "de": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SENSES = 4  # of one word at most
Definitions = dict[str, list[str]]  # by token


def _names(part: str, language: str) -> Callable[[str], bool]:
    """Whether a definition has the part or a word of its stem. In German that may stand inside a compound."""
    plain = str.maketrans("äöü", "aou")
    stem = re.escape(re.sub("(?<=...)(ing|er|en|chen|ung|e|y|s)$", "", readable(part).lower().translate(plain)))
    pattern = re.compile(stem if language == "de" and len(stem) > 3 else rf"\b{stem}" + r"\w{0,3}\b" * (len(stem) < 4))
    return lambda definition: bool(pattern.search(definition.lower().translate(plain)))


def definition_evidence(compounds: pl.DataFrame, definitions: Definitions, language: str) -> pl.DataFrame:
    """For each compound, means over its senses; null if it has none.

    ``names_`` is the share of definitions that name a part. The others are cosines of a sentence encoder: between
    a definition and a part (``defines_``), the parts in reverse order, or the nearest definition of a part (``akin_``).
    """
    senses = pl.DataFrame(
        [
            (row, m, h, text)
            for row, (m, h, c) in enumerate(compounds.rows())
            for text in definitions.get(c, ())[:SENSES]
        ],
        ["row", "modifier", "head", "text"],
        orient="row",
    )
    reverse = [readable(f"{head} {modifier}") for modifier, head in senses.select("modifier", "head").rows()]
    parts = sorted({*senses["modifier"], *senses["head"]})
    own = {part: [readable(part), *definitions.get(part, ())[:SENSES]] for part in parts}
    texts = sorted({*senses["text"], *reverse, *(text for found in own.values() for text in found)})
    vectors = dict(zip(texts, embed_texts(ENCODERS[language], texts), strict=True))
    rows = []
    for (row, *sides, text), both in zip(senses.rows(), reverse, strict=True):
        found = {"row": row, "defines_compound": float(vectors[both] @ vectors[text])}
        for side, part in zip(("modifier", "head"), sides, strict=True):
            cosines = torch.stack([vectors[other] for other in own[part]]) @ vectors[text]
            found |= {f"defines_{side}": float(cosines[0]), f"akin_{side}": float(cosines.max())}
            found[f"names_{side}"] = float(_names(part, language)(text))
        rows.append(found)
    means = pl.DataFrame(rows).group_by("row").mean()
    return compounds.with_row_index("row").join(means, "row", "left", maintain_order="left").drop("row")
