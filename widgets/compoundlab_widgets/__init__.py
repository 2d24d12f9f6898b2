"""The widgets of compoundlab's notebooks."""

from compoundlab_widgets.atlas import AtlasMap
from compoundlab_widgets.builder import SpaceBuilder
from compoundlab_widgets.confusions import Confusions
from compoundlab_widgets.explorer import Explorer
from compoundlab_widgets.fill_the_blank import FillTheBlank
from compoundlab_widgets.hardness import Hardness
from compoundlab_widgets.in_sentences import InSentences
from compoundlab_widgets.interpreter import Interpreter
from compoundlab_widgets.labeller import Labeller
from compoundlab_widgets.layers import Layers
from compoundlab_widgets.plane import ToyPlane
from compoundlab_widgets.predictions import Predictions
from compoundlab_widgets.rate_yourself import RateYourself
from compoundlab_widgets.results import Results
from compoundlab_widgets.time_travel import TimeTravel
from compoundlab_widgets.trainer import Trainer

__all__ = [
    "AtlasMap",
    "Confusions",
    "Explorer",
    "FillTheBlank",
    "Hardness",
    "InSentences",
    "Interpreter",
    "Labeller",
    "Layers",
    "Predictions",
    "RateYourself",
    "Results",
    "SpaceBuilder",
    "TimeTravel",
    "ToyPlane",
    "Trainer",
]
