"""Examples one by one, and what is wrong with them: too few, the same one twice, or one unlike its fellows."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.copies import examples_in, originals
from warpspot.recordings.recording import Floats, Gesture, Recording
from warpspot.recordings.segmenting import STILL_G, distances, reach

_FEW = 5
_MOST_NAMED = 5
_JUDGED = 30  # examples of each label
_HARDLY = 0.05
_NOISY = 4  # steps, within which noise stays
_FAR = 6  # median deviations


def one_by_one(recordings: Sequence[Recording]) -> list[Recording]:
    """A recording for each example. Those filed under a name such as `idle` become a class of that name."""
    examples = [each.cut(start, end) for each in recordings for _, start, end in each.gestures]
    if not examples:
        raise DataError("no gesture is labelled; add a label column, or keep examples in <label>/ folders")
    seconds = np.median([len(each) / (each.rate_hz or 1) for each in examples])
    idle = [piece for each in recordings if each.idle_label and not each.gestures for piece in _chopped(each, seconds)]
    most = 2 * max(Counter(each.label for each in examples).values())  # or hours of background would drown the gestures
    counts = Counter(each.label for each in idle)
    return examples + [each for each in idle[:: len(idle) // most + 1] if counts[each.label] > 1]


def _chopped(recording: Recording, seconds: float) -> Iterator[Recording]:
    pieces = max(1, int(len(recording) / (recording.rate_hz or 1) / seconds))
    for start, end in pairwise(np.linspace(0, len(recording), pieces + 1).astype(int).tolist()):
        yield replace(recording.cut(start, end), gestures=(Gesture(recording.idle_label or "", 0, end - start),))


def fingerprints(recordings: Sequence[Recording]) -> list[bytes]:
    """Four bytes for each example, by which it can be known again."""
    return [zlib.crc32(each.astype("<f4").tobytes()).to_bytes(4) for each in examples_in(recordings)]


def example_warnings(recordings: Sequence[Recording]) -> Iterator[str]:
    examples: dict[str, list[tuple[str, Floats]]] = defaultdict(list)
    numbers: Counter[str] = Counter()
    for each in recordings:
        for label, start, end in each.gestures:
            numbers[each.path] += 1
            alone = numbers[each.path] == len(each.gestures) == 1
            place = each.path if alone else f"example {numbers[each.path]} of {each.path}"
            examples[label].append((place, each.samples[start:end]))
    for label, own in sorted(examples.items()):
        if len(own) < _FEW:
            yield f"{label!r} has only {len(own)} example{'s' * (len(own) > 1)}; about ten are needed"
    yield from (f"{label!r} never moves, so it is a pose or rest, and no gesture" for label in motionless(recordings))
    outliers = [text for label, own in examples.items() for text in _outliers(label, own)]
    for found in (list(_duplicates(examples)), outliers):
        yield from found[:_MOST_NAMED]
        if len(found) > _MOST_NAMED:
            yield f"and {len(found) - _MOST_NAMED} more like that"


def motionless(recordings: Sequence[Recording]) -> list[str]:
    """The labels whose examples hardly move beside the boldest gesture's, or hold only a little noise."""
    examples: dict[str, list[Floats]] = defaultdict(list)
    for each in recordings:
        for label, start, end in each.gestures:
            examples[label] += [each.samples[start:end]] * (end - start > 1 and len(examples[label]) < _JUDGED)
    width = min((each.shape[1] for own in examples.values() for each in own), default=0)
    sizes = {
        label: np.median([_sizes(each[:, :width]) for each in own], axis=0) for label, own in examples.items() if own
    }
    boldest = np.max(list(sizes.values()), axis=0)[:, 0] if sizes else np.empty(0)
    return sorted(
        label
        for label, own in sizes.items()
        if all(
            size <= _HARDLY * boldest[sensor] or size < min(_NOISY * step, STILL_G * max(pose, boldest[sensor]))
            for sensor, (size, step, pose) in enumerate(own)
        )
    )


def _sizes(example: Floats) -> list[tuple[float, float, float]]:
    """For each three channels their reach, their usual step, and the size of their pose."""
    triples = [example[:, first : first + 3] for first in range(0, example.shape[1], 3)]
    steps = [float(np.median(distances(each[1:], each[:-1]))) for each in triples]
    return [
        (reach(each), step, float(np.linalg.norm(np.nan_to_num(each[0]))))
        for each, step in zip(triples, steps, strict=True)
    ]


def _duplicates(examples: dict[str, list[tuple[str, Floats]]]) -> Iterator[str]:
    every = [(label, place, samples) for label, own in examples.items() for place, samples in own]
    for index, first in enumerate(originals([samples for _, _, samples in every])):
        if first != index:
            (label, place, _), (other_label, other, _) = every[index], every[first]
            both = f", under two labels, {other_label!r} and {label!r}"
            yield f"{place} is a duplicate of {other}" + both * (other_label != label)


def _outliers(label: str, own: list[tuple[str, Floats]]) -> Iterator[str]:
    if len(own) < _FEW:
        return
    sizes = np.array([(len(samples), np.linalg.norm(np.nan_to_num(samples[:, :3].std(axis=0)))) for _, samples in own])
    for values, (less, more) in zip(sizes.T, [("shorter", "longer"), ("weaker", "stronger")], strict=True):
        offsets = np.log((values + 1e-9) / (np.median(values) + 1e-9))
        for index in np.flatnonzero(np.abs(offsets) > max(np.log(2.5), _FAR * float(np.median(np.abs(offsets))))):
            yield f"{own[index][0]} is an outlier: far {more if offsets[index] > 0 else less} than most of {label!r}"
