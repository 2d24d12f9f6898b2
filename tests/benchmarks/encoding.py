"""Encoding compounds in sentences, beside plain loops that get the same vectors. It needs the gold sets."""

import os
import tempfile
import time
from itertools import batched

import torch
from sentence_transformers import SentenceTransformer

import compoundlab as cl
from compoundlab.encoding import encode_spans
from compoundlab.pretrained import load_pretrained, span_means
from compoundlab.sentences.evidence import ENGLISH, WORDS
from compoundlab.sentences.finding import find_all

MODEL = ENGLISH.model


@torch.no_grad()
def plain(uses, layer, size):
    model, tokenizer = load_pretrained(MODEL, "AutoTokenizer")
    found = []
    for batch in batched(uses, size, strict=False):
        inputs = tokenizer([use.text for use in batch], padding=True, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping")
        states = model(**inputs.to(model.device), output_hidden_states=True).hidden_states[layer]
        found.append(span_means(states, offsets, torch.tensor([[use.span] for use in batch])).cpu())
    return torch.cat(found)[:, 0]


def by_sentence_transformers(uses, model):
    """It sorts by length too, and gives the last layer."""
    texts = [use.text for use in uses]
    states = model.encode(texts, output_value="token_embeddings")
    offsets = model.tokenizer(texts, return_offsets_mapping=True)["offset_mapping"]
    rows = zip(states, offsets, uses, strict=True)
    return torch.cat([span_means(own, torch.tensor(places), torch.tensor([use.span])) for own, places, use in rows])


def ours(uses, layer):
    return encode_spans(MODEL, [use.text for use in uses], [[use.span] for use in uses], [layer])[:, 0]


def timed(function, *given):
    start = time.perf_counter()
    return function(*given), time.perf_counter() - start


if __name__ == "__main__":
    table = cl.load_gold("semeval2022").filter(language="en").unique("sentence", maintain_order=True)
    uses = [own.use for own in find_all(table.sample(400, seed=0), None) if own]
    peer = SentenceTransformer(MODEL)
    ours(uses[:3], 1), by_sentence_transformers(uses[:3], peer)
    with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:
        loops = {f"transformers, {size} at a time": timed(plain, uses, 6, size) for size in (1, 32)}
        loops["sentence-transformers"] = timed(by_sentence_transformers, uses, peer)
        vectors, last = timed(ours, uses, 6)
        own = {
            "layer 6, the last": last,
            "layer 5": timed(ours, uses, 5)[1],
            "layer 3": timed(ours, uses, 3)[1],
            f"layer 5, cut to {WORDS} words a side": timed(ours, [use.cut(WORDS) for use in uses], 5)[1],
            "a second time": timed(ours, uses, 6)[1],
        }
    print(f"{len(uses)} sentences, {MODEL} on {cl.get_device()}. A loop takes the same time for any layer.")
    for name, (theirs, seconds) in loops.items():
        agreement = torch.cosine_similarity(theirs.cpu(), vectors).min()
        print(f"{name}: {seconds:.1f} s. Lowest cosine with our vectors: {agreement:.4f}")
    for name, seconds in own.items():
        print(f"ours, {name}: {seconds:.2f} s.", *(f"{other / seconds:.1f}×" for _, other in loops.values()))
