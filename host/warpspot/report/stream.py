"""The recordings as one strip of time, with the true gestures and the events."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.evaluation.metrics import matched
from warpspot.evaluation.outcomes import Outcome
from warpspot.model.schema import Model
from warpspot.report.drawing import limits_of, lines
from warpspot.report.gestures import shown_samples

WIDTH, HEIGHT = 1000, 70
_ROW_S, _MOST_ROWS, _MOST_MARKS = 45, 60, 12_000


@dataclass(frozen=True)
class Mark:
    kind: str  # true, missed, right, false, or an event that is not scored
    label: str
    x: int
    width: int


@dataclass(frozen=True)
class Row:
    path: str
    start_s: float
    lines: list[str]
    marks: list[Mark]


def rows(model: Model, scored: Sequence[Outcome], unscored: Sequence[Outcome] = ()) -> tuple[list[Row], bool]:
    """Recordings follow one another. Also says whether all of them are shown."""
    outcomes = [*scored, *unscored]
    counts = np.cumsum([len(each.events) + len(each.recording.gestures) for each in outcomes])
    shown = outcomes[: max(1, int(np.searchsorted(counts, _MOST_MARKS)))]
    samples = np.vstack([shown_samples(model, each.recording) for each in shown])
    firsts = np.cumsum([0, *(len(each.recording) for each in shown)])
    size = min(max(round(_ROW_S * shown[0].rate_hz), math.ceil(len(samples) / _MOST_ROWS)), len(samples))
    limits, result = limits_of([samples]), []
    for start in range(0, len(samples), size):
        own, at = samples[start : start + size], int(np.searchsorted(firsts, start, "right")) - 1
        drawn = lines(own, limits, WIDTH * len(own) / size, HEIGHT)
        result.append(Row(shown[at].recording.path, (start - firsts[at]) / shown[at].rate_hz, drawn, []))
    for number, (each, first) in enumerate(zip(shown, firsts.tolist(), strict=False)):
        matches = matched(each)
        found = set(matches.tolist())
        spans = [("true" if at in found else "missed", *gesture) for at, gesture in enumerate(each.recording.gestures)]
        for event, index in zip(each.events, matches, strict=True):
            kind = "event" if number >= len(scored) else "right" if index >= 0 else "false"
            spans.append((kind, event.label, event.start, event.end))
        for kind, label, start, end in spans[:_MOST_MARKS]:
            for row in range(max(0, (first + start) // size), min(len(result), (first + end - 1) // size + 1)):
                left, right = (min(max(first + edge - row * size, 0), size) * WIDTH // size for edge in (start, end))
                result[row].marks.append(Mark(kind, label, left, max(right - left, 2)))
    return result, len(shown) == len(outcomes) and counts[-1] <= _MOST_MARKS
