"""The measurements behind de-wiki's settings. No test compound is scored. Prints the table of data/README.md."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import polars as pl
import torch
from build_de_wiki import arguments

import compoundlab as cl

TRIALS = (
    cl.SkipGram(160, 5, 10),
    cl.SkipGram(160, 10, 10),
    cl.SkipGram(160, 10, 10, sample=1e-4),
    cl.SkipGram(180, 10, 20, sample=1e-4),
)


def read_synonyms(file: Path) -> dict[str, set[str]]:
    synonyms = defaultdict(set)
    for line in file.read_text(encoding="utf-8").splitlines():
        words = {re.sub(r"\s*\(.*?\)\s*", "", word) for word in line.split(";")}
        for word in words:
            synonyms[word] |= words - {word}
    return synonyms


def measure(space: cl.Space, synonyms: dict[str, set[str]]) -> str:
    assert space.lexicon is not None
    common = space.subset((space.lexicon["occurrences"] >= 20).arg_true().cast(int).to_torch())
    split = cl.make_split(cl.load_compounds(space))
    model = cl.fit(cl.DEFAULT_COMPOSER, space, split)
    rows = pl.concat([split.train, split.dev])["modifier", "head", "compound"].rows()
    modifiers, heads, words = zip(
        *(row for row in rows if synonyms[row[2]] & common.vocabulary.rows.keys()), strict=True
    )

    def found(vectors: torch.Tensor) -> float:
        near = zip(words, common.search(vectors, 11)[1].tolist(), strict=True)
        return sum(any(common.words[row] in synonyms[word] for row in rows) for word, rows in near) / len(words)

    observed, composed = found(torch.stack([space[word] for word in words])), found(model.held_out(modifiers, heads))
    top5 = cl.evaluate(model, space, split.dev).summary["top5"]
    return f"{top5:.1%} | {observed:.1%} | {composed:.1%} | n = {len(words)}"


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("thesaurus", type=Path, help="OpenThesaurus as text")
    sources = parser.parse_args()
    synonyms = read_synonyms(sources.thesaurus)
    corpus = cl.Corpus(sources.corpus, language="de", work=sources.work)
    for trial in TRIALS:
        for training in (trial, replace(trial, add_contexts=True)):
            space = cl.build_space(corpus, training)
            print(f"| {training} | {measure(space, synonyms)}", flush=True)
