"""Reading vector files beside gensim, each in a new process, and opening a saved space of a million words."""

import subprocess
import sys
import tempfile
from pathlib import Path

import torch

import compoundlab as cl

# The libraries are imported first: neither their time nor their memory is counted.
MEASURE = """
import re, sys, time
{setup}
def kilobytes(name):
    return int(re.search(name + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
before, start = kilobytes("VmRSS"), time.perf_counter()
vectors = {read}.vectors
print(time.perf_counter() - start, 1024 * (kilobytes("VmHWM") - before) / vectors.nbytes)
"""
OURS = ("import compoundlab.spaces.vector_files; from compoundlab import load_space", "load_space(sys.argv[1])")
GENSIM = (
    "from gensim.models import KeyedVectors",
    "KeyedVectors.load_word2vec_format(sys.argv[1], binary=sys.argv[1].endswith('bin'))",
)


def measure(reader, path):
    code = MEASURE.format(setup=reader[0], read=reader[1])
    return map(float, subprocess.check_output([sys.executable, "-c", code, path], stderr=subprocess.DEVNULL).split())


def made_up(words):
    vectors = torch.randn(words, 300, generator=torch.Generator().manual_seed(0))
    return cl.Space([f"wörd{at}" for at in range(words)], vectors, copy=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for words, name in ((20_000, "v.txt"), (200_000, "v.txt"), (500_000, "v.bin")):
            (path,) = made_up(words).export(Path(folder, name))
            (seconds, memory), (peer, _) = measure(OURS, path), measure(GENSIM, path)
            print(
                f"| {words:,} × 300, {name} | {seconds:.2f} s | {peer:.2f} s | {peer / seconds:.1f}× | {memory:.2f}× |",
                flush=True,
            )
        made_up(1_000_000).save(path := Path(folder, "million.space"))
        print("A saved space of 1,000,000 × 300 opens in {:.2f} s".format(*measure(OURS, path)))
