"""Teaching and exploring what noun compounds mean. Each name loads its module on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compoundlab.charts.atlas import atlas_chart as atlas_chart
    from compoundlab.charts.comparisons import frequency_chart as frequency_chart
    from compoundlab.charts.comparisons import neighbourhoods_chart as neighbourhoods_chart
    from compoundlab.charts.figure import exploration_chart as exploration_chart
    from compoundlab.charts.findings import finding_chart as finding_chart
    from compoundlab.charts.findings import judgements_chart as judgements_chart
    from compoundlab.charts.leaderboard import leaderboard_chart as leaderboard_chart
    from compoundlab.charts.ranks import rank_chart as rank_chart
    from compoundlab.composition.composer import Composer as Composer
    from compoundlab.composition.composer import Stop as Stop
    from compoundlab.composition.evaluation import evaluate as evaluate
    from compoundlab.composition.fitting import fit as fit
    from compoundlab.composition.held_out import HeldOut as HeldOut
    from compoundlab.composition.leaderboard import Leaderboard as Leaderboard
    from compoundlab.composition.model import load_model as load_model
    from compoundlab.composition.registry import COMPOSERS as COMPOSERS
    from compoundlab.composition.registry import DEFAULT_COMPOSER as DEFAULT_COMPOSER
    from compoundlab.composition.sweeps import cross_validate as cross_validate
    from compoundlab.composition.sweeps import leaderboard as leaderboard
    from compoundlab.composition.sweeps import sweep as sweep
    from compoundlab.composition.trials import Trial as Trial
    from compoundlab.composition.trials import run_trials as run_trials
    from compoundlab.corpus.building import build_space as build_space
    from compoundlab.corpus.corpus import Corpus as Corpus
    from compoundlab.corpus.fusion import fuse as fuse
    from compoundlab.corpus.methods.contextual import Contextual as Contextual
    from compoundlab.corpus.methods.counts import Counts as Counts
    from compoundlab.corpus.methods.glove import GloVe as GloVe
    from compoundlab.corpus.methods.induced import Induced as Induced
    from compoundlab.corpus.methods.word2vec import CBOW as CBOW
    from compoundlab.corpus.methods.word2vec import FastText as FastText
    from compoundlab.corpus.methods.word2vec import SkipGram as SkipGram
    from compoundlab.corpus.pictures import encode_pictures as encode_pictures
    from compoundlab.datasets.catalogue import load_compounds as load_compounds
    from compoundlab.datasets.catalogue import load_space as load_space
    from compoundlab.datasets.coverage import cover as cover
    from compoundlab.datasets.german.splitting import compound_splits as compound_splits
    from compoundlab.datasets.german.splitting import compound_tree as compound_tree
    from compoundlab.datasets.german.splitting import split_compound as split_compound
    from compoundlab.datasets.gold import GOLD_SETS as GOLD_SETS
    from compoundlab.datasets.gold import gold_sets as gold_sets
    from compoundlab.datasets.gold import load_gold as load_gold
    from compoundlab.datasets.splits import make_folds as make_folds
    from compoundlab.datasets.splits import make_split as make_split
    from compoundlab.device import get_device as get_device
    from compoundlab.device import set_device as set_device
    from compoundlab.errors import InputError as InputError
    from compoundlab.exploration.atlas import Atlas as Atlas
    from compoundlab.exploration.comparing import compare_neighbours as compare_neighbours
    from compoundlab.exploration.comparing import neighbour_quality as neighbour_quality
    from compoundlab.exploration.comparing import neighbourhood_overlap as neighbourhood_overlap
    from compoundlab.exploration.exploring import explore as explore
    from compoundlab.spaces.space import Space as Space

__version__ = "0.3.0"

_HOMES = {
    "Atlas": "exploration.atlas",
    "CBOW": "corpus.methods.word2vec",
    "COMPOSERS": "composition.registry",
    "Composer": "composition.composer",
    "Contextual": "corpus.methods.contextual",
    "Corpus": "corpus.corpus",
    "Counts": "corpus.methods.counts",
    "DEFAULT_COMPOSER": "composition.registry",
    "FastText": "corpus.methods.word2vec",
    "GOLD_SETS": "datasets.gold",
    "GloVe": "corpus.methods.glove",
    "HeldOut": "composition.held_out",
    "Induced": "corpus.methods.induced",
    "InputError": "errors",
    "Leaderboard": "composition.leaderboard",
    "SkipGram": "corpus.methods.word2vec",
    "Space": "spaces.space",
    "Stop": "composition.composer",
    "Trial": "composition.trials",
    "atlas_chart": "charts.atlas",
    "build_space": "corpus.building",
    "compare_neighbours": "exploration.comparing",
    "compound_splits": "datasets.german.splitting",
    "compound_tree": "datasets.german.splitting",
    "cover": "datasets.coverage",
    "cross_validate": "composition.sweeps",
    "encode_pictures": "corpus.pictures",
    "evaluate": "composition.evaluation",
    "exploration_chart": "charts.figure",
    "explore": "exploration.exploring",
    "finding_chart": "charts.findings",
    "fit": "composition.fitting",
    "frequency_chart": "charts.comparisons",
    "fuse": "corpus.fusion",
    "get_device": "device",
    "gold_sets": "datasets.gold",
    "judgements_chart": "charts.findings",
    "leaderboard": "composition.sweeps",
    "leaderboard_chart": "charts.leaderboard",
    "load_compounds": "datasets.catalogue",
    "load_gold": "datasets.gold",
    "load_model": "composition.model",
    "load_space": "datasets.catalogue",
    "make_folds": "datasets.splits",
    "make_split": "datasets.splits",
    "neighbour_quality": "exploration.comparing",
    "neighbourhood_overlap": "exploration.comparing",
    "neighbourhoods_chart": "charts.comparisons",
    "rank_chart": "charts.ranks",
    "run_trials": "composition.trials",
    "set_device": "device",
    "split_compound": "datasets.german.splitting",
    "sweep": "composition.sweeps",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compoundlab' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"compoundlab.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
