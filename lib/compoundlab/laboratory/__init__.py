"""The studies of Dima 2019, chapters 5 and 6, each at the size of a lesson or, with ``full=True``, at hers."""

from compoundlab.laboratory.failures import failures, memorisation, training_order
from compoundlab.laboratory.formulas import fit_all, formulas, rank_definitions, re_embedding, word_order
from compoundlab.laboratory.judgements import similarity_judgements
from compoundlab.laboratory.settings import dimensions, dropout, normalisation
from compoundlab.laboratory.training_data import mixed_training, spelling_leakage, unseen_constituents

__all__ = [
    "dimensions",
    "dropout",
    "failures",
    "fit_all",
    "formulas",
    "memorisation",
    "mixed_training",
    "normalisation",
    "rank_definitions",
    "re_embedding",
    "similarity_judgements",
    "spelling_leakage",
    "training_order",
    "unseen_constituents",
    "word_order",
]
