from itertools import combinations

import numpy as np

from compoundlab.charts import theme
from compoundlab.charts.panel import series

# Linear RGB as seen without the L, the M or the S cones (Machado, Oliveira & Fernandes 2009, severity 1).
SIGHTS = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


def linear(colour):
    return (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2


def test_colours_of_text_have_a_contrast_of_at_least_4_5_on_white():
    for colour in (theme.OBSERVED, theme.COMPOSED, theme.SECOND, theme.BOTH, theme.ACCENT, theme.MUTED):
        assert 1.05 / (linear(colour) @ (0.2126, 0.7152, 0.0722) + 0.05) >= 4.5, colour


def test_composed_and_observed_differ_for_each_kind_of_colour_blindness():
    for sight in SIGHTS:
        composed, observed = ((sight @ linear(own)).clip(0) ** (1 / 2.2) for own in (theme.COMPOSED, theme.OBSERVED))
        assert np.linalg.norm(composed - observed) > 0.5


def test_no_other_series_takes_their_colours_and_no_two_lines_look_alike():
    dash = series("name", list(map(str, range(30))))[1].to_dict()["scale"]["range"]
    colour = (theme.CONFIG["range"]["category"] * 5)[:30]
    assert not {theme.OBSERVED, theme.COMPOSED} & {*colour, *theme.PALETTE}
    assert all(first != second for first, second in combinations(zip(colour, dash, strict=True), 2))
    assert len({str(own) for own in dash[:8]}) == 8
