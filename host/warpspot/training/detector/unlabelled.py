"""Gestures that lie unlabelled in the background, as in a saved live run. As background, they would teach misses."""

from typing import NamedTuple

import numpy as np

from warpspot.recordings.recording import Floats, Indices
from warpspot.training.detector.segments import Segments

_POINTS, _MOST_EXAMPLES = 10, 60
_STRETCHES = (0.7, 0.85, 1, 1.2, 1.4)
_SLACK, _FARTHEST = 1.5, 0.45  # times the examples' usual distance from each other; and as a share of their size
_CHUNK = 20_000


class Unlabelled(NamedTuple):
    distance: float
    start: int
    end: int
    label: str


def unlabelled(segments: Segments) -> list[Unlabelled]:
    """The places that are about as near to a gesture's examples as those are to each other, in order."""
    totals, found = segments.totals(segments.deviations()), []
    for index, (label, length) in enumerate(zip(segments.labels, segments.lengths(np.median), strict=True)):
        examples = _shapes(totals, segments.spans[segments.classes == index][:_MOST_EXAMPLES])
        apart = _distances(examples, examples) + np.diag(np.full(len(examples), np.inf))
        limit = min(_SLACK * np.percentile(apart.min(axis=1), 75), _FARTHEST)
        for size in {max(1, round(length * each)) for each in _STRETCHES}:
            starts = np.concatenate([np.arange(start, end - size + 1, size // 20 + 1) for start, end in segments.idle])
            for chunk in np.split(starts, range(_CHUNK, len(starts), _CHUNK)):
                nearest = _distances(_shapes(totals, np.column_stack([chunk, chunk + size])), examples).min(axis=1)
                near = zip(nearest[nearest < limit].tolist(), chunk[nearest < limit].tolist(), strict=True)
                found += [Unlabelled(distance, start, start + size, label) for distance, start in near]
    taken, kept = np.zeros(len(totals), bool), []
    for each in sorted(found):
        if not taken[each.start : each.end].any():
            taken[each.start : each.end] = True
            kept.append(each)
    return sorted(kept, key=lambda each: each.start)


def _shapes(totals: Floats, spans: Indices) -> Floats:
    """Each span as a few means in a row, less the mean of all."""
    starts = spans[:, :1] + np.diff(spans) * np.arange(_POINTS) // _POINTS
    ends = np.maximum(np.column_stack([starts[:, 1:], spans[:, 1]]), starts + 1)
    means = (totals[ends] - totals[starts]) / (ends - starts)[:, :, None]
    return np.asarray((means - means.mean(axis=1, keepdims=True)).reshape(len(spans), _POINTS * totals.shape[1]))


def _distances(shapes: Floats, examples: Floats) -> Floats:
    """As shares of each example's size."""
    sizes = (examples**2).sum(axis=1) + 1e-9
    return np.asarray(np.sqrt(((shapes**2).sum(axis=1)[:, None] - 2 * shapes @ examples.T + sizes).clip(0) / sizes))
