"""Teaching and exploring what noun compounds mean. Each name of __init__.pyi loads its module on first use."""

from contextlib import suppress

__version__ = "0.6.0"

with suppress(
    ModuleNotFoundError
):  # the tensor code's own modules also import where only torch and NumPy are installed
    import lazy_loader

    __getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
