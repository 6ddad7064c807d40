"""Fitting a decimator's scalings."""

from collections import defaultdict

import numpy as np

from warpspot.model.schema import Contract
from warpspot.model.stages.decimator import Scaling
from warpspot.recordings.recording import Indices
from warpspot.recordings.units import sensor_of


def fit_scalings(sums: Indices, sensor: Contract) -> tuple[Scaling, ...]:
    """Spread the levels over all but the outermost sums. A sensor's axes share one gain."""
    lows, highs = np.percentile(sums, [0.5, 99.5], axis=0).round().astype(int).tolist()
    sensors = [(sensor_of(channel.name), channel.scale) for channel in sensor.channels]
    spans: dict[tuple[str, float], int] = defaultdict(int)
    for key, low, high in zip(sensors, lows, highs, strict=True):
        spans[key] = max(spans[key], high - low)
    return tuple(
        Scaling(low, high, (2**32 - 1) // max(spans[key], 1))
        for key, low, high in zip(sensors, lows, highs, strict=True)
    )


def min_max_scalings(sums: Indices) -> tuple[Scaling, ...]:
    """Spread each channel's levels from its least sum to its greatest."""
    edges = zip(sums.min(axis=0).tolist(), sums.max(axis=0).tolist(), strict=True)
    return tuple(Scaling(low, high, (2**32 - 1) // max(high - low, 1)) for low, high in edges)
