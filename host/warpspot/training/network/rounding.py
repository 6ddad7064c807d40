"""Rounding a network's weights to bytes."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from warpspot.model.arrays import Bytes
from warpspot.model.stages.network import SHIFT, Layer, side_by_side
from warpspot.recordings.recording import Floats
from warpspot.training.network.fitting import Weights

UNIT = 16  # of an output, in a natural logarithm of odds
_HEADROOM = 1.1  # of a hidden unit, over its largest value in the sample


def blank_layers(inputs: int, sizes: list[int]) -> tuple[Layer, ...]:
    """Of the right size for an estimate of cost."""
    return tuple(map(blank_layer, [inputs, *sizes], sizes))


def blank_layer(inputs: int, units: int, copies: int = 1, spacing: int = 1) -> Layer:
    return Layer(((0,) * inputs * copies,) * units, (0,) * units, SHIFT, copies, spacing)


def rounded(weights: Weights, sample: Bytes, blanks: Sequence[Layer]) -> tuple[Layer, ...]:
    """Layers like the blanks, whose outputs are UNIT times the fitted ones. `sample` has inputs as they come."""
    signals, scales, layers = sample.astype(float), np.ones(sample.shape[1]), list[Layer]()
    for (fitted, biases), blank in zip(weights, blanks, strict=True):
        inputs, matrix = (
            side_by_side(signals, blank.copies, blank.spacing),
            fitted / np.tile(scales, blank.copies)[:, None],
        )
        finest = 127 / abs(matrix).max(axis=0).clip(1e-9)  # the largest scales that the weights' bytes can hold
        if len(layers) < len(weights) - 1:  # a rectifier lets each unit have a scale of its own
            filling = 255 / _HEADROOM / (inputs @ matrix + biases).max(axis=0).clip(1e-3)
            shift = int(np.log2(np.median(finest / filling)).clip(0, SHIFT))
            scales = np.minimum(filling, finest / 2**shift)
        else:
            shift, scales = int(np.log2(finest.min() / UNIT).clip(0, SHIFT)), np.full(len(biases), float(UNIT))
        layer = rounded_layer(matrix * scales * 2**shift, (biases * scales + 0.5) * 2**shift, inputs)
        layers.append(replace(layer, shift=shift, copies=blank.copies, spacing=blank.spacing))
        signals = np.floor((inputs @ np.array(layer.weights).T + layer.biases) / 2**shift).clip(0, 255)
    return tuple(layers)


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
