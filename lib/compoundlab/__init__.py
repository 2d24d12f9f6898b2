"""Teaching and exploring what noun compounds mean. Each name loads its module on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compoundlab.charts.figure import exploration_chart as exploration_chart
    from compoundlab.charts.ranks import rank_chart as rank_chart
    from compoundlab.composition.composer import Composer as Composer
    from compoundlab.composition.evaluation import evaluate as evaluate
    from compoundlab.composition.fitting import fit as fit
    from compoundlab.composition.held_out import HeldOut as HeldOut
    from compoundlab.composition.model import load_model as load_model
    from compoundlab.composition.registry import COMPOSERS as COMPOSERS
    from compoundlab.composition.registry import DEFAULT_COMPOSER as DEFAULT_COMPOSER
    from compoundlab.datasets.splits import make_split as make_split
    from compoundlab.datasets.tables import load_compounds as load_compounds
    from compoundlab.device import get_device as get_device
    from compoundlab.device import set_device as set_device
    from compoundlab.errors import InputError as InputError
    from compoundlab.exploration.exploring import explore as explore
    from compoundlab.spaces.files import load_space as load_space
    from compoundlab.spaces.space import Space as Space

__version__ = "0.1.0"

_HOMES = {
    "COMPOSERS": "composition.registry",
    "Composer": "composition.composer",
    "DEFAULT_COMPOSER": "composition.registry",
    "HeldOut": "composition.held_out",
    "InputError": "errors",
    "Space": "spaces.space",
    "evaluate": "composition.evaluation",
    "exploration_chart": "charts.figure",
    "explore": "exploration.exploring",
    "fit": "composition.fitting",
    "get_device": "device",
    "load_compounds": "datasets.tables",
    "load_model": "composition.model",
    "load_space": "spaces.files",
    "make_split": "datasets.splits",
    "rank_chart": "charts.ranks",
    "set_device": "device",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compoundlab' has no attribute {name!r}")
    return getattr(import_module(f"compoundlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
