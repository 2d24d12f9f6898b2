"""What a pretrained encoder makes of two words in a sentence. The vectors are kept on disk."""

import re
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor

from compoundlab.cache import digest, result_step
from compoundlab.device import get_device
from compoundlab.errors import InputError
from compoundlab.pretrained import lower_layers, model_state, span_means
from compoundlab.progress import tracked
from compoundlab.source import Source, called

Pair = tuple[str, str]
LAYERS = (2 / 3, 5 / 6)  # of the encoder's depth; the last layers serve its pretraining task, and score worse on dev
SHARD = 1024  # pairs that are encoded and stored together
MIN_STORED = 32  # fewer are encoded again sooner than they are read
TOKENS_AT_ONCE = 2048
_SLOT = re.compile(r"(\{(?:x|y|mask)\})")
_ENCODING = threading.Lock()  # threads share an encoder, and would catch each other's states


@dataclass(frozen=True)
class Prompt:
    """An input for `fit_relations`: what a pretrained encoder makes of the two words in a sentence.

    Parameters
    ----------
    model : str
        A name on Hugging Face's hub, or a folder.
    template : str
        The sentence, with {x} for the modifier, {y} for the head, and maybe {mask}. The encoder's states at these
        places are the input.

    Examples
    --------
    >>> import compoundlab as cl
    >>> str(cl.Prompt("FacebookAI/roberta-base", "The {y} {mask} the {x}."))
    'roberta-base'
    """

    model: str
    template: str = "{x} {y}"

    def __post_init__(self) -> None:
        if "{x}" not in self.template and "{y}" not in self.template:
            raise InputError("A template has {x} or {y} in it, and may have {mask}.")

    def __str__(self) -> str:
        return Path(self.model).name

    def vectors(self, pairs: list[Pair]) -> Tensor:
        """One bfloat16 row a pair. After an interrupt, only what is missing is encoded."""
        step = result_step("prompt", model_state(self.model), self.template, get_device().type)
        rows, read = _encoded(step.folder)
        with _ENCODING:
            for name in {file.name for file in step.folder.glob("*.shard")} - read:  # other processes add to them too
                if part := step.get(name):
                    rows.update(
                        zip(map(tuple, part["pairs"]), torch.from_numpy(part["bits"]).view(torch.bfloat16), strict=True)
                    )
                read.add(name)
            missing = sorted({pair for pair in pairs if pair not in rows}, key=lambda pair: (_size(pair), pair))
        shards = [missing[first : first + SHARD] for first in range(0, len(missing), SHARD)]
        for shard in tracked(shards, f"Encoding with {self}", len(shards)):
            with _ENCODING:
                rows.update(zip(shard, vectors := self._encode(shard), strict=True))
                if len(shard) >= MIN_STORED:
                    read.add(name := f"{digest(shard)}.shard")
                    step.make_room()
                    step.offer(name, {"pairs": shard, "bits": vectors.view(torch.int16).numpy()})
        return torch.stack([rows[pair] for pair in pairs]).to(get_device())

    @property
    def source(self) -> Source:
        return called(Prompt, vars(self))

    @torch.no_grad()
    def _encode(self, pairs: list[Pair]) -> Tensor:
        model, tokenizer, layers = lower_layers(self.model, LAYERS[-1], get_device())
        texts, spans = zip(
            *(self._filled(*pair, tokenizer.mask_token or "<extra_id_0>") for pair in pairs), strict=True
        )
        tokens = tokenizer(list(texts), return_offsets_mapping=True, truncation=True, max_length=128)
        lengths, slots = torch.tensor([len(ids) for ids in tokens["input_ids"]]), torch.tensor(spans)
        found = torch.empty(len(pairs), slots.shape[1] * model.config.hidden_size, dtype=torch.bfloat16)
        states: list[Tensor] = []

        def keep(layer: object, inputs: object, output: Tensor | tuple[Tensor, ...]) -> None:
            states.append(output if isinstance(output, Tensor) else output[0])

        with ExitStack() as hooks:
            for at in {max(round(share / LAYERS[-1] * len(layers)), 1) for share in LAYERS}:
                hooks.enter_context(layers[at - 1].register_forward_hook(keep))
            for length in lengths.unique().tolist():  # texts of one length need no padding
                for rows in (lengths == length).nonzero()[:, 0].split(max(TOKENS_AT_ONCE // length, 1)):
                    ids, offsets = (
                        torch.tensor([tokens[key][row] for row in rows]) for key in ("input_ids", "offset_mapping")
                    )
                    states.clear()
                    model(input_ids=ids.to(model.device))
                    mean = span_means(torch.stack(states).float().mean(0), offsets, slots[rows])
                    found[rows] = mean.flatten(1).to(found)
        return found

    def _filled(self, x: str, y: str, mask: str) -> tuple[str, list[tuple[int, int]]]:
        """The text, and where each slot starts and ends in it."""
        text, spans, words = "", [], {"{x}": x.replace("_", " "), "{y}": y.replace("_", " "), "{mask}": mask}
        for piece in _SLOT.split(self.template):
            if piece in words:
                spans.append((len(text), len(text) + len(words[piece])))
            text += words.get(piece, piece)
        return text, spans


def _size(pair: Pair) -> int:
    return len(pair[0]) + len(pair[1])


@lru_cache(maxsize=4)
def _encoded(folder: Path) -> tuple[dict[Pair, Tensor], set[str]]:
    """The vectors of one prompt that this process has, and the shards that they are from."""
    return {}, set()


_T5, _ROBERTA = "google/flan-t5-base", "FacebookAI/roberta-base"


def encoders(language: str, compounds: bool) -> list[Prompt]:
    """The prompts of our best model. They were chosen on the dev parts of Tratz's lexical split and of EVALution."""
    if language != "en":
        return [Prompt("FacebookAI/xlm-roberta-base", "{x}-{y}" if compounds else "{x} {mask} {y}")]
    if compounds:
        return [Prompt(_ROBERTA, "The {x} {y} is the {y} {mask} the {x}."), Prompt(_T5, "{x} {y}")]
    return [Prompt(_ROBERTA, "The {x} is {mask} the {y}."), Prompt(_T5, "{x} {mask} {y}")]
