"""The default composer at ten times the usual size, and what its approximation costs on real dev data."""

import resource
import time

import polars as pl
import torch

import compoundlab as cl

if __name__ == "__main__":
    english = cl.load_space("en-wiki")
    split = cl.make_split(cl.load_compounds("en-wiki"))
    for options in ({}, {"max_exact": 3000}):
        report = cl.evaluate(cl.fit("kernel", english, split, **options), english, split.dev)
        print(options, report.summary)

    # Synthetic compounds of real words, for time and memory alone.
    rng = torch.Generator().manual_seed(0)
    pairs = torch.randint(20_000, (216_000, 2), generator=rng).unique(dim=0)
    simple = english.vectors[:20_000].cpu()
    observed = simple[pairs].sum(1) + 0.05 * torch.randn(len(pairs), english.dimensions, generator=rng)
    rows = [(f"w{m}", f"w{h}", f"w{m}_w{h}") for m, h in pairs.tolist()]
    table = pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")
    space = cl.Space([f"w{n}" for n in range(20_000)] + table["compound"].to_list(), torch.cat([simple, observed]))
    split = cl.make_split(table)
    start = time.perf_counter()
    model = cl.fit("kernel", space, split)
    fitted = time.perf_counter()
    cl.evaluate(model, space, split.test)
    print(f"{split}: fitted in {fitted - start:.0f} s, evaluated in {time.perf_counter() - fitted:.0f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")
