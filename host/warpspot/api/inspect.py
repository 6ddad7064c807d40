"""`inspect`: what was read, and what may hurt training."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from warpspot.errors import DataError
from warpspot.files import PathLike
from warpspot.model.gravity import check_gravity, measure_gravity
from warpspot.model.schema import Channel, Contract
from warpspot.progress import OnProgress
from warpspot.recordings.examples import example_warnings
from warpspot.recordings.importing.sources import Data, Rate, Unit, read
from warpspot.recordings.native import write_native
from warpspot.recordings.recording import Recording
from warpspot.recordings.timing import RATE_TOLERANCE, gap_ends
from warpspot.recordings.units import sensor_of
from warpspot.results import Result, command, warn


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
    held_out: bool  # in an export's own test split
    labels_from: str
    columns: Mapping[str, str]  # what each was taken for
    skipped: Mapping[str, int]  # lines of its file, by the reason


@dataclass(frozen=True)
class Inspection(Result):
    recordings: list[RecordingSummary]
    classes: dict[str, int]  # examples of each gesture


@command
def inspect(
    data: Data,
    output: PathLike | None = None,
    *,
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
) -> Inspection:
    """Read recordings and say what they hold. With `output`, also write them into that folder as native CSV."""
    recordings = read(data, rate_hz=rate_hz, unit=unit)
    summaries = [_summary(recording) for recording in recordings]
    classes = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    if output is not None:
        write_native(recordings, Path(output))
    warn(*_warnings(summaries), *_doubts(recordings), *_mixtures(recordings), *example_warnings(recordings))
    return Inspection(summaries, dict(sorted(classes.items())))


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
        recording.held_out,
        recording.notes.labels,
        recording.notes.columns,
        recording.notes.skipped,
    )


def _clipped_channels(recording: Recording) -> list[str]:
    """Channels that sit at an extreme for three samples in a row, far more often than just inside it."""
    clipped, sensors = [], np.array([sensor_of(name) for name in recording.channels])
    lows, highs = np.fmin.reduce(recording.samples), np.fmax.reduce(recording.samples)
    for name, values, low, high in zip(recording.channels, recording.samples.T, lows, highs, strict=True):
        # A sensor's axes share one range, so a weak axis that lingers on a rounded value has not reached it.
        own = sensors == sensor_of(name)
        least = 0.8 * max(highs[own].max(), -lows[own].min()) if lows[own].min() < 0 else 0
        for extreme in (each for each in (low, high) if abs(each) >= least):
            at = values == extreme
            beside = np.abs(values - extreme) < 0.05 * (high - low)
            if (at[2:] & at[1:-1] & at[:-2]).any() and 0.5 * beside.sum() < at.sum() < 0.5 * len(values):
                clipped.append(name)
                break
    return clipped


def _warnings(summaries: Sequence[RecordingSummary]) -> Iterator[str]:
    faults = {
        "no time column, so training needs `rate_hz`": [each for each in summaries if each.rate_hz is None],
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


def _doubts(recordings: Sequence[Recording]) -> Iterator[str]:
    """What was taken at its word, and is often meant otherwise."""
    channels = recordings[0].channels
    others = [name for name in channels if not re.search(r"[xyz]$", name)]
    if others and "ax" in channels:
        yield f"training also takes {', '.join(others[:5])} for motion; `channels` leaves columns out"
    if any(each.label is None and "0" in (gesture.label for gesture in each.gestures) for each in recordings):
        yield "the label 0 counts as a gesture; if it means none, leave those cells empty"


def _mixtures(recordings: Sequence[Recording]) -> Iterator[str]:
    """What training would refuse to mix, and what no sensor could give."""
    first = recordings[0]
    channels = tuple(Channel(name, unit, 1, 1, 0) for name, unit in zip(first.channels, first.units, strict=True))
    contract = Contract(1, channels, measure_gravity(recordings, channels))
    if contract.gravity == 0:
        yield "gravity was removed from the acceleration, so a model from it does not suit a raw sensor"
    try:
        check_gravity(recordings, contract, training=True)
    except DataError as error:
        yield str(error)
