import numpy as np
import pytest
from dtlz import REFERENCE, Dtlz, distance_to_the_front
from hypothesis import given
from hypothesis import strategies as st
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from pymoo.util.ref_dirs import get_reference_directions
from warpspot.training.templates.optimiser.evolution import Optimiser
from warpspot.training.templates.optimiser.population import admit, choose_parents, found_population
from warpspot.training.templates.optimiser.weights import das_dennis, neighbourhoods


@pytest.mark.parametrize(("objectives", "divisions", "count"), [(3, 12, 91), (5, 6, 210)])
def test_the_weights_are_pymoos(objectives, divisions, count):
    weights = das_dennis(objectives, divisions)
    theirs = get_reference_directions("das-dennis", objectives, n_partitions=divisions)
    assert len(weights) == count
    assert sorted(weights.round(9).tolist()) == sorted(theirs.round(9).tolist())
    nearby = neighbourhoods(weights, 20)
    assert nearby.diagonal().all()
    assert set(nearby.sum(axis=1)) == {20}


def plain_leaver(population):
    """The paper's rules of removal, case by case."""
    _, ideal, objectives, violations, regions, _ = population
    counts, everyone = np.bincount(regions)[regions], range(len(regions))
    if infeasible := [slot for slot in everyone if violations[slot] > 0]:
        return max([slot for slot in infeasible if counts[slot] > 1] or infeasible, key=violations.__getitem__)
    own = population.directions[regions]
    along = ((objectives - ideal) * own).sum(axis=1)
    pbi = along + 5 * np.linalg.norm(objectives - ideal - along[:, None] * own, axis=1)
    fronts, levels = NonDominatedSorting().do(objectives, return_rank=True)

    def most_crowded(slots):
        return regions[max(slots, key=lambda slot: (counts[slot], pbi[regions == regions[slot]].sum()))]

    def locate_worst():
        return max(np.flatnonzero(regions == most_crowded(everyone)), key=lambda slot: (levels[slot], pbi[slot]))

    sharing = [slot for slot in fronts[-1] if regions[slot] == most_crowded(fronts[-1])]
    if len(fronts) == 1 or counts[sharing[0]] == 1:
        return locate_worst()
    return max(sharing, key=pbi.__getitem__)


@given(seed=st.integers(0, 10_000), infeasible=st.sampled_from([0, 0.3]), on_a_front=st.booleans())
def test_removal_follows_the_plain_rules(seed, infeasible, on_a_front):
    random, weights = np.random.default_rng(seed), das_dennis(3, 3)
    points = random.dirichlet([1] * 3, 40) if on_a_front else random.random((40, 3))
    violations = random.random(40) * (random.random(40) < infeasible)
    population, spare = found_population(weights, points[:10], violations[:10]), 10
    for point, violation in zip(points[10:], violations[10:], strict=True):
        np.minimum(population.ideal, point, out=population.ideal)
        population.objectives[spare], population.violations[spare] = point, violation
        spare = admit(population, spare)
        assert spare == plain_leaver(population)


def test_parents_are_two_members_mostly_nearby_and_feasible():
    random, regions, violations = np.random.default_rng(0), np.arange(11) % 10, np.arange(11.0) % 2
    pairs = np.array([choose_parents(regions, violations, 10, regions[:10] < 4, random.random(5)) for _ in range(2000)])
    assert (pairs[:, 0] != pairs[:, 1]).all()
    assert set(pairs.ravel()) == set(range(10))
    assert (pairs < 4).mean() == pytest.approx(0.94, abs=0.02)
    assert (violations[pairs[:, 0]] == 0).mean() == pytest.approx(0.75, abs=0.03)


def test_stopping_on_the_way_changes_nothing():
    problem, fronts = Dtlz("c2dtlz2", 3), []
    for stops in ([3000], [500, 777, 3000]):
        search = Optimiser(problem, problem.weights, np.random.default_rng(0))
        for stop in stops:
            search.run(stop)
        fronts.append([member.genome.tolist() for member in search.front()])
    assert fronts[0] == fronts[1] != []
    assert not problem.evaluate(fronts[0])[1].any()


@pytest.mark.parametrize("name", ["dtlz2", "c2dtlz2"])
def test_it_reaches_the_true_front(name):
    assert np.median([distance_to_the_front(name, 3, seed) for seed in range(5)]) < 3 * REFERENCE[name][3][1]
