"""Training recordings, sorted into the gestures and the background that an augmented stream is made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.model.arrays import Counts
from warpspot.model.contract import labelled_streams
from warpspot.model.detector.schema import PHASES
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Indices, Recording
from warpspot.training.trainer import check_examples

_CONTEXT_S = 3  # the most that an example takes along on either side
_BACKGROUND_S, _BACKGROUND_HOP_S = 5, 2


@dataclass(frozen=True, eq=False)
class Segments:
    sensor: Contract
    labels: tuple[str, ...]
    counts: Counts
    targets: Indices  # for each sample, 0 or 1 + label * PHASES + phase
    gestures: Indices  # spans, like the next two
    contexts: Indices  # each gesture with what came before and after it
    background: Indices
    classes: Indices  # of each gesture
    cut_out: float  # the share of the gestures that came without any such context

    def median_lengths(self) -> list[float]:
        return [float(np.median(np.diff(self.gestures[self.classes == label]))) for label in range(len(self.labels))]


def gather(recordings: Sequence[Recording], sensor: Contract) -> Segments:
    pieces, background, rows = [], [], []
    context, position, rate_hz, cut_outs = round(_CONTEXT_S * sensor.rate_hz), 0, sensor.rate_hz, 0
    for recording in recordings:
        for stream in labelled_streams(recording, sensor):
            length = len(stream.counts)
            marks = position + np.array([0, *(edge for each in stream.gestures for edge in each[1:]), length])
            cut_outs += stream.has_takes and len(stream.gestures) == 1
            for at, gesture in enumerate(stream.gestures):
                before, start, end, after = marks[2 * at : 2 * at + 4].tolist()
                rows.append((gesture.label, start, end, max(before, start - context), min(after, end + context)))
            for start, end in marks.reshape(-1, 2).tolist():
                firsts = range(start, end - round(rate_hz), round(_BACKGROUND_HOP_S * rate_hz))
                background += [(first, min(end, first + round(_BACKGROUND_S * rate_hz))) for first in firsts]
            pieces.append(stream.counts)
            position += length

    check_examples(Counter(row[0] for row in rows))
    labels, classes = np.unique([row[0] for row in rows], return_inverse=True)
    spans, targets = np.array([row[1:] for row in rows]), np.zeros(position, np.int64)
    for label, (start, end) in zip(classes, spans[:, :2], strict=True):
        targets[start:end] = 1 + label * PHASES + np.arange(end - start) * PHASES // (end - start)
    calm, counts = np.array(background, np.int64).reshape(-1, 2), np.concatenate(pieces)
    names, share = tuple(labels.tolist()), cut_outs / len(rows)
    return Segments(sensor, names, counts, targets, spans[:, :2], spans[:, 2:], calm, classes, share)
