"""Which events are right."""

import numpy as np

from warpspot.compiled import kernel
from warpspot.recordings.recording import Indices

MIN_OVERLAP = 0.25  # intersection over union


@kernel
def match(events: Indices, gestures: Indices) -> Indices:
    """For each event, the index of the true gesture that it found, or -1.

    Rows begin with label, start and end. Gestures are in order and do not overlap; each is found once.
    """
    matches = np.full(len(events), -1, np.int64)
    taken = np.zeros(len(gestures), np.bool_)
    index = 0
    for event in range(len(events)):
        label, start, end = events[event, 0], events[event, 1], events[event, 2]
        while index > 0 and gestures[index - 1, 2] > start:
            index -= 1
        while index < len(gestures) and gestures[index, 1] < end:
            shared = min(end, gestures[index, 2]) - max(start, gestures[index, 1])
            union = max(end, gestures[index, 2]) - min(start, gestures[index, 1])
            if gestures[index, 0] == label and not taken[index] and shared >= MIN_OVERLAP * union:
                matches[event], taken[index] = index, True
                break
            index += 1
    return matches


def f1(right: int, events: int, gestures: int) -> float:
    return 2 * right / (events + gestures) if right else 0.0
