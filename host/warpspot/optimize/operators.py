"""Crossover and mutation. Real genes lie between 0 and 1, and no operator changes its input."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from warpspot.compiled import kernel
from warpspot.optimize.population import Marks
from warpspot.optimize.weights import Reals

SBX_INDEX = 30
MUTATION_INDEX = 20


def uniform_crossover(first: Marks, second: Marks, random: Generator) -> tuple[Marks, Marks]:
    swapped = random.random(len(first)) < 0.5
    return np.where(swapped, second, first), np.where(swapped, first, second)


def bit_flip(bits: Marks, random: Generator) -> Marks:
    return np.asarray(bits ^ (random.random(len(bits)) * len(bits) < 1))


def nadx(first: int, second: int, low: int, high: int, random: Generator) -> tuple[int, int]:
    """Two whole-numbered means of the parents, with a normally distributed weight."""
    shift = random.normal(0.5, 0.5) * (first - second)
    return min(max(round(second + shift), low), high), min(max(round(first - shift), low), high)


def sbx(first: Reals, second: Reals, random: Generator, rate: float = 1.0) -> tuple[Reals, Reals]:
    """Bounded simulated binary crossover, of each gene with the chance `rate`."""
    children = _sbx(first.ravel(), second.ravel(), rate, random.random((3, first.size)))
    return children[0].reshape(first.shape), children[1].reshape(first.shape)


def polynomial_mutation(genes: Reals, random: Generator, rate: float = 1.0) -> Reals:
    return _polynomial(genes.ravel(), rate, random.random((2, genes.size))).reshape(genes.shape)


def random_length_crossover(
    first: Reals, second: Reals, fewest: int, most: int, fresh: Callable[[int], Reals], random: Generator
) -> tuple[Reals, Reals]:
    """For lists of points. Each child has a random length, up to both parents' together.

    Where both parents have a point, the two are crossed; where one has, it is copied; beyond both,
    `fresh(count)` makes new ones.
    """
    lengths = random.integers(fewest, min(len(first) + len(second), most), size=2, endpoint=True)
    shared, longer = min(len(first), len(second)), max(first, second, key=len)
    crossed = np.array(sbx(first[:shared], second[:shared], random))
    side, places = random.integers(2, size=shared), np.arange(shared)
    one, other = (
        np.vstack([dealt, longer[shared:], fresh(max(0, length - len(longer)))])[:length]
        for dealt, length in zip((crossed[side, places], crossed[1 - side, places]), lengths, strict=True)
    )
    return one, other


def mutate_points(points: Reals, random: Generator) -> Reals:
    """On average one point moves, in all of its coordinates."""
    chosen, mutated = random.random(len(points)) * len(points) < 1, points.copy()
    mutated[chosen] = polynomial_mutation(points[chosen], random)
    return mutated


@kernel
def _spread(room: float, gap: float, draw: float) -> float:
    """How far a child lies from the parents' middle, in half gaps, with `room` left before the bound."""
    reach = draw * (2 - (1 + 2 * room / gap) ** -(SBX_INDEX + 1))
    return float((reach if reach <= 1 else 1 / (2 - reach)) ** (1 / (SBX_INDEX + 1)))


@kernel
def _sbx(first: Reals, second: Reals, rate: float, draws: Reals) -> Reals:
    children = np.empty((2, len(first)))
    for gene in range(len(first)):
        children[0, gene], children[1, gene] = first[gene], second[gene]
        low, high = min(first[gene], second[gene]), max(first[gene], second[gene])
        gap, middle = high - low, (low + high) / 2
        if draws[0, gene] < rate and gap >= 1e-14:
            side = int(draws[2, gene] < 0.5)
            children[side, gene] = max(middle - _spread(low, gap, draws[1, gene]) * gap / 2, 0.0)
            children[1 - side, gene] = min(middle + _spread(1 - high, gap, draws[1, gene]) * gap / 2, 1.0)
    return children


@kernel
def _polynomial(genes: Reals, rate: float, draws: Reals) -> Reals:
    mutated, power = genes.copy(), MUTATION_INDEX + 1
    for gene in range(len(genes)):
        if draws[0, gene] < rate:
            value, draw = genes[gene], draws[1, gene]
            if draw <= 0.5:
                step = (2 * draw + (1 - 2 * draw) * (1 - value) ** power) ** (1 / power) - 1
            else:
                step = 1 - (2 * (1 - draw) + (2 * draw - 1) * value**power) ** (1 / power)
            mutated[gene] = min(max(value + step, 0.0), 1.0)
    return mutated
