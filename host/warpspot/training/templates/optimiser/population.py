"""Who mates and who leaves, by dominance and decomposition (Li, Deb, Zhang and Kwong, 2015)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpspot.compiled import inner, kernel
from warpspot.training.templates.optimiser.weights import Reals

Slots = NDArray[np.int64]
Marks = NDArray[np.bool_]

PBI_PENALTY = 5.0
LOCAL_MATING = 0.9


class Population(NamedTuple):
    """A slot for each weight and a spare one, which is where a child waits for the verdict."""

    directions: Reals  # the weights, at unit length
    ideal: Reals  # the least of each objective so far
    objectives: Reals
    violations: Reals
    regions: Slots
    dominated_by: Marks  # [a, b] is true if b dominates a


def found_population(weights: Reals, objectives: Reals, violations: Reals) -> Population:
    """Founder i belongs to subregion i, wherever it lies. The last slot is the spare."""
    slots = np.vstack([objectives, objectives[:1]])
    return Population(
        weights / np.linalg.norm(weights, axis=1, keepdims=True),
        objectives.min(axis=0),
        slots,
        np.append(violations, 0.0),
        np.append(np.arange(len(weights)), 0),
        np.asarray((slots <= slots[:, None]).all(axis=2) & (slots < slots[:, None]).any(axis=2)),
    )


@kernel
def choose_parents(regions: Slots, violations: Reals, spare: int, nearby: Marks, draws: Reals) -> tuple[int, int]:
    """Two members, each the less infeasible of a random pair. `draws` are five uniform numbers."""
    pool = np.empty(len(regions), np.int64)
    size = 0
    for local in (draws[0] < LOCAL_MATING, False):
        size = 0
        for slot in range(len(regions)):
            if slot != spare and (nearby[regions[slot]] or not local):
                pool[size] = slot
                size += 1
        if size >= 2:
            break
    for parent in range(2):
        one, other = int(draws[1 + 2 * parent] * size), int(draws[2 + 2 * parent] * size)
        winner = other if violations[pool[other]] < violations[pool[one]] else one
        size -= 1
        pool[winner], pool[size] = pool[size], pool[winner]  # out of the second draw's reach
    return pool[size + 1], pool[size]


@kernel
def admit(population: Population, child: int) -> int:
    """Place the child, whose objectives are in its slot, and give the slot that must go: perhaps its own."""
    objectives, regions = population.objectives, population.regions
    nearest = np.inf
    for region in range(len(population.directions)):
        _, aside = _along_and_aside(objectives, child, population.ideal, population.directions, region)
        if aside < nearest:
            nearest, regions[child] = aside, region
    counts = np.zeros(len(population.directions), np.int64)
    for slot in range(len(regions)):
        counts[regions[slot]] += 1
        better = worse = False
        for objective in range(objectives.shape[1]):
            better |= objectives[child, objective] < objectives[slot, objective]
            worse |= objectives[child, objective] > objectives[slot, objective]
        population.dominated_by[slot, child] = better and not worse
        population.dominated_by[child, slot] = worse and not better

    leaver = _most_infeasible(population.violations, regions, counts)
    return leaver if leaver >= 0 else _least_fit(population, counts)


@inner
def _along_and_aside(objectives: Reals, slot: int, ideal: Reals, directions: Reals, region: int) -> tuple[float, float]:
    along = aside = 0.0
    for objective in range(len(ideal)):
        along += (objectives[slot, objective] - ideal[objective]) * directions[region, objective]
    for objective in range(len(ideal)):
        aside += (objectives[slot, objective] - ideal[objective] - along * directions[region, objective]) ** 2
    return along, aside**0.5


@kernel
def _most_infeasible(violations: Reals, regions: Slots, counts: Slots) -> int:
    """One that shares its subregion goes before one that is alone. -1 if all are feasible."""
    leaver, worst = -1, (False, 0.0)
    for slot in range(len(violations)):
        rank = (counts[regions[slot]] > 1, violations[slot])
        if violations[slot] > 0 and rank > worst:
            leaver, worst = slot, rank
    return leaver


@kernel
def _levels(dominated_by: Marks) -> Slots:
    """Non-domination levels from 0: each is what nothing still unranked dominates."""
    size = len(dominated_by)
    levels, unranked = np.zeros(size, np.int64), np.ones(size, np.bool_)
    for level in range(size):
        for slot in range(size):
            if unranked[slot]:
                dominated = False
                for other in range(size):
                    dominated |= dominated_by[slot, other] & unranked[other]
                levels[slot] += dominated
        for slot in range(size):
            unranked[slot] = levels[slot] > level
        if not unranked.any():
            break
    return levels


@kernel
def _least_fit(population: Population, counts: Slots) -> int:
    """In the most crowded subregion that holds the last level, the worst member by level and then by PBI.

    A member that is alone in its subregion is spared, and the most crowded subregion of all gives way.
    """
    regions, levels = population.regions, _levels(population.dominated_by)
    pbi, sums = np.empty(len(regions)), np.zeros(len(counts))
    last_level = 0
    for slot in range(len(regions)):
        along, aside = _along_and_aside(
            population.objectives, slot, population.ideal, population.directions, regions[slot]
        )
        pbi[slot] = along + PBI_PENALTY * aside
        sums[regions[slot]] += pbi[slot]
        last_level = max(last_level, levels[slot])
    leaver, worst = 0, (False, 0, 0.0, 0, 0, 0.0)
    for slot in range(len(regions)):
        region = regions[slot]
        exposed = levels[slot] == last_level and counts[region] > 1
        rank = (exposed, counts[region], sums[region], region, levels[slot], pbi[slot])
        if rank > worst:
            leaver, worst = slot, rank
    return leaver
