"""Every composer by both recipes on a space's test part, and the default against multimatrix on a disjoint one."""

import argparse
import os
import tempfile

import compoundlab as cl


def run(name, space, split, recipe="quick"):
    return cl.run_trials([cl.Trial(name, space, split, {"recipe": recipe})], progress=False)[0]


def top5(report):
    low, high = report.intervals["top5"]
    return f"{report.summary['top5']:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def best_loss(found):
    return min(epoch["dev_loss"] for epoch in found.history)


def all_composers(space, split, names):
    runs = {}
    for name in names:
        quick = runs[name, "quick"] = run(name, space, split)
        score = quick.report.summary
        print(
            f"| {name} | {top5(quick.report)} | {score['q1']:g}, {score['q2']:g}, {score['q3']:g}",
            f"| {score['cosine_distance']:.3f} | {quick.parameters:,} | {quick.seconds:.2f} |",
            flush=True,
        )
    print(f"n = {score['n']}, {score['skipped']} skipped, dictionary of {quick.report.dictionary_size}")
    print("\n| composer | thesis: dev loss, seconds | quick: dev loss, seconds | the thesis's loss is reached after |")
    for name in (name for name in names if runs[name, "quick"].history):
        quick, thesis = runs[name, "quick"], runs.setdefault((name, "thesis"), run(name, space, split, "thesis"))
        setup = quick.seconds - quick.history[-1]["seconds"]
        # To four decimals, as printed.
        reached = [
            setup + e["seconds"] for e in quick.history if round(e["dev_loss"], 4) <= round(best_loss(thesis), 4)
        ]
        print(
            f"| {name} |",
            *(f"{best_loss(found):.4f} in {found.seconds:.2f} s |" for found in (thesis, quick)),
            f"{reached[0] / thesis.seconds:.1%} of its time |" if reached else "never |",
            flush=True,
        )


def default_against_multimatrix(space, by):
    split = cl.make_split(cl.load_compounds(space), by)
    default = run(cl.DEFAULT_COMPOSER, space, split).report
    for recipe in ("quick", "thesis"):
        rival = run("multimatrix", space, split, recipe).report
        _, gain, low, high, p, n = default.compare(rival).row(0)
        lead = f"{100 * gain:+.1f} ({100 * low:.1f} to {100 * high:.1f}), p = {p:.3f}"
        print(f"| {space.name} | {by} | {n:,} | {top5(default)} | {recipe} | {top5(rival)} | {lead} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spaces", nargs="*", default=["de-wiki", "en-wiki"])
    parser.add_argument("--composers", nargs="+", default=list(cl.COMPOSERS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:
        for space in map(cl.load_space, arguments.spaces):
            split = cl.make_split(cl.load_compounds(space))
            print(cl.get_device(), space, split)
            cl.fit("w_addition", space, split, max_epochs=1)  # torch's first optimiser takes a second to import
            all_composers(space, split, arguments.composers)
            for by in ("random", "both") if "multimatrix" in arguments.composers else ():
                default_against_multimatrix(space, by)
