"""A second device for machines without one. It checks where tensors are placed, and nothing else.

Everything is computed on the CPU. Memory that was asked for on "cuda" is tagged, and an operation fails where CUDA's
would: on tensors of both devices, and on handing a tagged one to NumPy. Only the thread that entered it is watched.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU, CPU = torch.device("cuda:0"), torch.device("cpu")
_CROSSING = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}  # these take tensors of two devices
_SHAPED_AS = {"expand_as", "view_as", "reshape_as"}
_INDEXED = {"__getitem__", "__setitem__"}


class Misplaced(RuntimeError):
    pass


class Generator(torch.Generator):
    def __new__(cls, device="cpu"):
        generator = super().__new__(cls)
        generator.is_tagged = _names_gpu(device)
        return generator

    def __init__(self, device="cpu"):
        pass


def _names_gpu(device):
    return str(device).startswith("cuda")


def _memory(tensor):
    """Views and parameters share their storage, and so its tag."""
    return tensor.untyped_storage() if tensor.layout == torch.strided else tensor


def _is_tagged(tensor):
    return getattr(_memory(tensor), "is_tagged", False)


def _tensors(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, Tensor)]


def _tagged(result):
    for tensor in _tensors(result):
        _memory(tensor).is_tagged = True
    return result


def _check(name, args, kwargs, given):
    if name in ("numpy", "__array__"):
        raise Misplaced("A tensor on the GPU goes to NumPy without .cpu().")
    if name in _INDEXED:
        # Positions may come from the CPU, and so may what is copied into a slice.
        if not _is_tagged(args[0]):
            given = [args[0], *_tensors(args[1])] if any(map(_is_tagged, _tensors(args[1]))) else []
        else:
            index = args[1] if isinstance(args[1], tuple) else (args[1],)
            is_slice = not any(isinstance(part, Tensor | list) for part in index)
            given = [] if is_slice else _tensors(args[2:])
    if name not in _CROSSING | _SHAPED_AS and any(tensor.ndim and not _is_tagged(tensor) for tensor in given):
        raise Misplaced(f"{name} is given tensors on the GPU and on the CPU.")


def _moved(func, name, args, kwargs):
    """What `to`, `cpu` and `cuda` give: a copy if the device changes."""
    tensor, *options = args
    named = [o for o in (*options, kwargs.get("device")) if isinstance(o, str | torch.device | Tensor)]
    to_gpu = name == "cuda" or (name == "to" and _is_tagged(tensor))
    if named:
        to_gpu = _is_tagged(named[0]) if isinstance(named[0], Tensor) else _names_gpu(named[0])
    if name == "to":
        options = [CPU if _names_gpu(o) else o for o in options if not isinstance(o, Tensor)] or options
        result = func(tensor, *options, **kwargs | ({"device": CPU} if _names_gpu(kwargs.get("device")) else {}))
    else:
        result = tensor
    if to_gpu != _is_tagged(tensor) and result is tensor:
        result = tensor.clone()
    return _tagged(result) if to_gpu else result


class PretendedGpu(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        if name == "__get__" and (asked := func.__self__.__name__) in ("device", "is_cuda", "is_cpu"):
            return {"device": GPU, "is_cuda": True, "is_cpu": False}[asked] if _is_tagged(args[0]) else func(*args)
        if name in ("to", "cpu", "cuda"):
            return _moved(func, name, args, kwargs)
        given = _tensors((args, kwargs))
        on_gpu = any(map(_is_tagged, given))
        if (device := kwargs.get("device")) is not None:  # a new tensor, whatever it is made from
            on_gpu = _names_gpu(device)
            kwargs = kwargs | {"device": CPU} if on_gpu else kwargs
            result = func(*args, **kwargs)
            if any(result is tensor and _is_tagged(tensor) != on_gpu for tensor in given):
                result = result.clone()
        else:
            if name.startswith("new_") or name in _INDEXED | _SHAPED_AS | {"copy_"}:
                follows = _is_tagged(args[0])
            else:
                follows = on_gpu
            if on_gpu and not name.startswith("new_"):
                _check(name, args, kwargs, given)
            if on_gpu and not follows or name.endswith("_") and name[-2] != "_":
                on_gpu = on_gpu and bool(args) and all(map(_is_tagged, _tensors(args[0])))
            result = func(*args, **kwargs)
        if (generator := kwargs.get("generator")) is not None and getattr(generator, "is_tagged", False) != on_gpu:
            raise Misplaced(f"{name} is given a generator of the other device.")
        return _tagged(result) if on_gpu else result


@contextmanager
def second_device():
    """Within the block, "cuda" is the machine's GPU, or else a pretended one."""
    if torch.cuda.is_available():
        yield
        return
    answers = {
        "device_count": 1,
        "is_bf16_supported": False,
        "mem_get_info": (2**34, 2**34),
        "memory_reserved": 0,
        "memory_allocated": 0,
        "synchronize": None,
    }
    with ExitStack() as stack:
        for name, answer in answers.items():
            stack.enter_context(patch.object(torch.cuda, name, lambda *_, answer=answer, **__: answer))
        stack.enter_context(patch.object(torch, "Generator", Generator))
        stack.enter_context(patch.object(torch.backends.cudnn, "is_acceptable", lambda tensor: False))
        stack.enter_context(PretendedGpu())
        yield
