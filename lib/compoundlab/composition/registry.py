"""The composers by name. A line here makes a composer available everywhere."""

from compoundlab.composition import thesis
from compoundlab.composition.composer import Composer
from compoundlab.composition.kernel import Kernel
from compoundlab.composition.recurrent import Lstm, Paraphrase
from compoundlab.errors import check_choice

COMPOSERS: dict[str, type[Composer]] = {
    "head": thesis.Head,
    "modifier": thesis.Modifier,
    "addition": thesis.Addition,
    "mul": thesis.Mul,
    "w_addition": thesis.WAddition,
    "dilation": thesis.Dilation,
    "lexfunc": thesis.LexFunc,
    "fulladd": thesis.FullAdd,
    "matrix": thesis.Matrix,
    "fulllex": thesis.FullLex,
    "addmask": thesis.AddMask,
    "wmask": thesis.WMask,
    "multimatrix": thesis.MultiMatrix,
    "lstm": Lstm,
    "kernel": Kernel,
}
# These need more than a space and its compounds, so no comparison of all composers includes them.
PHRASE_ENCODERS: dict[str, type[Composer]] = {"paraphrase": Paraphrase}
DEFAULT_COMPOSER = "kernel"


def composer_class(name: str) -> type[Composer]:
    known = COMPOSERS | PHRASE_ENCODERS
    check_choice("composer", name, list(known))
    return known[name]
