"""Folds for cross-validating a spotter."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from warpspot.recordings.recording import Recording


def split(recordings: Sequence[Recording], count: int) -> list[list[Recording]]:
    """Each fold gets a contiguous share of every label's gestures, cut midway between gestures.

    A stream that goes round its gestures falls into `count` contiguous blocks. One that repeats a
    gesture before going on to the next still has every label in every fold.
    """
    totals = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    dealt: Counter[str] = Counter()
    folds: list[list[Recording]] = [[] for _ in range(count)]
    for recording in recordings:
        if recording.gestures:
            homes = []
            for gesture in recording.gestures:
                homes.append(dealt[gesture.label] * count // totals[gesture.label])
                dealt[gesture.label] += 1
            middles = [(before.end + after.start) // 2 for before, after in pairwise(recording.gestures)]
        else:
            homes = list(range(count))
            middles = [len(recording) * part // count for part in range(1, count)]
        start = 0
        for home, following, end in zip(homes, [*homes[1:], None], [*middles, len(recording)], strict=True):
            if home != following and end > start:
                folds[home].append(recording.cut(start, end))
                start = end
    return folds
