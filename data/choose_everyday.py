"""The methods that were compared for `en-everyday`. It takes the arguments of build_everyday.py, with `en`.

Only every other compound of the 280, in alphabetical order, is scored.
"""

from dataclasses import replace

import everyday_compounds as listing
import torch
from build_everyday import Recipe, from_arguments

import compoundlab as cl
from compoundlab.corpus.methods.blend import blend
from compoundlab.exploration.exploring import neighbours
from compoundlab.spaces.lookup import CompoundIndex
from compoundlab.words.compound import Compound
from compoundlab.words.spelling import pieces, singulars

CANDIDATES = 30  # nearest words of each compound, which masked contexts may put into another order


def compare(recipe: Recipe) -> None:
    final, corpus, (skip_gram, narrow) = cl.load_space("en-everyday"), recipe.corpus(), cl.Blend().methods
    gold = cl.load_gold("nctti-synonyms").sort("compound")[::2]
    ratings, plain = cl.load_ratings("the-280").sort("compound")[::2], final.lexicon.drop("crowding")

    def lists(space: cl.Space, k: int = 10) -> dict[str, list[str]]:
        index = CompoundIndex(space)
        found = {compound: index.word(compound) for compound in gold["compound"]}
        return {c: list(neighbours(index, Compound("", "", w), space[w], k, False)) for c, w in found.items() if w}

    def report(name: str, parts: list[cl.Space], weights: list[float], lexicon=plain) -> None:
        space = cl.Space(parts[0].words, blend(parts, weights, 192)) if weights else parts[0]
        space, hits = space.changed(lexicon=lexicon), 0
        for compound, near in lists(space).items():
            synonyms = gold.filter(compound=compound)["synonyms"][0]
            given = {"".join(pieces(form)) for synonym in synonyms for form in (synonym, *singulars(synonym))}
            hits += any("".join(pieces(word)) in given for word in near)
        rho = cl.evaluate_compositionality(cl.predict_compositionality(space, ratings, "ADD")).table["rho"][0]
        print(f"| {name} | {hits} | {rho:.2f} |", flush=True)

    def built(method: object, words: list[str]) -> cl.Space:
        return cl.build_space(corpus, method, max_words=1, keep=words)

    words = listing.english_vocabulary(corpus, recipe.common)
    alone, wide, counted = (
        built(method, words) for method in (replace(skip_gram, add_contexts=False), skip_gram, narrow)
    )
    report("skip-gram, window 10", [alone], [])
    report("centred", [alone], [1])
    report("with its context vectors added", [wide], [1])
    report("counts, window 2, centred", [counted], [1])
    report("the last two, blended", [wide, counted], [1, 0.7])
    report("and crowded words give way", [wide, counted], [1, 0.7], final.lexicon)

    near = lists(final, CANDIDATES)
    pool = {*near, *(word for found in near.values() for word in found), *gold["modifier"], *gold["head"]}
    rows = corpus.words.with_row_index().filter(corpus.words["word"].is_in(list(pool)))["index"].cast(int)
    masked = cl.Masked().build(corpus, rows.to_numpy())
    report(f"among {len(masked):,} candidates: masked contexts", [masked], [1])
    shared = [word for word in masked.words if word in counted.vocabulary.rows]
    few = [space.subset(torch.tensor([space.row(word) for word in shared])) for space in (wide, counted)]
    report("the blend", few, [1, 0.7])
    report("the blend and masked contexts", [*few, masked], [1, 0.7, 0.7])


if __name__ == "__main__":
    compare(from_arguments(__doc__))
