"""What a classifier has learned."""

from collections import Counter
from functools import reduce

import numpy as np

from warpspot.model.classifier.forest import Forest
from warpspot.model.classifier.schema import Classifier, Perceptron
from warpspot.model.explanation import Explanation, explain_slopes


def explain(model: Classifier) -> Explanation:
    channels, estimator = model.sensor.channels, model.estimator
    if model.shape and isinstance(estimator, Perceptron):
        points = np.arange(len(channels) * model.shape.points).reshape(len(channels), -1)
        weights = [np.array(each.weights, float) for each in estimator.layers]
        slopes = reduce(lambda below, own: own @ below, weights)
        return explain_slopes(
            (slopes - slopes.mean(axis=0))[:, points], abs(weights[0]).sum(axis=0)[points].sum(axis=1)
        )
    reads = Counter(estimator.features if isinstance(estimator, Forest) else range(len(model.statistics)))
    most_read = (model.statistics[index] for index, _ in reads.most_common(3))
    examples = ", ".join(f"{each.measure.replace('_', ' ')} of {channels[each.channel].name}" for each in most_read)
    caption = f"Told apart by {len(model.statistics)} statistics, such as the {examples}"
    shares = np.bincount([each.channel for each in model.statistics], minlength=len(channels)) / len(model.statistics)
    return Explanation([(None, caption)] * len(model.labels), shares)
