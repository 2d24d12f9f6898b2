"""Pretrained models from Hugging Face's hub or a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from compoundlab.cache import file_hash
from compoundlab.device import get_device, has_fast_bfloat16
from compoundlab.errors import InputError, Unavailable
from compoundlab.progress import tracked
from compoundlab.storage import carried_model

INSTALL = "pip install transformers pillow"


def load_pretrained(name: str, reader: str, fills: bool = False) -> tuple[Any, Any]:
    """The model, and its tokenizer or image processor. Only safetensors are read, and none of its code is run.

    One that ``fills`` gaps comes with its head for that.
    """
    return _whole(name, reader, fills, get_device())


@lru_cache(maxsize=3)
def _whole(name: str, reader: str, fills: bool, device: torch.device) -> tuple[Any, Any]:
    model, prepare = _load(name, reader, fills)
    return model.float().to(device), prepare


@lru_cache(maxsize=3)
def lower_layers(name: str, share: float, device: torch.device) -> tuple[Any, Any, torch.nn.ModuleList]:
    """A text encoder cut to a share of its layers, its tokenizer, and those layers. It is in bfloat16 where quick."""
    model, tokenizer = _load(name, "AutoTokenizer")
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    if (layers := layer_stack(model)) is None or not tokenizer.is_fast:
        raise InputError(f"{name} is not a text encoder like BERT or T5.")
    del layers[max(round(share * len(layers)), 1) :]
    return model.to(device, torch.bfloat16 if has_fast_bfloat16(device) else torch.float32), tokenizer, layers


def layer_stack(model: Any) -> torch.nn.ModuleList | None:
    depth = model.config.num_hidden_layers
    return next((own for own in model.modules() if isinstance(own, torch.nn.ModuleList) and len(own) == depth), None)


def _load(name: str, reader: str, fills: bool = False) -> tuple[Any, Any]:
    # Or for a model without safetensors, transformers asks a web service to open a pull request on it.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        import transformers
        from transformers.utils import logging

        level, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()  # it would list the weights of the heads that we don't use
        logging.disable_progress_bar()
        try:
            source = model_source(name)
            prepare = getattr(transformers, reader).from_pretrained(source, trust_remote_code=False)
            if reader == "AutoTokenizer" and len(prepare) <= len(prepare.all_special_tokens) + 2:
                raise FileNotFoundError("its tokenizer is missing: tokenizer.json, or vocab.txt")  # all would be [UNK]
            kind = transformers.AutoModelForMaskedLM if fills else transformers.AutoModel
            model = kind.from_pretrained(source, trust_remote_code=False, use_safetensors=True)
        finally:
            logging.set_verbosity(level)
            if has_bars:
                logging.enable_progress_bar()
    except ImportError as error:
        raise Unavailable(f"A pretrained model needs further packages: {INSTALL}") from error
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        advice = (
            "Check its name; its first use needs a connection."
            if isinstance(error, OSError)
            else "Is it of the right kind?"
        )
        raise Unavailable(f"The model {name} can't be loaded. {advice} ({cause})") from error
    return model.eval(), prepare


def model_source(name: str) -> str:
    return str(Path(name).expanduser() if name.startswith("~") else carried_model(name) or name)


def model_state(name: str) -> object:
    """What tells one version of a model from another, for a cache."""
    files = (file for file in sorted(Path(name).expanduser().glob("*")) if file.is_file())
    return name, [(file.name, _hash(file, file.stat().st_ctime_ns, file.stat().st_size)) for file in files]


@lru_cache
def _hash(file: Path, *stamp: int) -> str:
    return file_hash(file)


@contextmanager
def encoding(model: Any) -> Iterator[None]:
    with torch.no_grad(), torch.autocast(model.device.type, torch.bfloat16, enabled=has_fast_bfloat16(model.device)):
        yield


def span_means(states: torch.Tensor, offsets: torch.Tensor, spans: torch.Tensor) -> torch.Tensor:
    """For each span of characters, the mean state of the pieces that overlap it. Leading dimensions are a batch.

    ``offsets`` has the start and end of each piece, and ``spans`` of each span.
    """
    start, end = offsets.unsqueeze(-3).unbind(-1)
    inside = ((end > spans[..., :1]) & (start < spans[..., 1:])).to(states)
    return inside @ states / inside.sum(-1, keepdim=True).clamp_min(1)


def embed_texts(name: str, texts: list[str]) -> torch.Tensor:
    """A unit vector for each short text: the mean of a sentence encoder's last layer."""
    model, tokenizer = load_pretrained(name, "AutoTokenizer")
    ordered, parts = sorted(set(texts), key=lambda text: (len(text), text)), []
    for first in tracked(range(0, len(ordered), 64), "Encoding", -(-len(ordered) // 64)):
        options = {"padding": True, "truncation": True, "max_length": 64, "return_tensors": "pt"}
        inputs = tokenizer(ordered[first : first + 64], **options).to(model.device)
        with encoding(model):
            states = model(**inputs).last_hidden_state.float()
        parts.append(torch.nn.functional.normalize((states * inputs["attention_mask"][..., None]).sum(1)).cpu())
    rows = {text: row for row, text in enumerate(ordered)}
    return torch.cat(parts)[[rows[text] for text in texts]]
