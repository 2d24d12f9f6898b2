"""Compounds in sentences against SemEval-2022's dev part and NCTTI, and the wait for a typed sentence."""

import time
from statistics import median

import polars as pl

import compoundlab as cl

if __name__ == "__main__":
    dev = cl.load_gold("semeval2022").filter(part="dev")
    for language in ("en", "pt"):
        first, *others = (
            dev.filter(language=language).unique("compound", keep="first", maintain_order=True).iter_slices(1)
        )
        cl.judge_sentences(first)
        waits = []
        for row in others:
            start = time.perf_counter()
            cl.judge_sentences(row)
            waits.append(time.perf_counter() - start)
        print(f"{language}: one sentence in {median(waits):.2f} s, at worst {max(waits):.2f} s, n = {len(waits)}")
    with pl.Config(float_precision=3):
        for table in (dev, "nctti"):
            print(cl.evaluate_sentences(cl.judge_sentences(table)).table)
