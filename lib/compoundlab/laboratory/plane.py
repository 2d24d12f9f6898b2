"""A toy space of two dimensions, small enough to check by hand. Its vectors are made up."""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl
import torch
from torch import Tensor

from compoundlab import charts
from compoundlab.charts import theme
from compoundlab.charts.result import Result, Rows
from compoundlab.composition import ranks
from compoundlab.composition.composer import Words
from compoundlab.composition.registry import composer_class
from compoundlab.errors import check_choice
from compoundlab.laboratory.formulas import formula
from compoundlab.source import Source, called

TARGET = "car factory"
REACH = 1.6  # the length at which a longer vector is drawn
ANGLES = {"road": -35, "truck": 20, TARGET: 66, "plant": 128, "worker": 158, "apple": 215}  # in degrees
# The sliders that each composer has, and what they mean for it.
PARAMETERS = {
    "modifier": {},
    "head": {},
    "addition": {},
    "mul": {},
    "w_addition": {"a": "λ, the modifier's weight", "b": "β, the head's weight"},
    "dilation": {"a": "λ, the stretch along the modifier"},
    "lexfunc": {"turn": "Aᵤ turns the head by"},
    "fulladd": {"a": "W₁ scales the modifier by", "b": "W₂ scales the head by", "turn": "W₁ turns the modifier by"},
}


@dataclass(frozen=True)
class Plane(Result):
    """A toy with made-up vectors in two dimensions: *car* and *factory*, composed in both orders.

    Parameters
    ----------
    composer : str
        Such as "addition" or "w_addition".
    modifier : float
        The angle of *car*, in degrees.
    head : float
        The angle of *factory*.
    a : float
        The composer's first weight, if it has one.
    b : float
        Its second.
    turn : float
        By how many degrees its matrix turns a vector.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Plane("w_addition", b=2).composed[0]
    tensor([1., 2.])
    """

    composer: str = "addition"
    modifier: float = 0
    head: float = 90
    a: float = 1
    b: float = 1
    turn: float = 0

    palette = theme.ROLE_COLOURS
    note = (
        "A toy: these vectors are made up. Every word lies on the circle of length 1. A long vector is drawn shorter."
    )

    def __post_init__(self) -> None:
        check_choice("composer in the plane", self.composer, list(PARAMETERS))

    @property
    def words(self) -> dict[str, Tensor]:
        angles = {"car": self.modifier, "factory": self.head, **ANGLES}
        return {word: _turning(angle)[:, 0] for word, angle in angles.items()}

    @property
    def composed(self) -> Tensor:
        """Two rows: *car factory* and *factory car*."""
        composer, eye, turning = composer_class(self.composer)(2, 1), torch.eye(2), _turning(self.turn)
        a, b = torch.tensor([self.a, self.b], dtype=torch.float32)
        # In lexfunc only car has a matrix. factory, as an unseen modifier, gets the identity.
        values = {"λ": a, "β": b, "W1": a * turning, "W2": b * eye, "A.weight": torch.stack([turning, eye]).flatten(1)}
        composer.load_state_dict({name: values[name] for name in composer.state_dict()})
        pair, ids = torch.stack([self.words["car"], self.words["factory"]]), torch.arange(2)
        return composer.predict(pair, pair.flip(0), Words(ids, ids.flip(0)))

    @property
    def table(self) -> pl.DataFrame:  # type: ignore[override]
        """Every vector: word, x, y."""
        vectors = self.words | dict(zip(("composed car factory", "composed factory car"), self.composed, strict=True))
        return pl.DataFrame([(word, *own.tolist()) for word, own in vectors.items()], ["word", "x", "y"], orient="row")

    @property
    def source(self) -> Source:  # type: ignore[override]
        return called(Plane, vars(self))

    @property
    def title(self) -> str:  # type: ignore[override]
        x, y = self.composed[0].tolist()
        return f"{formula(self.composer)} = ({x:z.2f}, {y:z.2f})"

    @property
    def lead(self) -> list[str]:  # type: ignore[override]
        if not self.composed[0].any():
            return ["This vector has no direction, and so no cosine and no rank."]
        cosine, rank, older = self.scores.values()
        return [
            f"cosine with the observed vector {cosine:.2f}",
            f"target-centric rank {rank} · composition-centric rank {older}",
        ]

    def panels(self) -> Rows:  # type: ignore[override]
        ours, reverse = self.composed
        is_same = torch.allclose(ours, reverse, atol=1e-5)
        named = {"car": ("u = car", "word"), "factory": ("v = factory", "word"), TARGET: ("observed", "observed")}
        points = [(f"{TARGET} = factory car" if is_same else TARGET, "composed", ours)]
        points += [("factory car", "second", reverse)] * (not is_same)
        points += [(*named.get(word, (word, "other")), vector) for word, vector in self.words.items()]
        rows = [(label, role, *(own / max(1, float(own.norm()) / REACH)).tolist()) for label, role, own in points]
        table = pl.DataFrame(rows, ["label", "role", "x", "y"], orient="row")
        area = pl.when(pl.col("role").is_in(["word", "other"])).then(20).otherwise(110)
        return [[charts.plane(table.with_columns(is_main=pl.col("role") != "other", area=area, tip="label"), REACH)]]

    @property
    def scores(self) -> dict[str, Any]:
        """The cosine with the observed *car factory*, and both ranks."""
        words = self.words
        own = torch.tensor([list(words).index(TARGET)])
        arguments = (self.composed[:1], words[TARGET][None], torch.stack(list(words.values())), own)
        return {
            "cosine": float(ranks.cosines(*arguments[:2])),
            "rank": int(ranks.target_centric_ranks(*arguments)),
            "composition_centric_rank": int(ranks.composition_centric_ranks(*arguments)),
        }


def _turning(degrees: float) -> Tensor:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return torch.tensor([[cos, -sin], [sin, cos]]).round(decimals=7)  # so that cos 90° is 0
