"""Fitting the step from levels to symbols."""

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.model.templates.schema import Quantizer
from warpspot.recordings.recording import Indices
from warpspot.training.trainer import fit_quietly


def fit_quantizer(levels: Bytes, size: int, random: np.random.Generator) -> Quantizer:
    """Place up to `size` points by k-means."""
    from sklearn.cluster import KMeans

    size = min(size, len(np.unique(levels, axis=0)))
    centres = fit_quietly(KMeans(size, n_init=1, random_state=random.integers(2**31)), levels).cluster_centers_
    points = np.unique(centres.round().astype(np.uint8), axis=0)
    return quantizer_of(tuple(range(levels.shape[1])), points, squared=False)


def quantizer_of(channels: tuple[int, ...], points: Bytes, squared: bool) -> Quantizer:
    return Quantizer(channels, _nested(points), _nested(distance_table(points, squared)))


@kernel
def distance_table(points: Bytes, squared: bool) -> Indices:
    """Between each two points, with 255 for the farthest pair."""
    distances, farthest = np.zeros((len(points), len(points))), 1.0
    for first in range(len(points)):
        for second in range(first):
            total = 0
            for channel in range(points.shape[1]):
                total += int(np.int64(points[first, channel]) - np.int64(points[second, channel])) ** 2
            distances[first, second] = distances[second, first] = total if squared else np.sqrt(total)
            farthest = max(farthest, distances[first, second])
    return (255 / farthest * distances + 0.5).astype(np.int64)


def _nested(table: Indices | Bytes) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, table.tolist()))
