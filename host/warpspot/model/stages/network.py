"""A network of bytes."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from warpspot.model.arrays import Bytes, Words
from warpspot.model.schema import Part, require

MAX_INPUTS = 2048
SHIFT = 8

Number = TypeVar("Number", bound=np.generic)
Weight = Annotated[int, Meta(ge=-127, le=127)]


class Layer(Part, frozen=True, omit_defaults=True):
    """A unit gives (bias + weights . inputs) >> shift, clamped to a byte or, in the last layer, to an int16.

    A layer with several copies is a dilated convolution: it reads the layer before it at that many steps, oldest first.
    """

    weights: Annotated[tuple[tuple[Weight, ...], ...], Meta(min_length=1, max_length=512)]  # by unit
    biases: tuple[Annotated[int, Meta(ge=-(2**30), le=2**30)], ...]
    shift: Annotated[int, Meta(ge=0, le=SHIFT)] = SHIFT
    copies: Annotated[int, Meta(ge=1, le=8)] = 1
    spacing: Annotated[int, Meta(ge=1, le=16)] = 1  # steps from one copy to the next

    @property
    def reach(self) -> int:
        """Steps from its oldest copy to its newest."""
        return (self.copies - 1) * self.spacing

    @property
    def inputs(self) -> int:
        return len(self.weights[0])

    @property
    def padded_inputs(self) -> int:
        """The device multiplies four at a time."""
        return -(-self.inputs // 4) * 4

    def check(self, inputs: int, copies: bool = False) -> None:
        require(copies or self.copies == 1, "only a detector's later layers can read several steps")
        require(len(self.biases) == len(self.weights), "a layer does not have one bias per unit")
        require(0 < inputs <= MAX_INPUTS and {*map(len, self.weights)} == {inputs}, "a layer does not match its inputs")


def check_layers(layers: Sequence[Layer], inputs: int, outputs: int, in_time: bool = False) -> None:
    for layer in layers:
        layer.check(inputs * layer.copies, in_time and layer is not layers[0])
        inputs = len(layer.weights)
    require(bool(layers) and inputs == outputs, "the network's outputs do not match the labels")


def side_by_side(signals: NDArray[Number], copies: int, spacing: int) -> NDArray[Number]:
    """Each row followed by those that come after it at this spacing."""
    rows = len(signals) - (copies - 1) * spacing
    return np.concatenate([signals[copy * spacing :][:rows] for copy in range(copies)], 1) if copies > 1 else signals


class Network:
    """Its inputs are steps in a row. Before the first, all is as at the first."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        # Sums stay far below 2^53, so floats are exact, and many times faster.
        self._layers = [
            (each, np.array(each.weights, float).T / 2**each.shift, np.array(each.biases) / 2**each.shift)
            for each in layers
        ]
        self._past: dict[int, NDArray[np.float64]] = {}

    def run(self, inputs: Bytes) -> Words:
        outputs = np.empty((len(inputs), len(self._layers[-1][2])), np.int16)
        for first in range(0, len(inputs), 512):  # which keeps the work in the cache
            signals = inputs[first : first + 512].astype(float)
            for index, (layer, weights, biases) in enumerate(self._layers):
                if layer.reach:
                    signals = np.vstack([self._past.get(index, signals[:1].repeat(layer.reach, axis=0)), signals])
                    self._past[index] = signals[-layer.reach :]
                low, high = (-32768, 32767) if index == len(self._layers) - 1 else (0, 255)
                signals = side_by_side(signals, layer.copies, layer.spacing) @ weights
                signals += biases
                np.floor(signals, out=signals).clip(low, high, out=signals)
            outputs[first : first + 512] = signals
        return outputs
