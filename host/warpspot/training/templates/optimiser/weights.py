"""The directions that divide objective space into subregions."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]


def das_dennis(objectives: int, divisions: int) -> Reals:
    """Every vector of non-negative multiples of 1 / divisions that sums to 1."""
    places = divisions + objectives - 1
    bars = np.array([(-1, *each, places) for each in combinations(range(places), objectives - 1)])
    return np.asarray((np.diff(bars) - 1) / divisions)


def neighbourhoods(weights: Reals, size: int) -> NDArray[np.bool_]:
    """Row i marks the `size` weights nearest to weight i, itself included."""
    # Rounded, so that equal distances tie in the same way on every processor.
    distances = np.linalg.norm(weights[:, None] - weights, axis=2).round(12)
    return np.asarray(distances.argsort(kind="stable").argsort() < size)
