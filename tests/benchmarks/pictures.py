"""Do pictures help to predict LADEC's ratings? python pictures.py OPENMOJI TUXPAINT_STAMPS

OPENMOJI is the unpacked npm package openmoji, and TUXPAINT_STAMPS the folder of Debian's tuxpaint-stamps-default.
"""

import json
import re
import sys
from pathlib import Path

import polars as pl

import compoundlab as cl


def emoji(folder):
    """Each is a picture of its name and of its tags."""
    for entry in json.loads((folder / "data/openmoji.json").read_text(encoding="utf-8")):
        if not entry["skintone"] and entry["group"] not in ("flags", "component"):
            for word in (entry["annotation"], *entry["tags"].split(", ")):
                yield str(folder / f"color/svg/{entry['hexcode']}.svg"), word


def stamps(folder):
    """A stamp's caption is such as "A red apple.". It is a picture of the last word, and of the last two."""
    for caption in sorted(folder.rglob("*.txt")):
        words = re.findall("[a-z]+", caption.read_text(encoding="utf-8").split("\n")[0].lower())
        if 0 < len(words) <= 4 and (file := caption.with_suffix(".png")).exists():
            yield from ((str(file), " ".join(words[-n:])) for n in (1, 2))


if __name__ == "__main__":
    space, (first, second) = cl.load_space("en-wiki").centred(), (Path(name).resolve() for name in sys.argv[1:])
    labels = pl.DataFrame([*emoji(first), *stamps(second)], ["file", "word"], orient="row")
    pictures = cl.encode_pictures(first, labels.filter(pl.Series([word in space for word in labels["word"]])))
    spaces = {"text": space, "pictures": cl.fuse(space, pictures)}
    spaces |= {name: cl.fuse(space, pictures, name) for name in ("dispersion", "clustering")}
    spaces["norm"] = cl.fuse(space, pictures, "norm", norms=cl.load_gold("brysbaert"))
    depicted = spaces["pictures"].lexicon.filter(pl.col("pictures") > 0)["word"].implode()
    rated = cl.load_ratings("ladec").filter(
        ~pl.col("is_plural"), pl.col("modifier", "head", "compound").is_in(depicted)
    )
    print(pictures, f"{len(rated)} rated compounds have pictures of all three words.")
    predicted = {name: cl.predict_compositionality(each, rated, "ADD") for name, each in spaces.items()}
    for side in ("modifier", "head", "compound"):
        found = cl.evaluate_compositionality(predicted, side)
        for name, rho, low, high, n, *_ in found.table.iter_rows():
            p = found.compare(name, "text")["p"]
            print(f"| {side} | {name} | {rho:.2f} ({low:.2f} to {high:.2f}) | n = {n} | p = {p:.3f} against text |")
