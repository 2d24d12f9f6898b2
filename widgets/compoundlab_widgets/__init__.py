"""The widgets of compoundlab's notebooks."""

from compoundlab_widgets.explorer import Explorer

__all__ = ["Explorer"]
