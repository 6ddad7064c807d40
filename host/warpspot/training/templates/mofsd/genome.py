"""A candidate spotter's genes, and how they are made and passed on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from warpspot.model.arrays import Bytes
from warpspot.training.templates.mofsd.protocol import FEWEST_POINTS, MOST_POINTS
from warpspot.training.templates.optimiser import operators
from warpspot.training.templates.optimiser.population import Marks
from warpspot.training.templates.optimiser.weights import Reals

_MUTATION_RATE = 1 / 6
_USUAL_CHANNELS = 4


class Genome(NamedTuple):
    mask: Marks
    points: Reals  # with every coordinate, selected or not, from 0 to 1
    penalty: Reals  # one number from 0 to 1
    window: int


@dataclass(frozen=True, eq=False)
class Operators:
    levels: Bytes  # of the steps that new points are drawn from, or the two corners of their box
    informed: bool
    windows: tuple[int, int]

    def create(self, random: Generator) -> Genome:
        channels = self.levels.shape[1]
        density = min(0.5, _USUAL_CHANNELS / channels) if self.informed else 0.5
        return Genome(
            _not_empty(np.less(random.random(channels), density), random),
            self._fresh(int(random.integers(FEWEST_POINTS, MOST_POINTS, endpoint=True)), random),
            random.random(1),
            int(random.integers(*self.windows, endpoint=True)),
        )

    def breed(self, first: Genome, second: Genome, random: Generator) -> tuple[Genome, Genome]:
        masks = operators.uniform_crossover(first.mask, second.mask, random)
        points = operators.random_length_crossover(
            first.points, second.points, FEWEST_POINTS, MOST_POINTS, lambda count: self._fresh(count, random), random
        )
        penalties = operators.sbx(first.penalty, second.penalty, random)
        windows = operators.nadx(first.window, second.window, *self.windows, random)
        one, other = (
            self._mutated(Genome(*genes), random) for genes in zip(masks, points, penalties, windows, strict=True)
        )
        return one, other

    def _mutated(self, genome: Genome, random: Generator) -> Genome:
        mask, points, penalty, window = genome
        in_mask, in_points, in_penalty, in_window = (random.random(4) < _MUTATION_RATE).tolist()
        if in_mask:
            mask = operators.bit_flip(mask, random)
        if in_points:
            points = operators.mutate_points(points, random)
        if in_penalty:
            penalty = operators.polynomial_mutation(penalty, random)
        if in_window:
            low, span = self.windows[0], self.windows[1] - self.windows[0]
            window = low + round(
                span * operators.polynomial_mutation(np.array([(window - low) / max(span, 1)]), random)[0]
            )
        return Genome(_not_empty(mask, random), points, penalty, window)

    def _fresh(self, count: int, random: Generator) -> Reals:
        if self.informed:
            return np.asarray(self.levels[(random.random(count) * len(self.levels)).astype(np.int64)] / 255)
        low, high = self.levels / 255
        return np.asarray(low + (high - low) * random.random((count, len(low))))


def _not_empty(mask: Marks, random: Generator) -> Marks:
    return mask if mask.any() else np.asarray(np.arange(len(mask)) == random.integers(len(mask)))
