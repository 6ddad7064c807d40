"""Fitting a small network of rectified units."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.progress import advance
from warpspot.recordings.recording import Indices

Singles = NDArray[np.float32]
Weights = list[tuple[Singles, Singles]]  # each layer's matrix, inputs by outputs, and its biases

_BATCH = 128
_RATE = 0.01
_DECAY = 0.05
_SMOOTHING = 0.05


def fit_weights(inputs: Bytes, classes: Indices, sizes: Sequence[int], steps: int, random: Generator) -> Weights:
    """AdamW, at a rate that falls to zero. `sizes` ends with the number of classes."""
    sample = inputs[:: len(inputs) // 20_000 + 1]
    centre, scale = sample.mean(axis=0).astype(np.float32), (1 / (sample.std(axis=0) + 8)).astype(np.float32)
    shapes = [shape for rows, columns in pairwise([inputs.shape[1], *sizes]) for shape in [(rows, columns), (columns,)]]
    edges = np.cumsum([np.prod(shape) for shape in shapes])
    values, slopes, mean, square = np.zeros((4, edges[-1]), np.float32)
    layers, gradients = (_layers(each, edges, shapes) for each in (values, slopes))
    for matrix, _ in layers:
        matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)
    targets = (np.eye(sizes[-1]) * (1 - _SMOOTHING) + _SMOOTHING / sizes[-1]).astype(np.float32)
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(steps * _BATCH // len(inputs) + 1)])

    with threadpool_limits(1):  # threads would add up floats in an order that varies
        for step in range(steps):
            if step % 100 == 0:
                advance("fitting", step / steps)
            batch = order[step * _BATCH : (step + 1) * _BATCH]
            backpropagate(layers, (inputs[batch] - centre) * scale, targets[classes[batch]], gradients)
            _descend(values, slopes, mean, square, _RATE * min((step + 1) / 100, 1 - step / steps), step + 1)

    first = layers[0][0] * scale[:, None]
    return [(first, layers[0][1] - centre @ first), *layers[1:]]


def backpropagate(layers: Weights, inputs: Singles, targets: Singles, gradients: Weights) -> None:
    """Fill in the gradients of the cross-entropy, summed over the rows."""
    signals = [inputs]
    for matrix, biases in layers[:-1]:
        signals.append(np.maximum(signals[-1] @ matrix + biases, 0))
    odds = np.exp(np.minimum(signals[-1] @ layers[-1][0] + layers[-1][1], 60))
    errors = odds / (odds @ np.ones(odds.shape[1], np.float32) + 1e-30)[:, None] - targets
    for index in reversed(range(len(layers))):
        np.matmul(signals[index].T, errors, out=gradients[index][0])
        errors.sum(axis=0, out=gradients[index][1])
        if index:
            errors = (errors @ layers[index][0].T) * (signals[index] > 0)


def _layers(flat: Singles, edges: Indices, shapes: Sequence[tuple[int, ...]]) -> Weights:
    parts = [part.reshape(shape) for part, shape in zip(np.split(flat, edges[:-1]), shapes, strict=True)]
    return list(zip(parts[::2], parts[1::2], strict=True))


@kernel
def _descend(values: Singles, slopes: Singles, mean: Singles, square: Singles, rate: float, step: int) -> None:
    size, keep = np.float32(rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)), np.float32(1 - rate * _DECAY)
    tenth, hundredth = np.float32(0.1), np.float32(0.01)
    least = np.float32(1e-12)  # which keeps dead units from denormals
    for index in range(len(values)):
        mean[index] += tenth * (slopes[index] + least - mean[index])
        square[index] += hundredth * (slopes[index] * slopes[index] + least - square[index])
        values[index] = keep * values[index] - size * mean[index] / np.sqrt(square[index])
