"""`inspect`: what was read, and what may hurt training."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.recordings.recording import Recording
from warpspot.recordings.sources import Data, read
from warpspot.recordings.timing import RATE_TOLERANCE, gap_ends

_FEW_EXAMPLES = 5


@dataclass(frozen=True)
class RecordingSummary:
    path: str
    samples: int
    rate_hz: float | None
    channels: list[str]
    units: list[str]
    label: str | None
    subject: str | None
    gestures: int
    gaps: int
    missing_values: int
    clipped_channels: list[str]


@dataclass(frozen=True)
class Inspection:
    recordings: list[RecordingSummary]
    classes: dict[str, int]  # examples of each gesture
    warnings: list[str]


def inspect(data: Data, *, rate_hz: float | None = None, unit: str | None = None) -> Inspection:
    """Read recordings and say what they hold."""
    recordings = read(data, rate_hz=rate_hz, unit=unit)
    summaries = [_summary(recording) for recording in recordings]
    classes = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    return Inspection(summaries, dict(sorted(classes.items())), list(_warnings(summaries, classes)))


def _summary(recording: Recording) -> RecordingSummary:
    times, rate_hz = recording.times, recording.rate_hz
    return RecordingSummary(
        recording.path,
        len(recording),
        rate_hz,
        list(recording.channels),
        list(recording.units),
        recording.label,
        recording.subject,
        len(recording.gestures),
        len(gap_ends(times, rate_hz)) if times is not None and rate_hz else 0,
        int(np.isnan(recording.samples).sum()),
        _clipped_channels(recording),
    )


def _clipped_channels(recording: Recording) -> list[str]:
    """Channels that sit at an extreme for three samples in a row, far more often than just inside it."""
    clipped = []
    for name, values in zip(recording.channels, recording.samples.T, strict=True):
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        for extreme in (low, high):
            at = values == extreme
            beside = np.abs(values - extreme) < 0.05 * (high - low)
            if (at[2:] & at[1:-1] & at[:-2]).any() and 0.5 * beside.sum() < at.sum() < 0.5 * len(values):
                clipped.append(name)
                break
    return clipped


def _warnings(summaries: Sequence[RecordingSummary], classes: Counter[str]) -> Iterator[str]:
    faults = {
        "no time column, so training needs --rate": [each for each in summaries if each.rate_hz is None],
        "gaps in time, at which the stream is split": [each for each in summaries if each.gaps],
        "missing values, which are filled in": [each for each in summaries if each.missing_values],
        "clipping: the sensor's range may be too small": [each for each in summaries if each.clipped_channels],
        "other channels than the first recording": [
            each for each in summaries if set(each.channels) != set(summaries[0].channels)
        ],
    }
    for fault, affected in faults.items():
        if affected:
            others = f" and {len(affected) - 1} more" if len(affected) > 1 else ""
            yield f"{affected[0].path}{others}: {fault}"
    rates = [each.rate_hz for each in summaries if each.rate_hz]
    if rates and max(rates) > (1 + RATE_TOLERANCE) * min(rates):
        yield f"rates run from {min(rates):g} to {max(rates):g} Hz; training resamples them to one"
    for label, count in sorted(classes.items()):
        if count < _FEW_EXAMPLES:
            yield f"{label!r} has only {count} example{'s' * (count > 1)}; about ten are needed"
