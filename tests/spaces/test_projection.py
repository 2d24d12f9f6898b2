import polars as pl
import pytest
import torch

from compoundlab.spaces.projection import faithfulness, neighbour_graph, project
from compoundlab.spaces.umap_process import UMAP_PROCESS


def two_groups(n):
    noise = 0.2 * torch.randn(2 * n, 20, generator=torch.Generator().manual_seed(0))
    return torch.eye(20)[[0] * n + [1] * n] * 2 + noise, pl.DataFrame({"group": [0] * n + [1] * n})


@pytest.mark.parametrize("method", ["umap", "pca"])
def test_groups_stay_apart_and_the_layout_is_seeded(method):
    projection = project(*two_groups(12), method)
    first, second = (projection.table.filter(group=group)["x"] for group in (0, 1))
    assert projection.method == method
    assert first.max() < second.min()
    assert projection.table.equals(project(*two_groups(12), method).table)


def test_too_few_points_for_umap_get_pca_and_say_so():
    assert project(*two_groups(2), "umap").method == "pca"


def test_faithfulness_counts_kept_neighbours():
    line = torch.tensor([[0.0, 0], [1, 0], [10, 0], [11, 0]])
    distances = torch.cdist(line, line)
    assert faithfulness(distances, line, 1) == 1
    assert faithfulness(distances, line[[0, 2, 1, 3]], 1) == 0


def test_umap_recovers_from_an_error_and_from_a_dead_process():
    with pytest.raises(RuntimeError, match="UMAP failed"):
        UMAP_PROCESS.layout({}, {})
    UMAP_PROCESS._process.kill()
    UMAP_PROCESS._process.wait()
    assert project(*two_groups(6)).method == "umap"


def test_in_umaps_graph_each_point_comes_first_at_exactly_zero(english):
    vectors = torch.cat([english.vectors[:2000], english.vectors[:30]])  # with twins
    rows, distances = neighbour_graph(vectors, 15)
    assert rows[:, 0].tolist() == list(range(2030)) and not distances[:, 0].any()
    assert (rows[:, 1:] != rows[:, :1]).all() and distances[30:2000, 1].min() > 0.01
