"""The search loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from warpspot.progress import advance
from warpspot.training.templates.optimiser.population import Population, admit, choose_parents, found_population
from warpspot.training.templates.optimiser.weights import Reals, neighbourhoods

Genome = TypeVar("Genome")

NEIGHBOURS = 20


class Problem(Protocol[Genome]):
    def create(self, random: np.random.Generator) -> Genome: ...

    def breed(self, first: Genome, second: Genome, random: np.random.Generator) -> tuple[Genome, Genome]: ...

    def evaluate(self, genomes: Sequence[Genome]) -> tuple[Reals, Reals]:
        """For each genome a row of objectives to minimise, and a violation that is 0 when feasible."""


class Solution(NamedTuple, Generic[Genome]):
    genome: Genome
    objectives: Reals


@dataclass(eq=False)
class State(Generic[Genome]):
    """All that a search has to remember."""

    population: Population
    genomes: list[Genome]  # by slot
    random: np.random.Generator
    spare: int  # the slot that is free for a child
    unvisited: list[int]  # weights, in this generation
    evaluations: int


class Optimiser(Generic[Genome]):
    """One member per weight. Objectives are not normalised, so they should be of like size."""

    def __init__(self, problem: Problem[Genome], weights: Reals, start: np.random.Generator | State[Genome]) -> None:
        self._problem, self._nearby = problem, neighbourhoods(weights, NEIGHBOURS)
        if not isinstance(start, State):
            founders = [problem.create(start) for _ in weights]
            population = found_population(weights, *problem.evaluate(founders))
            start = State(population, [*founders, founders[0]], start, len(founders), [], len(founders))
        self.state = start

    def run(self, evaluations: int) -> None:
        """Go on until this many have been made in all. Stopping on the way does not change the outcome."""
        now = self.state
        population, genomes, random = now.population, now.genomes, now.random
        while now.evaluations < evaluations:
            advance("searching", now.evaluations / evaluations)
            now.unvisited = now.unvisited or random.permutation(len(self._nearby)).tolist()
            nearby = self._nearby[now.unvisited.pop()]
            first, second = choose_parents(
                population.regions, population.violations, now.spare, nearby, random.random(5)
            )
            children = self._problem.breed(genomes[first], genomes[second], random)
            objectives, violations = self._problem.evaluate(children)
            np.minimum(population.ideal, objectives.min(axis=0), out=population.ideal)
            for index, child in enumerate(children):
                slot, genomes[now.spare] = now.spare, child
                population.objectives[slot], population.violations[slot] = objectives[index], violations[index]
                now.spare = admit(population, slot)
            now.evaluations += len(children)

    def front(self) -> list[Solution[Genome]]:
        """The feasible members that no other feasible member dominates."""
        population, genomes = self.state.population, self.state.genomes
        feasible = population.violations == 0
        feasible[self.state.spare] = False
        best = feasible & ~population.dominated_by[:, feasible].any(axis=1)
        return [Solution(genomes[slot], population.objectives[slot].copy()) for slot in np.flatnonzero(best)]
