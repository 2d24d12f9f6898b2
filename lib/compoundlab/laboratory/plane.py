"""A toy space of two dimensions, small enough to check by hand. Its vectors are made up."""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl
import torch
from torch import Tensor

import compoundlab
from compoundlab.composition import ranks
from compoundlab.composition.composer import Words
from compoundlab.composition.display import ShownAsChart
from compoundlab.composition.registry import composer_class
from compoundlab.errors import check_choice

TARGET = "car factory"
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
class Plane(ShownAsChart):
    """*car* and *factory* at the given angles, composed in both orders by the library's own composers."""

    composer: str = "addition"
    modifier: float = 0
    head: float = 90
    a: float = 1
    b: float = 1
    turn: float = 0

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
    def table(self) -> pl.DataFrame:
        """Every vector: word, x, y."""
        vectors = self.words | dict(zip(("composed car factory", "composed factory car"), self.composed, strict=True))
        return pl.DataFrame([(word, *own.tolist()) for word, own in vectors.items()], ["word", "x", "y"], orient="row")

    def chart(self) -> Any:
        return compoundlab.plane_chart(self)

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
