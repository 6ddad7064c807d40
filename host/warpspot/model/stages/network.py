"""A network of bytes."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from warpspot.model.arrays import Bytes, Words
from warpspot.model.schema import Part, require

MAX_INPUTS = 2048
SHIFT = 8

Weight = Annotated[int, Meta(ge=-127, le=127)]


class Layer(Part, frozen=True):
    """A unit gives (bias + weights . inputs) >> 8, clamped to a byte or, in the last layer, to an int16."""

    weights: Annotated[tuple[tuple[Weight, ...], ...], Meta(min_length=1, max_length=255)]  # by unit
    biases: tuple[Annotated[int, Meta(ge=-(2**30), le=2**30)], ...]

    @property
    def inputs(self) -> int:
        return len(self.weights[0])

    @property
    def padded_inputs(self) -> int:
        """The device multiplies four at a time."""
        return -(-self.inputs // 4) * 4

    def check(self, inputs: int) -> None:
        require(len(self.biases) == len(self.weights), "a layer does not have one bias per unit")
        require(0 < inputs <= MAX_INPUTS and {*map(len, self.weights)} == {inputs}, "a layer does not match its inputs")


def check_layers(layers: Sequence[Layer], inputs: int, outputs: int) -> None:
    for layer in layers:
        layer.check(inputs)
        inputs = len(layer.weights)
    require(bool(layers) and inputs == outputs, "the network's outputs do not match the labels")


class Network:
    def __init__(self, layers: Sequence[Layer]) -> None:
        # Sums stay far below 2^53, so floats are exact, and many times faster.
        self._layers = [
            (np.array(each.weights, float).T / 2**SHIFT, np.array(each.biases) / 2**SHIFT) for each in layers
        ]

    def run(self, inputs: Bytes) -> Words:
        outputs = np.empty((len(inputs), len(self._layers[-1][1])), np.int16)
        for first in range(0, len(inputs), 1024):  # which keeps the work in the cache
            signals = inputs[first : first + 1024].astype(float)
            for layer in self._layers:
                low, high = (-32768, 32767) if layer is self._layers[-1] else (0, 255)
                signals = np.floor(signals @ layer[0] + layer[1]).clip(low, high)
            outputs[first : first + 1024] = signals
        return outputs
