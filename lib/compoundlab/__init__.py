"""Teaching and exploring what noun compounds mean. Each name loads its module on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compoundlab.change.timeline import load_timeline as load_timeline
    from compoundlab.change.tracing import trace as trace
    from compoundlab.charts.atlas import atlas_chart as atlas_chart
    from compoundlab.charts.bundle import load_figure as load_figure
    from compoundlab.charts.comparisons import frequency_chart as frequency_chart
    from compoundlab.charts.comparisons import neighbourhoods_chart as neighbourhoods_chart
    from compoundlab.charts.correlations import correlations_chart as correlations_chart
    from compoundlab.charts.correlations import difficulty_chart as difficulty_chart
    from compoundlab.charts.correlations import properties_chart as properties_chart
    from compoundlab.charts.correlations import variants_chart as variants_chart
    from compoundlab.charts.exploration import exploration_chart as exploration_chart
    from compoundlab.charts.findings import finding_chart as finding_chart
    from compoundlab.charts.findings import judgements_chart as judgements_chart
    from compoundlab.charts.guesses import fillings_chart as fillings_chart
    from compoundlab.charts.guesses import interpretation_chart as interpretation_chart
    from compoundlab.charts.leaderboard import leaderboard_chart as leaderboard_chart
    from compoundlab.charts.make_up import make_up_chart as make_up_chart
    from compoundlab.charts.plane import plane_chart as plane_chart
    from compoundlab.charts.ranks import rank_chart as rank_chart
    from compoundlab.charts.ratings import distributions_chart as distributions_chart
    from compoundlab.charts.ratings import ratings_chart as ratings_chart
    from compoundlab.charts.ratings import scatter_chart as scatter_chart
    from compoundlab.charts.relations import classification_chart as classification_chart
    from compoundlab.charts.relations import learning_chart as learning_chart
    from compoundlab.charts.scoreboard import scoreboard_chart as scoreboard_chart
    from compoundlab.charts.tables import export_table as export_table
    from compoundlab.charts.timeline import timeline_chart as timeline_chart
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
    from compoundlab.compositionality.difficulty import difficulty as difficulty
    from compoundlab.compositionality.difficulty import property_correlations as property_correlations
    from compoundlab.compositionality.evaluation import evaluate_compositionality as evaluate_compositionality
    from compoundlab.compositionality.prediction import predict_compositionality as predict_compositionality
    from compoundlab.compositionality.properties import add_properties as add_properties
    from compoundlab.compositionality.properties import balanced_sample as balanced_sample
    from compoundlab.compositionality.scatter import against_ratings as against_ratings
    from compoundlab.compositionality.scatter import compare_ratings as compare_ratings
    from compoundlab.compositionality.scatter import rating_distributions as rating_distributions
    from compoundlab.compositionality.variants import space_variants as space_variants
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
    from compoundlab.datasets.paraphrases import load_paraphrases as load_paraphrases
    from compoundlab.datasets.ratings import load_ratings as load_ratings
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
    from compoundlab.laboratory.plane import Plane as Plane
    from compoundlab.laboratory.representations import Representations as Representations
    from compoundlab.paraphrases.filler import Paraphraser as Paraphraser
    from compoundlab.paraphrases.mining import mine_paraphrases as mine_paraphrases
    from compoundlab.paraphrases.reranking import fit_ranker as fit_ranker
    from compoundlab.paraphrases.scoring import score_paraphrases as score_paraphrases
    from compoundlab.paraphrases.semeval import compare_paraphrasers as compare_paraphrasers
    from compoundlab.relations.agreement import agreement as agreement
    from compoundlab.relations.annotation import Annotation as Annotation
    from compoundlab.relations.annotation import load_labels as load_labels
    from compoundlab.relations.fitting import fit_relations as fit_relations
    from compoundlab.relations.inventories import Inventory as Inventory
    from compoundlab.relations.models import RELATION_MODELS as RELATION_MODELS
    from compoundlab.relations.pairs import relation_split as relation_split
    from compoundlab.relations.paths import load_paths as load_paths
    from compoundlab.relations.prompts import Prompt as Prompt
    from compoundlab.relations.studies import compare_relations as compare_relations
    from compoundlab.relations.studies import learning_curves as learning_curves
    from compoundlab.relations.studies import memorisation as memorisation
    from compoundlab.relations.studies import path_coverage as path_coverage
    from compoundlab.relations.studies import signalling_paths as signalling_paths
    from compoundlab.relations.studies import where_paths_help as where_paths_help
    from compoundlab.spaces.space import Space as Space

__version__ = "0.5.0"

_HOMES = {
    "Annotation": "relations.annotation",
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
    "Inventory": "relations.inventories",
    "Leaderboard": "composition.leaderboard",
    "Paraphraser": "paraphrases.filler",
    "Plane": "laboratory.plane",
    "Prompt": "relations.prompts",
    "RELATION_MODELS": "relations.models",
    "Representations": "laboratory.representations",
    "SkipGram": "corpus.methods.word2vec",
    "Space": "spaces.space",
    "Stop": "composition.composer",
    "Trial": "composition.trials",
    "add_properties": "compositionality.properties",
    "against_ratings": "compositionality.scatter",
    "agreement": "relations.agreement",
    "atlas_chart": "charts.atlas",
    "balanced_sample": "compositionality.properties",
    "build_space": "corpus.building",
    "classification_chart": "charts.relations",
    "compare_neighbours": "exploration.comparing",
    "compare_paraphrasers": "paraphrases.semeval",
    "compare_ratings": "compositionality.scatter",
    "compare_relations": "relations.studies",
    "compound_splits": "datasets.german.splitting",
    "compound_tree": "datasets.german.splitting",
    "correlations_chart": "charts.correlations",
    "cover": "datasets.coverage",
    "cross_validate": "composition.sweeps",
    "difficulty": "compositionality.difficulty",
    "difficulty_chart": "charts.correlations",
    "distributions_chart": "charts.ratings",
    "encode_pictures": "corpus.pictures",
    "evaluate": "composition.evaluation",
    "evaluate_compositionality": "compositionality.evaluation",
    "exploration_chart": "charts.exploration",
    "explore": "exploration.exploring",
    "export_table": "charts.tables",
    "fillings_chart": "charts.guesses",
    "finding_chart": "charts.findings",
    "fit": "composition.fitting",
    "fit_ranker": "paraphrases.reranking",
    "fit_relations": "relations.fitting",
    "frequency_chart": "charts.comparisons",
    "fuse": "corpus.fusion",
    "get_device": "device",
    "gold_sets": "datasets.gold",
    "interpretation_chart": "charts.guesses",
    "judgements_chart": "charts.findings",
    "leaderboard": "composition.sweeps",
    "leaderboard_chart": "charts.leaderboard",
    "learning_chart": "charts.relations",
    "learning_curves": "relations.studies",
    "load_compounds": "datasets.catalogue",
    "load_figure": "charts.bundle",
    "load_gold": "datasets.gold",
    "load_labels": "relations.annotation",
    "load_model": "composition.model",
    "load_paraphrases": "datasets.paraphrases",
    "load_paths": "relations.paths",
    "load_ratings": "datasets.ratings",
    "load_space": "datasets.catalogue",
    "load_timeline": "change.timeline",
    "make_folds": "datasets.splits",
    "make_split": "datasets.splits",
    "make_up_chart": "charts.make_up",
    "memorisation": "relations.studies",
    "mine_paraphrases": "paraphrases.mining",
    "neighbour_quality": "exploration.comparing",
    "neighbourhood_overlap": "exploration.comparing",
    "neighbourhoods_chart": "charts.comparisons",
    "path_coverage": "relations.studies",
    "plane_chart": "charts.plane",
    "predict_compositionality": "compositionality.prediction",
    "properties_chart": "charts.correlations",
    "property_correlations": "compositionality.difficulty",
    "rank_chart": "charts.ranks",
    "rating_distributions": "compositionality.scatter",
    "ratings_chart": "charts.ratings",
    "relation_split": "relations.pairs",
    "run_trials": "composition.trials",
    "scatter_chart": "charts.ratings",
    "score_paraphrases": "paraphrases.scoring",
    "scoreboard_chart": "charts.scoreboard",
    "set_device": "device",
    "signalling_paths": "relations.studies",
    "space_variants": "compositionality.variants",
    "split_compound": "datasets.german.splitting",
    "sweep": "composition.sweeps",
    "timeline_chart": "charts.timeline",
    "trace": "change.tracing",
    "variants_chart": "charts.correlations",
    "where_paths_help": "relations.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compoundlab' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"compoundlab.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
