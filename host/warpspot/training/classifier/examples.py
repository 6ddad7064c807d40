"""The examples that a classifier learns from, as the device would be given them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from warpspot.errors import DataError
from warpspot.model.arrays import Counts
from warpspot.model.classifier.features import packed
from warpspot.model.contract import cut_outs
from warpspot.model.schema import MAX_LABELS, Contract
from warpspot.model.stages.gate import MOST_SAMPLES
from warpspot.recordings.copies import originals
from warpspot.recordings.recording import FEWEST_SAMPLES, Indices, Recording

MAX_CHANNELS = 24


@dataclass(frozen=True, eq=False)
class Examples:
    sensor: Contract
    labels: tuple[str, ...]
    counts: Counts
    spans: Indices
    classes: Indices
    subjects: Indices  # all alike where they are not known
    numbers: Indices  # among all examples that were given; one that is made from another has that one's
    originals: Indices  # the index of the first of its copies
    advice: tuple[str, ...]

    def only(self, indices: Indices) -> "Examples":
        names = "spans", "classes", "subjects", "numbers", "originals"
        return replace(self, **{name: getattr(self, name)[indices] for name in names})

    @property
    def pieces(self) -> list[Counts]:
        return [self.counts[start:end] for start, end in self.spans.tolist()]


def collect(recordings: Sequence[Recording], sensor: Contract) -> Examples:
    """From recordings of one example each."""
    if len(sensor.channels) > MAX_CHANNELS:
        raise DataError(f"a classifier takes at most {MAX_CHANNELS} channels; choose some with `channels`")
    pieces = [cut_outs(each, sensor)[0].counts for each in recordings]
    kept = [index for index, each in enumerate(pieces) if len(each) >= FEWEST_SAMPLES]
    sizes = [(each.path, len(own)) for each, own in zip(recordings, pieces, strict=True)]
    advice = _named([path for path, size in sizes if size > MOST_SAMPLES], f"cut after {MOST_SAMPLES:,} samples")
    short = [path for path, size in sizes if size < FEWEST_SAMPLES]
    advice += _named(short, f"skipped, with under {FEWEST_SAMPLES} samples")
    labels, classes = np.unique([str(recordings[index].label) for index in kept], return_inverse=True)
    if not 2 <= len(labels) <= MAX_LABELS:
        raise DataError(
            f"a classifier tells from 2 to {MAX_LABELS} gestures apart, each with {FEWEST_SAMPLES} samples or more, "
            f"and there are {len(labels)}" + (f": {labels[0]}" if len(labels) == 1 else "")
        )
    subjects = np.unique([recordings[index].subject or "" for index in kept], return_inverse=True)[1]
    numbers, firsts = np.array(kept), originals([recordings[index].samples for index in kept])
    counts, spans = packed([pieces[index][:MOST_SAMPLES] for index in kept])
    return Examples(sensor, tuple(labels.tolist()), counts, spans, classes, subjects, numbers, firsts, tuple(advice))


def _named(paths: list[str], fault: str) -> list[str]:
    return [f"{', '.join(paths[:10])}{f' and {len(paths) - 10} more' * (len(paths) > 10)}: {fault}"] if paths else []
