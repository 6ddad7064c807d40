import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warpspot.training.templates.optimiser import operators


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_uniform_crossover_swaps_half_of_the_bits(random):
    one, other = operators.uniform_crossover(np.ones(4000, bool), np.zeros(4000, bool), random)
    assert (one ^ other).all()
    assert one.mean() == pytest.approx(0.5, abs=0.03)


def test_one_bit_or_point_mutates_on_average(random):
    assert np.mean([operators.bit_flip(np.zeros(20, bool), random).sum() for _ in range(3000)]) == pytest.approx(
        1, abs=0.06
    )
    moved = np.array([operators.mutate_points(np.full((8, 3), 0.5), random) != 0.5 for _ in range(3000)])
    assert (moved.all(axis=2) == moved.any(axis=2)).all()
    assert moved.sum() / 3 / 3000 == pytest.approx(1, abs=0.06)


def test_nadx_keeps_the_parents_mean_and_the_bounds(random):
    children = np.array([operators.nadx(8, 12, 5, 15, random) for _ in range(3000)])
    assert (children.min(), children.max(), set(children.sum(axis=1))) == (5, 15, {20})
    assert children.std() == pytest.approx(2, abs=0.15)


def test_sbx_has_its_published_spread(random):
    one, other = operators.sbx(np.full(20_000, 0.45), np.full(20_000, 0.55), random)
    spread = np.abs(one - other) / 0.1
    assert np.allclose(one + other, 1)
    assert np.quantile(spread, [0.1, 0.5, 0.9]) == pytest.approx([0.2 ** (1 / 31), 1, 5 ** (1 / 31)], abs=0.003)
    assert (one < other).mean() == pytest.approx(0.5, abs=0.02)


def test_polynomial_mutation_has_its_published_spread(random):
    steps = operators.polynomial_mutation(np.full(20_000, 0.5), random) - 0.5
    assert np.quantile(steps, [0.1, 0.5, 0.9]) == pytest.approx(
        [0.2 ** (1 / 21) - 1, 0, 1 - 0.2 ** (1 / 21)], abs=0.004
    )


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1))
def test_real_genes_stay_inside_their_bounds(pairs):
    random, (first, second) = np.random.default_rng(0), np.array(pairs).T
    children = np.array([*operators.sbx(first, second, random), operators.polynomial_mutation(first, random)])
    assert 0 <= children.min() <= children.max() <= 1


def test_children_of_any_length_are_crossed_copied_and_filled(random):
    first, second, lengths = np.full((4, 2), 0.4), np.full((7, 2), 0.6), set()
    for _ in range(200):
        for child in operators.random_length_crossover(first, second, 3, 10, lambda count: np.ones((count, 2)), random):
            lengths.add(len(child))
            assert np.isin(child[:4], [0.4, 0.6, 1], invert=True).all()
            assert (child[4:7] == 0.6).all()
            assert (child[7:] == 1).all()
    assert lengths == set(range(3, 11))
