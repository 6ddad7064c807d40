"""Fitting a small network of rectified units."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.model.stages.network import side_by_side
from warpspot.progress import advance
from warpspot.recordings.recording import Indices

Singles = NDArray[np.float32]
Weights = list[tuple[Singles, Singles]]  # each layer's matrix, inputs by outputs, and its biases

_BATCH = 128
_RATE = 0.01
_DECAY = 0.05
_SMOOTHING = 0.05


class Learner:
    """A network in floats, and AdamW at a rate that falls to zero."""

    def __init__(self, shapes: Sequence[tuple[int, int]], rate: float, decay: float, random: Generator) -> None:
        """`shapes` has each layer's inputs and units."""
        parts = [shape for inputs, units in shapes for shape in [(inputs, units), (units,)]]
        edges = np.cumsum([np.prod(shape) for shape in parts])
        self._state, self._rate, self._decay = np.zeros((4, edges[-1]), np.float32), rate, decay
        self.layers, self.gradients = (_layers(each, edges, parts) for each in self._state[:2])
        for matrix, _ in self.layers:
            matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)

    def forward(self, signals: Singles, spacings: Sequence[int] = ()) -> Singles:
        """A layer that has room for several copies of the one before reads rows this far apart."""
        self._inputs: list[Singles] = []
        self._spacings = spacings or [1] * len(self.layers)
        for (matrix, biases), spacing in zip(self.layers, self._spacings, strict=True):
            signals = np.maximum(signals, 0, out=signals) if self._inputs else signals
            self._inputs.append(side_by_side(signals, len(matrix) // signals.shape[1], spacing))
            signals = self._inputs[-1] @ matrix
            signals += biases
        return signals

    def backward(self, errors: Singles) -> None:
        """Fill in the gradients, from the slopes of the loss at the latest outputs."""
        for index in reversed(range(len(self.layers))):
            np.matmul(self._inputs[index].T, errors, out=self.gradients[index][0])
            np.matmul(np.ones(len(errors), np.float32), errors, out=self.gradients[index][1])
            if index:
                units = len(self.layers[index - 1][1])
                errors = _gather(errors @ self.layers[index][0].T, self._inputs[index], units, self._spacings[index])

    def updates(self, count: int) -> Iterator[int]:
        """Descends the gradients that each turn of the loop leaves."""
        with threadpool_limits(1):  # threads would add up floats in an order that varies
            for update in range(count):
                if update % 100 == 0:
                    advance("fitting", update / count)
                yield update
                _descend(self._state, self._rate * min((update + 1) / 100, 1 - update / count), self._decay, update + 1)

    def weights(self, centre: Singles, scale: Singles) -> Weights:
        """For raw inputs, where it was given (inputs - centre) * scale."""
        first = self.layers[0][0] * scale[:, None]
        return [(first, self.layers[0][1] - centre @ first), *self.layers[1:]]


def fit_weights(inputs: Bytes, classes: Indices, sizes: Sequence[int], steps: int, random: Generator) -> Weights:
    """To tell the class of each row. `sizes` ends with the number of classes."""
    sample = inputs[:: len(inputs) // 20_000 + 1]
    centre, scale = sample.mean(axis=0).astype(np.float32), (1 / (sample.std(axis=0) + 8)).astype(np.float32)
    learner = Learner(list(pairwise([inputs.shape[1], *sizes])), _RATE, _DECAY, random)
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(steps * _BATCH // len(inputs) + 1)])
    for step in learner.updates(steps):
        batch = order[step * _BATCH : (step + 1) * _BATCH]
        errors = odds_of(learner.forward((inputs[batch] - centre) * scale))
        cross_entropy_slopes(errors, classes[batch], _SMOOTHING)
        learner.backward(errors)
    return learner.weights(centre, scale)


def odds_of(outputs: Singles) -> Singles:
    return np.exp(outputs.clip(-40, 40, out=outputs), out=outputs)


@kernel
def cross_entropy_slopes(odds: Singles, classes: Indices, smoothing: float) -> Singles:
    """Turns odds into slopes, which are 0 for a class below 0. Gives the chance that each row was given of class 0."""
    nulls, even = np.empty(len(odds), np.float32), np.float32(smoothing / odds.shape[1])
    for row in range(len(odds)):
        scale = np.float32(1) / odds[row].sum()
        nulls[row] = odds[row, 0] * scale
        for column in range(odds.shape[1]):
            odds[row, column] = odds[row, column] * scale - even if classes[row] >= 0 else 0
        if classes[row] >= 0:
            odds[row, classes[row]] -= 1 - smoothing
    return nulls


@kernel
def _gather(errors: Singles, inputs: Singles, units: int, spacing: int) -> Singles:
    """Takes errors back through `side_by_side` and a rectifier."""
    copies = errors.shape[1] // units
    gathered = np.zeros((len(errors) + (copies - 1) * spacing, units), np.float32)
    for row in range(len(errors)):
        for copy in range(copies):
            into, own, signal = gathered[row + copy * spacing], errors[row, copy * units :], inputs[row, copy * units :]
            for unit in range(units):
                into[unit] += own[unit] * np.float32(signal[unit] > 0)
    return gathered


def _layers(flat: Singles, edges: Indices, shapes: Sequence[tuple[int, ...]]) -> Weights:
    parts = [part.reshape(shape) for part, shape in zip(np.split(flat, edges[:-1]), shapes, strict=True)]
    return list(zip(parts[::2], parts[1::2], strict=True))


@kernel
def _descend(state: Singles, rate: float, decay: float, step: int) -> None:
    values, slopes, mean, square = state[0], state[1], state[2], state[3]
    size, keep = np.float32(rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)), np.float32(1 - rate * decay)
    tenth, hundredth = np.float32(0.1), np.float32(0.01)
    least = np.float32(1e-12)  # which keeps dead units from denormals
    for index in range(len(values)):
        mean[index] += tenth * (slopes[index] + least - mean[index])
        square[index] += hundredth * (slopes[index] * slopes[index] + least - square[index])
        values[index] = keep * values[index] - size * mean[index] / np.sqrt(square[index])
