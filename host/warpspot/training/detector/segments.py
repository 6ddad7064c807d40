"""Training recordings, sorted into the gestures and the background that an augmented stream is made of."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from warpspot.model.arrays import Counts
from warpspot.model.contract import labelled_streams
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Floats, Indices, Recording
from warpspot.recordings.units import sensor_of
from warpspot.training.trainer import check_examples

_CONTEXT_S = 2  # the most that an example takes along on either side
_BACKGROUND_S, _BACKGROUND_HOP_S = 5, 2


@dataclass(frozen=True, eq=False)
class Segments:
    sensor: Contract
    labels: tuple[str, ...]
    counts: Counts
    spans: Indices  # of the gestures
    classes: Indices
    idle: Indices  # spans in order, perhaps empty, with one on each side of every gesture
    origins: list[tuple[int, str, float]]  # for each stream, its first row, its file, and its time there
    turns_about: str | None

    def gestures(self) -> Indices:
        """For each, where what came before it begins, its start and end, and where what follows it ends."""
        context, (starts, ends) = round(_CONTEXT_S * self.sensor.rate_hz), self.spans.T
        before = self.idle[np.searchsorted(self.idle[:, 1], starts, "right") - 1, 0]
        after = self.idle[np.searchsorted(self.idle[:, 0], ends), 1]
        return np.column_stack([np.maximum(before, starts - context), starts, ends, np.minimum(after, ends + context)])

    def background(self) -> Indices:
        """Pieces in the form of `gestures`, with nothing before or after."""
        least, hop, most = (max(1, round(each * self.sensor.rate_hz)) for each in (1, _BACKGROUND_HOP_S, _BACKGROUND_S))
        pieces = [
            (at, min(end, at + most)) for start, end in self.idle.tolist() for at in range(start, end - least, hop)
        ]
        return np.array(pieces, np.int64).reshape(-1, 2).repeat(2, axis=1)

    def without(self, spans: Indices) -> Self:
        """Less these parts of the background, which must not overlap."""
        edges = np.sort(np.concatenate([self.idle.ravel(), spans.ravel()]))
        return replace(self, idle=edges.reshape(-1, 2))

    def place(self, row: int) -> str:
        first, path, seconds = next(each for each in reversed(self.origins) if each[0] <= row)
        return f"{path} at {seconds + (row - first) / self.sensor.rate_hz:.1f} s"

    def totals(self, sizes: Floats) -> Floats:
        """The sum of the rows before each, and then of all, in units of these many counts."""
        return np.vstack([0 * sizes, self.counts.cumsum(axis=0, dtype=np.int64) / sizes])

    def lengths(self, summary: Callable[[Indices], Any]) -> Floats:
        return np.array([summary(np.diff(self.spans[self.classes == each])) for each in range(len(self.labels))], float)

    def deviations(self) -> Floats:
        """In counts, of each channel during the gestures. A sensor's axes share theirs."""
        return self._by_sensor(np.mean([self.counts[start:end].var(axis=0) for start, end in self.spans], axis=0)) + 1

    def poses(self) -> Floats:
        """In counts, the most that each channel could read of the gestures' mean, in any orientation."""
        means = np.array([self.counts[start:end].mean(axis=0) for start, end in self.spans])
        return self._by_sensor(3 * (means**2).mean(axis=0))

    def _by_sensor(self, squares: Floats) -> Floats:
        sensors = np.array([f"{sensor_of(each.name)} {each.scale}" for each in self.sensor.channels])
        return np.sqrt([squares[sensors == each].mean() for each in sensors])


def gather(recordings: Sequence[Recording], sensor: Contract, turns_about: str | None = None) -> Segments:
    pieces, names, spans, idle, origins, position = [], [], [], [], [], 0
    for recording in recordings:
        for stream in labelled_streams(recording, sensor):
            edges = [position + edge for each in stream.gestures for edge in each[1:]]
            origins.append((position, recording.path, stream.rows[0] / (recording.rate_hz or sensor.rate_hz)))
            idle += [position, *edges, position := position + len(stream.counts)]
            names += [each.label for each in stream.gestures]
            spans += edges
            pieces.append(stream.counts)
    check_examples(Counter(names))
    labels, classes = np.unique(names, return_inverse=True)
    gestures, between = np.reshape(spans, (-1, 2)), np.reshape(idle, (-1, 2))
    return Segments(
        sensor, tuple(labels.tolist()), np.concatenate(pieces), gestures, classes, between, origins, turns_about
    )
