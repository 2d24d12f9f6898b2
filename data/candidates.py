"""Which word pairs of the corpus `en-wiki` joins, and which words it must keep.

Only words are read from the gold sets: none of their labels, ratings or analyses.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from compoundlab.datasets.wordnet import WordNet
from compoundlab.spelling import singulars

# Heads that WordNet lists as they are, and that only look like the plural of another noun.
_NO_PLURAL = re.compile("([^s]|ics|us|is|as|ries|cies|news|means|corps|jeans|goods|throes)$")


def _rows(mirror: Path, pattern: str) -> list[list[str]]:
    files = sorted(mirror.glob(pattern))
    if not files:
        raise SystemExit(f"{mirror} has no {pattern}")
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [line.split("\t") for line in lines if line.strip()]


def _phrases(mirror: Path) -> Iterator[str]:
    for pattern in ("tratz/fine-random/*", "semeval2013/*", "shwartz-paraphrases/ncs_*"):
        yield from (" ".join(row[:2]) for row in _rows(mirror, pattern))
    for pattern in ("cordeiro/*", "fares/*", "shwartz-properties/*"):
        yield from (row[0].replace("_", " ") for row in _rows(mirror, pattern) if row[0] != "compound_lemma")
    yield from (re.sub(r"-[a-z]\b", "", row[0]) for row in _rows(mirror, "reddy/*")[1:])
    yield from (row[0].split(",")[0] for row in _rows(mirror, "farahmand/*"))
    for fields in (row[0].split() for row in _rows(mirror, "mitchell-lapata/*")):
        if fields[1] == "compoundnouns":
            yield from (" ".join(fields[3:5]), " ".join(fields[5:7]))
    word = dict(row[0].split()[::-1] for row in _rows(mirror, "oseaghdha/indices.txt"))
    for part in ("train", "val", "test"):
        yield from (" ".join(word[n] for n in row[0].split()[:2]) for row in _rows(mirror, f"oseaghdha/{part}.txt"))


def gold_pairs(mirror: Path, wordnet: WordNet) -> pl.DataFrame:
    """The two-word compounds of the English gold sets, with the head in the singular and without names."""
    nouns = wordnet.senses["noun"]
    pairs = set()
    for phrase in _phrases(mirror):
        if re.fullmatch(r"[A-Za-z]+('s)? [a-z]+", phrase):
            modifier, head = phrase.lower().split()
            if head not in nouns or not (f"{modifier}_{head}" in nouns or _NO_PLURAL.search(head)):
                forms = sorted(singulars(head), key=lambda one: not one.endswith("f"))  # leaf before leave
                head = next((one for one in forms if one in nouns), head)
            pairs.add((modifier, head))
    return pl.DataFrame(sorted(pairs), schema=["modifier", "head"], orient="row")


def gold_words(mirror: Path) -> list[str]:
    """Words that keep their vector however rare they are: the gold sets' constituents and closed compounds."""
    closed = pl.read_csv(mirror / "ladec/LADECv1-2019.csv", columns=["stim"], encoding="utf8-lossy")["stim"]
    return sorted({*closed, *(word for phrase in _phrases(mirror) for word in phrase.lower().split())})
