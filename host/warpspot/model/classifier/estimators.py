"""Features become a score for each label."""

from collections.abc import Callable

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.model.classifier.features import Codes, network_inputs
from warpspot.model.classifier.forest import Forest
from warpspot.model.classifier.schema import Bayes, Linear, Perceptron
from warpspot.model.stages.network import Network
from warpspot.recordings.recording import Indices

MOST_DEVIATIONS = 2047


def scorer(estimator: Perceptron | Linear | Bayes | Forest) -> Callable[[Bytes, Codes], Indices]:
    """A function of the shape and the statistics, with a row for each gesture."""
    match estimator:
        case Perceptron(layers):
            network = Network(layers)
            return lambda shape, codes: network.run(network_inputs(shape, codes)).astype(np.int64)
        case Linear(layer):
            weights, biases = np.array([(0,) * layer.inputs, *layer.weights]).T, np.array([0, *layer.biases])
            return lambda _, codes: biases + (codes >> 8) @ weights + ((codes & 255) @ weights >> 8)
        case Bayes():
            tables = list(zip(np.array(estimator.means), np.array(estimator.gains), estimator.biases, strict=True))
            return lambda _, codes: np.column_stack(
                [
                    bias - (np.minimum(abs(codes - means) * gains >> 16, MOST_DEVIATIONS) ** 2).sum(axis=1)
                    for means, gains, bias in tables
                ]
            )
        case Forest():
            nodes = np.array([estimator.features, estimator.thresholds, estimator.lefts, estimator.rights], np.int64).T
            votes = np.array([vote for leaf in estimator.leaves for vote in leaf], np.int64).reshape(-1, 2)
            forest = np.array(estimator.roots), nodes.copy(), np.cumsum([0, *map(len, estimator.leaves)]), votes
            return lambda _, codes: _count(codes, *forest, np.array(estimator.biases), estimator.decisive)


@kernel
def _count(
    codes: Codes, roots: Indices, nodes: Indices, edges: Indices, votes: Indices, biases: Indices, decisive: int
) -> Indices:
    scores = np.zeros((len(codes), len(biases)), np.int64) + biases
    for row in range(len(codes)):
        decided = False
        for link in roots:
            while link >= 0:
                link = nodes[link, 2 + (codes[row, nodes[link, 0]] > nodes[link, 1])]
            for vote in range(edges[~link], edges[~link + 1]):
                scores[row, votes[vote, 0]] += votes[vote, 1]
                decided = scores[row, votes[vote, 0]] > decisive
                if decided:
                    break
            if decided:
                break
    return scores
