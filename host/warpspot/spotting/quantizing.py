"""Fitting the steps from counts to symbols."""

from collections import defaultdict

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from warpspot.errors import DataError
from warpspot.model.kernels import Bytes
from warpspot.model.schema import Contract, Quantizer, Scaling
from warpspot.recordings.recording import Indices
from warpspot.recordings.units import sensor_of


def fit_scalings(sums: Indices, sensor: Contract) -> tuple[Scaling, ...]:
    """Spread the levels over all but the outermost sums. A sensor's axes share one gain."""
    lows, highs = np.percentile(sums, [0.5, 99.5], axis=0).round().astype(int).tolist()
    sensors = [(sensor_of(channel.name), channel.scale) for channel in sensor.channels]
    spans: dict[tuple[str, float], int] = defaultdict(int)
    for key, low, high in zip(sensors, lows, highs, strict=True):
        spans[key] = max(spans[key], high - low)
    if not any(spans.values()):
        raise DataError("every channel is constant during the gestures, so there is nothing to learn")
    return tuple(
        Scaling(low, high, (2**32 - 1) // max(spans[key], 1))
        for key, low, high in zip(sensors, lows, highs, strict=True)
    )


def fit_quantizer(levels: Bytes, size: int, random: np.random.Generator) -> Quantizer:
    """Place up to `size` points by k-means."""
    size = min(size, len(np.unique(levels, axis=0)))
    with threadpool_limits(1):  # threads would add up floats in an order that varies
        centres = KMeans(size, n_init=1, random_state=random.integers(2**31)).fit(levels).cluster_centers_
    points = np.unique(centres.round().astype(np.int64), axis=0)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    scaled = (255 * distances / max(distances.max(), 1)).round().astype(np.int64)
    return Quantizer(tuple(range(levels.shape[1])), _nested(points), _nested(scaled))


def _nested(table: Indices) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, table.tolist()))
