"""The multitask biLSTM of Shwartz 2018, which fills any one slot of *cake · made of · apple*."""

import torch
from torch import Tensor, nn

from compoundlab.networks import Reader

SLOTS = ("head", "pattern", "modifier")
STATES = 128


class Filler(nn.Module):
    """The state of a biLSTM at the blank is what one LSTM makes of the words before it and another of those after."""

    def __init__(self, d: int, patterns: int, nouns: int) -> None:
        super().__init__()
        self.blanks = nn.Parameter(torch.randn(len(SLOTS), d))
        self.before, self.after = Reader(d, STATES), Reader(d, STATES)
        self.hidden = nn.Linear(2 * STATES, 2 * STATES)
        self.patterns, self.to_noun = nn.Linear(2 * STATES, patterns), nn.Linear(2 * STATES, d)
        self.noun_bias = nn.Parameter(torch.zeros(2, nouns))

    def forward(
        self, slot: str, head: Tensor, pattern: Tensor, lengths: Tensor, modifier: Tensor, nouns: Tensor
    ) -> Tensor:
        """Scores for the slot. ``pattern`` has the vectors of its words, padded. What stands in the slot isn't read."""
        blank = self.blanks[SLOTS.index(slot)].expand(len(head), 1, -1)
        if slot == "pattern":
            before, after = (
                self.before.read(torch.cat([head[:, None], blank], 1)),
                self.after.read(torch.cat([modifier[:, None], blank], 1)),
            )
        else:
            at = torch.arange(pattern.shape[1], device=pattern.device)
            if slot == "head":
                pattern = pattern.gather(1, (lengths[:, None] - 1 - at).clamp_min(0)[..., None].expand_as(pattern))
            words = torch.cat([(modifier if slot == "head" else head)[:, None], pattern, blank], 1)
            words = words.scatter(1, (lengths + 1)[:, None, None].expand_as(blank), blank)
            far, near = (self.after, self.before) if slot == "head" else (self.before, self.after)
            whole, edge = far.read(words, lengths + 2), near.read(blank[:1]).expand(len(head), -1)
            before, after = (edge, whole) if slot == "head" else (whole, edge)
        state = self.hidden(torch.cat([before, after], 1)).relu()
        if slot == "pattern":
            return self.patterns(state)
        return self.to_noun(state) @ nouns.T / len(nouns.T) ** 0.5 + self.noun_bias[int(slot == "head")]
