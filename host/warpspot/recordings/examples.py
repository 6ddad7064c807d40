"""Examples one by one, and what is wrong with them: too few, the same one twice, or one unlike its fellows."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.recording import Floats, Gesture, Recording

_FEW = 5
_MOST_NAMED = 5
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
    examples = (each.samples[start:end] for each in recordings for _, start, end in each.gestures)
    return [zlib.crc32(each.astype("<f4").tobytes()).to_bytes(4) for each in examples]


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
    for found in (
        list(_duplicates(examples)),
        [text for label, own in examples.items() for text in _outliers(label, own)],
    ):
        yield from found[:_MOST_NAMED]
        if len(found) > _MOST_NAMED:
            yield f"and {len(found) - _MOST_NAMED} more like that"


def _duplicates(examples: dict[str, list[tuple[str, Floats]]]) -> Iterator[str]:
    firsts: dict[int, tuple[str, str]] = {}
    for label, own in examples.items():
        for place, samples in own:
            other_label, other = firsts.setdefault(hash(samples.tobytes()), (label, place))
            if other != place and len(samples) > 1:
                two = f"under two labels, {other_label!r} and {label!r}"
                both = two if other_label != label else "and would flatter a score"
                yield f"{place} is a duplicate of {other}, {both}"


def _outliers(label: str, own: list[tuple[str, Floats]]) -> Iterator[str]:
    if len(own) < _FEW:
        return
    sizes = np.array([(len(samples), np.linalg.norm(np.nan_to_num(samples[:, :3].std(axis=0)))) for _, samples in own])
    for values, (less, more) in zip(sizes.T, [("shorter", "longer"), ("weaker", "stronger")], strict=True):
        offsets = np.log((values + 1e-9) / (np.median(values) + 1e-9))
        for index in np.flatnonzero(np.abs(offsets) > max(np.log(2.5), _FAR * float(np.median(np.abs(offsets))))):
            yield f"{own[index][0]} is an outlier: far {more if offsets[index] > 0 else less} than most of {label!r}"
