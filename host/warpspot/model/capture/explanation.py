import numpy as np

from warpspot.model.capture.schema import Capture
from warpspot.model.explanation import Explanation


def explain(model: Capture) -> Explanation:
    return Explanation([], np.zeros(len(model.sensor.channels)))
