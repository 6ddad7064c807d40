"""Choosing channels. Some columns of numbers are no motion, and a model would only learn the labels from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from warpspot.recordings.recording import Floats, Recording

_JUDGED = 200  # recordings, and examples of each
_FEWEST_STEPS = 20


def not_motion(recordings: Sequence[Recording]) -> dict[str, str]:
    """Their names, each with the reason. If no channel would be left, there are none."""
    steps: dict[str, list[Floats]] = {}
    examples: dict[str, list[tuple[float, float]]] = {}  # the least and the greatest value in each
    for each in recordings[:: len(recordings) // _JUDGED + 1]:
        spans = [each.samples[start:end] for _, start, end in each.gestures[:_JUDGED] if end - start > 1]
        edges = np.array([[np.fmin.reduce(own), np.fmax.reduce(own)] for own in spans]).reshape(
            -1, 2, len(each.channels)
        )
        for at, name in enumerate(each.channels):
            steps.setdefault(name, []).append(np.diff(each.samples[:10_000, at]))
            examples.setdefault(name, []).extend(edges[:, :, at].tolist())
    found = {name: why for name in steps if (why := _reason(np.concatenate(steps[name]), np.array(examples[name])))}
    return found if len(found) < len(steps) else {}


def _reason(steps: Floats, examples: Floats) -> str | None:
    if len(examples) > 1 and (examples[:, 0] == examples[:, 1]).mean() > 0.9 and np.ptp(examples[:, 0]):
        return "it stays the same within each example, as a copy of the label does"
    rises, falls = steps[steps > 0], steps[steps < 0]
    is_even = len(rises) > 0.8 * len(steps) and np.percentile(rises, 90) < 1.01 * np.percentile(rises, 10)
    if len(rises) >= _FEWEST_STEPS and (is_even or len(falls) < 0.02 * len(rises)):
        return "it only counts, as a clock does"
    return None


def only_channels(recording: Recording, channels: Sequence[str]) -> Recording:
    kept = [at for at, name in enumerate(recording.channels) if name in channels]
    if len(kept) == len(recording.channels):
        return recording
    names, units = (tuple(each[at] for at in kept) for each in (recording.channels, recording.units))
    return replace(recording, channels=names, units=units, samples=recording.samples[:, kept])
