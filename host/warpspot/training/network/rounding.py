"""Rounding a network's weights to bytes."""

import numpy as np

from warpspot.model.arrays import Bytes
from warpspot.model.stages.network import SHIFT, Layer
from warpspot.recordings.recording import Floats
from warpspot.training.network.fitting import Weights

_HEADROOM = 1.1  # of a hidden unit, over its largest value in the sample


def blank_layers(inputs: int, sizes: list[int]) -> tuple[Layer, ...]:
    """Of the right size for an estimate of cost."""
    return tuple(
        Layer(((0,) * width,) * units, (0,) * units) for width, units in zip([inputs, *sizes], sizes, strict=False)
    )


def rounded(weights: Weights, sample: Bytes) -> tuple[tuple[Layer, ...], float]:
    """The layers, and how many of the last one's units make a unit of the fitted outputs."""
    signals, scales, layers = sample[:: len(sample) // 5000 + 1].astype(float), np.ones(sample.shape[1]), []
    for index, (fitted, biases) in enumerate(weights):
        matrix = fitted / scales[:, None]
        sums = signals @ matrix + biases
        if index < len(weights) - 1:  # a rectifier lets each unit have a scale of its own
            sizes = np.maximum(abs(matrix).max(axis=0) * 2**SHIFT / 127, _HEADROOM * sums.max(axis=0) / 255)
            scales = 1 / sizes.clip(1e-6)
        else:  # only differences matter
            matrix, biases = matrix - np.median(matrix, axis=1, keepdims=True), biases - biases.mean()
            scales = np.full(len(biases), 127 / 2**SHIFT / max(abs(matrix).max(), 1e-6))
        layers.append(rounded_layer(matrix * scales * 2**SHIFT, (biases * scales + 0.5) * 2**SHIFT, signals))
        signals = np.floor((signals @ np.array(layers[-1].weights).T + layers[-1].biases) / 2**SHIFT).clip(0, 255)
    return tuple(layers), float(scales[0])


def rounded_layer(matrix: Floats, biases: Floats, signals: Floats) -> Layer:
    """One input at a time, letting the later weights and the biases make up for each error on these signals."""
    mean, matrix = signals.mean(axis=0), matrix.astype(float)
    wanted, covariance = biases + mean @ matrix, np.atleast_2d(np.cov(signals, rowvar=False, bias=True))
    factor = np.linalg.cholesky(
        np.linalg.inv(covariance + np.eye(len(mean)) * (1e-3 * covariance.diagonal().mean() + 1e-3))
    ).T
    for row in range(len(matrix)):
        whole = matrix[row].round().clip(-127, 127)
        matrix[row:] -= np.outer(factor[row, row:] / factor[row, row], matrix[row] - whole)
        matrix[row] = whole
    offsets = (wanted - mean @ matrix).round().clip(-(2**30), 2**30)
    return Layer(tuple(map(tuple, matrix.T.astype(int).tolist())), tuple(offsets.astype(int).tolist()))
