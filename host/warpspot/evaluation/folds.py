"""Folds for cross-validation."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.recording import Indices, Recording

Sets = Sequence[Sequence[Recording]]


def split(recordings: Sequence[Recording], shares: Sequence[float]) -> list[list[Recording]]:
    """Each fold gets its contiguous share of every label's gestures, cut midway between gestures.

    A stream that goes round its gestures falls into contiguous blocks. One that repeats a
    gesture before going on to the next still has every label in every fold.
    """
    totals = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    dealt: Counter[str] = Counter()
    edges = [edge / sum(shares) for edge in accumulate(shares[:-1])]
    folds: list[list[Recording]] = [[] for _ in shares]
    for recording in recordings:
        if recording.gestures:
            homes = []
            for gesture in recording.gestures:
                homes.append(bisect(edges, dealt[gesture.label] / totals[gesture.label]))
                dealt[gesture.label] += 1
            middles = [(before.end + after.start) // 2 for before, after in pairwise(recording.gestures)]
        else:
            homes = list(range(len(shares)))
            middles = [int(len(recording) * edge) for edge in edges]
        start = 0
        for home, following, end in zip(homes, [*homes[1:], None], [*middles, len(recording)], strict=True):
            if home != following and end > start:
                folds[home].append(recording.cut(start, end))
                start = end
    return folds


def in_folds(recordings: Sequence[Recording], folds: int) -> tuple[Sets, Sets]:
    """For each fold, what is trained on and what is scored."""
    examples = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    for label, count in examples.items():
        if count * (folds - 1) // folds < 2:
            raise DataError(
                f"{label!r} has {count} example{'s' * (count > 1)}, too few to train on two in each of {folds} folds"
            )
    tests = [part for part in split(recordings, [1] * folds) if part]
    return [[recording for part in tests if part is not test for recording in part] for test in tests], tests


def for_training(recordings: Sequence[Recording]) -> list[Recording]:
    """All but an export's own test split."""
    kept = [each for each in recordings if not each.held_out]
    if len(kept) < len(recordings) and not any(each.gestures for each in kept):
        raise DataError(f"{recordings[0].path} and all beside it are an export's test split; give its training part")
    return kept


def for_scoring(recordings: Sequence[Recording]) -> list[Recording]:
    """An export's own test split with any background that was given beside it, or else everything."""
    has_split = any(each.held_out for each in recordings)
    return [each for each in recordings if each.held_out or each.is_background or not has_split]


def stratified(classes: Indices, folds: int, random: np.random.Generator) -> Indices:
    """A random fold for each example, with every class spread evenly."""
    homes = np.empty(len(classes), np.int64)
    homes[np.lexsort((random.random(len(classes)), classes))] = np.arange(len(classes)) % folds
    return homes
