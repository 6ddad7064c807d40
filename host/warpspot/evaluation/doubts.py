"""What may hurt a model or its score. `inspect`, `train` and `evaluate` all say it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from warpspot.recordings.channels import only_channels
from warpspot.recordings.examples import example_warnings
from warpspot.recordings.recording import Recording
from warpspot.recordings.timing import RATE_TOLERANCE, gap_ends
from warpspot.recordings.units import sensor_of


def doubts(recordings: Sequence[Recording], channels: Sequence[str], were_chosen: bool) -> Iterator[str]:
    """Of the recordings as a model with these channels will see them."""
    recordings = [only_channels(each, channels) for each in recordings if set(channels) & set(each.channels)]
    faults = {
        "no time column, so the rate is not known": [each for each in recordings if each.rate_hz is None],
        "gaps in time, at which the stream is split": list(filter(gaps, recordings)),
        "missing values, which are filled in": [each for each in recordings if np.isnan(each.samples).any()],
        "clipping: the sensor's range may be too small": list(filter(clipped_channels, recordings)),
        "other channels than the first recording": [
            each for each in recordings if set(each.channels) != set(recordings[0].channels)
        ],
    }
    for fault, affected in faults.items():
        if affected:
            others = f" and {len(affected) - 1} more" if len(affected) > 1 else ""
            yield f"{affected[0].path}{others}: {fault}"
    rates = [each.rate_hz for each in recordings if each.rate_hz]
    if rates and max(rates) > (1 + RATE_TOLERANCE) * min(rates):
        yield f"rates run from {min(rates):g} to {max(rates):g} Hz, and are resampled to one"
    if (
        (others_than_axes := [name for name in channels if not re.search(r"[xyz]$", name)])
        and "ax" in channels
        and not were_chosen
    ):
        yield f"training also takes {', '.join(others_than_axes[:5])} for motion; `channels` leaves columns out"
    if any(each.label is None and "0" in (gesture.label for gesture in each.gestures) for each in recordings):
        yield "the label 0 counts as a gesture; if it means none, leave those cells empty"
    idle = Counter(each.idle_label for each in recordings if each.idle_label and not each.is_background)
    for label, count in idle.items():
        if label.lower() != "background":
            yield f"{label!r} ({count:,} recorded) is taken to mean no gesture; rename it if it is one"
    yield from example_warnings(recordings)


def gaps(recording: Recording) -> int:
    times, rate_hz = recording.times, recording.rate_hz
    return len(gap_ends(times, rate_hz)) if times is not None and rate_hz else 0


def clipped_channels(recording: Recording) -> list[str]:
    """Channels that sit at an extreme for three samples in a row, far more often than just inside it."""
    if not (recording.samples[2:] == recording.samples[:-2]).any():
        return []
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
