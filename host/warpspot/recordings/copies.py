"""Examples that are the same recording twice, even if it was saved again with other digits or in another unit."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from warpspot.recordings.recording import FEWEST_SAMPLES, Floats, Indices, Recording

_ALIKE = 0.9995  # the correlation of two examples' steps, in which the noise of a second performance would show
_ROWS, _CHANNELS = 1000, 6  # that are compared


def examples_in(recordings: Sequence[Recording]) -> list[Floats]:
    return [each.samples[start:end] for each in recordings for _, start, end in each.gestures]


def originals(pieces: Sequence[Floats]) -> Indices:
    """For each piece, the index of the first that it is a copy of, or else its own."""
    firsts, by_shape = np.arange(len(pieces)), defaultdict(list)
    for index, each in enumerate(pieces):
        by_shape[each[:, :_CHANNELS].shape].append(index)
    for (rows, _), indices in by_shape.items():
        if len(indices) < 2 or rows < FEWEST_SAMPLES:
            continue
        steps = np.nan_to_num([np.diff(pieces[index][:: rows // _ROWS + 1, :_CHANNELS], axis=0) for index in indices])
        steps -= steps.mean(axis=1, keepdims=True)  # so that a clock among the columns does not count
        steps = _of_length_one(_of_length_one(steps).reshape(len(indices), -1))
        # Copies lie side by side along any direction, which spares comparing every pair.
        for direction in np.random.default_rng(0).normal(size=(3, steps.shape[1])):
            for one, other in pairwise(np.argsort(steps @ direction).tolist()):
                if steps[one] @ steps[other] > _ALIKE:
                    low, high = sorted(firsts[[indices[one], indices[other]]])
                    firsts[firsts == high] = low
    return firsts


def _of_length_one(values: Floats) -> Floats:
    return np.asarray(values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-9))
