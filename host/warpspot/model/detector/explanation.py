"""What a detector has learned."""

import numpy as np

from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.explanation import Explanation, explain_network


def explain(model: Detector) -> Explanation:
    oldest_first = np.arange(model.layers[0].inputs).reshape(-1, len(model.taps))[:, ::-1]
    return explain_network(model.layers, range(2, PHASES * len(model.labels), PHASES), oldest_first)
