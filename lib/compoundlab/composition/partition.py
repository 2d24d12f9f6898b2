"""Dividing vectors into groups of equal size, by halving along the direction in which they vary most."""

import torch
from torch import Tensor

from compoundlab.spaces.directions import main_directions


def grow_tree(vectors: Tensor, depth: int) -> Tensor:
    """One row a node, level by level: a direction, then the threshold along it."""
    tree = vectors.new_zeros(2**depth - 1, vectors.shape[1] + 1)
    for level in range(depth):
        first = 2**level - 1
        leaves = find_leaves(tree[:first], vectors)
        for leaf in leaves.unique().tolist():
            members = vectors[leaves == leaf]
            direction = main_directions(members - members.mean(0), 1)[:, 0]
            # Between two members, so that rounding can't move either across.
            tree[first + leaf] = torch.cat([direction, _middle((members @ direction).sort().values)])
    return tree


def find_leaves(tree: Tensor, vectors: Tensor) -> Tensor:
    """The group of each vector, counted from 0."""
    node = torch.zeros(len(vectors), dtype=torch.long, device=vectors.device)
    for _ in range(len(tree).bit_length()):
        cuts = tree[node]
        node = 2 * node + 1 + ((vectors * cuts[:, :-1]).sum(1) > cuts[:, -1])
    return node - len(tree)


def _middle(ordered: Tensor) -> Tensor:
    half = len(ordered) // 2
    return ordered[max(half - 1, 0) : half + 1].mean(0, keepdim=True)
