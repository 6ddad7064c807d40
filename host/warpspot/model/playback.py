"""Several recordings as the one unbroken stream that `evaluate` scores, and that `live` plays to an emulator."""

from collections.abc import Sequence

import numpy as np

from warpspot.model.arrays import Counts
from warpspot.model.contract import Stream, to_counts
from warpspot.recordings.recording import Floats, Indices

_HOLD_S, _TURN_S = 0.75, 1.0  # between two pieces, the sensor rests, turns smoothly to the next pose, and rests again
_MOST_NOISE = 0.05  # of a channel's deviation; in tight cuts at a low rate, motion would pass for noise


def played(streams: Sequence[Stream], rate_hz: float) -> tuple[Counts, Indices]:
    """The counts, and where each stream begins in them."""
    times = np.arange(round((2 * _HOLD_S + _TURN_S) * rate_hz)) / rate_hz
    turned = np.sin(np.pi / 2 * ((times - _HOLD_S) / _TURN_S).clip(0, 1))[:, None] ** 2
    pieces = [streams[0].counts]
    noise = np.random.default_rng(0).normal(size=(len(times), pieces[0].shape[1])) * _noise(streams)
    for each in streams[1:]:
        pieces += [to_counts(pieces[-1][-1] * (1 - turned) + each.counts[0] * turned + noise), each.counts]
    return np.concatenate(pieces), np.cumsum([0, *map(len, pieces)])[::2]


def _noise(streams: Sequence[Stream]) -> Floats:
    """The sensor's own, without which a pause would be stiller than any real one."""
    counts = np.concatenate([each.counts[:1000] for each in streams[:: len(streams) // 100 + 1]]).astype(float)
    if len(counts) < 3:
        return np.zeros(counts.shape[1])
    # For white noise, the median size of a second difference is 1.65 deviations.
    return np.asarray(
        np.minimum(np.median(abs(np.diff(counts, 2, axis=0)), axis=0) / 1.65, _MOST_NOISE * counts.std(axis=0))
    )
