import pytest
import torch

import compoundlab as cl
from compoundlab.composition import least_squares
from compoundlab.composition.least_squares import Masks, Matrices, dual_ridge

SOLVED = ["w_addition", "dilation", "lexfunc", "fulladd", "matrix", "fulllex", "addmask", "wmask"]


def randn(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("part", [Masks, Matrices])
def test_the_kernel_is_what_the_changed_parameters_add(part):
    words, x, alpha = torch.tensor([3, 0, 3, 3, 1, 0, 3, 3, 3]), randn(9, 4), randn(9, 4, seed=1)
    table = torch.zeros(5, 4 if part is Masks else 16)
    part(words, x).add_to(table, alpha)
    added = table[words] * x if part is Masks else (table[words].view(9, 4, 4) @ x[..., None])[..., 0]
    torch.testing.assert_close(part(words, x).kernel(alpha), added)
    assert not table[[2, 4]].any()


def test_conjugate_gradients_solve_the_system():
    x, targets = randn(300, 20, seed=2), randn(300, 30, seed=1)
    K = x @ x.T
    exact = torch.linalg.solve(K + 2 * K.diagonal().mean() * torch.eye(300), targets)
    assert (dual_ridge(lambda alpha: K @ alpha, targets, 2) - exact).norm() < 0.1 * exact.norm()


def test_the_best_mix_is_recovered():
    x, y = randn(50, 6), randn(50, 6, seed=1)
    a, b = least_squares.best_mix(x, y, torch.nn.functional.normalize(-0.4 * x + y))
    assert float(a / b) == pytest.approx(-0.4, abs=0.002)


@pytest.mark.parametrize("name", SOLVED)
def test_a_solution_is_the_default_unless_descent_is_asked_for(toy, toy_split, name):
    def epochs(**settings):
        return [entry["epoch"] for entry in cl.fit(name, toy, toy_split, **settings).history]

    assert (epochs(), epochs(max_epochs=2), epochs(max_epochs=2, warm_start=True)) == ([0], [1, 2], [0, 1, 2])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["w_addition", "dilation", "fulladd", "matrix", "addmask", "wmask"])
def test_a_solution_is_as_good_as_the_thesiss_recipe_on_real_vectors(german, name):
    split = cl.make_split(cl.load_compounds(german))
    quick, thesis = (cl.fit(name, german, split, recipe=recipe).history for recipe in ("quick", "thesis"))
    assert quick[0]["dev_loss"] <= min(epoch["dev_loss"] for epoch in thesis) + 2e-4


def test_a_subclass_does_not_inherit_a_solution_for_another_formula(toy, toy_split, monkeypatch):
    class Swapped(cl.COMPOSERS["matrix"]):
        def forward(self, u, v, words):
            return super().forward(v, u, words)

    monkeypatch.setitem(cl.COMPOSERS, "swapped", Swapped)
    assert cl.fit("swapped", toy, toy_split).history[0]["epoch"] == 1
    with pytest.raises(cl.InputError, match="no least-squares solution"):
        cl.fit("swapped", toy, toy_split, warm_start=True)
