"""The composers by name. A line here makes a composer available everywhere."""

from compoundlab.composition import thesis
from compoundlab.composition.composer import Composer
from compoundlab.composition.kernel import Kernel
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
    "kernel": Kernel,
}
DEFAULT_COMPOSER = "kernel"


def composer_class(name: str) -> type[Composer]:
    check_choice("composer", name, list(COMPOSERS))
    return COMPOSERS[name]
