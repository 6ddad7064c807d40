"""The DTLZ and C-DTLZ test problems, from pymoo, as the optimiser takes them."""

import numpy as np
from pymoo.indicators.igd import IGD
from pymoo.problems import get_problem
from warpspot.training.templates.optimiser.evolution import Optimiser
from warpspot.training.templates.optimiser.operators import polynomial_mutation, sbx
from warpspot.training.templates.optimiser.weights import das_dennis

# For 3 and for 5 objectives: the usual generations, and the median IGD of a plain implementation.
REFERENCE = {
    "dtlz1": {3: (400, 4.7e-4), 5: (600, 3.3e-4)},
    "dtlz2": {3: (250, 7.2e-4), 5: (350, 1.2e-3)},
    "dtlz3": {3: (1000, 1.3e-3), 5: (1000, 1.3e-3)},
    "dtlz4": {3: (600, 1.2e-4), 5: (1000, 9.3e-5)},
    "c1dtlz1": {3: (500, 2.8e-3), 5: (600, 2.1e-3)},
    "c2dtlz2": {3: (250, 5.0e-4), 5: (350, 9.0e-4)},
    "c3dtlz1": {3: (750, 2.2e-3), 5: (1250, 1.3e-3)},
    "c3dtlz4": {3: (750, 6.8e-3), 5: (1250, 4.3e-3)},
}


class Dtlz:
    def __init__(self, name, objectives):
        self.name, self.weights = name, das_dennis(objectives, {3: 12, 5: 6}[objectives])
        self.size = objectives + (4 if name.endswith("dtlz1") or name.startswith("c3") else 9)
        self.problem = get_problem(name, n_var=self.size, n_obj=objectives)

    def create(self, random):
        return random.random(self.size)

    def breed(self, first, second, random):
        return tuple(polynomial_mutation(child, random, 1 / self.size) for child in sbx(first, second, random, 0.5))

    def evaluate(self, genomes):
        results = {}
        self.problem._evaluate(np.array(genomes), results)  # its public form costs ten times as much
        excess = np.reshape(results.get("G", np.zeros(len(genomes))), (len(genomes), -1))
        return results["F"], np.maximum(excess, 0).sum(axis=1)

    def true_front(self):
        """Where the weights' rays meet the front."""
        if self.name == "c3dtlz1":
            return self.weights / (1 + self.weights.min(axis=1, keepdims=True))
        return self.problem.pareto_front(self.weights)


def distance_to_the_front(name, objectives, seed):
    problem = Dtlz(name, objectives)
    search = Optimiser(problem, problem.weights, np.random.default_rng(seed))
    search.run(REFERENCE[name][objectives][0] * len(problem.weights))
    return IGD(problem.true_front())(np.array([member.objectives for member in search.front()]))
