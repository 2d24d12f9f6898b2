"""The one device that all tensors live on, and how much memory it has."""

import os
import warnings

import torch

from compoundlab.errors import InputError
from compoundlab.memory import check_room, free_main_memory

_chosen: torch.device | None = None


def set_device(name: str | None) -> None:
    """Choose where the spaces that are made from now on put their tensors.

    Parameters
    ----------
    name : str
        "cpu", "cuda" or "cuda:1". None goes back to the default.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.set_device("cpu")
    >>> cl.get_device()
    device(type='cpu')
    >>> cl.set_device(None)
    """
    global _chosen
    _chosen = None if name is None else _checked(name)


def get_device() -> torch.device:
    """Tell where new spaces put their tensors.

    Returns
    -------
    torch.device
        What `set_device` or ``COMPOUNDLAB_DEVICE`` chose; otherwise a GPU if one works, else the CPU.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.get_device().type in ("cpu", "cuda")
    True
    """
    return chosen_device() or torch.device("cuda" if _cuda_works() else "cpu")


def chosen_device() -> torch.device | None:
    """The user's choice, if they made one."""
    name = os.environ.get("COMPOUNDLAB_DEVICE")
    return _chosen or (_checked(name) if name else None)


def _cuda_works() -> bool:
    """torch also lists a card that is too old or too new for its kernels."""
    try:
        return torch.cuda.is_available() and torch.ones(1, device="cuda").add(1).item() == 2
    except RuntimeError as error:
        warnings.warn(f"torch can't use this GPU, so the CPU is used: {str(error).splitlines()[0]}", stacklevel=1)
        return False


def _checked(name: str) -> torch.device:
    usable = ["cpu", *(f"cuda:{n}" for n in range(torch.cuda.device_count()))]
    if (name if name != "cuda" else "cuda:0") not in usable:
        raise InputError(f"There is no device {name!r} here. This machine has: {', '.join(usable)}.")
    return torch.device(name)


def has_fast_int8(device: torch.device) -> bool:
    """Without VNNI instructions torch multiplies 8-bit matrices in a plain loop. A GPU has no need of them."""
    return device.type == "cpu" and _processor_has("avx512_vnni")


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return _processor_has("avx512_bf16")


def _processor_has(instructions: str) -> bool:
    return torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get(instructions, False)


def free_memory(device: torch.device) -> int:
    """Bytes that can be allocated now."""
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + cached
    return free_main_memory()


def require_memory(needed: int, device: torch.device, job: str, advice: str) -> None:
    check_room(needed, free_memory(device), device, job, advice)
