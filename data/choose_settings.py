"""The measurements behind en-wiki's window, dimensions, centring and precision. Only dev compounds are scored.

Takes the arguments of build_en_wiki.py and prints the tables of data/README.md.
"""

import tempfile
from pathlib import Path

import torch
from build_en_wiki import arguments, train

import compoundlab as cl
from compoundlab.words.wordnet import WordNet

SHORT = 3  # epochs of the runs that compare window and dimensions


def relatives(space: cl.Space, compounds: list[str], vectors: torch.Tensor, wordnet: WordNet) -> float:
    """The share of each vector's 10 neighbours that WordNet relates to its compound by at most one step up each."""
    hits = 0
    for compound, rows in zip(compounds, space.search(vectors, 11)[1].tolist(), strict=True):
        family = wordnet.ancestors(compound, 1)
        others = [space.words[row] for row in rows if space.words[row] != compound][:10]
        hits += sum(not family.isdisjoint(wordnet.ancestors(word, 1)) for word in others)
    return hits / len(compounds) / 10


def measure(label: str, space: cl.Space, wordnet: WordNet) -> None:
    split = cl.make_split(cl.load_compounds(space))
    model = cl.fit(cl.DEFAULT_COMPOSER, space, split)
    report = cl.evaluate(model, space, split.dev)
    listed = [row for row in report.table.select("modifier", "head", "compound").rows() if wordnet.noun_senses(row[2])]
    modifiers, heads, compounds = map(list, zip(*listed, strict=True))
    observed = relatives(space, compounds, torch.stack([space[word] for word in compounds]), wordnet)
    composed = relatives(space, compounds, model.held_out(modifiers, heads), wordnet)
    low, high = report.intervals["top5"]
    print(
        f"| {label} | {report.summary['top5']:.1%} ({low:.1%} to {high:.1%}) | {observed:.1%} | {composed:.1%} |",
        f"n = {report.summary['n']}, {len(listed)}",
        flush=True,
    )


if __name__ == "__main__":
    sources = arguments(__doc__)
    for dimensions, window in ((200, 2), (200, 5), (200, 10), (100, 5), (300, 5)):
        space = train(sources, cl.SkipGram(dimensions, window, SHORT))
        measure(f"{dimensions} | {window}", space, sources.wordnet)
    space = train(sources, cl.SkipGram())
    for label, variant in (("uncentred", space), ("centred", space.centred())):
        for precision in ("float32", "float16", "int8"):
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "trial.space")
                variant.save(file, precision)
                measure(
                    f"{label} | {precision} | {file.stat().st_size / 1e6:.1f}",
                    cl.load_space(file),
                    sources.wordnet,
                )
