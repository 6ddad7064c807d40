"""Finding each repetition of a gesture in a live stream: motion between two still moments."""

from collections import deque

import numpy as np

from warpspot.bridge.feed import Layout, Notice, Sample
from warpspot.recordings.units import quantity_of

LONGEST_S = 10

_WINDOW_S = 0.25
_STILL_S = 0.5
_LEAD_S = 0.1  # motion is well under way before it crosses the threshold
_SHORTEST_S = 0.15
_MOTION = 0.2  # of gravity, so that the unit does not matter
_OVER_NOISE = 3


class RepetitionFinder:
    """It watches the accelerometer or, if no channel is named like one, the first three."""

    def __init__(self, layout: Layout) -> None:
        self._rate_hz = rate_hz = layout.rate_hz
        named = [index for index, name in enumerate(layout.channels) if quantity_of(name) == "acceleration"]
        self._watched = (named or list(range(len(layout.channels))))[:3]
        self._window = max(3, round(_WINDOW_S * rate_hz))
        self._samples: deque[Sample] = deque(maxlen=round((LONGEST_S + 2) * rate_hz) + self._window)
        self._noise = np.inf
        self._seen = 0
        self._moved_at: int | None = None  # the last sample whose window held motion
        self._start: int | None = None
        self.ready = False  # it has been still, and is waiting for motion

    def take(self, sample: Sample) -> list[Sample] | Notice | None:
        """A repetition's samples, once it has ended."""
        self._samples.append(sample)
        self._seen += 1
        if self._moved_at is None:
            self._moved_at = sample.number
        if len(self._samples) < self._window or self._seen % max(1, self._window // 8):
            return None
        if self._is_moving():
            if self.ready:
                self._start, self.ready = sample.number, False
            self._moved_at = sample.number
        elif not self.ready and sample.number - self._moved_at >= (_STILL_S - _WINDOW_S) * self._rate_hz:
            start, self._start, self.ready = self._start, None, True
            if start is not None:
                return self._repetition(start, self._moved_at - self._window + 2)
        return None

    def _is_moving(self) -> bool:
        values = np.array([self._samples[index].values for index in range(-self._window, 0)], float)[:, self._watched]
        swing = np.ptp(values, axis=0).max()
        self._noise = min(self._noise, swing)
        gravity = np.linalg.norm(values.mean(axis=0))
        threshold = _MOTION * gravity if gravity > 2 * self._noise else 0  # 0 where gravity was taken out
        if self._start is not None:
            threshold /= 2  # so that a slow part does not end the gesture
        return bool(swing > (threshold or _OVER_NOISE * self._noise))

    def _repetition(self, start: int, end: int) -> list[Sample] | Notice | None:
        seconds = (end - start) / self._rate_hz
        if seconds < _SHORTEST_S:
            return None  # a knock
        if seconds > LONGEST_S:
            return Notice(f"that lasted over {LONGEST_S} s and was not kept; hold still between repetitions")
        lead = round(_LEAD_S * self._rate_hz)
        samples = [sample for sample in self._samples if start - lead <= sample.number < end + lead]
        if len(samples) < 0.9 * (end - start + 2 * lead):
            return Notice("too many samples of that repetition were lost, so it was not kept")
        return samples
