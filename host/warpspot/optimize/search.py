"""The search loop."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from warpspot.optimize.population import admit, choose_parents, found_population
from warpspot.optimize.weights import Reals, neighbourhoods

Genome = TypeVar("Genome")

NEIGHBOURS = 20


class Problem(Protocol[Genome]):
    def create(self, random: np.random.Generator) -> Genome: ...

    def breed(self, first: Genome, second: Genome, random: np.random.Generator) -> tuple[Genome, Genome]: ...

    def evaluate(self, genomes: Sequence[Genome]) -> tuple[Reals, Reals]:
        """For each genome a row of objectives to minimise, and a violation that is 0 when feasible."""


class Member(NamedTuple, Generic[Genome]):
    genome: Genome
    objectives: Reals


class Search(Generic[Genome]):
    """One member per weight. Objectives are not normalised, so they should be of like size."""

    def __init__(self, problem: Problem[Genome], weights: Reals, random: np.random.Generator) -> None:
        self._problem, self._random = problem, random
        self._nearby = neighbourhoods(weights, NEIGHBOURS)
        founders = [problem.create(random) for _ in weights]
        self._population = found_population(weights, *problem.evaluate(founders))
        self._genomes, self._spare = [*founders, founders[0]], len(founders)
        self._unvisited: list[int] = []
        self.evaluations = len(founders)

    def run(self, evaluations: int) -> None:
        """Go on until this many have been made in all. Stopping on the way does not change the outcome."""
        population, random = self._population, self._random
        while self.evaluations < evaluations:
            self._unvisited = self._unvisited or random.permutation(len(self._nearby)).tolist()
            nearby = self._nearby[self._unvisited.pop()]
            first, second = choose_parents(
                population.regions, population.violations, self._spare, nearby, random.random(5)
            )
            children = self._problem.breed(self._genomes[first], self._genomes[second], random)
            objectives, violations = self._problem.evaluate(children)
            np.minimum(population.ideal, objectives.min(axis=0), out=population.ideal)
            for index, child in enumerate(children):
                slot, self._genomes[self._spare] = self._spare, child
                population.objectives[slot], population.violations[slot] = objectives[index], violations[index]
                self._spare = admit(population, slot)
            self.evaluations += len(children)

    def front(self) -> list[Member[Genome]]:
        """The feasible members that no other feasible member dominates."""
        population = self._population
        feasible = population.violations == 0
        feasible[self._spare] = False
        best = feasible & ~population.dominated_by[:, feasible].any(axis=1)
        return [Member(self._genomes[slot], population.objectives[slot].copy()) for slot in np.flatnonzero(best)]
