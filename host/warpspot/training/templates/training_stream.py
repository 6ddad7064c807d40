"""All training recordings as one stream, which is how the spotters will meet gestures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.model.arrays import Counts
from warpspot.model.contract import labelled_streams
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Indices, Recording
from warpspot.training.trainer import check_examples

PAUSE_S = 0.5  # of stillness before and after each recording


@dataclass(frozen=True, eq=False)
class TrainingStream:
    sensor: Contract
    labels: tuple[str, ...]
    counts: Counts
    gestures: Indices  # rows of label, start and end

    @property
    def examples(self) -> tuple[int, ...]:
        return tuple(np.bincount(self.gestures[:, 0]).tolist())

    def lengths(self, label: int) -> Indices:
        return np.diff(self.gestures[self.gestures[:, 0] == label, 1:]).ravel()

    def in_steps(self, factor: int) -> Indices:
        """The gestures, rounded to whole steps, so that none is longer than its samples rounded up."""
        spans = np.minimum((self.gestures[:, 1:] + factor // 2) // factor, len(self.counts) // factor)
        return np.column_stack([self.gestures[:, 0], spans])


def join(recordings: Sequence[Recording], sensor: Contract, random: np.random.Generator) -> TrainingStream:
    pause = round(PAUSE_S * sensor.rate_hz)
    pieces, gestures = [], []
    position = 0
    for index in random.permutation(len(recordings)):
        for stream in labelled_streams(recordings[index], sensor):
            gestures += [
                (label, start + position + pause, end + position + pause) for label, start, end in stream.gestures
            ]
            pieces.append(np.pad(stream.counts, ((pause, pause), (0, 0)), mode="edge"))
            position += len(pieces[-1])

    examples = Counter(label for label, _, _ in gestures)
    check_examples(examples)
    labels = tuple(sorted(examples))
    rows = np.array([(labels.index(label), start, end) for label, start, end in gestures], np.int64)
    return TrainingStream(sensor, labels, np.concatenate(pieces), rows)
