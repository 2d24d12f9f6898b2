"""What a pretrained encoder makes of spans in sentences, layer by layer."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from itertools import batched
from typing import Any

import torch
from torch import Tensor

from compoundlab.cache import Part, digest, result_step
from compoundlab.device import get_device
from compoundlab.errors import InputError
from compoundlab.pretrained import encoding, layer_stack, load_pretrained, model_state, span_means
from compoundlab.progress import tracked

Span = tuple[int, int]  # of characters
MAX_PIECES = 512  # of a text that the encoder reads
TOKENS_AT_ONCE = 1024
SHARD = 256  # texts that are kept on disk together
MAX_RECENT = 5000  # texts that are kept in memory, if one layer is asked for
_RUNNING = threading.Lock()  # a model's hooks would hear another thread's texts


def depth_of(model: str) -> int:
    """The number of its last layer. Layer 0 has the embeddings."""
    return int(load_pretrained(model, "AutoTokenizer")[0].config.num_hidden_layers)


def encode_spans(
    model: str, texts: Sequence[str], spans: Sequence[Sequence[Span]], layers: Sequence[int], fills: bool = False
) -> Tensor:
    """The mean vector of each span's pieces: a row for each span of each text in order, and in it one for each layer.

    Texts of like length go together, each is read once, and the model stops at the last of these ``layers``. Long
    work is kept on disk, so that a second call goes on where the first ended. Short work is kept in memory.
    ``fills`` is as for `load_pretrained`.
    """
    asked = [(text, tuple(map(tuple, own))) for text, own in zip(texts, spans, strict=True)]
    distinct = sorted(set(asked), key=lambda item: (len(item[0]), item))
    step = result_step("spans", model_state(model), list(layers), get_device().type)
    is_long = len(distinct) > SHARD
    found = {} if is_long else _recent(step.folder.name)
    found = {item: found[item] for item in distinct if item in found}
    shards = list(batched([item for item in distinct if item not in found], SHARD, strict=False))
    for shard in tracked(shards, "Encoding", len(shards)):
        make = partial(_encoded, model, fills, shard, layers)
        vectors = torch.from_numpy((step.once(make, digest(shard)) if is_long else make())["vectors"])
        found.update(zip(shard, vectors.split([len(own) for _, own in shard]), strict=True))
    if is_long:
        step.make_room()
    else:
        if len(recent := _recent(step.folder.name)) > MAX_RECENT // len(layers):
            recent.clear()
        recent.update(found)
    return torch.cat([found[item] for item in asked])


@lru_cache(maxsize=4)
def _recent(kind: str) -> dict[Any, Tensor]:
    return {}


def _encoded(name: str, fills: bool, items: Sequence[tuple[str, Any]], layers: Sequence[int]) -> Part:
    model, tokenizer = load_pretrained(name, "AutoTokenizer", fills)
    depth = model.config.num_hidden_layers
    model = model.get_encoder() if model.config.is_encoder_decoder else model.base_model
    if wrong := [layer for layer in layers if not -depth - 1 <= layer <= depth]:
        raise InputError(f"{name} has the layers 0 to {depth}, and no layer {wrong[0]}.")
    if not tokenizer.is_fast:
        raise InputError(f"{name}'s tokenizer can't say which letters a piece stands for.")
    room = min(MAX_PIECES, tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", MAX_PIECES))
    tokens = tokenizer([text for text, _ in items], return_offsets_mapping=True, truncation=True, max_length=room)
    found: dict[int, Tensor] = {}
    for rows in _batches(list(map(len, tokens["input_ids"]))):
        ids, mask = (_padded([tokens[key][row] for row in rows]) for key in ("input_ids", "attention_mask"))
        states = _states(model, ids.to(model.device), mask.to(model.device), [own % (depth + 1) for own in layers])
        offsets, spans = _padded([tokens["offset_mapping"][row] for row in rows]), [items[row][1] for row in rows]
        means = span_means(states, offsets, _padded(spans)).permute(1, 2, 0, 3).cpu()
        found |= {row: mean[: len(own)] for row, mean, own in zip(rows, means, spans, strict=True)}
    return {"vectors": torch.cat([found[row] for row in range(len(items))]).numpy()}


def _batches(lengths: list[int]) -> list[list[int]]:
    batches: list[list[int]] = [[]]
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = lengths[row] * len(batches[-1]) - sum(lengths[own] for own in batches[-1])
        if batches[-1] and (lengths[row] * (len(batches[-1]) + 1) > TOKENS_AT_ONCE or padding > TOKENS_AT_ONCE // 16):
            batches.append([])
        batches[-1].append(row)
    return batches


def _padded(rows: list[Any]) -> Tensor:
    """At the end, where the mask hides it and where it changes no position."""
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


class _Enough(Exception):
    """The last layer that is needed has run."""


def _states(model: Any, ids: Tensor, mask: Tensor, layers: list[int]) -> Tensor:
    """A layer's output is the next one's input, where it can be heard before the later layers run."""
    stack, states = layer_stack(model), list[Tensor]()

    def hear(module: Any, inputs: tuple[Tensor, ...], named: dict[str, Any]) -> None:
        states.append(inputs[0] if inputs else named["hidden_states"])
        if len(states) > max(layers):
            raise _Enough

    with _RUNNING, ExitStack() as hooks, encoding(model), suppress(_Enough):
        stops_early = stack is not None and max(layers) < len(stack)
        for layer in stack if stack and stops_early else ():
            hooks.enter_context(layer.register_forward_pre_hook(hear, with_kwargs=True))
        states = model(input_ids=ids, attention_mask=mask, output_hidden_states=not stops_early).hidden_states
    return torch.stack([states[layer][:, : ids.shape[1]].float() for layer in layers])
