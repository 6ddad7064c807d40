"""What a model has learned, for the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from warpspot.model.stages.network import Layer
from warpspot.recordings.recording import Floats


@dataclass(frozen=True)
class Explanation:
    learned: list[tuple[Floats | None, str]]  # for each label a curve per channel, if there is one, and a caption
    channel_shares: Floats
    fronts: dict[str, list[tuple[int, float, bool, int]]] = field(default_factory=dict)  # channels, F1, chosen, number


def explain_network(
    layers: Sequence[Layer], outputs: Sequence[int], inputs_in_time: np.typing.ArrayLike
) -> Explanation:
    """`outputs` has one for each label. `inputs_in_time` has a row of the network's inputs for each channel."""
    weights, inputs = [np.array(each.weights, float) for each in layers], np.asarray(inputs_in_time)
    slopes, shares = reduce(lambda below, own: own @ below, weights), abs(weights[0]).sum(axis=0)[inputs].sum(axis=1)
    curves = [(slopes[output] - slopes.mean(axis=0))[inputs].T for output in outputs]
    caption = "The motion that the network's weights favour"
    return Explanation([(each - each.mean(axis=0), caption) for each in curves], shares / (shares.sum() or 1))
