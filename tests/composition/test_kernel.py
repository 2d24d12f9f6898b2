from dataclasses import replace

import pytest
import torch

import compoundlab as cl
from compoundlab.composition import kernel


def test_the_banded_solver_equals_a_direct_one(monkeypatch):
    monkeypatch.setattr(kernel, "BLOCK", 16)
    rng = torch.Generator().manual_seed(0)
    x, y = (torch.rand(70, width, generator=rng).double() for width in (5, 3))
    gram = (x @ x.T).exp()
    alpha, errors = kernel.solve_ridge(lambda rows, columns: gram[rows, columns], y, 0.5, lambda share: None)
    torch.testing.assert_close(alpha, torch.linalg.solve(gram + 0.5 * torch.eye(70), y))
    rest = torch.arange(70) != 41
    without = gram[41, rest] @ torch.linalg.solve((gram + 0.5 * torch.eye(70))[rest][:, rest], y[rest])
    torch.testing.assert_close(errors[41], y[41] - without)


def with_vector(space, word, vector):
    vectors = space.vectors.clone()
    vectors[space.row(word)] = vector
    return cl.Space(space.words, vectors, compounds=space.compounds)


@pytest.mark.parametrize("options", [{}, {"max_exact": 100}], ids=["exact", "approximate"])
def test_a_held_out_vector_owes_nothing_to_the_observed_one(toy, toy_split, options):
    modifier, head, compound = toy_split.train.row(7)
    spaces = toy, with_vector(toy, compound, -toy[compound])
    first, second = (cl.fit("kernel", space, toy_split, **options) for space in spaces)
    torch.testing.assert_close(first.held_out(modifier, head), second.held_out(modifier, head), atol=1e-4, rtol=0)
    assert (first.compose(modifier, head) - second.compose(modifier, head)).norm() > 0.1


def test_leave_one_out_equals_fitting_again(toy, toy_split):
    modifier, head, _ = toy_split.train.row(0)
    refitted = cl.fit("kernel", toy, replace(toy_split, train=toy_split.train[1:])).compose(modifier, head)
    held_out = cl.fit("kernel", toy, toy_split).held_out(modifier, head)
    torch.testing.assert_close(held_out, refitted, atol=5e-3, rtol=0)


def test_a_second_spelling_does_not_give_a_compound_away(toy, toy_split):
    modifier, head, compound = toy_split.train.row(0)
    twin = toy_split.train[:1].with_columns(compound=toy_split.train["modifier"][:1] + head)
    space = cl.Space([*toy.words, modifier + head], torch.cat([toy.vectors, toy[compound][None]]))
    both = cl.fit("kernel", space, replace(toy_split, train=toy_split.train.vstack(twin)))
    alone = cl.fit("kernel", toy, toy_split)
    torch.testing.assert_close(both.held_out(modifier, head), alone.held_out(modifier, head), atol=1e-4, rtol=0)


def test_the_approximation_still_learns_and_can_be_saved(toy, toy_split, tmp_path):
    model = cl.fit("kernel", toy, toy_split, max_exact=100)
    model.save(tmp_path / "model")
    approximate, added = (
        cl.evaluate(fitted, toy, toy_split.test).summary["cosine_distance"]
        for fitted in (cl.load_model(tmp_path / "model", toy), cl.fit("addition", toy, toy_split))
    )
    assert approximate < 0.75 * added
