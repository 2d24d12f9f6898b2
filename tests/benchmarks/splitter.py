"""The German splitter beside CharSplit: accuracy on two gold sets, and speed on words that neither has met."""

import subprocess
import sys
import time

import numpy as np
from compound_split import char_split

import compoundlab as cl
from compoundlab import stats

STARTS = {
    "compoundlab": "import compoundlab; compoundlab.split_compound('Erdöl')",
    "CharSplit": "from compound_split import char_split; char_split.split_compound('Erdöl')",
}


def charsplit(word):
    return tuple(char_split.split_compound(word)[0][1:])


def share(hits):
    hits = np.array(hits, float)
    low, high = stats.interval(stats.resampled(stats.mean, hits))
    return f"{hits.mean():.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    for name, code in STARTS.items():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True)
        print(f"{name}: first word, in a new process, {time.perf_counter() - start:.2f} s")
    cl.split_compound("Erdöl")
    for gold in ("gecodb-dev", "wikidata-de"):
        modifiers, heads, words = cl.load_gold(gold).to_dict(as_series=False).values()
        for name, split in (("compoundlab", cl.split_compound), ("CharSplit", charsplit)):
            start = time.perf_counter()
            found = [split(word) or ("", "") for word in words]
            microseconds = (time.perf_counter() - start) / len(words) * 1e6
            both = [parts == right for parts, *right in zip(map(list, found), modifiers, heads, strict=True)]
            # CharSplit gives no lemmas, so the head alone is the fair measure for it.
            head = [parts[1].lower() == right.lower() for parts, right in zip(found, heads, strict=True)]
            print(f"| {gold}, n = {len(words):,} | {name} | {share(both)} | {share(head)} | {microseconds:.1f} |")
