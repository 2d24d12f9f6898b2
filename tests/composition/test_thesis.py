"""The worked examples and parameter counts of Dima 2019, chapter 5."""

import pytest
import torch

import compoundlab as cl
from compoundlab.composition.composer import Words

U, V = [1, 3, 2, 1, 0], [3, 2, -3, 6, 1]


def matrix(text):
    return torch.tensor([[float(cell) for cell in row.split()] for row in text.split(";")])


A_U = matrix("1 .5 .8 .4 .3; -1 .7 .3 1.2 0; .3 .2 -.2 0 1.1; .7 0 -1 .2 .4; .2 -.8 .3 .1 1")
A = matrix(".1 .1 0 .5 0; -.2 .3 -.4 .2 .3; .4 .1 -.6 .4 .7; .2 .5 -1.1 .1 -.4; .8 0 .1 .9 -1.2")
B = matrix(".4 .4 .2 .5 .1; -1.3 .1 .4 -1.4 .3; .6 .3 0 .1 .6; .1 .6 -.1 -.2 -.5; -.3 0 -.2 .8 .2")
W = matrix(
    ".2 .3 -.1 .4 .3 .7 -.1 -.2 .8 0; 1.1 .3 .6 -.2 .4 .4 0 .1 -.5 0; .5 .1 -.4 .1 .8 .2 -.1 -.7 -.2 1;"
    ".3 .1 -1.1 .3 .9 .7 -.1 -.4 -.2 0; 0 -1 .5 .4 1.2 -.1 -.3 .8 .1 1"
)
BIAS = torch.tensor([-1, 0.1, -0.3, 0.2, 0.1])
EYE = torch.eye(5)


def compose(name, weights=None, words=(0, 1), **options):
    """U and V composed with the given weights. As in Table 5.1, g is the identity."""
    composer = cl.COMPOSERS[name](5, 2, **options)
    composer.g = torch.nn.Identity()
    for key, value in (weights or {}).items():
        parameter = composer.get_parameter(key)
        parameter.data = torch.as_tensor(value, dtype=torch.float32).view(parameter.shape)
    return composer.predict(torch.tensor([U]).float(), torch.tensor([V]).float(), Words(*torch.tensor(words)[:, None]))[
        0
    ]


@pytest.mark.parametrize(
    ("name", "weights", "printed"),
    [
        ("head", {}, V),
        ("modifier", {}, U),
        ("addition", {}, [4, 5, -1, 7, 1]),
        ("mul", {}, [3, 6, -6, 6, 0]),
        ("w_addition", {"λ": 0.4, "β": 0.6}, [2.2, 2.4, -1, 4, 0.6]),
        ("lexfunc", {"A.weight": torch.stack([A_U, EYE, EYE])}, [4.3, 4.7, 3, 6.7, -0.3]),
        ("fulladd", {"W1": A, "W2": B}, [5.4, -12.9, 3.5, -0.3, 6.6]),
        ("matrix", {"W": W, "b": BIAS}, [7.6, 1, 2.1, 0.8, -3.2]),
    ],
)
def test_table_5_1(name, weights, printed):
    assert compose(name, weights).tolist() == pytest.approx(printed, abs=1e-5)


def test_formulas_without_a_usable_example():
    # Table 5.1i prints neither word matrix and only four of five biases. The others have no example.
    u, v = torch.tensor(U).float(), torch.tensor(V).float()
    masks = {"modifier_mask.weight": A[:3], "head_mask.weight": B[:3]}
    stacked = {
        "W_k": torch.cat([W, -W]),
        "b_k": torch.cat([BIAS, BIAS]),
        "W": torch.cat([A, B], 1),
        "b": BIAS,
    }
    uv = torch.cat([u, v])
    cases = [
        (compose("dilation", {"λ": 3}), 15 * v + 2 * 9 * u),
        (
            compose("fulllex", {"A.weight": torch.stack([A, B, EYE]), "W": W, "b": BIAS}),
            W @ torch.cat([B @ u, A @ v]) + BIAS,
        ),
        (compose("addmask", masks), u * A[0] + v * B[1]),
        (
            compose("wmask", masks | {"W": W, "b": BIAS}),
            torch.tanh(W @ torch.cat([u * A[0], v * B[1]]) + BIAS),
        ),
        (
            compose("multimatrix", stacked, k=2),
            A @ (W @ uv + BIAS).relu() + B @ (BIAS - W @ uv).relu() + BIAS,
        ),
    ]
    for composed, expected in cases:
        torch.testing.assert_close(composed, expected)


def test_unseen_words_fall_back_as_the_thesis_says():
    assert compose("lexfunc", words=(2, 2)).tolist() == V
    assert compose("addmask", words=(2, 2)).tolist() == compose("addition").tolist()


COUNTS = {  # Tables 5.7, 5.8 and 5.10: 7,131 words; 50, 100, 200 and 300 dimensions
    **dict.fromkeys(["head", "modifier", "addition", "mul"], [0] * 4),
    "dilation": [1] * 4,
    "w_addition": [2] * 4,
    "lexfunc": [17_827_500, 71_310_000, 285_240_000, 641_790_000],
    "fulladd": [5_000, 20_000, 80_000, 180_000],
    "matrix": [5_050, 20_100, 80_200, 180_300],
    "fulllex": [17_832_550, 71_330_100, 285_320_200, 641_970_300],
    "addmask": [713_100, 1_426_200, 2_852_400, 4_278_600],
    "wmask": [718_150, 1_446_300, 2_932_600, 4_458_900],
    "multimatrix": [906_050, 3_612_100, 14_424_200, 32_436_300],
}


@pytest.mark.parametrize("name", COUNTS)
def test_parameter_counts(name):
    assert [cl.COMPOSERS[name].outline(d, 7131).parameter_count() for d in (50, 100, 200, 300)] == COUNTS[name]
