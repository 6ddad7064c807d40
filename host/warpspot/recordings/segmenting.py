"""Cutting by motion. There is one rule: a sensor is still while it stays near the pose that it was in."""

from itertools import pairwise

import numpy as np

from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.timing import gap_ends

Samples = np.typing.NDArray[np.number]  # the first three columns count

STILL_S = 0.4  # a shorter pause is part of a gesture
SHORTEST_S = 0.15  # a shorter motion is a knock
STILL_G = 0.2  # what counts as near, where the gestures are yet to come
_NEAR = 0.1  # of the farthest that a gesture goes
LOOSE_S = 1.0  # a take with this much beside its gesture is loosely cut
_LEAD_S = 0.15
_FEWEST_BURSTS = 3
_LAGS = 20  # that are compared within a window


def distances(samples: Samples, poses: Samples) -> Floats:
    return np.asarray(np.nan_to_num(np.abs(samples[..., :3].astype(float) - poses[..., :3])).sum(axis=-1))


def reach(samples: Samples) -> float:
    """How far they go from their first pose."""
    return float(distances(samples, samples[0]).max())


def moving_span(samples: Samples, lead: int) -> tuple[int, int]:
    """From `lead` rows before they leave their first pose to as many after they reach their last."""
    first, last = (distances(samples, samples[end]) > _NEAR * reach(samples) for end in (0, -1))
    start, end = int(first.argmax()), len(samples) - int(last[::-1].argmax())
    return (max(0, start - lead), min(len(samples), end + lead)) if start < end else (0, len(samples))


def gesture_span(take: Samples, rate_hz: float) -> tuple[int, int]:
    """Where the gesture lies in a take: without the rest around it, and without far weaker motion beyond a rest."""
    reaches, lead = _reaches(take, rate_hz), round(_LEAD_S * rate_hz)
    spans = _between_rests(reaches, _NEAR * reaches.max(), rate_hz)
    half = round(STILL_S * rate_hz) // 2
    if bold := [(start, end) for start, end in spans if reaches[max(0, start - half) : end].max() >= reaches.max() / 2]:
        start, end = max(0, bold[0][0] - lead), min(len(take), bold[-1][1] + lead)
        if len(take) - (end - start) >= LOOSE_S * rate_hz:
            return start, end
    return moving_span(take, lead)


def bursts(samples: Samples, rate_hz: float) -> list[tuple[int, int]]:
    """The spans between rests; none if motion does not stand out from stillness."""
    calm, busy = np.percentile(reaches := _reaches(samples, rate_hz), [15, 95])
    spans = _between_rests(reaches, calm + _NEAR * (busy - calm), rate_hz) if busy > 5 * calm else []
    return [(start, end) for start, end in spans if end - start > SHORTEST_S * rate_hz]


def repetition_spans(recording: Recording) -> list[tuple[int, int]]:
    """The stretches between gaps in time, or else bursts of like length with stillness between; or all of it."""
    rate_hz, rows = recording.rate_hz, len(recording)
    if rate_hz and recording.times is not None and len(gaps := gap_ends(recording.times, rate_hz)):
        return list(pairwise([0, *gaps.tolist(), rows]))
    if not rate_hz or rows < 2 * _FEWEST_BURSTS * (STILL_S + SHORTEST_S) * rate_hz:
        return [(0, rows)]
    spans = bursts(recording.samples, rate_hz)
    lengths = [end - start for start, end in spans]
    alike = len(spans) >= _FEWEST_BURSTS and np.percentile(lengths, 90) < 2.5 * np.percentile(lengths, 10)
    return spans if alike else [(0, rows)]


def _reaches(samples: Samples, rate_hz: float) -> Floats:
    """For each row, the reach of the STILL_S around it. The ends are held, so that a short rest there counts."""
    window = max(2, round(STILL_S * rate_hz))
    padded = np.pad(samples[:, :3], ((window // 2, window - window // 2), (0, 0)), mode="edge")
    reaches = np.zeros(len(samples))
    for lag in {*np.linspace(1, window, _LAGS).astype(int).tolist()}:
        reaches = np.maximum(reaches, distances(padded[lag : lag + len(samples)], padded[: len(samples)]))
    return reaches


def _between_rests(reaches: Floats, near: float, rate_hz: float) -> list[list[int]]:
    window = max(2, round(STILL_S * rate_hz))
    resting = np.convolve(reaches <= near, np.ones(window + 1))[window // 2 :][: len(reaches)]
    return list(np.flatnonzero(np.diff(resting == 0, prepend=False, append=False)).reshape(-1, 2).tolist())
