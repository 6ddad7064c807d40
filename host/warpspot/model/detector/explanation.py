"""What a detector has learned."""

import numpy as np

from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.explanation import Explanation, explain_slopes


def explain(model: Detector) -> Explanation:
    """The network as if no unit ever cut off, so that each output has a slope for each channel at each past step."""
    weights = np.array(model.layers[0].weights, float).reshape(-1, len(model.sensor.channels), len(model.taps))
    slopes = weights[:, :, ::-1]  # oldest first
    for layer in model.layers[1:]:
        copies = np.split(np.array(layer.weights, float), layer.copies, axis=1)
        starts = range(0, layer.reach + 1, layer.spacing)
        slopes = sum(
            (
                np.pad(np.tensordot(own, slopes, 1), ((0, 0), (0, 0), (start, layer.reach - start)))
                for own, start in zip(copies, starts, strict=True)
            ),
            np.zeros(1),
        )
    phases = slopes[: 1 + PHASES * len(model.labels)]
    return explain_slopes(phases[2::PHASES] - phases.mean(axis=0), abs(weights).sum(axis=(0, 2)))
