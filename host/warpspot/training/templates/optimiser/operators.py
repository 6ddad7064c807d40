"""Crossover and mutation. Real genes lie between 0 and 1, and no operator changes its input."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from warpspot.compiled import inner, kernel
from warpspot.training.templates.optimiser.population import Marks
from warpspot.training.templates.optimiser.weights import Reals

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
    children = _sbx(first, second, rate, random.random((3, len(first))))
    return children[0], children[1]


def polynomial_mutation(genes: Reals, random: Generator, rate: float = 1.0) -> Reals:
    return _polynomial(genes.ravel(), rate, random.random((2, genes.size))).reshape(genes.shape)


def random_length_crossover(
    first: Reals, second: Reals, fewest: int, most: int, fresh: Callable[[int], Reals], random: Generator
) -> tuple[Reals, Reals]:
    """For lists of points. Each child has a random length, up to both parents' together.

    Where both parents have a point, the two are crossed, which also deals them at random; where one has,
    it is copied; beyond both, `fresh(count)` makes new ones.
    """
    choices = min(len(first) + len(second), most) + 1 - fewest
    lengths = [fewest + int(draw * choices) for draw in random.random(2).tolist()]
    shorter, longer = sorted((first, second), key=len)
    shared = min(len(shorter), max(lengths))
    beyond = [max(0, length - len(longer)) for length in lengths]
    children = _deal(shorter, longer, random.random((shared, 2 * first.shape[1])), fresh(sum(beyond)), *lengths)
    return children[: lengths[0]], children[lengths[0] :]


def mutate_points(points: Reals, random: Generator) -> Reals:
    """On average one point moves, in all of its coordinates."""
    chosen, mutated = random.random(len(points)) * len(points) < 1, points.copy()
    mutated[chosen] = polynomial_mutation(points[chosen], random)
    return mutated


@inner
def _spread(room: float, gap: float, draw: float) -> float:
    """How far a child lies from the parents' middle, in half gaps, with `room` left before the bound."""
    reach = draw * (2 - (gap / (gap + 2 * room)) ** (SBX_INDEX + 1))
    return math.exp(math.log(reach if reach <= 1 else 1 / (2 - reach)) / (SBX_INDEX + 1))


@inner
def _cross(first: float, second: float, draw: float, swap: float) -> tuple[float, float]:
    low, high = min(first, second), max(first, second)
    gap, middle = high - low, (low + high) / 2
    if gap < 1e-14:
        return first, second
    lower = max(middle - _spread(low, gap, draw) * gap / 2, 0.0)
    higher = min(middle + _spread(1 - high, gap, draw) * gap / 2, 1.0)
    return (higher, lower) if swap < 0.5 else (lower, higher)


@kernel
def _sbx(first: Reals, second: Reals, rate: float, draws: Reals) -> Reals:
    children = np.empty((2, len(first)))
    for gene in range(len(first)):
        pair = first[gene], second[gene]
        children[0, gene], children[1, gene] = (
            _cross(*pair, draws[1, gene], draws[2, gene]) if draws[0, gene] < rate else pair
        )
    return children


@kernel
def _deal(shorter: Reals, longer: Reals, draws: Reals, fresh: Reals, first_length: int, second_length: int) -> Reals:
    """Both children's points, one list after the other. Each row of `draws` crosses a pair of points."""
    children, width = np.empty((first_length + second_length, longer.shape[1])), longer.shape[1]
    fresh_for_first = max(0, first_length - len(longer))
    for place in range(max(first_length, second_length)):
        for axis in range(width):
            if place < len(shorter):
                one, other = _cross(
                    shorter[place, axis], longer[place, axis], draws[place, axis], draws[place, width + axis]
                )
            elif place < len(longer):
                one = other = longer[place, axis]
            else:
                one = fresh[place - len(longer), axis] if place < first_length else 0.0
                other = fresh[fresh_for_first + place - len(longer), axis] if place < second_length else 0.0
            if place < first_length:
                children[place, axis] = one
            if place < second_length:
                children[first_length + place, axis] = other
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
