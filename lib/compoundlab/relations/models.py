"""The classifiers by name. A line here makes one available everywhere."""

from typing import Any, NamedTuple

from compoundlab.relations.learners import Baseline, Learner, Logistic, Neighbours, Svm
from compoundlab.relations.network import Network


class Design(NamedTuple):
    learner: type[Learner]
    inputs: tuple[str, ...]
    about: str
    settings: dict[str, Any] = {}


def _baseline(about: str, *sources: str) -> Design:
    return Design(Baseline, (), about, {"sources": sources})


_BOTH = ("modifier", "head")
RELATION_MODELS = {
    "baseline-1": _baseline("any relation"),
    "baseline-2": _baseline("commonest", "overall"),
    "baseline-3": _baseline("the modifier's", "modifier", "overall"),
    "baseline-4": _baseline("the head's", "head", "overall"),
    "baseline-5": _baseline("shared", "both", "overall"),
    "baseline-6": _baseline("shared, modifier's", "both", "modifier", "overall"),
    "baseline-7": _baseline("shared, head's", "both", "head", "overall"),
    "baseline-8": _baseline("shared, head's, modifier's", "both", "head", "modifier", "overall"),
    "knn": Design(Neighbours, _BOTH, "nearest neighbours"),
    "logistic": Design(Logistic, _BOTH, "logistic regression"),
    "svm": Design(Svm, _BOTH, "linear SVM"),
    "smlp": Design(Network, ("composed",), "network, one input", {"width": 2}),
    "dmlp": Design(Network, _BOTH, "network, two inputs"),
    "hearst": Design(Logistic, ("hearst",), "Hearst's patterns"),
    "snow": Design(Logistic, ("paths",), "each path a feature"),
    "snow-generalised": Design(Logistic, ("generalised",), "with generalised paths"),
    "concatenation": Design(Logistic, _BOTH, "x ⊕ y"),
    "difference": Design(Logistic, ("difference",), "y − x"),
    "path-lstm": Design(Network, ("paths",), "an LSTM reads the paths"),
    "integrated": Design(Network, ("modifier", "paths", "head"), "paths and vectors"),
    "best": Design(
        Network,
        ("encoders",),
        "pretrained encoders",
        {"width": 3, "input_dropout": 0.6, "smoothing": 0.2, "learning_rate": 0.001},
    ),
}
BEST_OFFLINE = "integrated"
