"""Fitting and ranking all composers at the thesis's size: 19,000 training compounds in 300 dimensions.

The vectors are en-wiki's, turned into 300 dimensions, and its compounds are taken down to the rarer ones.
"""

import os
import tempfile
import time

import torch

import compoundlab as cl

if __name__ == "__main__":
    english = cl.load_space("en-wiki")
    noise = torch.randn(300, english.dimensions, generator=torch.Generator().manual_seed(0))
    space = cl.Space(english.words, english.vectors @ torch.linalg.qr(noise).Q.T.to(english.vectors))
    compounds = cl.load_compounds(english, min_occurrences=0).sort("occurrences", "compound", descending=True)
    split = cl.make_split(compounds.head(27_600))
    device = cl.get_device()
    print(torch.cuda.get_device_name(device) if device.type == "cuda" else device, torch.__version__, split)
    with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:
        start = time.perf_counter()
        board = cl.leaderboard(space=space, split=split, progress=False)
        print(f"{len(board.runs)} composers fitted and ranked in {time.perf_counter() - start:.1f} s")
    print(board)
