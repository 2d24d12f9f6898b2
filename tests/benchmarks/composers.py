"""Composers on the test part of en-wiki. Name some as arguments; `multimatrix:thesis` picks a recipe."""

import sys
import time

import compoundlab as cl

if __name__ == "__main__":
    space = cl.load_space("en-wiki")
    split = cl.make_split(cl.load_compounds("en-wiki"))
    print(cl.get_device(), space, split)
    default = None
    others = [name for name in cl.COMPOSERS if name != cl.DEFAULT_COMPOSER]
    for entry in [cl.DEFAULT_COMPOSER, *(sys.argv[1:] or [*others, "multimatrix:thesis"])]:
        name, _, recipe = entry.partition(":")
        start = time.perf_counter()
        model = cl.fit(name, space, split, recipe=recipe or "quick")
        fitted = time.perf_counter()
        report = cl.evaluate(model, space, split.test)
        ranked = time.perf_counter()
        default = default or report
        score, (low, high) = report.summary, report.intervals["top5"]
        print(
            f"| {entry} | {score['top5']:.1%} ({low:.1%} to {high:.1%})",
            f"| {score['q1']:g}, {score['q2']:g}, {score['q3']:g}",
            f"| {score['cosine_distance']:.3f} | {model.composer.parameter_count():,} | {fitted - start:.1f} |",
            f"n = {score['n']}, {score['skipped']} skipped, {len(model.history)} epochs,",
            f"ranked in {ranked - fitted:.1f} s,",
            f"default minus this: {default.compare(report).row(0)}",
            flush=True,
        )
